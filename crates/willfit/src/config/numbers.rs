//! The numbers of the configuration, read as the command line reads them.

use std::num::NonZeroU64;

use serde::{Deserialize, Deserializer, de::Error};
use toml::Value;
use willfit_core::Decimal;

use crate::number;

/// A number of tokens or items, at least 1.
#[derive(Clone, Copy)]
pub(super) struct Limit(pub(super) NonZeroU64);

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let limit = number::limit(&typed(from)?).map_err(Error::custom)?;
        NonZeroU64::try_from(limit).map(Self).map_err(Error::custom)
    }
}

/// US dollars, at least 0.
#[derive(Clone, Copy)]
pub(super) struct Dollars(pub(super) Decimal);

impl<'de> Deserialize<'de> for Dollars {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        number::amount(&typed(from)?).map(Self).map_err(Error::custom)
    }
}

/// A float prints as the shortest text that gives it back, so `0.1` stays a tenth.
fn typed<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(from)? {
        Value::String(text) => text,
        Value::Float(number) => number.to_string(),
        other => other.to_string(),
    })
}
