//! Text to a range of tokens, by the best means that there is for a model.

use willfit_core::{Result, Span, Vocabulary};
use willfit_tokenize::Tokenizer;

use crate::memo::Memo;

#[derive(Clone, Copy)]
pub(crate) enum Meter<'a> {
    Tokenizer {
        tokenizer: &'a dyn Tokenizer,
        /// What tells this tokenizer from the others in the memo.
        id: usize,
        memo: &'a Memo,
        /// Whether it only stands in for the model's own.
        assumed: bool,
    },
    Heuristic {
        why: &'static str,
    },
}

impl<'a> Meter<'a> {
    pub(crate) fn builtin(vocabulary: Option<Vocabulary>, assumed: bool, memo: &'a Memo) -> Self {
        let Some(vocabulary) = vocabulary else {
            return Self::Heuristic {
                why: "the model's vocabulary is not known; text is estimated",
            };
        };
        match willfit_tokenize::builtin(vocabulary) {
            Some(tokenizer) => {
                Self::Tokenizer { tokenizer, id: vocabulary as usize, memo, assumed }
            }
            None => Self::Heuristic {
                why: "the model's vocabulary is not compiled in; text is estimated",
            },
        }
    }

    /// For a tokenizer that lives as long as `memo`, so that its address tells it from others.
    pub(crate) fn own(tokenizer: &'a dyn Tokenizer, memo: &'a Memo) -> Self {
        Self::Tokenizer {
            tokenizer,
            id: std::ptr::from_ref(tokenizer).addr(),
            memo,
            assumed: false,
        }
    }

    /// The tokens of `text`, or `None` once they are known to be more than `limit`.
    pub(crate) fn measure(&self, text: &str, limit: u64) -> Result<Option<Span>> {
        Ok(match *self {
            Self::Tokenizer { tokenizer, id, memo, .. } => {
                memo.count_up_to(tokenizer, id, text, limit)?.map(Span::exact)
            }
            Self::Heuristic { .. } => Some(willfit_tokenize::estimate(text)),
        })
    }

    /// Why text is not counted exactly, if it is not.
    pub(crate) fn doubt(&self) -> Option<&'static str> {
        match *self {
            Self::Tokenizer { assumed, .. } => assumed.then_some(
                "the model's vocabulary is not confirmed; the nearest known one is used",
            ),
            Self::Heuristic { why } => Some(why),
        }
    }

    /// How far below and above `tokens` the model's own vocabulary may come out.
    pub(crate) fn margins(&self, tokens: u64) -> (u64, u64) {
        match self {
            // The largest change between generations so far is Claude 4.7's, at about a third more.
            Self::Tokenizer { assumed: true, .. } => (tokens / 5, tokens.div_ceil(3)),
            _ => (0, 0),
        }
    }
}
