use std::fmt;

use tiktoken_rs::CoreBPE;
use willfit_core::Result;

use super::contain;
use crate::{PromptTokenizer, Tokenizer};

/// Counts with any encoding of `tiktoken-rs`.
///
/// ```
/// use willfit_tokenize::{Tiktoken, Tokenizer, tiktoken_rs};
///
/// let gpt2 = Tiktoken::new(tiktoken_rs::r50k_base()?);
/// assert_eq!(gpt2.count("Hello, world")?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tiktoken(CoreBPE);

impl Tiktoken {
    /// Wraps `encoding`. If it panics while counting, the count is an error.
    pub fn new(encoding: CoreBPE) -> Self {
        Self(encoding)
    }
}

impl Tokenizer for Tiktoken {
    fn count(&self, text: &str) -> Result<u64> {
        contain("tiktoken-rs", || Ok(self.0.count_ordinary(text) as u64))
    }
}

impl PromptTokenizer for Tiktoken {
    fn count_prompt(&self, prompt: &str) -> Result<u64> {
        contain("tiktoken-rs", || Ok(self.0.count_with_special_tokens(prompt) as u64))
    }
}

impl fmt::Debug for Tiktoken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiktoken").finish_non_exhaustive()
    }
}
