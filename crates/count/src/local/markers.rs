//! Counts a rendered prompt where the model's special tokens are not known.

use willfit_core::Span;

use crate::tally::{Share, Tally};

/// What a template is given for tokens whose spelling is not known.
pub(super) const BOS: &str = "<|bos|>";
pub(super) const EOS: &str = "<|eos|>";

const LONGEST: usize = 48;

/// Each stretch that looks like a special token is likely one token, and at most its spelling.
pub(super) fn count(prompt: &str, template: &str, tally: &mut Tally) -> Span {
    tally.apart(|tally| {
        let mut counted = 0;
        for start in memchr::memchr2_iter(b'<', b'[', prompt.as_bytes()) {
            let Some(marker) = marker(&prompt[start..], template) else { continue };
            tally.text(Share::Messages, &prompt[counted..start]);
            let spelt = tally.measure(marker).high;
            tally.add(Share::Framing, Span::new(1, 1, spelt));
            counted = start + marker.len();
        }
        tally.text(Share::Messages, &prompt[counted..]);
    })
}

/// The marker that `text` starts with: `<|any|>`, or an `<end_of_turn>` or `[INST]` that the
/// template spells.
fn marker<'a>(text: &'a str, template: &str) -> Option<&'a str> {
    let is_bound = |byte: u8| b"<>[]".contains(&byte) || byte.is_ascii_whitespace();
    let length = text.bytes().skip(1).take(LONGEST).position(is_bound)? + 2;
    let marker = &text[..length];
    let is_marker = match marker.as_bytes() {
        [b'<', _, .., b'>'] => marker.contains(['|', '｜']) || template.contains(marker),
        [b'[', name @ .., b']'] => {
            name.iter().any(u8::is_ascii_uppercase) && template.contains(marker)
        }
        _ => false,
    };
    is_marker.then_some(marker)
}
