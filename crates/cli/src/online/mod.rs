//! The commands that use the network.

mod catalog;
mod discover;
mod reply;
mod send;

use std::time::Duration;

use indicatif::ProgressBar;
use willfit::{Client, CountReport, Engine, Error, Request, Result, Route, StoreFile};

use crate::{context::Context, exit::Outcome, show::plain};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Send(send::Args),
    Discover(discover::Args),
    /// Refresh model facts from a public data set
    #[command(subcommand)]
    Catalog(catalog::Command),
}

pub(crate) fn run(context: &Context, command: Command) -> Outcome {
    match command {
        Command::Send(args) => send::run(context, &args),
        Command::Discover(args) => discover::run(context, &args),
        Command::Catalog(command) => catalog::run(context, command),
    }
}

pub(crate) fn remote_count(
    engine: &Engine,
    request: &Request,
    route: &Route,
) -> Result<CountReport> {
    block_on(Client::new(engine.clone()).count_remote(request, route))?
}

fn block_on<T>(work: impl Future<Output = T>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::config(format!("cannot start: {error}")))?;
    let done = runtime.block_on(work);
    // A name lookup that hangs would otherwise hold up the exit.
    runtime.shutdown_background();
    Ok(done)
}

fn user_store() -> Result<StoreFile> {
    StoreFile::of_user()
        .ok_or_else(|| Error::config("there is no data folder; set WILLFIT_DATA_DIR"))
}

/// Shows on a terminal what is waited for, until it is dropped.
fn spinner(message: &str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(plain(message));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
