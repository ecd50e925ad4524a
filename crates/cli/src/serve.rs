use crate::{context::Context, exit::Outcome};

/// Run the HTTP service
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_context: &Context, _args: &Args) -> Outcome {
    Err(willfit::Error::config("this build has no service").into())
}
