//! Shortens a request until it fits. It is asked for, never automatic.

mod cut;
mod text;
mod turns;

use willfit_core::{
    Count, Error, LimitKind, Model, Request, RequestKind, Result, TokenLimitReached,
};
use willfit_count::TokenCounter;

pub use self::text::trim_text;
use self::{cut::Cutter, turns::Turns};
use crate::{Check, fit::Bounds};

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
/// [`TokenLimitReached`].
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
    if dropped.is_empty() {
        trimmed.origin.clone_from(&request.origin);
    } else {
        trimmed.origin = None;
    }
    Ok(Trim { request: trimmed, kept, dropped, count })
}

/// The input tokens that a trimmed request may have.
struct Budget {
    tokens: u64,
    /// Whether `to`, and not the model, sets it.
    is_asked: bool,
}

impl Budget {
    fn of(request: &Request, model: &Model, options: &TrimOptions) -> Result<Self> {
        let (bounds, reserved) = (Bounds::of(request, model), request.max_tokens.unwrap_or(0));
        let room = bounds.input_room(reserved);
        let budget = match (options.to, room) {
            (Some(to), room) if room.is_none_or(|room| to <= room) => {
                Self { tokens: to, is_asked: true }
            }
            (to, Some(room)) if to.is_some() || bounds.is_known() => {
                Self { tokens: room, is_asked: false }
            }
            _ => {
                let id = &model.id;
                return Err(Error::config(format!(
                    "the window of {id} is not known; give a size with --to"
                )));
            }
        };
        let over_cap = bounds.excesses(0, reserved).next();
        if let Some(excess) = over_cap.filter(|_| options.to.is_none()) {
            // No amount of trimming cures this.
            return Err(Check::new(request, model, Count::exact(0)).refusal(excess).into());
        }
        match options.down_to {
            Some(lower) if lower > budget.tokens => Err(Error::config(format!(
                "the lower target, {lower}, is above the budget of {}",
                budget.tokens
            ))),
            _ => Ok(budget),
        }
    }

    fn refusal(&self, request: &Request, model: &Model, least: &Count) -> TokenLimitReached {
        let reserved_output = request.max_tokens.unwrap_or(0);
        let excess = Bounds::of(request, model).excesses(least.tokens, reserved_output).next();
        let excess = excess.filter(|_| !self.is_asked);
        TokenLimitReached {
            model: model.id.clone(),
            tokens: least.tokens,
            reserved_output,
            limit: excess.map_or(LimitKind::TrimTarget, |excess| excess.limit),
            allowed: Some(excess.map_or(self.tokens, |excess| excess.allowed)),
            remedy:
                "that is only what must stay (system text, tools, pinned messages and the last \
                     turn), so shorten those or allow more"
                    .to_owned(),
        }
    }
}

/// The figure that must be within the budget for a request to be sure to fit.
fn size(count: &Count) -> u64 {
    count.high.unwrap_or(count.tokens)
}
