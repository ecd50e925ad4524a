//! What the fuzz targets share: models to count on, invariants of a count, and a JSON mutator.

mod counts;
pub mod json;
mod words;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use crate::counts::{ENGINE, WINDOW, assert_sound, count_soundly, models};

/// Picks one of `choices` by the input's hash, so that an input stays a plain file and replays.
pub fn pick<'a, T>(choices: &'a [T], input: &(impl Hash + ?Sized)) -> &'a T {
    let mut hasher = DefaultHasher::new();
    (input, choices.len()).hash(&mut hasher);
    &choices[hasher.finish() as usize % choices.len()]
}

/// Checks that a count with a limit stops exactly where the whole count passes it, and gives the
/// whole count.
pub fn assert_stops_at_limit(tokenizer: &dyn willfit_tokenize::Tokenizer, text: &str) -> u64 {
    let tokens = tokenizer.count(text).expect("a count");
    for limit in [0, tokens / 2, tokens.saturating_sub(1), tokens] {
        assert_eq!(tokenizer.count_up_to(text, limit), Ok((tokens <= limit).then_some(tokens)));
    }
    tokens
}
