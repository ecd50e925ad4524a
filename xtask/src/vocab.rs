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
    if check {
        let current = shell.read_file(COMMITTED)? == shell.read_file(fresh)?;
        ensure!(current, "{COMMITTED} is out of date; run `cargo xtask vocab`");
        return Ok(());
    }
    Ok(shell.copy_file(fresh, COMMITTED)?)
}
