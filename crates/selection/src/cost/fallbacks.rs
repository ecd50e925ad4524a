//! The models that Anthropic runs in turn when the first declines. Every attempt may be billed.

use serde_json::Value;
use willfit_core::{Decimal, Model, ServiceTier};
use willfit_wire::speed;

use super::{
    bound::OVERFLOW,
    pricing::Pricing,
    settings::{is_set, one_or_list},
    unpriced::{Kind, Unpriced},
};

/// Each fallback is counted anew, so a longer list is not priced.
const MOST_FALLBACKS: usize = 8;

const UNPRICED: Unpriced = Kind::Fee.because(
    "the price of a model that `fallbacks` lets the provider run is not known",
    "remove `fallbacks`",
);

impl Pricing<'_> {
    /// The worst case of all the attempts that may follow `first`, whose reply is within `cap`.
    pub(super) fn fallbacks(&self, first: &Model, cap: Option<u64>) -> Result<Decimal, Unpriced> {
        let list = self.request.extra.get("fallbacks").filter(|it| is_set(it));
        let list = list.map_or(&[][..], one_or_list);
        if list.len() > MOST_FALLBACKS {
            return Err(UNPRICED);
        }
        // An attempt can continue what the earlier ones wrote, and then reads that as input.
        let (mut total, mut written) = (Decimal::ZERO, cap.unwrap_or(0));
        for fallback in list {
            let cap = fallback["max_tokens"].as_u64().or(cap);
            let cost = self.fallback(first, fallback, written, cap).ok_or(UNPRICED)?;
            total = total.checked_add(cost).ok_or(OVERFLOW)?;
            written = written.saturating_add(cap.unwrap_or(0));
        }
        Ok(total)
    }

    fn fallback(
        &self,
        first: &Model,
        fallback: &Value,
        written: u64,
        cap: Option<u64>,
    ) -> Option<Decimal> {
        let mut pricing = self.clone();
        let tier = &mut pricing.asked.conditions.service_tier;
        if is_set(&fallback["speed"]) {
            *tier = speed(&fallback["speed"]).or(tier.filter(|&it| it != ServiceTier::Fast));
        }
        let selector = self.selector?;
        let name = fallback["model"].as_str()?;
        let model = selector.catalog.resolve(name, Some(first.id.provider())).ok()?;
        let mut count = selector.counter.count(self.request, &model).ok()?;
        count.high = count.high.map(|high| high.saturating_add(written));
        super::bound::all_priced(pricing.unpriced(&model)).ok()?;
        pricing.one_attempt(&model, &count, Some(cap?)).ok()
    }
}
