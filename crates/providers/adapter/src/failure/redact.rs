//! A provider's message is the best account of a bad request, but it can quote the prompt or the
//! key: whole, cut short or escaped. So it is shown without the words that it shares with them.

use serde_json::Value;

const MAX_WORDS: usize = 80;
const HIDDEN: &str = "[…]";

/// Words of the trade, which tell nothing about a prompt. Hiding them would garble the message
/// for any long prompt. They are still hidden inside a quotation.
const COMMON: &str = "a above after again allowed an and are array at be been before below but by \
    call calls can cannot content context could did do does empty error exceed exceeded exceeds \
    exist expected failed field for found from function got has have however image in input \
    instead invalid is it later length less limit long may maximum message messages minimum \
    missing model more must name no not number object of on one only or output parameter per \
    please prompt range rate reduce request requested required result role schema should size \
    string support supported system text than that the this to token tokens too tool tools try \
    type unknown unsupported use user valid value was when with you your";

/// `message` on one line, with nothing of the JSON body `sent` or of `secrets`, and no
/// character that a terminal would act on.
pub(super) fn redact(message: &str, sent: &[u8], secrets: &str) -> String {
    let mut private = secrets.to_owned();
    gather(&serde_json::from_slice(sent).unwrap_or_default(), 0, &mut private);
    let private = private.to_lowercase();

    let words = message.split(|it: char| it.is_whitespace() || it.is_control());
    let words: Vec<_> = (words.filter(|word| !word.is_empty()).take(MAX_WORDS))
        .map(|word| (word, exposure(&word.to_lowercase(), &private)))
        .collect();
    let mut shown = Vec::new();
    for run in words.chunk_by(|a, b| (a.1 == Exposure::None) == (b.1 == Exposure::None)) {
        if run.iter().any(|word| word.1 == Exposure::Telling) {
            shown.push(HIDDEN);
        } else {
            shown.extend(run.iter().map(|word| word.0));
        }
    }
    shown.join(" ")
}

/// How much a word of the message gives away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exposure {
    None,
    Common,
    Telling,
}

fn exposure(word: &str, private: &str) -> Exposure {
    // An escape could spell anything, and providers write their own words in ASCII.
    if word.contains('\\') || !word.is_ascii() {
        return Exposure::Telling;
    }
    let pieces = word.split(|it: char| !it.is_alphanumeric()).filter(|piece| !piece.is_empty());
    let exposures = pieces.map(|piece| match occurs(piece, private) {
        false => Exposure::None,
        true if COMMON.split(' ').any(|common| common == piece) => Exposure::Common,
        true => Exposure::Telling,
    });
    // Punctuation alone belongs to the quotation around it.
    exposures.max().unwrap_or(Exposure::Common)
}

/// A long piece may be a word that was cut short. A short one is inside too many words to tell.
fn occurs(piece: &str, private: &str) -> bool {
    private.match_indices(piece).any(|(at, _)| {
        let is_inside = private[..at].ends_with(|it: char| it.is_ascii_alphanumeric())
            || private[at + piece.len()..].starts_with(|it: char| it.is_ascii_alphanumeric());
        piece.len() >= 4 || !is_inside
    })
}

/// Appends what the caller wrote. Top-level numbers are settings, and the model's name is public.
fn gather(value: &Value, depth: usize, private: &mut String) {
    match value {
        Value::String(text) => private.extend([" ", text]),
        Value::Number(number) if depth > 2 => private.extend([" ", &number.to_string()]),
        Value::Array(items) => items.iter().for_each(|item| gather(item, depth + 1, private)),
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| depth > 0 || *name != "model")
            .for_each(|(_, field)| gather(field, depth + 1, private)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(prompt: &str, message: &str, expected: &str) {
        let sent = json!({"model": "m-4", "messages": [{"content": prompt}], "temperature": 99});
        assert_eq!(redact(message, sent.to_string().as_bytes(), "sk-abcd1234"), expected);
    }

    #[test]
    fn a_message_that_quotes_nothing_is_kept() {
        let message = "temperature 99 is not supported for the model m-4";
        check("Is the model not for sale?", message, message);
    }

    #[test]
    fn a_quotation_is_hidden_whether_whole_cut_or_escaped() {
        check("the PIN is 4711", "rejected: 'the PIN is 4711' here", "rejected: […] here");
        check("confidential merger", "bad value='confid...erger' here", "bad […] here");
        check("明日", r"bad \u660e\u65e5 here", "bad […] here");
    }

    #[test]
    fn the_key_is_hidden_even_in_part() {
        check("hi", "sent sk-abcd1234 or ****1234 here", "sent […] or […] here");
    }

    #[test]
    fn nothing_is_left_for_a_terminal_to_act_on() {
        check("hi", "one\r\ntwo\u{1b}[2J \u{202e}owt", "one two [2J […]");
    }
}
