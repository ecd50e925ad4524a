//! The commands that use the network.

use willfit::{CountReport, Engine, Error, Request, Result, Route};

use crate::{context::Context, exit::Outcome};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(_context: &Context, command: Command) -> Outcome {
    match command {}
}

pub(crate) fn remote_count(
    _engine: &Engine,
    _request: &Request,
    _route: &Route,
) -> Result<CountReport> {
    Err(Error::config("this build has no client"))
}
