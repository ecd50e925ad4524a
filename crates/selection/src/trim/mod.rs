//! Shortens a request until it fits. It is asked for, never automatic.

mod budget;
mod cut;
mod text;
mod turns;

use willfit_core::{Count, Error, Model, Request, RequestKind, Result};
use willfit_count::TokenCounter;

pub use self::text::trim_text;
use self::{budget::Budget, cut::Cutter, turns::Turns};

/// How far to trim.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TrimOptions {
    /// The most input tokens. The model's own limits hold too.
    pub to: Option<u64>,
    /// A lower target that each cut goes down to, so that the next cut comes later and the
    /// provider's prompt cache survives. It works whether the caller goes on from the trimmed
    /// history or passes the whole history every time.
    pub down_to: Option<u64>,
    /// Messages that stay, by their position in the body's list.
    pub pinned: Vec<usize>,
}

/// A trimmed request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trim {
    /// What is left. Its `origin` is cleared if anything was dropped.
    pub request: Request,
    /// The messages that stay, by their position in the body's list.
    pub kept: Vec<usize>,
    /// The messages that went.
    pub dropped: Vec<usize>,
    /// The count of what is left.
    pub count: Count,
}

/// Drops the oldest turns of `request` until even the top of its count's range fits.
///
/// System text, pinned messages, the last user turn and the latest exchange stay, and a tool call
/// goes or stays with its results. If those alone are too long, the error is
/// [`Error::TokenLimitReached`].
pub fn trim(
    counter: &dyn TokenCounter,
    request: &Request,
    model: &Model,
    options: &TrimOptions,
) -> Result<Trim> {
    if request.kind == RequestKind::Embeddings {
        return Err(Error::config(
            "an embedding request has no turns; `check` says where to split it",
        ));
    }
    if request.prompts() > 1 {
        return Err(Error::config("a list of prompts has no turns; trim each prompt as a text"));
    }
    let budget = Budget::of(request, model, options)?;
    let turns = Turns::of(request, &options.pinned)?;
    let mut cutter = Cutter::new(counter, request, model, &turns, budget.tokens);
    let (cut, count) = cutter.find(options.down_to)?;
    if count.tokens > budget.tokens {
        return Err(budget.refusal(request, model, &count).into());
    }
    let mut trimmed = cutter.without(cut);
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    for (at, position) in turns.positions() {
        if turns.stays(at, cut) { &mut kept } else { &mut dropped }.push(position);
    }
    if !dropped.is_empty() {
        trimmed.origin = None;
    }
    Ok(Trim { request: trimmed, kept, dropped, count })
}

/// The figure that must be within the budget for a request to be sure to fit.
fn size(count: &Count) -> u64 {
    count.high.unwrap_or(count.tokens)
}
