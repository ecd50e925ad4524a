use anyhow::{Result, bail};
use xshell::Shell;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_shell: &Shell, _args: Args) -> Result<()> {
    bail!("this task does not exist yet")
}
