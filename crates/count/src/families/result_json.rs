//! JSON in the text of a tool's result, which some servers parse and write anew.
//!
//! The reader's limit on values does not see into such a text, and a value takes many times the
//! memory of its text.

use willfit_wire::MAX_REQUEST_VALUES;

use crate::{
    margin::Proportion,
    tally::{Share, Tally},
};

/// Written anew, JSON loses its indentation and escapes, or gains a blank after each separator.
const REWRITTEN: Proportion = Proportion((3, 4), (1, 1));

/// The values of the results that are parsed and held at once.
#[derive(Default)]
pub(super) struct ValueBudget {
    spent: usize,
}

impl ValueBudget {
    /// Whether `text` may be parsed. That is false if its values would pass the limit of a request.
    pub(super) fn admits(&mut self, text: &str) -> bool {
        if !text.trim_start().starts_with(['[', '{']) {
            return true;
        }
        let spent = self.spent + values(text);
        (spent <= MAX_REQUEST_VALUES).then(|| self.spent = spent).is_some()
    }
}

/// Counts a result that the budget does not admit as it is written.
pub(super) fn count_unparsed(text: &str, tally: &mut Tally) {
    let span = tally.text(Share::Messages, text);
    let why = "a tool result has too many JSON values to parse, and is counted as it is written";
    tally.widen(REWRITTEN.of_range(span), why);
}

/// The values in `json`: the outermost, the first in each list or object, and one after each comma.
fn values(json: &str) -> usize {
    let (mut values, mut previous, mut in_string) = (1, 0, false);
    let mut bytes = json.bytes().filter(|byte| !byte.is_ascii_whitespace());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            _ if in_string => {}
            b',' | b'[' | b'{' => values += 1,
            b']' | b'}' if matches!(previous, b'[' | b'{') => values -= 1,
            _ => {}
        }
        previous = if byte == b'\\' || in_string { 0 } else { byte };
    }
    values
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_counted_outside_strings() {
        for (json, values) in
            [("[]", 1), (r#"{"a": [1, 2], "b": { }}"#, 5), (r#"["a, [b] \" {", "\\", [[]]]"#, 5)]
        {
            assert_eq!(super::values(json), values, "{json}");
        }
    }
}
