//! Embedding requests: each input is counted alone.

use willfit_core::{EmbeddingInput, Family, Model, Request, Span};

use crate::tally::{Share, Tally};

/// The markers that a model puts around each input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rules {
    /// None, though an empty input costs a token.
    OpenAi,
    /// A start and an end.
    Mistral,
    /// Not known; most encoders have up to two.
    Unknown,
}

impl Rules {
    pub(crate) fn of(model: &Model) -> Self {
        match model.facts.counting.family {
            Some(Family::OpenAi) => Self::OpenAi,
            Some(Family::Mistral) => Self::Mistral,
            _ => Self::Unknown,
        }
    }

    pub(crate) fn count(self, request: &Request, tally: &mut Tally) {
        if self == Self::Unknown {
            tally.doubt(0, 0, "the markers around each input are not known for this model");
        }
        for input in &request.inputs {
            let span = match input {
                EmbeddingInput::Tokens(ids) => Span::exact(ids.len() as u64),
                EmbeddingInput::Text(text) => {
                    let own = tally.apart(|tally| _ = tally.text(Share::Messages, text));
                    own + match self {
                        Self::OpenAi => Span::exact(text.is_empty().into()),
                        Self::Mistral => Span::exact(2),
                        Self::Unknown => Span::new(0, 0, 2),
                    }
                }
            };
            tally.input(span);
        }
    }
}
