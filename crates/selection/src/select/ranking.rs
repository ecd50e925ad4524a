//! The choice within one profile. Checks run in order: criteria, needs, format, fit, budget.

use std::{cmp::Reverse, sync::Arc};

use willfit_core::{Count, Decimal, Error, Model, Operation, Request, Result, UnsupportedFeature};
use willfit_count::Counts;

use super::{
    call::Call,
    candidate::{Candidate, Entry, Rank, cap_to_send, is_within},
    pool::Pool,
    unknown_limits,
};
use crate::{
    Check, Enforcement, Profile, Rejection, Step, Target,
    cost::{Pricing, RankedCost},
    needs::mismatch,
    problems::settings,
    rejection::withdrawn,
    sizes::Sizes,
};

pub(super) struct Ranking<'a, 'c> {
    call: &'a Call<'c>,
    profile: &'a Profile,
    /// The models that can serve, best first; then the others, from the nearest miss down.
    entries: Vec<Entry>,
    counts: Option<Counts>,
    budget: Option<Decimal>,
    is_whole_catalog: bool,
    /// The plan's first choice, if this ranking is for a fallback.
    primary: Option<Arc<Model>>,
}

impl<'a, 'c> Ranking<'a, 'c> {
    /// Judges every model of `profile`. For a fallback, `earlier` holds the models before it.
    pub(super) fn of(
        call: &'a Call<'c>,
        profile: &'a Profile,
        earlier: Option<&[Arc<Model>]>,
    ) -> Result<Self> {
        let mut ranking = Self {
            call,
            profile,
            entries: Vec::new(),
            counts: None,
            budget: None,
            is_whole_catalog: false,
            primary: earlier.and_then(<[_]>::first).cloned(),
        };
        let unavailable = |model: &Model| {
            let callable = call.selector.can_send.is_none_or(|can| can(model.id.provider()));
            withdrawn(model, call.selector.today)
                .or((!callable).then_some(Rejection::NoAdapter))
                .or(earlier
                    .is_some_and(|it| it.iter().any(|earlier| earlier.id == model.id))
                    .then_some(Rejection::AlreadyInPlan))
        };
        let incapable = |model: &Model| {
            let denied = call.needs.denied(model).next().filter(|_| call.enforces_needs());
            denied.map(|capability| Rejection::OperationUnsupported { capability }).or_else(|| {
                let primary = earlier.and_then(<[_]>::first).map(Arc::as_ref);
                call.check_sendable(model, primary).err().map(Rejection::unsendable)
            })
        };
        let mut named = 1;
        match &profile.target {
            Target::Fixed(name) => {
                let model = call.selector.catalog.resolve(name, None)?;
                // The operator's first choice stands. A fallback that cannot serve is of no use.
                let rejected =
                    earlier.and_then(|_| unavailable(&model).or_else(|| incapable(&model)));
                if earlier.is_none() {
                    call.check_served(&model)?;
                }
                // A call that is sent finds this out by itself, without a second rendering.
                if earlier.is_none() && call.selector.can_send.is_none() {
                    call.check_format(&model)?;
                }
                if earlier.is_none() && call.selector.can_send.is_some() && !call.selector.is_forced
                {
                    call.check_settings(&model)?;
                }
                ranking.add(model, 0, rejected);
            }
            Target::Criteria(wanted) => {
                let pool = Pool::of(&call.selector, wanted)?;
                (ranking.budget, ranking.is_whole_catalog) =
                    (wanted.max_cost, pool.is_whole_catalog);
                named = pool.preferred.len();
                ranking.entries.reserve(pool.models().count());
                for (at, model) in pool.models().enumerate() {
                    let rejected = unavailable(model)
                        .or_else(|| pool.unmet(wanted, at, model))
                        .or_else(|| incapable(model));
                    ranking.add(Arc::clone(model), at.min(named), rejected);
                }
            }
        }
        if let Some((request, pricing)) = &call.request {
            ranking.assess(request, pricing);
            unknown_limits::reject(&mut ranking.entries, request, |entry| {
                entry.rank.preference < named || call.selector.catalog.is_declared(&entry.model.id)
            });
        }
        ranking.sort();
        Ok(ranking)
    }

