//! Whether trimming or clipping would cure an excess.
//!
//! A real trim searches for the least change, with many counts and copies. To know that there is one,
//! it is mostly enough to count what must stay.

use willfit_core::{Count, Model, Request};
use willfit_count::TokenCounter;

use super::{
    Trim, TrimOptions, attempt,
    budget::Budget,
    clip::{is_mostly_one_result, least_of},
    clips,
    job::Job,
    retention::{Keep, Retention},
    thinking::{has_thinking, is_bound_to_prefix},
    turns::Turns,
};
use crate::fit::Fit;

/// The ways in which a request comes within its model's limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cures {
    pub(crate) trims: bool,
    /// Only where trimming fails, or would drop turns to be rid of one result.
    pub(crate) clips: bool,
}

/// The cures for `request`, which comes to `count` and is over a limit of `model`.
pub(crate) fn cures(
    counter: &dyn TokenCounter,
    request: &Request,
    model: &Model,
    count: &Count,
) -> Cures {
    let options = &TrimOptions::default();
    let (Ok(budget), 1) = (&Budget::of(request, model, options), request.prompts()) else {
        return Cures::default();
    };
    let is_taken = |it: Trim| Fit::of(&it.request, model, &it.count).refusal().is_none();
    let really_clips = || clips(counter, request, model, options).is_some_and(is_taken);
    // With any of these, whether a trim succeeds depends on where it cuts.
    if count.prompt_high().is_none()
        || budget.require_measured(request, model).is_err()
        || is_bound_to_prefix(request, model) && request.messages.iter().any(has_thinking)
    {
        let trims = attempt(counter, request, model, options).is_ok_and(is_taken);
        return Cures { trims, clips: (!trims || is_mostly_one_result(request)) && really_clips() };
    }
    let Ok(retention) = Retention::of(request, model, &[], Keep::Required) else {
        return Cures::default();
    };
    let turns = Turns::of(&request.messages, &retention);
    let stays = |at: usize| turns.stays(at, turns.len);
    let job = Job { counter, request, model, budget, options };
    let fits = |left: Request| job.within(&left, budget.tokens).is_ok_and(|it| it.is_some());
    let unclipped = || {
        let left = request.messages.iter().enumerate().filter(|(at, _)| stays(*at));
        request.with_other_messages(left.map(|(_, message)| message.clone()).collect())
    };
    let trims = turns.len > 0 && fits(unclipped());
    let clips = match trims {
        true => {
            is_mostly_one_result(request)
                && (least_of(request, |_| true).is_some_and(fits) || really_clips())
        }
        false => least_of(request, stays).is_some_and(fits),
    };
    Cures { trims, clips }
}
