//! Errors that point into the file. They never quote its lines, which may hold a pasted key.

use std::{fmt::Display, ops::Range, path::Path};

use willfit_core::{ConfigErrorKind, Error};

pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    pub(super) path: Option<&'a Path>,
}

impl Source<'_> {
    /// `cause`, after the file and the line that `span` is on.
    pub(super) fn at(&self, span: Range<usize>, cause: impl Display) -> String {
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        match self.path {
            Some(path) => format!("{}: line {line}: {cause}", path.display()),
            None => format!("line {line}: {cause}"),
        }
    }

    pub(super) fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        ConfigErrorKind::InvalidSetting.error(self.at(span, cause))
    }

    /// The parser's own error is not kept as the source, since it quotes the line.
    pub(super) fn syntax(&self, error: &toml::de::Error) -> Error {
        let (span, message) = (error.span().unwrap_or(0..0), error.message().trim());
        // serde words this as "unknown field `a`, expected one of `b`, `c`".
        let mut quoted = message.split('`').skip(1).step_by(2);
        if let Some(key) = quoted.next().filter(|_| message.starts_with("unknown field")) {
            return self.error(span, unknown("key", key, &quoted.collect::<Vec<_>>()));
        }
        let message = without_value(message)
            .replace("a nonzero u64", "a whole number of at least 1")
            .replace("expected u64", "expected a whole number")
            .replace("expected a sequence", "expected a list");
        match self.key_before(span.start) {
            Some(key) => self.error(span, format_args!("`{key}`: {message}")),
            None => self.error(span, message),
        }
    }

    /// The key of the value at `offset`. What stands before a `=` inside a value is none.
    fn key_before(&self, offset: usize) -> Option<&str> {
        let line = self.text[..self.text.floor_char_boundary(offset)].rsplit('\n').next()?;
        let key = line.rsplit_once('=')?.0.split_whitespace().next_back()?.trim_start_matches('{');
        key.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-' | '.')).then_some(key)
    }
}

/// serde words a misplaced text as `invalid type: string "TEXT", expected …`.
fn without_value(message: &str) -> String {
    let rest = message.strip_prefix("invalid type: string ");
    match rest.and_then(|rest| rest.rsplit_once(", expected ")) {
        Some((_, expected)) => format!("expected {expected}, not a string"),
        None => message.to_owned(),
    }
}

/// Says that `word` is none of `choices`, and which of them it may have been meant for.
pub fn unknown(what: &str, word: &str, choices: &[&str]) -> String {
    let likeness = |choice: &&str| strsim::jaro_winkler(&word.to_lowercase(), choice);
    let nearest = choices.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let word = word.escape_debug();
    match nearest.filter(|nearest| likeness(nearest) > 0.8) {
        Some(nearest) => format!("unknown {what} `{word}`; did you mean `{nearest}`?"),
        None if choices.is_empty() => format!("unknown {what} `{word}`"),
        None => format!("unknown {what} `{word}`; expected one of: {}", choices.join(", ")),
    }
}
