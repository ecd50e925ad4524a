//! The worst case, and what would bring it within a budget.

use std::num::NonZeroU64;

use willfit_core::{Capability, Count, Decimal, Family, Format, Model, OverBudget, Rates, Service};

use super::{
    cache, compaction, models, openrouter,
    price::{price, sum},
    pricing::Pricing,
    rates::is_xais,
    unpriced::{Kind, Unpriced},
};
use crate::fit::Bounds;

/// OpenAI's Responses refuses a smaller cap.
const LEAST_RESPONSES_CAP: u64 = 16;

const UNCAPPED_REASONING: &str =
    "its output cap leaves out reasoning and tool calls; choose another model or raise max_cost";
const LONG_THINKING: &str =
    "any cap above the thinking budget costs too much; lower both, or raise max_cost";

const NO_PRICE: Unpriced = Kind::Evident.because(
    "the model's price is not known",
    "set its `input_price` and `output_price` in the configuration",
);
const NO_RATE: Unpriced = Kind::Tokens.because(
    "the model's rate for output, or for a prompt of this length, is not known",
    "set its `input_price` and `output_price` in the configuration",
);
const UNSEEN_INPUT: Unpriced = Kind::Evident.because(
    "some input is not in the request",
    "put it in the request or remove it (the count's notes name it)",
);
const NO_CAP: Unpriced = Kind::Evident.because("the reply has no cap", "cap the output");
const NO_WINDOW: Unpriced = Kind::Tokens.because(
    "the output cap leaves out the model's reasoning, and its window is not known",
    "set its `context_window` in the configuration",
);
pub(super) const OVERFLOW: Unpriced =
    Kind::Evident.because("the worst case is too large to work out", "ask for less output");

/// Fails with the first of the `unpriced` charges that could raise the bill.
pub(super) fn all_priced(mut unpriced: impl Iterator<Item = Unpriced>) -> Result<(), Unpriced> {
    unpriced.find(|charge| charge.kind != Kind::Discount).map_or(Ok(()), Err)
}

