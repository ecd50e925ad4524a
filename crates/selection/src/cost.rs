//! What a request may cost, and what a call did cost.

use std::num::NonZeroU64;

use serde::Serialize;
use willfit_core::{
    CacheTtl, Count, Decimal, Family, Model, Operation, Prices, Rates, Request, RequestKind, Usage,
};

/// The output that candidates are compared at when a request has no cap.
const TYPICAL_OUTPUT: u64 = 1000;
/// OpenAI caches a prompt of this many tokens without being asked.
const AUTOMATIC_CACHING: u64 = 1024;

/// What a request may cost, in US dollars. What is not known is `None`, never zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The input, at its best figure.
    pub input: Option<Decimal>,
    /// The worst case: the top of the range, any cache writes, and a full reply for each choice.
    pub max: Option<Decimal>,
}

/// The cost of a reported usage in US dollars, or `None` if a price that it needs is not known.
pub fn usage_cost(model: &Model, usage: &Usage) -> Option<Decimal> {
    let rates = rates(&model.facts.prices, usage.input);
    let fresh = usage.input.saturating_sub(usage.cache_read).saturating_sub(usage.cache_write);
    sum([
        price(Some(fresh), rates.input),
        price(Some(usage.cache_read), rates.cache_read),
        price(Some(usage.cache_write.saturating_sub(usage.cache_write_hour)), rates.cache_write),
        price(Some(usage.cache_write_hour), rates.cache_write_hour),
        price(Some(usage.output), rates.output),
    ])
    .filter(|_| rates.input.is_some())
}

/// What about a request bears on its price, gathered once for all candidates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    cache: Option<CacheTtl>,
    /// How many replies there are: none for embeddings.
    replies: u64,
}

impl Order {
    pub(crate) fn of(request: &Request) -> Self {
        let parts = request.messages.iter().flat_map(|message| &message.parts);
        let marks = parts.flat_map(|part| part.with_nested()).map(|part| part.cache);
        let whole = request.extra.get("cache_control").filter(|it| !it.is_null());
        let whole =
            whole.map(|it| if it["ttl"] == "1h" { CacheTtl::Hour } else { CacheTtl::Short });
        let cache = marks.chain(request.tools.iter().map(|tool| tool.cache)).fold(whole, Ord::max);
        let replies = match request.kind {
            RequestKind::Embeddings => 0,
            _ => {
                // All of a completion's `best_of` are billed, though only `n` come back.
                let written = request.extra.get("best_of").and_then(|it| it.as_u64());
                let each = request.choices.max(written).unwrap_or(1).max(1);
                each.saturating_mul(request.prompts() as u64)
            }
        };
        Self { cache, replies }
    }

    pub(crate) fn cost(&self, model: &Model, count: &Count, cap: Option<u64>) -> Cost {
        let rate = rates(&model.facts.prices, count.tokens).input;
        let cap = cap.or(model.facts.limits.max_output.map(NonZeroU64::get));
        Cost {
            input: rate.and_then(|_| sum([price(Some(count.tokens), rate)])),
            max: self.worst_case(model, count, cap),
        }
    }

    /// The cost that candidates are ranked by.
    pub(crate) fn typical(&self, model: &Model, tokens: u64, cap: Option<u64>) -> Option<Decimal> {
        let rates = rates(&model.facts.prices, tokens);
        let output = cap.unwrap_or(TYPICAL_OUTPUT).saturating_mul(self.replies);
        price(Some(tokens), Some(rates.input?))?.checked_add(price(Some(output), rates.output)?)
    }

    /// What candidates are ranked by when there is no request: as much input as output.
    pub(crate) fn list_price(model: &Model, operation: Option<Operation>) -> Option<Decimal> {
        let order = Self { cache: None, replies: (operation != Some(Operation::Embedding)).into() };
        order.typical(model, TYPICAL_OUTPUT, None)
    }

    /// The largest output cap whose worst case is within `budget`.
    pub(crate) fn cap_within(&self, model: &Model, count: &Count, budget: Decimal) -> Option<u64> {
        let input = self.worst_case(model, count, Some(0))?;
        let each = self.worst_case(model, count, Some(1))?.checked_sub(input)?;
        let cap = budget.checked_sub(input)?.checked_div(each)?.floor();
        u64::try_from(cap).ok().filter(|&cap| cap > 0)
    }

    fn worst_case(&self, model: &Model, count: &Count, cap: Option<u64>) -> Option<Decimal> {
        let high = count.high.unwrap_or(u64::MAX);
        let rates = rates(&model.facts.prices, high);
        let output = if self.replies == 0 {
            Some(0)
        } else {
            cap.and_then(|cap| cap.checked_mul(self.replies))
        };
        sum([
            price(count.high, self.dearest_input(model, &rates, high)),
            price(output, rates.output),
        ])
        .filter(|_| rates.input.is_some())
    }

    fn dearest_input(&self, model: &Model, rates: &Rates, tokens: u64) -> Option<Decimal> {
        let family = model.facts.counting.family;
        let written = match self.cache {
            Some(CacheTtl::Hour) if matches!(family, None | Some(Family::Claude)) => {
                Some(rates.cache_write_hour?)
            }
            Some(_) if matches!(family, None | Some(Family::Claude)) => Some(rates.cache_write?),
            // Other makers charge for a write only where they list a price for one.
            Some(_) => rates.cache_write,
            None if family == Some(Family::OpenAi) && tokens >= AUTOMATIC_CACHING => {
                rates.cache_write
            }
            None => None,
        };
        Some(rates.input?.max(written.unwrap_or_default()))
    }
}

/// The rates of a whole request whose prompt has `tokens`.
fn rates(prices: &Prices, tokens: u64) -> Rates {
    let tier = prices.tiers.iter().filter(|tier| tokens > tier.above).max_by_key(|tier| tier.above);
    let mut rates = tier.map_or(prices.base, |tier| tier.rates);
    if rates.input.is_some_and(|input| input.is_zero()) {
        // Input that is free is free when cached.
        for rate in [&mut rates.cache_read, &mut rates.cache_write, &mut rates.cache_write_hour] {
            rate.get_or_insert_default();
        }
    }
    rates
}

/// Tokens at a rate per million. Nothing of something unknown, or any amount of something free,
/// costs nothing.
fn price(tokens: Option<u64>, rate: Option<Decimal>) -> Option<Decimal> {
    if tokens == Some(0) || rate.is_some_and(|rate| rate.is_zero()) {
        return Some(Decimal::ZERO);
    }
    Decimal::try_from_i128_with_scale(tokens?.into(), 6).ok()?.checked_mul(rate?)
}

fn sum<const N: usize>(prices: [Option<Decimal>; N]) -> Option<Decimal> {
    let total = prices.into_iter().try_fold(Decimal::ZERO, |total, it| total.checked_add(it?))?;
    Some(total.normalize())
}
