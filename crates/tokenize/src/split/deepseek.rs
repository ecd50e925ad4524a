//! DeepSeek's three patterns, each of which splits what the one before it left.
//!
//! ```text
//! \p{N}{1,3}
//! [一-龥぀-ゟ゠-ヿ]+
//! [[:punct:]][A-Za-z]+ | [^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+ | ␣?[\p{P}\p{S}]+[\r\n]*
//!     | \s*[\r\n]+ | \s+(?!\S) | \s+
//! ```

use super::{
    Rules,
    class::{LETTER, MARK, NUMBER, PUNCTUATION, SPACE, SYMBOL},
    scan::{Blank, Char, peek, run, up_to},
};

#[derive(Clone, Copy)]
pub(super) struct DeepSeek;

impl Rules for DeepSeek {
    #[inline(always)]
    fn piece_end(self, text: &[u8], start: usize, first: Char) -> usize {
        if first.is(NUMBER) {
            return up_to(text, start, 3, |it| it.is(NUMBER));
        }
        // The last pattern sees only as far as the first two leave the text whole.
        let kana_or_han = |it: Char| matches!(it.code, 0x4E00..=0x9FA5 | 0x3040..=0x30FF);
        let seen = |it: Char| !it.is(NUMBER) && kana_or_han(it) == kana_or_han(first);
        let word = |it: Char| it.is(LETTER | MARK) && seen(it);
        let sign = |it: Char| it.is(PUNCTUATION | SYMBOL) && seen(it);
        let ascii_letter = |it: Char| it.code < 128 && it.is(LETTER);
        let second = peek(text, first.end);
        if first.code < 128 && sign(first) && second.is_some_and(ascii_letter) {
            return run(text, first.end, ascii_letter);
        }
        if word(first) || !sign(first) && !first.among(b"\r\n") && second.is_some_and(word) {
            return run(text, first.end, word);
        }
        if sign(first) || first.among(b" ") && second.is_some_and(sign) {
            return run(text, run(text, first.end, sign), |it| it.among(b"\r\n") && seen(it));
        }
        if first.is(SPACE) {
            let blank = Blank::at(text, start);
            return blank
                .lines
                .unwrap_or(blank.leaving_one(peek(text, blank.end).is_some_and(seen)));
        }
        // What no pattern matches stays together, but for a last character that a word takes.
        let unmatched = |it: Char| !it.is(u8::MAX) && seen(it);
        run(text, first.end, |it| unmatched(it) && !peek(text, it.end).is_some_and(word))
    }
}
