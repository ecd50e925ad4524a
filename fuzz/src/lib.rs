//! What the fuzz targets share: models to count on, invariants of a count, and a JSON mutator.

mod counts;
pub mod json;
mod words;

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    panic,
};

use fastrand::Rng;

pub use crate::counts::{
    ENGINE, WINDOW, assert_sound, check_soundly, count_soundly, fresh_engine, models,
};

/// Picks one of `choices` by the input's hash, so that an input stays a plain file and replays.
pub fn pick<'a, T>(choices: &'a [T], input: &(impl Hash + ?Sized)) -> &'a T {
    &choices[hash(&(input, choices.len())) as usize % choices.len()]
}

/// As [`pick`], for a target that makes many choices.
pub fn rng(input: &[u8]) -> Rng {
    Rng::with_seed(hash(&input))
}

fn hash(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// willfit catches the panics of other people's parsers, at which libFuzzer's hook would abort.
/// One in its own code is a finding even if it is caught.
pub fn allow_foreign_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(at) if !at.file().contains("/crates/") => eprintln!("{panic}"),
        _ => abort(panic),
    }));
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
