//! Replies that would take too long to wait for in silence, and so are fetched as a stream.

use std::time::Duration;

use futures_util::StreamExt;
use willfit_core::{Capability, FailureClass, Model, Reply, Request, Result, StreamEvent};

use crate::{Http, ReplyStream, stakes::Stakes};

/// The pace by which Anthropic's SDKs judge the same: 128,000 tokens an hour.
const TOKENS_A_SECOND: f64 = 128_000.0 / 3600.0;
/// A time-out below this is the caller's deadline for a short reply.
const SHORTEST: Duration = Duration::from_secs(60);
/// Settings whose results a stream does not carry, or that a host refuses in one.
const WHOLE_ONLY: &[&str] = &["audio", "best_of", "echo", "logprobs", "modalities", "top_logprobs"];

/// Whether writing up to the cap may outlast `timeout`, and a stream gives the same reply.
pub(crate) fn needs_stream(model: &Model, request: &Request, timeout: Duration) -> bool {
    let patience = timeout.max(SHORTEST).as_secs_f64();
    let is_set =
        |name: &&str| request.extra.get(name).is_some_and(|it| !it.is_null() && it != false);
    request.max_tokens.is_some_and(|cap| cap as f64 / TOKENS_A_SECOND > patience)
        && model.facts.capabilities.get(Capability::Streaming) != Some(false)
        && request.choices.is_none_or(|choices| choices == 1)
        && Stakes::of(request) != Stakes::Job
        && !WHOLE_ONLY.iter().any(is_set)
}

pub(crate) async fn collect(http: &Http, mut events: ReplyStream) -> Result<Reply> {
    while let Some(event) = events.next().await {
        if let StreamEvent::Done(reply) = event? {
            return Ok(*reply);
        }
    }
    Err(http.failure(FailureClass::BadAnswer, "its stream ended without a reply"))
}
