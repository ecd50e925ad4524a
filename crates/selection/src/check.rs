use std::{num::NonZeroU64, ops::Deref};

use serde::Serialize;
use willfit_catalog::Catalog;
use willfit_core::{
    Count, Format, Limits, Model, ModelId, NaiveDate, Request, RequestKind, TokenLimitReached,
};

use crate::{
    Cost, Exceeded, Verdict, advice, batch,
    cost::Order,
    fit::{Bounds, Fit},
    needs::{Needs, operation_of},
};

/// Whether a request fits a model, and what it may cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The model.
    pub model: ModelId,
    /// The answer.
    pub verdict: Verdict,
    /// The input.
    pub count: CountReport,
    /// The limits that hold for this request.
    pub limits: Limits,
    /// The length that a local model was trained for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trained_window: Option<NonZeroU64>,
    /// The request's output cap, or 0.
    pub reserved_output: u64,
    /// The largest output cap that would fit.
    pub output_room: Option<u64>,
    /// The limit that was passed, if the verdict is `exceeds`.
    pub exceeded: Option<Exceeded>,
    /// The indices at which an embedding request must be split to be within the limits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<usize>,
    /// What it may cost.
    pub cost: Cost,
    /// What else the caller should know. With `exceeds`, the first note is the remedy.
    pub notes: Vec<String>,
}

impl Check {
    /// Judges `request`, which comes to `count`, against `model`.
    pub fn new(request: &Request, model: &Model, count: Count) -> Self {
        Self::capped(request, model, count, request.max_tokens)
    }

    /// The same, priced for a reply of at most `cap` tokens.
    pub(crate) fn capped(request: &Request, model: &Model, count: Count, cap: Option<u64>) -> Self {
        let (bounds, fit) = (Bounds::of(request, model), Fit::of(request, model, &count));
        let embeddings = request.kind == RequestKind::Embeddings;
        let mut check = Self {
            model: model.id.clone(),
            verdict: fit.verdict(),
            limits: bounds.limits,
            trained_window: model.facts.trained_window,
            reserved_output: request.max_tokens.filter(|_| !embeddings).unwrap_or(0),
            output_room: bounds
                .output_room(count.longest())
                .filter(|_| bounds.is_known() && !embeddings),
            exceeded: match fit {
                Fit::Exceeds(excess) => Some(excess),
                _ => None,
            },
            splits: batch::splits(request, model, &count),
            cost: Order::of(request).cost(model, &count, cap),
            count: CountReport::new(Some(model.id.clone()), request.format(), count),
            notes: Vec::new(),
        };
        check.notes = advice::notes(&check, fit, model);
        check.notes.extend(advice::request_notes(request));
        let needs = Needs::of(Some(operation_of(request)), Some(request));
        check.notes.extend(needs.denied(model).map(|need| advice::mismatch(model, need)));
        check
    }

    /// Adds notes on what `catalog` lacks for `model`, and on a model that is retired by `today`.
    pub fn add_catalog_notes(&mut self, catalog: &Catalog, model: &Model, today: NaiveDate) {
        self.notes.extend(advice::catalog_notes(catalog, model, today));
    }

    /// This check, unless its verdict is `exceeds`.
    pub fn or_refuse(self) -> Result<Self, TokenLimitReached> {
        match self.exceeded {
            Some(excess) => Err(self.refusal(excess)),
            None => Ok(self),
        }
    }

    pub(crate) fn refusal(&self, excess: Exceeded) -> TokenLimitReached {
        let tokens = match excess.index {
            Some(_) => excess.allowed.saturating_add(excess.by),
            None if excess.is_cured_by_splitting() => self.count.tokens,
            None => self.count.longest(),
        };
        TokenLimitReached {
            model: self.model.clone(),
            tokens,
            reserved_output: self.reserved_output,
            limit: excess.limit,
            allowed: Some(excess.allowed),
            remedy: self.notes.first().cloned().unwrap_or_default(),
        }
    }
}

/// A [`Count`], which it dereferences to, with what was counted for whom.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CountReport {
    /// The model; `None` for a text that was counted without one.
    pub model: Option<ModelId>,
    /// The format that the request was read from; `None` if it was built in code.
    pub format: Option<Format>,
    /// The count.
    #[serde(flatten)]
    pub count: Count,
}

impl CountReport {
    /// Labels `count`.
    pub fn new(model: Option<ModelId>, format: Option<Format>, count: Count) -> Self {
        Self { model, format, count }
    }
}

impl Deref for CountReport {
    type Target = Count;

    fn deref(&self) -> &Count {
        &self.count
    }
}
