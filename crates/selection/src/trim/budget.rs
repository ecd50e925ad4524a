use willfit_core::{Count, Error, LimitKind, Model, Request, Result, TokenLimitReached};

use crate::{Check, TrimOptions, fit::Bounds};

const REMEDY: &str = "that is only what must stay (system text, tools, pinned messages and the \
                      last turn), so shorten those or allow more";

/// The input tokens that a trimmed request may have.
pub(super) struct Budget {
    pub(super) tokens: u64,
    /// Whether `to`, and not the model, sets it.
    is_asked: bool,
}

impl Budget {
    pub(super) fn of(request: &Request, model: &Model, options: &TrimOptions) -> Result<Self> {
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

    pub(super) fn refusal(
        &self,
        request: &Request,
        model: &Model,
        least: &Count,
    ) -> TokenLimitReached {
        let reserved_output = request.max_tokens.unwrap_or(0);
        let excess = Bounds::of(request, model).excesses(least.tokens, reserved_output).next();
        let excess = excess.filter(|_| !self.is_asked);
        TokenLimitReached {
            model: model.id.clone(),
            tokens: least.tokens,
            reserved_output,
            limit: excess.map_or(LimitKind::TrimTarget, |excess| excess.limit),
            allowed: Some(excess.map_or(self.tokens, |excess| excess.allowed)),
            remedy: REMEDY.to_owned(),
        }
    }
}
