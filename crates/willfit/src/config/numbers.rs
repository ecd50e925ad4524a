//! Numbers as people write them: `200000`, `200_000` and `2e5` are the same.

use std::num::NonZeroU64;

use serde::{Deserialize, Deserializer, de::Error};
use toml::Value;
use willfit_core::Decimal;

/// A number of tokens or items, at least 1.
#[derive(Clone, Copy)]
pub(super) struct Limit(pub(super) NonZeroU64);

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let whole = decimal(Value::deserialize(from)?).filter(Decimal::is_integer);
        let limit = whole.and_then(|it| NonZeroU64::new(it.try_into().ok()?));
        limit.map(Self).ok_or_else(|| Error::custom("expected a whole number of at least 1"))
    }
}

/// US dollars, at least 0.
#[derive(Clone, Copy)]
pub(super) struct Dollars(pub(super) Decimal);

impl<'de> Deserialize<'de> for Dollars {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let amount = decimal(Value::deserialize(from)?).filter(|it| *it >= Decimal::ZERO);
        amount.map(Self).ok_or_else(|| Error::custom("expected dollars, as a number of at least 0"))
    }
}

fn decimal(value: Value) -> Option<Decimal> {
    match value {
        Value::Integer(number) => Some(number.into()),
        // A float prints as the shortest text that gives it back, which is what was typed.
        Value::Float(number) => number.to_string().parse().ok(),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}
