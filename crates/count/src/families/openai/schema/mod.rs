//! JSON Schemas as the model is shown them: a tool's as a type, the output's as JSON.

mod keywords;
mod node;
mod output;
mod walk;
mod writer;

pub(super) use self::{output::output, writer::Writer};

/// `text` as `//` lines, each with its line break.
pub(super) fn comment(text: &str) -> String {
    let mut out = String::new();
    for line in text.trim().lines().map(str::trim) {
        out.extend([if line.is_empty() { "//" } else { "// " }, line, "\n"]);
    }
    out
}

/// More tokens than a piece of JSON of that many bytes is likely to have.
fn ample_tokens(bytes: usize) -> u64 {
    bytes as u64 * 2 / 3 + 2
}
