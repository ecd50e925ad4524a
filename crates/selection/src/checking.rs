//! Puts a [`Check`] together from the fit, the problems, the cost and the notes on them.

use willfit_catalog::Catalog;
use willfit_core::{Count, Model, NaiveDate, Request, RequestKind};

use crate::{
    Check, CountReport, Problem, ProblemKind, advice, batch,
    cost::Pricing,
    fit::{Bounds, Fit},
    needs::{Needs, mismatch, operation_of},
    problems,
    rejection::withdrawn,
    sizes::Sizes,
};

impl Check {
    /// Judges `request`, which comes to `count`, against `model`.
    pub fn new(request: &Request, model: &Model, count: Count) -> Self {
        Self::capped(&Pricing::of(request, None), model, count, request.max_tokens)
    }

    /// As [`Check::new`], priced for a reply of at most `cap` tokens.
    pub(crate) fn capped(pricing: &Pricing, model: &Model, count: Count, cap: Option<u64>) -> Self {
        let request = pricing.request;
        let sizes = Sizes::of(request);
        let needs = Needs::of(Some(operation_of(request)), Some(request));
        let (bounds, fit) = (Bounds::of(request, model), Fit::measured(&sizes, model, &count));
        let has_unseen = count.prompt_high().is_none() && !matches!(fit, Fit::Exceeds(_));
        let embeddings = request.kind == RequestKind::Embeddings;
        let objections = willfit_wire::objections(request, model);
        let mut check = Self {
            model: model.id.clone(),
            verdict: fit.verdict(),
            limits: bounds.limits,
            trained_window: model.facts.trained_window,
            reserved_output: request.max_tokens.filter(|_| !embeddings).unwrap_or(0),
            output_room: bounds
                .output_room(count.longest())
                .filter(|_| bounds.is_known() && !embeddings),
            unseen_room: bounds
                .input_room(request.max_tokens.unwrap_or(0))
                .filter(|_| has_unseen && bounds.is_known() && !embeddings)
                .map(|room| room.saturating_sub(count.visible_high.unwrap_or(count.tokens))),
            problems: problems::of(request, &needs, model, &objections),
            exceeded: match fit {
                Fit::Exceeds(excess) => Some(excess),
                _ => None,
            },
            splits: batch::splits(request, model, &count),
            cache: None,
            cost: pricing.cost(model, &count, cap),
            count: CountReport::new(Some(model.id.clone()), request.format(), count),
            notes: Vec::new(),
            model_pointer: willfit_wire::model_pointer(request),
        };
        check.notes = advice::notes(&check, fit, &sizes, model);
        check.notes.extend(advice::request_notes(request));
        check.notes.extend(pricing.notes(model, &check.count, cap));
        check.notes.extend(problems::settings::notes(request, model, &objections));
        check.notes.extend(needs.denied(model).map(|need| mismatch(model, need)));
        check
    }

    /// Adds notes on what `catalog` lacks for `model`, and the problem of a model that is retired
    /// by `today`.
    pub fn add_catalog_notes(&mut self, catalog: &Catalog, model: &Model, today: NaiveDate) {
        self.notes.extend(advice::catalog_notes(catalog, model, today));
        if let Some(why) = withdrawn(model, today).filter(|_| model.facts.is_retired(today)) {
            let (path, message) = (self.model_pointer.to_owned(), format!("{} is {why}", model.id));
            self.problems.insert(0, Problem::new(ProblemKind::RetiredModel, path, message));
        }
    }
}
