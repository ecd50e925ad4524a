//! JSON Schemas as the model is shown them: a tool's as a type, the output's as JSON.

mod keywords;
mod node;
mod output;
mod walk;
mod writer;

pub(super) use self::{output::output, writer::Writer};

/// `text` as `//` lines, each with its line break.
pub(super) fn comment(text: &str) -> String {
    let text = text.trim();
    let mut out = String::with_capacity(if text.is_empty() { 0 } else { text.len() + 16 });
    for line in text.lines().map(str::trim) {
        out.extend([if line.is_empty() { "//" } else { "// " }, line, "\n"]);
    }
    out
}

/// More tokens than a piece of JSON of that many bytes is likely to have.
fn ample_tokens(bytes: usize) -> u64 {
    bytes as u64 * 2 / 3 + 2
}
