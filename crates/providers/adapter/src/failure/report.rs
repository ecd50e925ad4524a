use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

/// Real messages are a few sentences. The rest would be an echo of the request.
const MAX_MESSAGE_CHARS: usize = 2000;

/// What an error's body says, wherever its provider puts it.
pub(super) struct Report {
    /// The HTTP status or, for an error inside a successful answer, the one that its body names.
    pub(super) status: u16,
    pub(super) message: String,
    /// The codes and types, in lower case.
    pub(super) codes: String,
    /// Google's list of typed details.
    pub(super) details: Vec<Value>,
}

impl Report {
    pub(super) fn read(status: u16, text: &str) -> Self {
        let body = serde_json::from_str(text).unwrap_or_else(|_| match text.trim() {
            page if page.starts_with('<') => Value::Null,
            text => text.into(),
        });
        let mut places = ["/error", "/0/error", "/choices/0/error"].iter();
        let error =
            places.find_map(|it| body.pointer(it).filter(|it| !it.is_null())).unwrap_or(&body);
        let details = error["details"].as_array().cloned().unwrap_or_default();

        // OpenRouter wraps its upstream's error, and FastAPI servers give a list of faults.
        let places =
            ["", "/message", "/detail", "/metadata/raw", "/detail/0/msg", "/message/detail/0/msg"];
        let sentences = places.iter().filter_map(|place| error.pointer(place)?.as_str());
        let message = sentences.collect::<Vec<_>>().join(": ");

        let places = ["/type", "/code", "/status", "/error_type", "/details/error_code"];
        let codes = places.iter().filter_map(|place| error.pointer(place));
        let codes = codes.chain(details.iter().map(|it| &it["reason"])).filter_map(Value::as_str);

        let named = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Self {
            status: named.filter(|it| status < 400 && (400..600).contains(it)).unwrap_or(status),
            message: message.chars().take(MAX_MESSAGE_CHARS).collect(),
            codes: codes.collect::<Vec<_>>().join(" ").to_lowercase(),
            details,
        }
    }

    /// The quotas that Gemini says were passed. Its message words them all alike.
    pub(super) fn violations(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        let all = self.details.iter().filter_map(|it| it["violations"].as_array()).flatten();
        all.map(|it| {
            let size = it["quotaValue"].as_str().and_then(|size| size.parse().ok());
            (it["quotaId"].as_str().unwrap_or_default(), size)
        })
    }

    /// The quota of input tokens that was passed. Only a caller who has counted the request can
    /// tell whether it will ever fit that quota.
    pub(super) fn input_quota(&self) -> Option<u64> {
        self.violations().find(|(name, _)| name.contains("InputTokens"))?.1
    }

    /// The limit that a message about too many tokens names.
    pub(super) fn token_limit(&self) -> Option<u64> {
        static LIMIT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?x)
                  (?: (?:context|prompt) \s (?:length|size) | limit (?:\sfor\sthis\smodel)? | allowed
                    | output \s tokens ) \s (?: is\s | of\s (?:only\s)? | \( ) (\d+)
                | (?: at\smost | <= | or\sequal\sto ) \s `? (\d+)
                | > \s (\d+)
                | (\d+) \s maximum",
            )
        });
        LIMIT.captures(&self.message)?.iter().skip(1).flatten().next()?.as_str().parse().ok()
    }
}

/// Compiles one of this module's own patterns.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant, and tests compile it")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_told_from_the_other_figures() {
        for (message, limit) in [
            ("prompt is too long: 1200 tokens > 1000 maximum", Some(1000)),
            ("maximum context length is 1000 tokens. However, you requested 1200", Some(1000)),
            ("request (1200 tokens) exceeds the available context size (1000 tokens)", Some(1000)),
            ("max_tokens is too large: 1200. This model supports at most 1000", Some(1000)),
            ("exceeded max context length by 200 tokens", None),
        ] {
            assert_eq!(Report::read(400, message).token_limit(), limit, "{message}");
        }
    }
}
