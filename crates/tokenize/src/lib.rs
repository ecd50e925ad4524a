//! Count-only tokenizers for the major LLM vocabularies, with no loading time.

// Each vocabulary uses only a part of the engine.
#![cfg_attr(not(all(feature = "all-vocabularies", feature = "gguf")), allow(unused))]

mod bpe;
#[cfg(feature = "claude")]
mod claude;
mod heuristic;
mod simd;
mod split;
mod tables;
mod vocabularies;

use willfit_core::{Result, Vocabulary};

pub use crate::heuristic::estimate;

/// Turns text into a number of tokens.
pub trait Tokenizer: Send + Sync {
    /// The tokens of `text`, in which a special token's spelling is ordinary text.
    fn count(&self, text: &str) -> Result<u64>;

    /// The tokens of `text`, or `None` as soon as they are known to be more than `limit`.
    fn count_up_to(&self, text: &str, limit: u64) -> Result<Option<u64>> {
        Ok(Some(self.count(text)?).filter(|&tokens| tokens <= limit))
    }
}

/// The tokenizer of `vocabulary`, or `None` if its feature is off.
pub fn builtin(vocabulary: Vocabulary) -> Option<&'static dyn Tokenizer> {
    match vocabulary {
        #[cfg(feature = "claude")]
        Vocabulary::Claude3 | Vocabulary::Claude47 => claude::tokenizer(vocabulary),
        _ => vocabularies::tokenizer(vocabulary),
    }
}