    fn add(&mut self, model: Arc<Model>, preference: usize, rejected: Option<Rejection>) {
        let call = self.call;
        let rank = Rank {
            preference,
            priority: Reverse(call.selector.policy.priority(model.id.provider())),
            undeclared_needs: if call.enforces_needs() { call.needs.undeclared(&model) } else { 0 },
            may_not_fit: false,
            cost: match call.request {
                Some(_) => RankedCost::Unknown,
                None => Pricing::list_price(&model, call.operation).into(),
            },
        };
        self.entries.push(Entry::new(model, rank, rejected));
    }

    fn assess(&mut self, request: &Request, pricing: &Pricing) {
        let is_open = |entry: &Entry| entry.candidate.rejected.is_none();
        let models: Vec<&Model> =
            self.entries.iter().filter(|it| is_open(it)).map(|it| &*it.model).collect();
        let counts = self.call.selector.counter.count_each(request, &models);
        let sizes = Sizes::of(request);
        let open = self.entries.iter_mut().filter(|entry| is_open(entry));
        for (at, (entry, count)) in open.zip(counts.iter()).enumerate() {
            entry.counted = Some(at);
            match count {
                Ok(count) => entry.assess(&sizes, pricing, count, self.budget),
                Err(error) => {
                    entry.candidate.rejected =
                        Some(Rejection::CountFailed { message: error.to_string() });
                }
            }
        }
        self.counts = Some(counts);
    }

    fn sort(&mut self) {
        self.entries.sort_by_cached_key(|entry| {
            let Candidate { rejected, headroom, model, .. } = &entry.candidate;
            let miss = match rejected {
                Some(Rejection::OverBudget { cost }) => (RankedCost::from(*cost), Reverse(None)),
                Some(Rejection::Exceeds(_)) => (RankedCost::Unknown, Reverse(*headroom)),
                // The last need that a model fails says most about what is missing.
                Some(Rejection::OperationUnsupported { capability }) => {
                    (RankedCost::Unknown, Reverse(Some(*capability as i64)))
                }
                _ => (RankedCost::Unknown, Reverse(None)),
            };
            let progress = rejected.as_ref().map_or(u8::MAX, Rejection::progress);
            (Reverse(progress), miss, entry.rank, model.clone())
        });
    }

    /// The candidate that got furthest.
    pub(super) fn best(&self) -> Option<&Candidate> {
        self.entries.first().map(|entry| &entry.candidate)
    }

    pub(super) fn outcome(&self) -> Result<Option<Step>> {
        let Some(best) = self.entries.first() else { return Ok(None) };
        let counted = self.counted(best)?;
        Err(match (&best.candidate.rejected, counted) {
            (None, _) => return self.step(best).map(Some),
            (Some(Rejection::OperationUnsupported { capability }), _) => {
                UnsupportedFeature::new(*capability, self.call.operation.unwrap_or(Operation::Chat))
                    .with_profile(self.profile.name.clone())
                    .into()
            }
            (Some(Rejection::Unrepresentable { .. }), _) => {
                return self
                    .call
                    .check_sendable(&best.model, self.primary.as_deref())
                    .map(|()| None);
            }
            (Some(Rejection::Exceeds(excess)), Some((request, _, count))) => {
                match self.roomiest_if_observing() {
                    Some(roomiest) => return self.step(roomiest).map(Some),
                    None => Check::new(request, &best.model, count.clone()).refusal(*excess).into(),
                }
            }
            (Some(Rejection::OverBudget { .. }), _) => return self.over_budget(),
            _ => return Ok(None),
        })
    }

