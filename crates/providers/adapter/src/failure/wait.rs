//! How long a provider asks its caller to wait.

use std::{
    sync::LazyLock,
    time::{Duration, SystemTime},
};

use regex_lite::Regex;
use reqwest::header::HeaderMap;

use super::report::{Report, pattern};

pub(super) fn in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    if let Some(wait) = header("retry-after-ms").and_then(seconds) {
        return Some(wait / 1000);
    }
    let value = header("retry-after")?;
    seconds(value).or_else(|| {
        // Measured on the provider's clock where it is given, because ours may differ.
        let now = header("date").and_then(|date| httpdate::parse_http_date(date).ok());
        let then = httpdate::parse_http_date(value).ok()?;
        Some(then.duration_since(now.unwrap_or_else(SystemTime::now)).unwrap_or_default())
    })
}

/// Gemini sends no header, and an error inside a stream cannot.
pub(super) fn in_body(report: &Report) -> Option<Duration> {
    static ADVICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:try again|retry) in ([\d.]+)s"));
    let stated = report.details.iter().find_map(|it| it["retryDelay"].as_str()?.strip_suffix('s'));
    seconds(stated.or_else(|| Some(ADVICE.captures(&report.message)?.get(1)?.as_str()))?)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}
