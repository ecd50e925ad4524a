//! Measures willfit and its peers side by side, and prints a table of the ratios.

mod contenders;
mod report;
mod rows;
mod trial;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Measure the rows whose name holds FILTER
    Rows {
        #[command(flatten)]
        bench: Bench,
        #[arg(default_value = "")]
        filter: String,
    },
    /// Time one count in this process, which has seen no other text
    Trial { json: String },
}

/// What every row is given.
#[derive(clap::Args)]
struct Bench {
    /// The folder of texts and tokenizer files that `prepare.py` wrote
    #[arg(long)]
    data: PathBuf,
    /// A Python that can import ctok
    #[arg(long)]
    python: PathBuf,
    /// How often each figure is measured; the best is kept
    #[arg(long)]
    repeats: usize,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Trial { json } => trial::serve(&json),
        Command::Rows { bench, filter } => {
            let chosen: Vec<_> = rows::ALL.iter().filter(|row| row.0.contains(&filter)).collect();
            let names: Vec<_> = rows::ALL.iter().map(|row| row.0).collect();
            anyhow::ensure!(!chosen.is_empty(), "the rows are: {}", names.join(", "));
            println!("{}", report::HEADER);
            for (_, measure) in chosen {
                measure(&bench)?.iter().for_each(|line| println!("{line}"));
            }
            Ok(())
        }
    }
}
