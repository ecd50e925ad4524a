//! Shortens tool results and drops old images, and drops turns only when that is not enough.

mod draft;
mod parts;
mod replay;
mod shorten;

use willfit_core::{Count, Message, Part, Request, Result};

use self::{draft::Draft, parts::Clippable, replay::replay, shorten::shortened};
use super::{
    cut::Cutter,
    job::{Job, Trim},
    retention::unlisted,
    thinking,
    turns::Turns,
};

/// Whether one tool result is most of the text of `request`.
pub(super) fn is_mostly_one_result(request: &Request) -> bool {
    let longest = Clippable::all(request, &[]).iter().map(|part| part.length).max();
    longest.is_some_and(|it| 2 * it > request.texts().map(|text| text.len()).sum())
}

/// Whether `request` has anything that clipping can shorten.
pub(super) fn has_clippable(request: &Request, pinned: &[usize]) -> bool {
    !Clippable::all(request, pinned).is_empty()
}

/// The messages of `request` whose positions `stay`, clipped as far as they can be. `None` if none of
/// them can.
pub(super) fn least_of(request: &Request, stay: impl Fn(usize) -> bool) -> Option<Request> {
    let parts = Clippable::all(request, &[]).into_iter();
    let mut parts = parts.filter(|part| stay(part.message)).peekable();
    parts.peek()?;
    let clipped = |(at, message): (usize, &Message)| {
        let each = |(position, whole): (usize, &Part)| {
            let part = parts.next_if(|part| (part.message, part.position) == (at, position));
            part.map_or_else(|| whole.clone(), |part| shortened(whole, part.least()))
        };
        Message::new(message.role, message.parts.iter().enumerate().map(each))
            .with_name(message.name.clone())
            .with_index(message.index)
            .with_extra(message.extra.clone())
    };
    let left = request.messages.iter().enumerate().filter(|(at, _)| stay(*at));
    Some(request.with_other_messages(left.map(clipped).collect()))
}

/// The bytes that each of the latest exchange's `parts` keeps while turns are dropped: together
/// about a quarter of the `target` in tokens. The model has just asked for them, so they are worth
/// more than the oldest turn.
fn reserve(target: u64, parts: usize) -> usize {
    usize::try_from(target).unwrap_or(usize::MAX) / parts.max(1)
}

fn least(part: &Clippable) -> Option<usize> {
    Some(part.least())
}

/// Clips the request of `job`, which does not fit, and drops steps of `turns` if it must.
pub(super) fn clip(job: &Job, turns: &Turns) -> Result<Trim> {
    let parts = Clippable::all(job.request, &job.options.pinned);
    let Some(first) = parts.first().map(|part| part.message) else { return job.cut(turns) };
    let clipper = Clipper { job, turns, parts, first };
    if let Some(lower) = job.options.down_to
        && let Some(trim) = clipper.replayed(lower)?
    {
        return Ok(trim);
    }
    match clipper.in_place()? {
        Some(trim) => Ok(trim),
        None => clipper.with_cut(true).or_else(|error| match error.is_refusal() {
            true => clipper.with_cut(false),
            false => Err(error),
        }),
    }
}

struct Clipper<'a> {
    job: &'a Job<'a>,
    turns: &'a Turns,
    parts: Vec<Clippable<'a>>,
    /// The message that is the first to be clipped.
    first: usize,
}

impl<'a> Clipper<'a> {
    /// Clips every message where it stands.
    fn in_place(&self) -> Result<Option<Trim>> {
        let (job, target) = (self.job, self.job.budget.tokens);
        let (mut draft, unbound_from) = self.draft(false);
        // Where only the number or the size of the images is too much, texts stay whole.
        let is_short = job.counter.count_up_to(&draft.request, job.model, target)?;
        let mut count = match is_short.filter(|it| super::budget::size(it) <= target) {
            Some(_) => draft.fit(job, target, |it| (it.images > 0).then_some(it.length))?,
            None => None,
        };
        if count.is_none() {
            count = draft.fit(job, target, least)?;
        }
        count.map(|count| self.finish(draft, count, 0, unbound_from)).transpose()
    }

    /// Drops as few steps as it takes with all clipped, and then clips only what is still too much.
    fn with_cut(&self, spares_latest: bool) -> Result<Trim> {
        let (job, turns) = (self.job, self.turns);
        let (mut draft, unbound_from) = self.draft(true);
        let start =
            turns.exchanges.last().filter(|_| spares_latest).map_or(usize::MAX, |it| it.start);
        let each =
            reserve(job.budget.tokens, self.parts.iter().filter(|it| it.message >= start).count());
        draft.set(|_, part| match part.message >= start {
            true => (each < part.length).then(|| each.max(part.least())),
            false => least(part),
        });
        let mut cutter = Cutter::new(job.counter, &draft.request, job.model, turns, job.budget);
        let (cut, count) = cutter.find(None)?;
        let left = cutter.without(cut);
        job.require_admitted(&left, &count)?;
        let mut draft = draft.after_cut(left, turns, cut);
        let fitting = draft.clone();
        draft.set(|_, _| None);
        match draft.fit(job, job.budget.tokens, least)? {
            Some(count) => self.finish(draft, count, cut, unbound_from),
            None => self.finish(fitting, count, cut, unbound_from),
        }
    }

    /// Clips and drops as each earlier turn would have, if that fits.
    fn replayed(&self, lower: u64) -> Result<Option<Trim>> {
        let (job, turns) = (self.job, self.turns);
        let (keeps, cut) = replay(job, &self.draft(false).0, turns, lower)?;
        let (mut draft, unbound_from) = self.draft(cut > 0);
        draft.set(|at, _| keeps[at]);
        let left =
            Cutter::new(job.counter, &draft.request, job.model, turns, job.budget).without(cut);
        let mut draft = draft.after_cut(left, turns, cut);
        // The sizes of single exchanges need not add up to the whole.
        let count = match job.within(&draft.request, job.budget.tokens)? {
            None => draft.fit(job, lower, least)?,
            count => count,
        };
        count.map(|count| self.finish(draft, count, cut, unbound_from)).transpose()
    }

    /// The request with nothing clipped, and the message from which it has lost its thinking.
    fn draft(&self, drops_turns: bool) -> (Draft<'a>, Option<usize>) {
        let Job { request, model, .. } = *self.job;
        let first_to_go = self.turns.first_to_go().filter(|_| drops_turns);
        let from = first_to_go.map_or(self.first, |it| it.min(self.first));
        let from = thinking::is_bound_to_prefix(request, model).then_some(from);
        let mut request = request.clone();
        from.into_iter().for_each(|from| thinking::remove(&mut request.messages[from..]));
        (Draft { request, parts: self.parts.clone() }, from)
    }

    fn finish(
        &self,
        draft: Draft,
        count: Count,
        cut: usize,
        unbound_from: Option<usize>,
    ) -> Result<Trim> {
        let changed = draft.parts.iter().filter(|part| part.is_changed_in(&draft.request.messages));
        let mut changed: Vec<_> = changed.map(|part| part.message).collect();
        changed.dedup();
        let mut trim = self.job.finish(draft.request, count, (self.turns, cut), unbound_from)?;
        let unlisted = unlisted(self.job.request);
        trim.clipped = changed.into_iter().map(|at| trim.kept[at - unlisted]).collect();
        Ok(trim)
    }
}
