use std::num::NonZeroU64;

use serde_json::{Value, json};
use willfit_core::{Capability, Format, Model};
use willfit_wire::{Hint, Target, read, render, render_count};

use crate::support::{CHAT_TARGETS, model, parsed, rendered, request, try_render};

fn sent(body: Value, model: &Model, stream: bool, max_tokens: Option<u64>) -> Value {
    let request = request(body);
    parsed(render(
        &request,
        request.format().expect("a format"),
        &Target::new(model).with_stream(stream).with_max_tokens(max_tokens),
    ))
}

#[test]
fn only_the_model_changes() {
    let body = r#"{"z":1.50,"model":"old","messages":[{"role":"user", "content":"\u00e9","x":1E2}],"seed":123456789012345678901234567890}"#;
    let sent = try_render(&request(body), Format::OpenAiChat, "openai/new").unwrap();
    assert_eq!(sent, body.replace("old", "new"));
}

#[test]
fn a_stream_asks_for_its_usage_except_at_mistral() {
    let body = json!({"messages": [], "stream_options": {"include_obfuscation": false}});
    let options = json!({"include_obfuscation": false, "include_usage": true});
    assert_eq!(sent(body.clone(), &model("openai/m"), true, None)["stream_options"], options);
    assert_eq!(
        sent(body.clone(), &model("openai/m"), false, None),
        json!({"messages": [], "model": "m"})
    );
    let at_mistral = sent(body, &model("mistral/m"), true, None);
    assert_eq!(at_mistral, json!({"messages": [], "model": "m", "stream": true}));
}

#[test]
fn the_cap_goes_under_a_name_that_the_host_obeys() {
    let mut reasoner = model("openai/m");
    reasoner.facts.capabilities.set(Capability::Reasoning, true);
    let cases = [
        (model("openai/m"), "max_tokens", "max_tokens"),
        (reasoner, "max_tokens", "max_completion_tokens"),
        (model("deepseek/m"), "max_completion_tokens", "max_tokens"),
    ];
    for (model, written, wanted) in cases {
        let sent = sent(json!({"messages": [], written: 9}), &model, false, None);
        assert_eq!(sent, json!({"messages": [], "model": "m", wanted: 9}));
    }
    assert_eq!(
        sent(json!({"messages": []}), &model("groq/m"), false, Some(5))["max_completion_tokens"],
        5
    );
}

#[test]
fn openrouter_may_compress_only_if_the_body_asks() {
    let plugins = |body| sent(body, &model("openrouter/a/b"), false, None)["plugins"].take();
    let off = json!({"id": "context-compression", "enabled": false});
    assert_eq!(
        plugins(json!({"messages": [], "plugins": [{"id": "web"}]})),
        json!([{"id": "web"}, off])
    );
    assert_eq!(plugins(json!({"messages": [], "plugins": [off]})), json!([off]));
    assert_eq!(plugins(json!({"messages": [], "transforms": ["middle-out"]})), Value::Null);
}

#[test]
fn ollama_gets_the_window_that_was_checked_and_may_not_truncate() {
    let mut local = model("ollama/m:4b");
    local.facts.limits.context_window = NonZeroU64::new(4096);
    assert_eq!(
        sent(json!({"messages": [], "options": {"mirostat": 1}}), &local, false, Some(7)),
        json!({"model": "m:4b", "messages": [], "stream": false, "truncate": false,
               "options": {"mirostat": 1, "num_ctx": 4096, "num_predict": 7}})
    );
    let own = sent(
        json!({"messages": [], "truncate": true, "options": {"num_ctx": 99}}),
        &local,
        false,
        None,
    );
    assert_eq!((&own["truncate"], &own["options"]), (&json!(true), &json!({"num_ctx": 99})));
}

#[test]
fn gemini_keeps_its_spelling_and_loses_the_model() {
    let body = json!({"model": "x", "contents": [], "generation_config": {"max_output_tokens": 9}});
    let expected = json!({"contents": [], "generation_config": {"max_output_tokens": 5}});
    assert_eq!(sent(body, &model("gemini/m"), true, Some(5)), expected);
}

#[test]
fn a_bare_list_becomes_a_body() {
    let messages = json!([{"role": "user", "content": "hi"}]);
    let body = rendered(&request(&messages), Format::OpenAiChat, "openai/m");
    assert_eq!(body, json!({"messages": messages, "model": "m"}));
}

#[test]
fn counting_endpoints_get_only_what_they_take() {
    let request = request(json!({"system": "s", "messages": [], "temperature": 1, "stream": true}));
    let count = |format, name| parsed(render_count(&request, format, &model(name)));
    assert_eq!(
        count(Format::Anthropic, "anthropic/m"),
        json!({"system": "s", "messages": [], "model": "m"})
    );
    let input = json!([{"role": "system", "content": "s"}]);
    assert_eq!(count(Format::OpenAiResponses, "openai/m"), json!({"model": "m", "input": input}));
    let wrapped = &count(Format::Gemini, "gemini/m")["generateContentRequest"];
    assert_eq!(wrapped["model"], "models/m");
    assert_eq!(wrapped["systemInstruction"], json!({"parts": [{"text": "s"}]}));
    assert!(render_count(&request, Format::Ollama, &model("ollama/m")).is_err());
}

#[test]
fn a_cap_that_was_changed_after_reading_replaces_the_bodys() {
    for (format, name) in CHAT_TARGETS {
        let capped =
            request(json!({"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 9}));
        let body = rendered(&capped, format, name).to_string();
        let mut changed = read(body, Some(format), |_| Hint::default()).unwrap();
        changed.max_tokens = Some(5);
        assert_eq!(request(rendered(&changed, format, name)).max_tokens, Some(5), "{format}");
    }
}

#[test]
fn a_field_that_passes_to_responses_replaces_nothing() {
    let messages = json!([{"role": "user", "content": "Hi"}]);
    let sent = |name: &str| {
        let body = json!({"messages": messages, name: "stray"}).to_string();
        let request = read(body, Some(Format::OpenAiChat), |_| Hint::default()).unwrap();
        try_render(&request, Format::OpenAiResponses, "openai/m")
    };
    let body = parsed(sent("novelty"));
    assert_eq!((&body["input"], &body["novelty"]), (&messages, &json!("stray")));
    assert!(sent("input").unwrap_err().to_string().contains("`input`"));
}
