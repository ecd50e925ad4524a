//! The references' counts that `cargo test` holds the vocabularies to.
//!
//! The BPE vocabularies themselves need no packing: a pinned crate ships each of them.

use anyhow::{Result, ensure};
use xshell::Shell;

const COMMITTED: &str = "crates/tokenize/tests/tokenize/awkward.jsonl";

/// How many of the awkward strings are committed. Conformance takes them all.
const SHARE: &str = "400";

pub(crate) fn pack(shell: &Shell, check: bool) -> Result<()> {
    let fresh = shell.create_dir(crate::cache())?.join("awkward.jsonl");
    crate::references::count(shell, &[[SHARE.into(), fresh.clone()]])?;
    commit(shell, COMMITTED, &shell.read_binary_file(fresh)?, check)
}

/// Writes a file of the repository, or with `check` fails unless it has that content.
pub(crate) fn commit(shell: &Shell, path: &str, content: &[u8], check: bool) -> Result<()> {
    if !check {
        return Ok(shell.write_file(path, content)?);
    }
    ensure!(shell.read_binary_file(path)? == content, "{path} is stale; run `cargo xtask vocab`");
    Ok(())
}
