//! What a request may cost, and what a call did cost.

mod answering;
mod bill;
mod bound;
mod cache;
mod compaction;
mod conditions;
mod fallbacks;
mod input_rates;
mod media;
mod missing;
mod models;
mod openrouter;
mod price;
mod pricing;
mod rates;
mod settings;
mod unpriced;

use serde::Serialize;
use willfit_core::{
    Conditions, Count, Decimal, Model, Operation, Region, Request, RequestKind, Usage,
};

pub use self::{
    answering::answering_model,
    bill::{Terms, price_bill, saved_by_cache},
    input_rates::InputRates,
    missing::MissingPrice,
    price::{price_usage, usage_cost},
    rates::rates,
};
use self::{
    media::MediaInput,
    price::{price, sum},
    settings::Asked,
    unpriced::{Kind, Unpriced},
};
pub(crate) use self::{pricing::Pricing, rates::is_free};
use crate::Selector;

/// The output that candidates are compared at when a request has no cap.
const TYPICAL_OUTPUT: u64 = 1000;

/// What a request may cost, in US dollars. What is not known is `None`, never zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The input, at its best figure.
    pub input: Option<Decimal>,
    /// The input, with the cache reads and writes that earlier calls let one expect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_input: Option<Decimal>,
    /// The worst case: the top of the range, any cache writes, and a full reply for each choice.
    /// `None` if the request needs a rate or a fee that is not known.
    pub max: Option<Decimal>,
}

/// What candidates are ranked by. A cost at rates that the request does not get says less, so it
/// comes after every real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RankedCost {
    At(Decimal),
    AtStandardRates(Decimal),
    Unknown,
}

impl RankedCost {
    /// The cost of two requests together, which says as little as the vaguer of theirs.
    pub(crate) fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::At(a), Self::At(b)) => Self::At(a.saturating_add(b)),
            (Self::At(a) | Self::AtStandardRates(a), Self::At(b) | Self::AtStandardRates(b)) => {
                Self::AtStandardRates(a.saturating_add(b))
            }
        }
    }
}

impl From<Option<Decimal>> for RankedCost {
    fn from(cost: Option<Decimal>) -> Self {
        cost.map_or(Self::Unknown, Self::At)
    }
}

impl<'a> Pricing<'a> {
    pub(crate) fn of(request: &'a Request, selector: Option<Selector<'a>>) -> Self {
        let replies = match request.kind {
            RequestKind::Embeddings => 0,
            _ => {
                // All of a completion's `best_of` are billed, though only `n` come back.
                let written = request.extra.get("best_of").and_then(|it| it.as_u64());
                let each = request.choices.max(written).unwrap_or(1).max(1);
                each.saturating_mul(request.prompts() as u64)
            }
        };
        Self {
            request,
            selector,
            asked: Asked::of(request),
            media: MediaInput::of(request),
            cache: cache::longest(request),
            has_document: openrouter::has_document(request),
            replies,
            // No token is shorter than a byte.
            predicted: request.extra.get("prediction").map_or(0, |it| it.to_string().len() as u64),
        }
    }

    pub(crate) fn cost(&self, model: &Model, count: &Count, cap: Option<u64>) -> Cost {
        let unpriced: Vec<_> = self.unpriced(model).collect();
        let max = bound::all_priced(unpriced.iter().copied())
            .and_then(|()| self.listed_worst_case(model, count, cap));
        Cost { input: self.input(model, count, unpriced), expected_input: None, max: max.ok() }
    }

    /// What the input of `count` costs if it meets the prompt cache as `usage` says.
    pub(crate) fn cached_input(
        &self,
        model: &Model,
        count: &Count,
        usage: &Usage,
    ) -> Option<Decimal> {
        let plain = self.input(model, count, self.unpriced(model))?;
        let rates = self.rates(model, count.tokens).ok()?;
        if usage.cache_read == 0 && usage.cache_write == 0 {
            return Some(plain);
        }
        // A forecast does not tell which of the media is read, so it cannot price any at its own rate.
        let as_text = price::charge(&Usage::default().with_input(count.tokens), &rates).ok()?;
        price::charge(usage, &rates).ok().filter(|_| as_text == plain).map(|it| it.normalize())
    }

    fn input(
        &self,
        model: &Model,
        count: &Count,
        unpriced: impl IntoIterator<Item = Unpriced>,
    ) -> Option<Decimal> {
        let is_listed = !unpriced.into_iter().any(|charge| charge.kind.changes_input_rate());
        let rates = self.rates(model, count.tokens).ok().filter(|_| is_listed)?;
        self.media.expected(count, &rates)
    }

    /// The rates that are missing from [`cost`](Self::cost), and what else is surprising in it.
    pub(crate) fn notes(&self, model: &Model, count: &Count, cap: Option<u64>) -> Vec<String> {
        let worst = self.worst_case(model, count, cap);
        let mut unpriced: Vec<_> = self.unpriced(model).collect();
        unpriced.extend(
            worst.err().filter(|charge| charge.kind != Kind::Evident && !unpriced.contains(charge)),
        );
        let mut notes: Vec<_> = unpriced.iter().map(Unpriced::note).collect();
        if worst.is_ok() && self.outruns_cap(model) {
            notes.push(
                "the output cap leaves out this model's reasoning and tool calls, so the worst \
                 case is a reply that fills the window"
                    .to_owned(),
            );
        }
        notes
    }

    /// The cost that candidates are ranked by: the best figure, and replies of a typical length.
    pub(crate) fn typical(&self, model: &Model, count: &Count, cap: Option<u64>) -> RankedCost {
        let output = cap.unwrap_or(TYPICAL_OUTPUT).saturating_mul(self.replies);
        let real = || {
            let rates = self.rates(model, count.tokens).ok()?;
            let output = price(Some(output), self.output_rate(model, &rates).ok()?);
            sum([self.media.expected(count, &rates), output])
        };
        let standard =
            || at_list_price(model, count.tokens, output).map(RankedCost::AtStandardRates);
        real().map(RankedCost::At).or_else(standard).unwrap_or(RankedCost::Unknown)
    }

    /// What candidates are ranked by when there is no request: as much input as output.
    pub(crate) fn list_price(model: &Model, operation: Option<Operation>) -> Option<Decimal> {
        let replies = u64::from(operation != Some(Operation::Embedding));
        at_list_price(model, TYPICAL_OUTPUT, TYPICAL_OUTPUT * replies)
    }
}

fn at_list_price(model: &Model, input: u64, output: u64) -> Option<Decimal> {
    let usage = Usage::default().with_input(input).with_output(output);
    let anywhere = Conditions::default().with_region(Some(Region::Global));
    usage_cost(model, &usage).or_else(|| price_usage(model, &usage, &anywhere).ok())
}
