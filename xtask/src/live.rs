//! Drives the real `willfit` against a real Ollama and a real llama.cpp on loopback.

#![expect(dead_code)]

mod sdk;

use std::path::PathBuf;

use anyhow::{Result, bail};
use xshell::Shell;

#[derive(clap::Args)]
pub(crate) struct Args {}

/// What the checks run against.
struct Servers {
    /// The executable under test.
    willfit: PathBuf,
    ollama: Server,
    llamacpp: Server,
}

/// A running server, with SmolLM2-135M-Instruct under a template that takes tools.
struct Server {
    /// `http://127.0.0.1:PORT`, without a path.
    url: String,
    /// The model's id on the wire.
    model: &'static str,
    /// The window that it is served with.
    window: u64,
}

pub(crate) fn run(_shell: &Shell, _args: Args) -> Result<()> {
    bail!("this task does not exist yet")
}
