//! Counts a rendered prompt where the model's special tokens are not known.

use std::collections::HashSet;

use willfit_core::Span;

use crate::tally::{Share, Tally};

/// What a template is given for tokens whose spelling is not known.
pub(super) const BOS: &str = "<|bos|>";
pub(super) const EOS: &str = "<|eos|>";

const LONGEST: usize = 48;

/// A marker is any `<|word|>`, or an `<end_of_turn>` or `[INST]` that the template spells. Each is
/// likely one token, and at most its spelling.
pub(super) fn count(prompt: &str, template: &str, tally: &mut Tally) -> Span {
    let spelt: HashSet<_> = bracketed(template).map(|(_, word)| word).collect();
    let is_marker = |(_, word): &(_, &str)| {
        word.starts_with('<') && word.contains(['|', '｜']) || spelt.contains(word)
    };
    tally.apart(|tally| {
        let mut counted = 0;
        for (start, marker) in bracketed(prompt).filter(is_marker) {
            tally.text(Share::Messages, &prompt[counted..start]);
            let most = tally.measure(marker).high;
            tally.add(Share::Framing, Span::new(1, 1, most));
            counted = start + marker.len();
        }
        tally.text(Share::Messages, &prompt[counted..]);
    })
}

/// Each `<word>` and `[WORD]` in `text`, with where it starts.
fn bracketed(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_bound = |byte: u8| b"<>[]".contains(&byte) || byte.is_ascii_whitespace();
    memchr::memchr2_iter(b'<', b'[', text.as_bytes()).filter_map(move |start| {
        let inside =
            text.as_bytes()[start + 1..].iter().copied().take(LONGEST).position(is_bound)?;
        let word = &text[start..start + inside + 2];
        match word.as_bytes() {
            [b'<', _, .., b'>'] => Some((start, word)),
            [b'[', name @ .., b']'] if name.iter().any(u8::is_ascii_uppercase) => {
                Some((start, word))
            }
            _ => None,
        }
    })
}
