//! Shortens a request until it fits. It is asked for, never automatic.

mod budget;
mod clip;
mod cut;
mod exchanges;
mod job;
mod options;
mod retention;
mod text;
mod thinking;
mod trial;
mod turns;

use willfit_core::{Advice, ConfigErrorKind, Error, Model, Request, RequestKind, Result};
use willfit_count::TokenCounter;

pub(crate) use self::trial::{Cures, cures};
use self::{
    budget::Budget,
    job::Job,
    retention::{Keep, Retention},
    turns::Turns,
};
pub use self::{job::Trim, options::TrimOptions, text::trim_text};

/// Drops the oldest turns of `request` until even the top of its prompt's range fits, and it is
/// within the model's other limits. With `options.clip`, tool results are shortened first.
///
/// System text, a summary, pinned messages, the last user turn and the latest exchange stay, with
/// whatever the provider demands beside them. If those alone are too large, the error is
/// [`TokenLimitReached`](willfit_core::Error::TokenLimitReached).
/// It is [`CannotTrim`](willfit_core::Error::CannotTrim) if they bring in input that cannot be
/// seen and `options.to` leaves no room for that.
pub fn trim(
    counter: &dyn TokenCounter,
    request: &Request,
    model: &Model,
    options: &TrimOptions,
) -> Result<Trim> {
    attempt(counter, request, model, options).map_err(|error| match error {
        Error::TokenLimitReached(refusal)
            if !options.clip && clips(counter, request, model, options).is_some() =>
        {
            let remedy = format!("{}; {}", refusal.remedy, Advice::Clip);
            refusal.with_remedy(remedy).into()
        }
        error => error,
    })
}

/// What clipping makes of `request`, if it shortens anything and succeeds.
fn clips(
    counter: &dyn TokenCounter,
    request: &Request,
    model: &Model,
    options: &TrimOptions,
) -> Option<Trim> {
    let options = TrimOptions { clip: true, ..options.clone() };
    let trim = clip::has_clippable(request, &options.pinned)
        .then(|| attempt(counter, request, model, &options));
    trim?.ok().filter(|trim| !trim.clipped.is_empty())
}

/// As [`trim`], with no advice in its refusal.
fn attempt(
    counter: &dyn TokenCounter,
    request: &Request,
    model: &Model,
    options: &TrimOptions,
) -> Result<Trim> {
    if request.kind == RequestKind::Embeddings {
        return Err(ConfigErrorKind::InvalidArgument
            .error("an embedding request has no turns; `check` says where to split it"));
    }
    if request.prompts() > 1 {
        return Err(ConfigErrorKind::InvalidArgument
            .error("a list of prompts has no turns; trim each prompt as a text"));
    }
    let budget = Budget::of(request, model, options)?;
    let job = Job { counter, request, model, budget: &budget, options };
    let shorten =
        |turns: &Turns| if options.clip { clip::clip(&job, turns) } else { job.cut(turns) };
    let turns_keeping = |keep| {
        Retention::of(request, model, &options.pinned, keep)
            .map(|it| Turns::of(&request.messages, &it))
    };
    let wanted = turns_keeping(Keep::Wanted)?;
    let mut trim = match job.within(request, budget.tokens)? {
        Some(count) => job.outcome(request.clone(), count, &wanted, 0),
        None => shorten(&wanted).or_else(|error| match turns_keeping(Keep::Required)? {
            required if error.is_refusal() && required != wanted => shorten(&required),
            _ => Err(error),
        })?,
    };
    let unseen = budget.unseen_note(&trim.request, model, &trim.count)?;
    if !budget.is_asked {
        budget.require_measured(&trim.request, model)?;
    }
    trim.count.notes.extend(unseen.map(Into::into));
    Ok(trim)
}
