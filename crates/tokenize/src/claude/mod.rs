//! Claude's text counts.

use willfit_core::Vocabulary;

use crate::Tokenizer;

pub(crate) fn tokenizer(_vocabulary: Vocabulary) -> Option<&'static dyn Tokenizer> {
    None
}