impl Pricing<'_> {
    /// The charges that the request incurs on `model` and that the model's prices leave out.
    pub(super) fn unpriced(&self, model: &Model) -> impl Iterator<Item = Unpriced> {
        let of_model = [models::unpriced(self, model), openrouter::unpriced(self, model)];
        let of_model = self.missing_rates(model).into_iter().chain(of_model).flatten();
        let all = self.asked.unpriced.iter().copied().chain(of_model);
        all.filter(move |charge| charge.applies_to(model))
    }

    pub(super) fn worst_case(
        &self,
        model: &Model,
        count: &Count,
        cap: Option<u64>,
    ) -> Result<Decimal, Unpriced> {
        all_priced(self.unpriced(model)).and_then(|()| self.listed_worst_case(model, count, cap))
    }

    /// The worst case, if no charge is unpriced.
    pub(super) fn listed_worst_case(
        &self,
        model: &Model,
        count: &Count,
        cap: Option<u64>,
    ) -> Result<Decimal, Unpriced> {
        let cap = cap.or(model.facts.limits.max_output.map(NonZeroU64::get));
        let first = self.one_attempt(model, count, cap)?;
        sum([Some(first), Some(self.fallbacks(model, cap)?)]).ok_or(OVERFLOW)
    }

    /// The same without the provider's fallbacks.
    pub(super) fn one_attempt(
        &self,
        model: &Model,
        count: &Count,
        cap: Option<u64>,
    ) -> Result<Decimal, Unpriced> {
        let prices = &model.facts.prices;
        prices.base.input.ok_or(NO_PRICE)?;
        let (high, output) = (count.high.unwrap_or(u64::MAX), self.most_output(model, count, cap));
        let ceiling = openrouter::ceiling(self.request, model);
        let at = |prompt: u64| {
            let listed = self.rates(model, prompt)?;
            let rates = ceiling.map_or(listed, |it| openrouter::raised(listed, &prices.base, &it));
            self.at_rates(model, &rates, count, output)
        };
        // The bill may fall in any tier that the range touches, and each input picks its own.
        let low = if count.inputs.is_empty() { count.low } else { 0 };
        let tiers = prices.tiers.iter().chain(prices.periods.iter().flat_map(|it| &it.tiers));
        let ends = tiers.map(|tier| tier.above.saturating_sub(is_xais(model).into()));
        let lower = ends.filter(|end| (low..=high).contains(end));
        let cost = lower.map(at).try_fold(at(high)?, |most, cost| Ok(most.max(cost?)))?;
        if !cost.is_zero() {
            compaction::rule_out(self.request, high, output.unwrap_or(u64::MAX))?;
        }
        Ok(cost)
    }

    fn at_rates(
        &self,
        model: &Model,
        rates: &Rates,
        count: &Count,
        output: Result<u64, Unpriced>,
    ) -> Result<Decimal, Unpriced> {
        let fresh = rates.input.ok_or(NO_RATE)?;
        let written = cache::write_rate(self.cache, model, rates, count.high.unwrap_or(u64::MAX))?;
        let text = written.map_or(fresh, |written| written.max(fresh));
        let input = self.media.worst(count, rates, text)?.ok_or(UNSEEN_INPUT)?;
        let rate = self.output_rate(model, rates)?;
        let output = price(output.ok(), rate).ok_or_else(|| match rate {
            Some(_) => output.err().unwrap_or(OVERFLOW),
            None => NO_RATE,
        })?;
        sum([Some(input), Some(output)]).ok_or(OVERFLOW)
    }

    /// The most tokens that all the replies may be billed for.
    fn most_output(&self, model: &Model, count: &Count, cap: Option<u64>) -> Result<u64, Unpriced> {
        let each = if self.replies == 0 {
            0
        } else if self.outruns_cap(model) {
            let window = model.facts.limits.context_window.ok_or(NO_WINDOW)?.get();
            let least_input = count.inputs.iter().map(|it| it.low).min().unwrap_or(count.low);
            window.saturating_sub(least_input).max(cap.unwrap_or(0))
        } else {
            // A router may call OpenAI's Responses, and raises the cap to the least that it takes.
            let is_routed = model.host.row().service == Service::Router
                && model.facts.counting.family == Some(Family::OpenAi);
            cap.ok_or(NO_CAP)?.max(if is_routed { LEAST_RESPONSES_CAP } else { 0 })
        };
        each.saturating_add(self.predicted).checked_mul(self.replies).ok_or(OVERFLOW)
    }

    /// Whether a reply can be longer than its cap. xAI's leaves out reasoning and tool calls.
    pub(super) fn outruns_cap(&self, model: &Model) -> bool {
        let may_reason = || model.facts.capabilities.get(Capability::Reasoning) != Some(false);
        is_xais(model) && self.replies > 0 && (may_reason() || !self.request.tools.is_empty())
    }

    /// The refusal of a request whose worst case on `model`, at `cap`, is not within `max_cost`.
    pub(crate) fn over_budget(
        &self,
        model: &Model,
        count: &Count,
        cap: Option<u64>,
        max_cost: Decimal,
    ) -> OverBudget {
        let worst = self.worst_case(model, count, cap);
        let max_tokens = self.cap_within(model, count, max_cost);
        let is_thinking_too_long = || {
            let shortest = self.worst_case(model, count, Some(1));
            self.request.reasoning.budget.is_some() && shortest.is_ok_and(|it| it <= max_cost)
        };
        let cause = match worst {
            _ if max_tokens.is_some() => None,
            Err(NO_CAP) => {
                Some("the reply has no cap; cap the output and raise max_cost".to_owned())
            }
            Err(charge) => Some(charge.to_string()),
            Ok(_) if self.outruns_cap(model) => Some(UNCAPPED_REASONING.to_owned()),
            Ok(_) => is_thinking_too_long().then(|| LONG_THINKING.to_owned()),
        };
        OverBudget::new(model.id.clone(), max_cost)
            .with_cost(worst.ok())
            .with_max_tokens(max_tokens)
            .with_cause(cause)
    }

    /// The largest output cap that the provider takes and whose worst case is within `budget`.
    fn cap_within(&self, model: &Model, count: &Count, budget: Decimal) -> Option<u64> {
        let request = self.request;
        let above_thinking = request.reasoning.budget.map_or(1, |it| it.saturating_add(1));
        let is_responses = request.format() == Some(Format::OpenAiResponses);
        let mut within = above_thinking.max(if is_responses { LEAST_RESPONSES_CAP } else { 1 });
        let room = Bounds::of(request, model).output_room(count.longest());
        let mut over = room.unwrap_or(u32::MAX.into()).saturating_add(1);
        let is_within = |cap| self.worst_case(model, count, Some(cap)).is_ok_and(|it| it <= budget);
        if within >= over || !is_within(within) {
            return None;
        }
        while over - within > 1 {
            let middle = within.midpoint(over);
            *(if is_within(middle) { &mut within } else { &mut over }) = middle;
        }
        Some(within)
    }
}
