//! The references' counts that `cargo test` holds the vocabularies to.
//!
//! The BPE vocabularies themselves need no packing: a pinned crate ships each of them.

use anyhow::Result;
use xshell::Shell;

use crate::generated::commit;

const COMMITTED: &str = "crates/tokenize/tests/tokenize/awkward.jsonl";

/// How many of the awkward strings are committed. Conformance takes them all.
const SHARE: &str = "400";

pub(crate) fn pack(shell: &Shell, check: bool) -> Result<()> {
    let fresh = shell.create_dir(crate::cache())?.join("awkward.jsonl");
    crate::references::count(shell, &[[SHARE.into(), fresh.clone()]])?;
    commit(shell, COMMITTED, &shell.read_binary_file(fresh)?, check)
}
