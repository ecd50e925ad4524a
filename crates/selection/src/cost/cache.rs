//! What it may cost to write a request's prompt to the provider's cache.

use serde_json::{Map, Value};
use willfit_core::{CacheTtl, Content, Decimal, Extra, Family, Model, Rates, Request};

use super::{
    rates::stores_prompts,
    settings::is_any,
    unpriced::{Kind, Unpriced},
};

/// OpenAI caches a prompt of this many tokens without being asked.
const AUTOMATIC_CACHING: u64 = 1024;

const OTHER_LIFETIME: Unpriced = Kind::Tokens
    .because("the rate for a cache write with this `ttl` is not known", "remove the `ttl`");
const NO_HOUR_RATE: Unpriced = Kind::Tokens.because(
    "the model's rate for an hour's cache write is not known",
    "remove `cache_control`, or set the model's `cache_write_hour_price` in the configuration",
);
const NO_RATE: Unpriced = Kind::Tokens.because(
    "the model's rate for a cache write is not known",
    "remove `cache_control`, or set the model's `cache_write_price` in the configuration",
);

/// How long a request asks for its prompt to be kept, from the cheapest to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lifetime {
    /// The lifetime of a `cache_control`.
    Marked(CacheTtl),
    /// OpenAI's 12 hours.
    HalfDay,
    /// A lifetime for which no model's prices have a rate.
    Other,
}

/// The dearest lifetime that `request` asks for, at any depth.
pub(super) fn longest(request: &Request) -> Option<Lifetime> {
    let in_extra = |extra: &Extra| if extra.is_empty() { None } else { in_fields(extra) };
    let marked = |ttl: Option<CacheTtl>, extra| ttl.map(Lifetime::Marked).max(in_extra(extra));
    let parts = request.messages.iter().flat_map(|it| &it.parts).flat_map(|it| it.with_nested());
    let in_parts = parts.map(|part| match &part.content {
        Content::Other { value, .. } => marked(part.cache, &part.extra).max(in_value(value)),
        _ => marked(part.cache, &part.extra),
    });
    let in_messages = request.messages.iter().map(|message| in_extra(&message.extra));
    let in_tools = request.tools.iter().map(|tool| marked(tool.cache, &tool.extra));
    in_parts.chain(in_messages).chain(in_tools).fold(in_fields(&request.extra), Ord::max)
}

fn in_fields(fields: &Map<String, Value>) -> Option<Lifetime> {
    let lifetimes = fields.iter().map(|(name, value)| match (name.as_str(), &value["ttl"]) {
        // Gemini's field of this name has a `mode`, which can only turn writes off.
        ("cache_control" | "cachePoint", ttl) if value.is_object() && value["mode"].is_null() => {
            Some(match ttl {
                _ if ttl.is_null() || is_any(ttl, &["5m"]) => Lifetime::Marked(CacheTtl::Short),
                _ if is_any(ttl, &["1h"]) => Lifetime::Marked(CacheTtl::Hour),
                _ => Lifetime::Other,
            })
        }
        ("prompt_cache_options" | "prompt_cache_breakpoint", ttl) => match ttl {
            _ if ttl.is_null() || is_any(ttl, &["30m"]) => None,
            _ if is_any(ttl, &["12h"]) => Some(Lifetime::HalfDay),
            _ => Some(Lifetime::Other),
        },
        _ => in_value(value),
    });
    lifetimes.max().flatten()
}

fn in_value(value: &Value) -> Option<Lifetime> {
    match value {
        Value::Object(fields) => in_fields(fields),
        Value::Array(items) => items.iter().map(in_value).max().flatten(),
        _ => None,
    }
}

/// The highest rate at which a prompt of `tokens` may be written; `None` if writes are free.
pub(super) fn write_rate(
    lifetime: Option<Lifetime>,
    model: &Model,
    rates: &Rates,
    tokens: u64,
) -> Result<Option<Decimal>, Unpriced> {
    let family = model.facts.counting.family;
    let ttl = match lifetime {
        Some(Lifetime::Marked(ttl)) => ttl,
        Some(Lifetime::HalfDay) => {
            return rates.cache_write_12_hours.ok_or(OTHER_LIFETIME).map(Some);
        }
        Some(Lifetime::Other) if rates.input != Some(Decimal::ZERO) => return Err(OTHER_LIFETIME),
        _ => {
            let is_automatic = family == Some(Family::OpenAi) && tokens >= AUTOMATIC_CACHING;
            return Ok(rates.cache_write.filter(|_| is_automatic));
        }
    };
    let for_an_hour = rates.cache_write_hour.filter(|_| ttl == CacheTtl::Hour);
    match (family, ttl) {
        (None | Some(Family::Claude), CacheTtl::Short) => {
            rates.cache_write.ok_or(NO_RATE).map(Some)
        }
        (None | Some(Family::Claude), _) => for_an_hour.ok_or(NO_HOUR_RATE).map(Some),
        // OpenRouter stores a marked prompt with Google, and lists only the storage as the write.
        _ if stores_prompts(model) => {
            let (input, write) = rates.input.zip(rates.cache_write).ok_or(NO_RATE)?;
            Ok(Some(if write < input { input.saturating_add(write) } else { write }))
        }
        // Other makers charge for a write only where they list a price for one.
        _ => Ok(rates.cache_write.max(for_an_hour)),
    }
}
