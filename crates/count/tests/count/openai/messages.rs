use serde_json::json;
use willfit_core::{Format, Grade};

use super::{assert_exact, chat, responses, tokens, user};
use crate::support::count;

#[test]
fn a_message_costs_four_and_the_reply_three_or_two() {
    let body =
        json!({"messages": [user("hi"), {"role": "assistant", "content": "yes"}, user("no")]});
    assert_exact(&chat("gpt-3.5-turbo", body.clone()), 3 * 5 + 3);
    assert_exact(&chat("gpt-4o", body.clone()), 3 * 5 + 3);
    assert_exact(&chat("o3-mini", body.clone()), 3 * 5 + 2);
    // The assistant's message also names its channel.
    assert_exact(&chat("gpt-5", body), 3 * 5 + 2 + 2);
}

#[test]
fn the_rules_follow_the_model_to_any_host() {
    for model in [
        "azure/gpt-4o-mini",
        "openrouter/openai/gpt-4o-mini",
        "ft:gpt-4o-mini-2024-07-18:acme::abc123",
    ] {
        assert_exact(&chat(model, json!({"messages": [user("hi")]})), 8);
    }
}

#[test]
fn text_parts_are_joined_before_they_are_counted() {
    let parts = json!([{"type": "text", "text": "sun"}, {"type": "text", "text": "day"}]);
    let count = chat("gpt-4o", json!({"messages": [{"role": "user", "content": parts}]}));
    assert_exact(&count, 7 + tokens("sunday"));
}

#[test]
fn instructions_are_a_system_message_unless_they_are_empty() {
    let count = responses("gpt-4o", json!({"instructions": "Be brief", "input": "hi"}));
    assert_exact(&count, 3 + (4 + 2) + (4 + 1));
    assert_eq!(count.parts.system, 2);
    assert_eq!(responses("gpt-4o", json!({"instructions": "", "input": "hi"})).tokens, 8);
}

#[test]
fn a_completion_has_no_framing() {
    assert_exact(&chat("gpt-3.5-turbo-instruct", json!({"prompt": ["one two", "three"]})), 3);
}

#[test]
fn a_model_newer_than_the_table_takes_the_newest_rules_as_an_estimate() {
    let count = chat("openai/gpt-9", json!({"messages": [user("hi")]}));
    assert_eq!((count.grade, count.tokens), (Grade::Estimated, 7));
    assert!(count.low < 7 && count.high > Some(7));
}

#[test]
fn another_format_is_counted_as_the_chat_body_that_will_be_sent() {
    let schema = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let anthropic = json!({
        "system": "Be brief", "max_tokens": 9, "tools": [{"name": "look", "input_schema": schema}],
        "messages": [
            user("Rain?"),
            {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "look", "input": {"city": "Oslo"}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "wet"}, {"type": "text", "text": "So?"}]},
        ],
    });
    let sent = json!({
        "tools": [{"type": "function", "function": {"name": "look", "parameters": schema}}],
        "messages": [
            {"role": "system", "content": "Be brief"},
            user("Rain?"),
            {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "look", "arguments": "{\"city\": \"Oslo\"}"}}]},
            {"role": "tool", "tool_call_id": "a", "content": "wet"},
            user("So?"),
        ],
    });
    assert_eq!(count("gpt-4o", Format::Anthropic, &anthropic), chat("gpt-4o", sent));
}

#[test]
fn input_from_the_providers_side_leaves_a_floor_of_all_that_is_visible() {
    for (field, value) in [
        ("previous_response_id", json!("resp_1")),
        ("tools", json!([{"type": "web_search"}])),
        ("reasoning", json!({"mode": "pro"})),
    ] {
        let count = responses("gpt-5.6", json!({"input": "one two three", field: value}));
        assert_eq!((count.grade, count.low, count.high), (Grade::Partial, 2 + 4 + 3, None));
    }
}

#[test]
fn a_hosted_tools_output_is_in_the_floor_and_its_picture_is_not_text() {
    let count = responses(
        "gpt-5",
        json!({"input": [
            {"type": "shell_call_output", "call_id": "a", "output": [{"stdout": " word".repeat(500)}]},
            {"type": "image_generation_call", "id": "b", "result": "QUJD".repeat(50_000)},
        ]}),
    );
    assert_eq!(count.grade, Grade::Partial);
    assert!(count.low >= 500 && count.tokens < 550, "{count:?}");
}
