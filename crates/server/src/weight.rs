//! What a body will cost once it is parsed, judged from its bytes alone.
//!
//! The figures in memory are the peaks that were measured for the costliest routes and models,
//! rounded up. `cargo xtask load` holds the service to them.

use memchr::{memchr_iter, memchr3_iter, memmem};
use serde::{Deserialize, de::IgnoredAny};

/// A text is decoded, parsed and laid out as a prompt. To be sent, it is changed for a model and
/// translated in two steps.
const COPIES_TO_COUNT: usize = 3;
const COPIES_TO_SEND: usize = 5;
/// The bytes of memory for a value after a comma, and for a list or an object with its first value.
const VALUE_BYTES: usize = 350;
const LIST_BYTES: usize = 600;
const OBJECT_BYTES: usize = 1000;
/// Work is measured in bytes of text to tokenize. A value takes as long as about so many.
const VALUE_WORK: usize = 8;
const PASS_WORK: usize = 512;
/// The values of a shorter log take too little memory for a second look at its lines to pay.
const LONG_LOG: usize = 256 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weight {
    bytes: usize,
    values: usize,
    /// The bytes of memory that the values take, besides their texts.
    tree: usize,
}

impl Weight {
    /// The least that a body of so many `bytes` weighs.
    pub(crate) fn of_size(bytes: usize) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// The weight of a body: JSON, a log or a saved stream with JSON in its lines, or a plain text.
    pub(crate) fn of(body: &str) -> Self {
        let mut weight = Self::of_size(body.len());
        if body.trim_start_matches(is_blank).starts_with(['{', '[']) {
            weight.add_json(body.as_bytes());
        } else {
            let lines = body.lines().map(|line| line.trim_start_matches(is_blank));
            let holds_json =
                |line: &&str| line.starts_with(['{', '[']) || line.starts_with("data:");
            lines.filter(holds_json).for_each(|line| weight.add_json(line.as_bytes()));
        }
        weight
    }

    /// The weight of calls to price. A line of a log is freed before the next is parsed, while the
    /// events of a stream add up.
    pub(crate) fn of_calls(body: &str) -> Self {
        let mut lines = body.lines().map(|line| line.trim_start_matches(is_blank));
        // After any other first line, the JSON may span lines.
        if body.len() < LONG_LOG || !lines.find(|it| !it.is_empty()).is_some_and(is_logged_call) {
            return Self::of(body);
        }
        let (mut weight, mut largest_call) = (Self::of_size(body.len()), 0);
        for line in body.lines().map(|line| line.trim_start_matches(is_blank)) {
            let before = weight.tree;
            weight.add_json(line.as_bytes());
            if is_logged_call(line) {
                largest_call = largest_call.max(weight.tree - before);
                weight.tree = before;
            }
        }
        Self { tree: weight.tree.saturating_add(largest_call), ..weight }
    }

    /// The most bytes of memory that reading, counting and sending the body take, where the count
    /// holds so many more that it has `unpacked`. Those are gone before the request is sent.
    pub(crate) fn memory(self, unpacked: usize) -> usize {
        let counting = self.bytes.saturating_mul(COPIES_TO_COUNT).saturating_add(unpacked);
        counting.max(self.bytes.saturating_mul(COPIES_TO_SEND)).saturating_add(self.tree)
    }

    pub(crate) fn work_to_parse(self) -> usize {
        self.bytes / 4 + self.values * VALUE_WORK
    }

    /// The work of walking the request once, besides that of tokenizing it.
    pub(crate) fn work_to_walk(self) -> usize {
        PASS_WORK + self.bytes / 16 + self.values * VALUE_WORK
    }

    fn add_json(&mut self, mut rest: &[u8]) {
        while let Some((&byte, after)) = rest.split_first() {
            rest = after;
            if byte == b'"' {
                let (string, after) = rest.split_at(string_length(rest));
                self.add_string(string);
                rest = after.get(1..).unwrap_or_default();
            } else {
                self.add(byte);
            }
        }
    }

