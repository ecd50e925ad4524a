//! Files that a task makes: committed ones, and cached ones.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

/// Writes a file of the repository, or with `check` fails unless it has that content.
pub(crate) fn commit(shell: &Shell, path: &str, content: &[u8], check: bool) -> Result<()> {
    if !check {
        return Ok(shell.write_file(path, content)?);
    }
    ensure!(
        shell.read_binary_file(path)? == content,
        "{path} is stale; run this task without --check"
    );
    Ok(())
}

/// Fills `folder` anew, unless an earlier run finished it from the same `recipe`.
pub(crate) fn once(
    shell: &Shell,
    folder: &Path,
    recipe: &str,
    fill: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let stamp = folder.join("recipe");
    if shell.read_file(&stamp).ok().as_deref() != Some(recipe) {
        shell.remove_path(folder)?;
        fill()?;
        shell.write_file(stamp, recipe)?;
    }
    Ok(())
}
