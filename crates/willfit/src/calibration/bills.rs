//! The bills of a log, sorted by model and bounded in number.

use std::{collections::BTreeMap, sync::Arc};

use willfit_core::{Feature, Format, Grade, ModelId, Request, Result};
use willfit_count::Shape;

use crate::{Engine, LoggedCall, Route};

/// The most bills that are kept for one model. More would slow the fit and add little.
const MOST_BILLS: usize = 150;
/// Beyond this many tokens for one model, bills are dropped until only [`FEWEST_KEPT`] are left.
const MOST_TOKENS: u64 = 1_000_000;
const FEWEST_KEPT: usize = 20;

/// A request, and the input tokens that it was billed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BilledRequest {
    /// The request.
    pub request: Request,
    /// The whole input as billed, cached tokens included.
    pub input_tokens: u64,
}

impl BilledRequest {
    /// `input_tokens` is the whole input that was reported for `request`, cached tokens included.
    pub fn new(request: Request, input_tokens: u64) -> Self {
        Self { request, input_tokens }
    }

    /// The model and the bill of a logged call. `None` means that there is nothing to learn from
    /// it: it failed, the line has no request, or some of its input cannot be seen.
    pub fn of(
        engine: &Engine,
        call: LoggedCall,
        overrides: &Route,
    ) -> Result<Option<(ModelId, Self)>> {
        let billed = call.billed_input()?.filter(|&it| it > 0 && call.has_request());
        let Some(billed) = billed else { return Ok(None) };
        let (request, model, count) = call.counted(engine, overrides)?;
        let is_whole = count.grade != Grade::Partial && request.format() != Some(Format::Text);
        Ok(is_whole.then(|| (model, Self::new(Arc::unwrap_or_clone(request), billed))))
    }
}

/// Gathers the bills of a log of any length. For each model it keeps the newest of each kind.
#[derive(Debug, Default)]
pub struct LoggedBills(BTreeMap<ModelId, Kept>);

#[derive(Debug, Default)]
struct Kept {
    bills: Vec<BilledRequest>,
    shapes: Vec<Shape>,
    /// The features of each bill other than its text.
    kinds: Vec<Vec<Feature>>,
}

impl LoggedBills {
    /// Adds a bill of `model`, which is newer than those before it.
    pub fn add(&mut self, model: ModelId, bill: BilledRequest) {
        let (kept, shape) = (self.0.entry(model).or_default(), Shape::of(&bill.request));
        let is_repeat = |&at: &usize| {
            kept.bills[at].input_tokens == bill.input_tokens && kept.shapes[at] == shape
        };
        if let Some(at) = (0..kept.bills.len()).find(is_repeat) {
            kept.remove(at);
        }
        kept.bills.push(bill);
        kept.kinds.push(shape.features().filter(|it| !it.is_text()).collect());
        kept.shapes.push(shape);
        while kept.is_too_much() {
            kept.remove(kept.oldest_of_commonest_kind());
        }
    }

    /// Each model with its bills, the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&ModelId, &[BilledRequest])> {
        self.0.iter().map(|(model, kept)| (model, &kept.bills[..]))
    }
}

impl Kept {
    fn is_too_much(&self) -> bool {
        let tokens = self.bills.iter().map(|it| it.input_tokens).fold(0, u64::saturating_add);
        self.bills.len() > if tokens > MOST_TOKENS { FEWEST_KEPT } else { MOST_BILLS }
    }

    fn oldest_of_commonest_kind(&self) -> usize {
        let mut kinds = BTreeMap::new();
        for (at, kind) in self.kinds.iter().enumerate() {
            let (bills, _) = kinds.entry(kind).or_insert((0, at));
            *bills += 1;
        }
        kinds.into_values().max_by_key(|&(bills, _)| bills).map_or(0, |(_, oldest)| oldest)
    }

    fn remove(&mut self, at: usize) {
        self.bills.remove(at);
        self.shapes.remove(at);
        self.kinds.remove(at);
    }
}
