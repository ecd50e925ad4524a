//! GPT-2's pattern, which some models apply after setting certain characters apart.
//!
//! ```text
//! 's|'t|'re|'ve|'m|'ll|'d | ␣?\p{L}+ | ␣?\p{N}+ | ␣?[^\s\p{L}\p{N}]+ | \s+(?!\S) | \s+
//! ```

use super::{
    Rules,
    class::{LETTER, NUMBER, PUNCTUATION, SPACE},
    scan::{Blank, Char, contraction, peek, run},
};

/// What is cut out before the pattern is applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Apart {
    Nothing,
    /// Each digit.
    Digits,
    /// Runs of punctuation. Afterwards numbers are cut out too, and cut in threes. llama.cpp does
    /// this for a file that names no pre-tokenizer.
    Punctuation,
}

impl Rules for Apart {
    #[inline(always)]
    fn piece_end(self, text: &[u8], start: usize, first: Char) -> usize {
        let is_apart = |it: Char| match self {
            Apart::Nothing => false,
            Apart::Digits => it.is(NUMBER),
            Apart::Punctuation => it.is(PUNCTUATION) || it.among(b"$+<=>^~|"),
        };
        if is_apart(first) {
            return if self == Apart::Digits { first.end } else { run(text, start, is_apart) };
        }
        let short = &text[start..contraction(text, start)];
        if !short.is_empty() && short[1..].iter().all(u8::is_ascii_lowercase) {
            return start + short.len();
        }
        let threes = self == Apart::Punctuation;
        if threes && first.is(NUMBER) {
            let three = |at: usize| {
                text.get(at..at + 3).is_some_and(|it| it.iter().all(u8::is_ascii_digit))
            };
            let loose = |it: Char| it.is(NUMBER) && !three(it.end - 1);
            return if three(start) { start + 3 } else { run(text, start, loose) };
        }
        let kind = |it: Char| [it.is(LETTER), it.is(NUMBER), it.is(SPACE), is_apart(it)];
        let takes_space = |it: &Char| !(it.is(SPACE) || is_apart(*it) || threes && it.is(NUMBER));
        let body = peek(text, first.end).filter(|it| first.among(b" ") && takes_space(it));
        let body = body.unwrap_or(first);
        if !body.is(SPACE) {
            return run(text, body.end, |it| kind(it) == kind(body));
        }
        let blank = Blank::at(text, start);
        blank.leaving_one(peek(text, blank.end).is_some_and(|it| !is_apart(it)))
    }
}
