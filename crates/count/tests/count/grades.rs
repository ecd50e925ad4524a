//! `exact` is a promise, so a trait that too few bills show takes it away. Each test pairs such a
//! request with its nearest confirmed one.

use serde_json::{Value, json};
use willfit_core::{Count, Format, Grade};

use crate::support::{count, png};

#[track_caller]
fn chat(model: &str, mut body: Value) -> Count {
    if body["messages"].is_null() {
        body["messages"] = json!([{"role": "user", "content": "Hi"}]);
    }
    count(model, Format::OpenAiChat, &body)
}

fn with_tool(parameters: &Value) -> Value {
    json!({"tools": [{"type": "function", "function": {"name": "act", "parameters": parameters}}]})
}

fn one(property: &Value) -> Value {
    json!({"type": "object", "properties": {"a": property}, "required": ["a"]})
}

fn plain_tool() -> Value {
    with_tool(&one(&json!({"type": "string"})))
}

fn output_schema() -> Value {
    let schema = one(&json!({"type": "string"}));
    json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}})
}

fn gemini_tool(model: &str, property: &Value) -> Count {
    let tool = json!({"name": "act", "parametersJsonSchema": one(property)});
    let contents = json!([{"role": "user", "parts": [{"text": "Hi"}]}]);
    let body = json!({"contents": contents, "tools": [{"functionDeclarations": [tool]}]});
    count(model, Format::Gemini, &body)
}

#[track_caller]
fn assert_only_first_is_exact([confirmed, rare]: [Count; 2]) {
    assert_eq!(confirmed.grade, Grade::Exact, "{confirmed:?}");
    assert_eq!(rare.grade, Grade::Estimated, "{rare:?}");
    assert!(Some(rare.low) < rare.high && !rare.notes.is_empty(), "{rare:?}");
}

#[test]
fn openai_schema_forms_without_bills_are_estimates() {
    let text = json!({"type": "string"});
    for pair in [
        [json!({"type": ["string", "null"]}), json!({"anyOf": [text, {"type": "integer"}]})],
        [json!({"enum": ["a", "b"]}), json!({"enum": [1, 2]})],
        [json!({"enum": ["a"]}), json!({"type": ["string", "null"], "enum": ["a"]})],
        [json!({"type": "boolean", "default": true}), json!({"type": "number", "default": 1.0})],
        [
            json!({"type": "string", "description": "One.\nTwo."}),
            json!({"type": "string", "examples": ["One"]}),
        ],
        [
            json!({"type": "array", "items": {"type": "string", "description": "A name"}}),
            json!({"type": "array", "items": {"type": "string", "minLength": 1}}),
        ],
        [text.clone(), json!({})],
    ] {
        assert_only_first_is_exact(pair.map(|it| chat("gpt-4o", with_tool(&one(&it)))));
    }
    let empty = [json!({"type": "object"}), json!({"type": "object", "title": "Nothing"})];
    assert_only_first_is_exact(empty.map(|it| chat("gpt-4o", with_tool(&it))));
}

#[test]
fn openai_tools_are_exact_only_on_models_and_with_settings_that_have_bills() {
    assert_only_first_is_exact(["o4-mini", "gpt-4"].map(|model| chat(model, plain_tool())));
    for (field, value) in
        [("parallel_tool_calls", false.into()), ("response_format", output_schema())]
    {
        let mut body = plain_tool();
        body[field] = value;
        assert_only_first_is_exact(["gpt-4o", "gpt-5"].map(|model| chat(model, body.clone())));
    }
}

#[test]
fn variants_and_names_that_hide_the_snapshot_are_estimates() {
    for pair in [
        ["gpt-5.2", "gpt-5.2-pro"],
        ["gpt-5.2", "gpt-5.2-chat-latest"],
        ["gpt-4o-mini", "gpt-4o-mini-tts"],
        ["gpt-3.5-turbo", "azure/gpt-35-turbo"],
        ["gemini/gemini-2.5-flash", "gemini/gemini-2.5-flash-preview-tts"],
        ["mistral/mistral-small-2603", "mistral/mistral-small-latest"],
    ] {
        assert_only_first_is_exact(pair.map(|model| chat(model, json!({}))));
    }
}

#[test]
fn an_id_that_leaves_the_prompt_to_the_host_gives_a_partial_count() {
    for id in ["openrouter/auto", "openai/gpt-4o@preset/terse", "openai/gpt-5-image"] {
        assert_eq!(chat(&format!("openrouter/{id}"), json!({})).grade, Grade::Partial, "{id}");
    }
}

#[test]
fn a_mistral_alias_has_the_model_that_it_named_before_in_its_range() {
    let [before, alias] = ["mistral/mistral-small-2506", "mistral/mistral-small-latest"]
        .map(|model| chat(model, json!({})));
    // A start, two markers and the word.
    assert_eq!((before.tokens, alias.low), (4, 4));
}

