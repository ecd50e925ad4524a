//! The tokenizers, seen from outside.

#[cfg(any(feature = "huggingface", feature = "tiktoken"))]
mod adapters;
mod conformance;
#[cfg(feature = "gguf")]
mod gguf;
mod heuristic;
mod limits;
mod references;

use willfit_core::Vocabulary;
use willfit_tokenize::{Tokenizer, builtin};

/// The BPE vocabularies that are compiled in.
fn vocabularies() -> impl Iterator<Item = (Vocabulary, &'static dyn Tokenizer)> {
    let bpe = Vocabulary::ALL.iter().filter(|it| !it.as_str().starts_with("claude"));
    bpe.filter_map(|&vocabulary| Some((vocabulary, builtin(vocabulary)?)))
}

/// Seeded characters from `alphabet`, with no pattern in them.
fn noise(alphabet: &str, length: usize) -> String {
    let (alphabet, mut chance) = (Vec::from_iter(alphabet.chars()), fastrand::Rng::with_seed(3));
    (0..length).map(|_| alphabet[chance.usize(..alphabet.len())]).collect()
}
