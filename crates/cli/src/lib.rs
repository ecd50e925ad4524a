//! The `willfit` command, as one function that its binary and the Python package both call.

mod after;
mod args;
mod batch;
mod cli;
mod commands;
mod context;
mod exit;
mod folders;
mod input;
mod online;
mod output;
mod parallel;
mod progress;
mod serve;
mod show;
mod subject;
mod wording;

use std::{ffi::OsString, io::Write};

use clap::Parser;

use crate::{
    cli::{Cli, Command},
    commands::{
        audit, calibrate, check, completions, config, cost, count, explain, models, select, split,
        trim,
    },
    context::Context,
    exit::{Exit, Outcome},
    output::Output,
};

/// Runs the command with `args`, of which the first is the program's name, and gives its exit code.
/// It takes over the standard streams and may handle signals, so a process calls it once.
pub fn main(args: &[OsString]) -> u8 {
    let exit = match Cli::try_parse_from(args) {
        Ok(cli) => {
            let context = Context::new(cli.config, Output::new(cli.json));
            let exit = run(&context, cli.command).unwrap_or_else(|fault| context.out.fault(&fault));
            context.out.finish(exit)
        }
        Err(error) => misused(&error, args),
    };
    // Only a Rust program's own runtime does this at its end.
    let _ = std::io::stdout().flush();
    exit.into()
}

fn run(context: &Context, command: Command) -> Outcome {
    match command {
        Command::Count(args) => count::run(context, &args),
        Command::Check(args) => check::run(context, &args),
        Command::Explain(args) => explain::run(context, &args),
        Command::Select(args) => select::run(context, args),
        Command::Cost(args) => cost::run(context, &args),
        Command::Trim(args) => trim::run(context, args),
        Command::Split(args) => split::run(context, args),
        Command::Models(args) => models::run(context, args),
        Command::Audit(args) => audit::run(context, &args),
        Command::Calibrate(args) => calibrate::run(context, &args),
        Command::Online(command) => online::run(context, command),
        Command::Serve(args) => serve::run(context, &args),
        Command::Config(config::Command::Check) => config::check(context),
        Command::Completions { shell } => {
            completions::run(context, shell);
            Ok(Exit::Yes)
        }
    }
}

/// A script that asked for JSON gets it for a usage error too.
fn misused(error: &clap::Error, args: &[OsString]) -> Exit {
    if error.use_stderr() && args.iter().any(|arg| arg == "--json") {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        Output::new(true).json(&willfit::Error::config(cause).report());
    }
    // As for any output, a closed pipe is no error.
    let _ = error.print();
    if error.use_stderr() { Exit::Error } else { Exit::Yes }
}