    fn add(&mut self, byte: u8) {
        let bytes = match byte {
            b',' => VALUE_BYTES,
            b'[' => LIST_BYTES,
            b'{' => OBJECT_BYTES,
            _ => return,
        };
        (self.values, self.tree) = (self.values + 1, self.tree.saturating_add(bytes));
    }

    /// A string that holds JSON, as a tool's arguments and results do, is parsed in its turn.
    fn add_string(&mut self, string: &[u8]) {
        let mut start = string;
        while let [b' ', rest @ ..] | [b'\\', b'n' | b'r' | b't', rest @ ..] = start {
            start = rest;
        }
        if let [b'{' | b'[', ..] | [b'\\', b'u', b'0', b'0', b'0'..=b'7', ..] = start {
            memchr3_iter(b',', b'[', b'{', start).for_each(|at| self.add(start[at]));
            for at in memmem::find_iter(start, b"\\u00") {
                let digits = start.get(at + 4..at + 6).and_then(|it| str::from_utf8(it).ok());
                self.add(digits.and_then(|it| u8::from_str_radix(it, 16).ok()).unwrap_or(0));
            }
        }
    }
}

/// Whether `line` is a whole line of a log or of batch output, and so cannot be taken for an event.
fn is_logged_call(line: &str) -> bool {
    #[derive(Deserialize)]
    struct Fields {
        request: Option<IgnoredAny>,
        response: Option<IgnoredAny>,
        custom_id: Option<IgnoredAny>,
        /// Ollama's and OpenAI's events have a `response` too, and `requests` is a list of entries.
        #[serde(alias = "type", alias = "requests")]
        done: Option<IgnoredAny>,
    }
    let is_call =
        |it: Fields| it.done.is_none() && it.request.or(it.response).or(it.custom_id).is_some();
    line.starts_with('{') && serde_json::from_str(line).is_ok_and(is_call)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// The bytes of `text` before the quote that ends the string.
fn string_length(text: &[u8]) -> usize {
    let backslashes = |at: usize| text[..at].iter().rev().take_while(|&&it| it == b'\\').count();
    memchr_iter(b'"', text).find(|&at| backslashes(at) % 2 == 0).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_count_wherever_they_will_be_parsed() {
        for (body, values) in [
            (r#"{"a": [1, 2], "b": {}}"#, 5),
            (r#"["prose, with [brackets], \"quotes\", and a slash \\", 1]"#, 2),
            (r#"{"arguments": "\n {\"a\": [1, 2]}"}"#, 4),
            (r#"["\u005b1\u002C2]"]"#, 3),
            ("event: a, b\ndata: {\"a\": [1, 2]}\n\n", 3),
            ("a plain text, [of] {any, kind}", 0),
            (r#"["never closed \"#, 1),
        ] {
            assert_eq!(Weight::of(body).values, values, "{body}");
        }
    }

    #[test]
    fn only_the_lines_of_a_log_are_paid_for_one_at_a_time() {
        const CALL: &str = "{\"response\": {}}\n";
        let tree = |first: &str, line: &str| {
            Weight::of_calls(&(first.to_owned() + &line.repeat(LONG_LOG / 10))).tree
        };
        assert_eq!(tree(CALL, CALL), 2 * OBJECT_BYTES);
        for (first, line) in [
            ("{\"calls\": [\n", CALL),
            (CALL, "{\"type\": \"response.created\", \"response\": {}}\n"),
            (CALL, "{\"done\": false, \"response\": \"\"}\n"),
            (CALL, "{\"requests\": [], \"response\": {}}\n"),
            (CALL, "data: {\"response\": {}}\n"),
        ] {
            assert!(tree(first, line) > LONG_LOG / 10 * OBJECT_BYTES, "{first}{line}");
        }
    }
}
