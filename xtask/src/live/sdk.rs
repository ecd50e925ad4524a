//! The official SDKs against the service, with the real servers behind it.

use anyhow::Result;
use xshell::Shell;

use super::Servers;

pub(super) fn run(_shell: &Shell, servers: &Servers) -> Result<()> {
    let Servers { willfit, ollama, llamacpp } = servers;
    for server in [ollama, llamacpp] {
        println!("{}: {} at {}, {}", willfit.display(), server.model, server.url, server.window);
    }
    Ok(())
}