    /// The refusal for the cheapest model. Where no model's worst case is known, it is for the
    /// first on which a cap would meet the budget, if there is one.
    fn over_budget(&self) -> Result<Option<Step>> {
        let is_over =
            |it: &&Entry| matches!(it.candidate.rejected, Some(Rejection::OverBudget { .. }));
        let mut first = None;
        for entry in self.entries.iter().take_while(is_over) {
            let Some((request, pricing, count)) = self.counted(entry)? else { continue };
            let cap = cap_to_send(request, &entry.model, count);
            let refusal =
                pricing.over_budget(&entry.model, count, cap, self.budget.unwrap_or_default());
            if refusal.cost.is_some() || refusal.max_tokens.is_some() {
                return Err(refusal.into());
            }
            first.get_or_insert(refusal);
        }
        first.map_or(Ok(None), |refusal| Err(refusal.into()))
    }

    pub(super) fn into_candidates(self) -> Vec<Candidate> {
        self.entries.into_iter().map(|entry| entry.candidate).collect()
    }

    pub(super) fn into_ranked(self) -> Vec<(Candidate, Rank)> {
        self.entries.into_iter().map(|entry| (entry.candidate, entry.rank)).collect()
    }

    /// The roomiest model within the budget, if the profile overrides a refusal for size.
    fn roomiest_if_observing(&self) -> Option<&Entry> {
        let affordable =
            |it: &&Entry| it.candidate.cost.is_some_and(|cost| is_within(cost, self.budget));
        self.entries
            .iter()
            .take_while(|it| matches!(it.candidate.rejected, Some(Rejection::Exceeds(_))))
            .find(affordable)
            .filter(|_| self.profile.fit_check == Enforcement::Observe)
    }

    fn counted(&self, entry: &Entry) -> Result<Option<(&Request, &Pricing<'c>, &Count)>> {
        let count = entry.counted.and_then(|at| self.counts.as_ref()?.iter().nth(at));
        match (count, &self.call.request) {
            (Some(Ok(count)), Some((request, pricing))) => Ok(Some((request, pricing, count))),
            (Some(Err(error)), _) => Err(Error::clone(error)),
            _ => Ok(None),
        }
    }

    fn step(&self, entry: &Entry) -> Result<Step> {
        let (model, id) = (&entry.model, &entry.model.id);
        let mut step = Step {
            model: Arc::clone(model),
            profile: self.profile.name.clone(),
            check: None,
            max_tokens: None,
            mismatches: self.call.needs.denied(model).collect(),
            notes: Vec::new(),
            warnings: Vec::new(),
        };
        if let Some((request, pricing, count)) = self.counted(entry)? {
            step.max_tokens = cap_to_send(request, model, count);
            let mut check = Check::capped(pricing, model, count.clone(), step.max_tokens);
            check.add_catalog_notes(self.call.selector.catalog, model, self.call.selector.today);
            step.check = Some(check);
            let objections = willfit_wire::objections(request, model);
            step.notes.extend(settings::notes(request, model, &objections));
            let refusals = self.call.refusals(model).into_iter();
            step.warnings.extend(refusals.map(|it| it.message));
        }
        for capability in &step.mismatches {
            let message = mismatch(model, *capability);
            if !self.call.enforces_needs() {
                tracing::warn!(model = %id, %capability, profile = step.profile, "{message}");
                step.warnings.push(message);
            } else {
                step.notes.push(message);
            }
        }
        if let Some(excess) = &entry.candidate.rejected {
            tracing::warn!(model = %id, profile = step.profile, "the fit check is overridden: {excess}");
            step.warnings
                .push(format!("the request is {excess} on {id}; the fit check is overridden"));
        }
        if self.is_whole_catalog {
            step.notes.push(
                "no provider is named in the criteria or the configuration, so this is advice from \
                 the whole catalog and would not be sent"
                    .to_owned(),
            );
        }
        Ok(step)
    }
}
