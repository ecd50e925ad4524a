//! The manual's snippets, for the checks that run them.

use anyhow::{Context, Result};

/// The first fenced block of `language` in `page` that holds `word`.
pub(crate) fn block(page: &str, language: &str, word: &str) -> Result<String> {
    let text = std::fs::read_to_string(crate::root().join(page))?;
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let mut wanted = fenced.filter(|&(stated, code)| stated == language && code.contains(word));
    let (_, code) = wanted.next().with_context(|| format!("{page} has no snippet with {word}"))?;
    Ok(code.to_owned())
}
