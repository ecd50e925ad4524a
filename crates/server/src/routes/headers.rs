//! willfit's findings as headers, beside a body whose shape belongs to a provider.

use axum::http::{HeaderMap, HeaderValue};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use willfit::{CountReport, Decimal, Step};

pub(super) fn of_count(count: &CountReport) -> HeaderMap {
    let mut headers = HeaderMap::new();
    put(&mut headers, "x-willfit-model", count.model.as_ref());
    put(&mut headers, "x-willfit-tokens", Some(count.tokens));
    put(&mut headers, "x-willfit-low", Some(count.low));
    put(&mut headers, "x-willfit-high", count.high);
    put(&mut headers, "x-willfit-grade", Some(count.grade));
    headers
}

/// `step` is the model that answered, and `cost` what that cost.
pub(super) fn of_call(step: &Step, cost: Option<Decimal>) -> HeaderMap {
    let mut headers = step.check().map(|check| of_count(&check.count)).unwrap_or_default();
    put(&mut headers, "x-willfit-verdict", step.check().map(|check| check.verdict));
    put(&mut headers, "x-willfit-cost", cost);
    headers
}

/// An unknown is left out. A model's name is the caller's text, so it is escaped.
fn put(headers: &mut HeaderMap, name: &'static str, value: Option<impl ToString>) {
    let escaped = value.map(|it| utf8_percent_encode(&it.to_string(), CONTROLS).to_string());
    if let Some(value) = escaped.and_then(|it| HeaderValue::try_from(it).ok()) {
        headers.insert(name, value);
    }
}
