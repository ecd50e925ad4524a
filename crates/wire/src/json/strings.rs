//! The long strings of an earlier body, so that the next turn's body need not decode them again.

use std::{ops::Range, sync::Arc};

/// A shorter string is decoded about as fast as it is recalled.
const SHORTEST: usize = 256;

pub(crate) struct LongString {
    /// Where it is written, quotes included.
    span: Range<usize>,
    /// `None` if it has no escapes.
    decoded: Option<Arc<str>>,
}

/// Follows an earlier body's strings, in order, through the text that is being parsed.
pub(crate) struct Strings<'a> {
    text: &'a str,
    earlier: &'a str,
    /// Those that have not come again yet. Whatever is inserted before them only shifts them.
    expected: &'a [LongString],
    /// Those of `text` so far.
    pub(crate) found: Vec<LongString>,
}

impl<'a> Strings<'a> {
    pub(crate) fn new(text: &'a str, earlier: &'a str, expected: &'a [LongString]) -> Self {
        Self { text, earlier, expected, found: Vec::with_capacity(expected.len() + 4) }
    }

    /// The string that opens at `start` and its end, if it is the next expected one to the byte.
    pub(super) fn recall(&mut self, start: usize) -> Option<(&'a str, usize)> {
        let (LongString { span, decoded }, rest) = self.expected.split_first()?;
        let end = start + span.len();
        if self.text.as_bytes().get(start..end)? != &self.earlier.as_bytes()[span.clone()] {
            return None;
        }
        self.expected = rest;
        self.found.push(LongString { span: start..end, decoded: decoded.clone() });
        Some((decoded.as_deref().unwrap_or_else(|| &self.text[start + 1..end - 1]), end))
    }

    /// Keeps the string that is written at `span`, if it is long.
    pub(super) fn note(&mut self, span: Range<usize>, decoded: &str) {
        if span.len() >= SHORTEST {
            // Every escape is longer than what it stands for.
            let decoded = (decoded.len() + 2 < span.len()).then(|| decoded.into());
            self.found.push(LongString { span, decoded });
        }
    }
}