#[test]
fn rare_forms_of_openai_tool_history_are_estimates() {
    let function = json!({"name": "act", "arguments": "{}"});
    let call = |id| json!({"id": id, "function": function});
    let result = |id, text| json!({"role": "tool", "tool_call_id": id, "content": text});
    let calls = json!({"role": "assistant", "tool_calls": [call("a"), call("b")]});
    assert_only_first_is_exact(["done", "15"].map(|text| {
        chat("gpt-4o", json!({"messages": [calls, result("a", text), result("b", text)]}))
    }));

    let replies = [
        json!({"role": "assistant", "tool_calls": [call("a")]}),
        json!({"role": "assistant", "function_call": function}),
    ];
    assert_only_first_is_exact(replies.map(|it| chat("gpt-4o", json!({"messages": [it]}))));

    let url = format!("data:image/png;base64,{}", png(64, 64));
    let outputs = [json!("done"), json!([{"type": "input_image", "image_url": url}])];
    assert_only_first_is_exact(outputs.map(|output| {
        let input = json!([
            {"type": "function_call", "call_id": "a", "name": "act", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "a", "output": output},
        ]);
        count("gpt-4o", Format::OpenAiResponses, &json!({"input": input}))
    }));
}

#[test]
fn the_system_text_of_claude_5_is_exact_only_as_one_block() {
    let block = json!({"type": "text", "text": "Be brief."});
    assert_only_first_is_exact([json!([block]), json!([block, block])].map(|system| {
        let body = json!({"system": system, "messages": [{"role": "user", "content": "Hi"}]});
        count("claude-sonnet-5", Format::Anthropic, &body)
    }));
}

#[test]
fn gemini_tools_without_bills_are_estimates() {
    let text = json!({"type": "string"});
    for (model, rare) in [
        ("gemini/gemini-2.5-flash", json!({"type": "string", "default": "it's"})),
        ("gemini/gemini-2.5-flash", json!({"type": "string", "nullable": true})),
        ("gemini/gemini-3-flash-preview", json!({"type": "string", "format": "date"})),
    ] {
        assert_only_first_is_exact([&text, &rare].map(|it| gemini_tool(model, it)));
    }
    let model = "gemini/gemini-2.5-flash";
    assert_only_first_is_exact([gemini_tool(model, &text), chat(model, plain_tool())]);
    assert_only_first_is_exact(["Cork", "Köln"].map(|city| {
        let call = json!({"functionCall": {"name": "act", "args": {"city": city}}});
        count(model, Format::Gemini, &json!({"contents": [{"role": "model", "parts": [call]}]}))
    }));
}

#[test]
fn geminis_older_vocabulary_may_save_a_token_on_a_tools_name() {
    let count = gemini_tool("gemini/gemini-2.0-flash", &json!({"type": "string"}));
    // A short request with one tool has been billed two tokens less.
    assert_eq!(count.tokens - count.low, 2);
}

#[test]
fn ollama_reports_unseen_reasoning_when_a_thinking_model_has_an_output_format() {
    let grade = |think: bool| {
        let messages = json!([{"role": "user", "content": "Hi"}]);
        let body = json!({"messages": messages, "think": think, "format": "json"});
        count("ollama/qwen3:4b", Format::Ollama, &body).grade
    };
    assert_eq!([grade(true), grade(false)], [Grade::Partial, Grade::Estimated]);
}

#[test]
fn results_are_parsed_up_to_the_values_of_a_request_and_counted_as_written_beyond() {
    let rows = |values: usize| format!(r#"{{"rows":[{}0]}}"#, "0,".repeat(values - 3));
    let is_parsed = |model: &str, results: [String; 2]| {
        let calls = ["a", "b"].map(|id| json!({"id": id, "function": {"name": "f"}}));
        let [a, b] = results;
        let body = json!({"messages": [
            {"role": "assistant", "tool_calls": calls},
            {"role": "tool", "tool_call_id": "a", "content": a},
            {"role": "tool", "tool_call_id": "b", "content": b},
        ]});
        let count = count(model, Format::OpenAiChat, &body);
        assert!(count.tokens > 1_000_000 && count.high.is_some(), "{count:?}");
        !count.notes.iter().any(|note| note.contains("too many JSON values"))
    };
    // OpenAI's results of one turn are one list, so they share the limit.
    assert!(is_parsed("gpt-4o", [rows(500_000), rows(500_000)]));
    assert!(!is_parsed("gpt-4o", [rows(500_000), rows(500_001)]));
    let gateway = "openrouter/google/gemini-2.5-flash";
    assert!(is_parsed(gateway, [rows(1_000_000), rows(3)]));
    assert!(!is_parsed(gateway, [rows(1_000_001), rows(3)]));
}
