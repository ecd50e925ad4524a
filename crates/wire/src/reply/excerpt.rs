//! The part of a reply that a log may keep: what it is billed for, and none of its content.

use serde_json::{Value, json};
use willfit_core::Bill;

use super::{assemble::items, read_bill};
use crate::render::{Fields, object};

/// The fields that hold figures, ids and the names of models and tiers.
const KEPT: &[&str] = &[
    "cost",
    "eval_count",
    "id",
    "model",
    "modelVersion",
    "object",
    "prompt_cache_options",
    "prompt_eval_count",
    "responseId",
    "service_tier",
    "speed",
    "type",
    "usage",
    "usageMetadata",
    "x_groq",
];

/// `reply` without its content. It is read as the same bill as the whole, to which `complete`
/// adds what only the request says.
pub fn bill_excerpt(reply: &Value, complete: impl FnOnce(&mut Bill)) -> Value {
    let kept = KEPT.iter().fold(object(), |kept, name| kept.with(name, reply[name].clone()));
    let mut excerpt: Value = kept
        .with_filled("output", items(&reply["output"]).filter_map(hosted_call).collect::<Value>())
        .with_filled(
            "candidates",
            items(&reply["candidates"]).filter_map(grounding).collect::<Value>(),
        )
        .into();
    let Some(stated) = read_bill(None, &excerpt) else { return excerpt };
    let mut bill = stated.clone();
    complete(&mut bill);
    let (asked, usage) = (bill.conditions, bill.usage());
    match asked.service_tier.filter(|_| asked.service_tier != stated.conditions.service_tier) {
        Some(tier) if tier.as_str() == "fast" => excerpt["speed"] = "fast".into(),
        Some(tier) => excerpt["service_tier"] = tier.as_str().into(),
        None => {}
    }
    if let Some(region) = asked.region.filter(|_| stated.conditions.region.is_none()) {
        excerpt["inference_geo"] = region.as_str().into();
    }
    if usage.cache_write_hour > stated.usage().cache_write_hour && excerpt["usage"].is_object() {
        excerpt["usage"]["cache_creation"] =
            json!({"ephemeral_1h_input_tokens": usage.cache_write_hour});
    }
    if usage.cache_write_12_hours > 0 {
        excerpt["prompt_cache_options"] = json!({"ttl": "12h"});
    }
    excerpt
}

/// An item of the Responses format that may carry a fee.
fn hosted_call(item: &Value) -> Option<Value> {
    let kind =
        item["type"].as_str().filter(|it| it.ends_with("_call") && item["call_id"].is_null())?;
    let action = object().with("type", item["action"]["type"].clone());
    let kept = object().with("type", kind).with("status", item["status"].clone());
    Some(kept.with_filled("action", action).into())
}

/// Gemini bills for the number of its searches, whose words come from the prompt.
fn grounding(candidate: &Value) -> Option<Value> {
    let grounding = candidate.get("groundingMetadata")?;
    let queries = items(&grounding["webSearchQueries"]).filter(|it| *it != "").map(|_| "…");
    let maps = items(&grounding["groundingChunks"]).find(|it| it["maps"].is_object());
    let kept = object()
        .with("webSearchQueries", queries.collect::<Value>())
        .with("groundingChunks", maps.map(|_| json!([{"maps": {}}])));
    Some(json!({"groundingMetadata": kept}))
}

#[test]
fn a_price_that_a_gateway_states_beside_the_usage_is_kept() {
    let reply = json!({"usage": {"prompt_tokens": 5, "completion_tokens": 2}, "cost": "0.25"});
    let stated = read_bill(None, &bill_excerpt(&reply, |_| {})).and_then(|bill| bill.stated);
    assert_eq!(stated, "0.25".parse().ok());
}
