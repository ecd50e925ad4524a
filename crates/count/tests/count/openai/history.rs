use serde_json::{Value, json};
use willfit_core::Grade;

use super::{assert_exact, chat, responses, tokens, user};

const TWO_CALLS: &str = r#"{"tool_uses":[{"recipient_name":"functions.add","parameters":{"n":1}},{"recipient_name":"functions.add","parameters":{"n":2}}]}"#;

fn call(n: u8) -> Value {
    json!({"id": n.to_string(), "function": {"name": "add", "arguments": format!("{{\"n\": {n}}}")}})
}

fn result(n: u8, text: &str) -> Value {
    json!({"role": "tool", "tool_call_id": n.to_string(), "content": text})
}

fn call_item(n: u8) -> Value {
    json!({"type": "function_call", "call_id": n.to_string(), "name": "add", "arguments": format!("{{\"n\": {n}}}")})
}

fn result_item(n: u8) -> Value {
    json!({"type": "function_call_output", "call_id": n.to_string(), "output": "done"})
}

fn reasoning(length: usize) -> Value {
    json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "g".repeat(length)})
}

#[test]
fn chat_rewrites_a_calls_arguments_compactly() {
    let body = json!({"messages": [user("hi"), {"role": "assistant", "tool_calls": [call(1)]}, result(1, "done")]});
    let call = 6 + tokens(" to=functions.add") + tokens(r#"{"n":1}"#);
    assert_exact(&chat("gpt-4o", body.clone()), 8 + call + 4 + 2);
    assert_exact(&chat("gpt-5", body), 7 + call + 6 + 4 + 2);
}

#[test]
fn chat_wraps_parallel_calls_and_their_results_in_one_of_each() {
    let calls = json!({"role": "assistant", "tool_calls": [call(1), call(2)]});
    let body =
        json!({"messages": [user("hi"), calls, result(1, "a\nb"), result(2, "{\"sum\":3}")]});
    let results = tokens(r#"["a\nb", {"sum": 3}]"#);
    assert_eq!(chat("gpt-4o", body).tokens, 8 + 20 + tokens(TWO_CALLS) + results);
}

#[test]
fn responses_wraps_parallel_calls_only_since_gpt_5_4() {
    let body =
        json!({"input": [user("hi"), call_item(1), call_item(2), result_item(1), result_item(2)]});
    let result = 3 + tokens("functions.add") + 1;
    let call = 4 + tokens(" to=functions.add") + tokens(r#"{"n": 1}"#);
    assert_exact(&responses("gpt-4.1", body.clone()), 8 + 2 * (call + result));
    assert_exact(&responses("gpt-5.4", body), 7 + 16 + tokens(TWO_CALLS) + 2 * (3 + result));
}

#[test]
fn reasoning_is_billed_by_its_length_within_the_current_turn() {
    let with = |length| responses("gpt-5", json!({"input": [user("hi"), reasoning(length)]}));
    // A thousand tokens of prose are about 4,300 bytes, or 5,700 characters of base64.
    let count = with(900 + 5700);
    assert_eq!(count.grade, Grade::Estimated);
    assert!(count.low < 1000 && count.high > Some(1000) && count.tokens.abs_diff(1000) < 100);
    assert!(with(900).tokens < 30);
}

#[test]
fn reasoning_of_earlier_turns_is_free_until_gpt_5_6() {
    let input =
        json!([user("hi"), reasoning(9000), {"role": "assistant", "content": "yes"}, user("no")]);
    assert_exact(&responses("gpt-5.5", json!({"input": input})), 19);
    assert!(responses("gpt-5.6", json!({"input": input})).low > 800);
    let dropped = json!({"input": input, "reasoning": {"context": "current_turn"}});
    assert_exact(&responses("gpt-5.6", dropped), 19);
}

#[test]
fn reasoning_that_only_the_provider_holds_makes_the_count_partial() {
    let stored = json!({"type": "reasoning", "id": "rs_1", "summary": []});
    assert_eq!(responses("gpt-5", json!({"input": [user("hi"), stored]})).grade, Grade::Partial);
}
