use serde_json::{Value, json};
use willfit_core::{
    CacheTtl, Content, Dialect, EmbeddingInput, Error, Format, MediaKind, MediaSource, Message,
    ReasoningMode, Request, RequestKind, Role, ToolChoice, ToolKind,
};
use willfit_wire::{Hint, MAX_DEPTH, MAX_REQUEST_VALUES, Reader, read};

use willfit_wire::server_state;

use crate::support::{PNG, request, sdk_body, try_read};

fn content(body: impl ToString) -> Request {
    request(body).with_origin(None)
}

fn fault(body: impl ToString) -> String {
    try_read(body).expect_err("a fault").to_string()
}

#[test]
fn a_result_takes_the_name_of_its_call() {
    let request = request(sdk_body());
    let result = request.messages[4].tool_results().next().unwrap();
    assert_eq!((result.call_id.as_deref(), result.name.as_deref()), (Some("b"), Some("weather")));
    assert_eq!(request.messages[4].index, Some(4));
}

#[test]
fn an_absurd_name_is_not_copied_into_each_result() {
    let body = sdk_body().to_string().replace("weather", &"w".repeat(100_000));
    assert_eq!(request(body).messages[4].tool_results().next().unwrap().name, None);
}

#[test]
fn inline_media_points_into_the_body() {
    let request = request(sdk_body());
    let Content::Media(media) = &request.messages[1].parts[0].content else { panic!() };
    let MediaSource::Inline(data) = &media.source else { panic!() };
    assert_eq!((data.as_str(), media.mime.as_deref()), (PNG, Some("image/png")));
    let body = request.origin.as_ref().unwrap().body.as_bytes();
    assert!(body.as_ptr_range().contains(&data.as_str().as_ptr()));
}

#[test]
fn media_with_escaped_slashes_is_unescaped() {
    let request =
        request(r#"{"messages":[{"role":"user","images":["data:image\/jpeg;base64,\/9j\/"]}]}"#);
    let Content::Media(media) = &request.messages[0].parts[0].content else { panic!() };
    assert_eq!(media.source, MediaSource::Inline("/9j/".to_owned().into()));
}

#[test]
fn a_body_as_people_save_it_reads_like_the_clean_one() {
    let clean = r#"{"messages":[{"role":"user","content":"hi"}],"max_tokens":1000}"#;
    let saved = "\u{feff}\r\n{\"messages\":[{\"role\":\"User\",\"content\":\"hi\",\"name\":null}],\r\n\
        \"max_tokens\":1e3,\"tools\":null,\"system\":null,\"top_p\":null}\r\n";
    assert_eq!(content(saved), content(clean));
}

#[test]
fn faults_give_the_place_and_the_cause_and_never_the_prompt() {
    let user = |content: Value| json!({"messages": [{"role": "user", "content": content}]});
    let cases = [
        (
            user(json!(7)),
            "messages[0].content: expected a string or an array of parts, found a number",
        ),
        (user(json!([{"type": "text"}])), "messages[0].content[0].text: this field is required"),
        (user(json!([{"txt": "secret"}])), "messages[0].content[0].type: this field is required"),
        (json!({"messages": "secret"}), "messages: expected an array, found a string"),
        (json!({"messages": [], "max_tokens": 0}), "max_tokens: must be at least 1, not 0"),
        (json!({"messages": [], "n": "secret"}), "n: expected a whole number, found a string"),
        (
            json!({"contents": [], "generation_config": {"max_output_tokens": -1}}),
            "generation_config.max_output_tokens: must be at least 0, not -1",
        ),
    ];
    for (body, message) in cases {
        assert_eq!(fault(body).split("; to take the input as plain text").next(), Some(message));
    }
    assert!(!fault(json!({"messages": [{"role": "secret"}]})).contains("secret"));
}

#[test]
fn broken_json_gives_its_line_and_suggests_text() {
    let message = fault("{\n\"messages\": [}");
    assert!(
        message.starts_with("line 2 column 14: ") && message.ends_with("set the format to text"),
        "{message}"
    );
}

#[test]
fn broken_json_in_a_named_format_does_not_suggest_text() {
    let error = read("{", Some(Format::OpenAiChat), |_| Hint::default()).unwrap_err();
    assert_eq!(error.to_string(), "line 1 column 1: invalid JSON: EOF while parsing an object");
}

#[test]
fn a_lone_surrogate_is_named() {
    for escape in [r"\ud83d", r"\ud83d and", r"\udc00", r"\ud83d\n", r"\ud83d\u0041"] {
        assert!(
            fault(format!(r#"[{{"role":"user","content":"{escape}"}}]"#))
                .contains("lone surrogate")
        );
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nested =
        |depth| format!(r#"{{"messages":[],"x":{}0{}}}"#, "[".repeat(depth), "]".repeat(depth));
    assert!(try_read(nested(MAX_DEPTH - 1)).is_ok());
    assert!(matches!(try_read(nested(MAX_DEPTH)), Err(Error::TooLarge { unit: "levels", .. })));
    assert!(matches!(try_read(nested(1_000_000)), Err(Error::TooLarge { .. })));
}

#[test]
fn a_request_of_too_many_values_is_refused_and_a_logged_response_is_not() {
    let zeros = format!("[{}0]", "0,".repeat(MAX_REQUEST_VALUES));
    let call = json!({"id": "a", "function": {"name": "f", "arguments": zeros}});
    let in_arguments = json!({"messages": [{"role": "assistant", "tool_calls": [call]}]});
    let tool_use = json!({"type": "tool_use", "id": "a", "name": "f", "input": zeros});
    let in_input = json!({"messages": [{"role": "assistant", "content": [tool_use]}]});
    let in_args =
        json!({"contents": [{"parts": [{"functionCall": {"name": "f", "args": zeros}}]}]});
    let output = json!({"textFormat": {"structure": {"jsonSchema": {"schema": zeros}}}});
    let in_schema = json!({"messages": [], "outputConfig": output});
    let in_strings = [in_arguments, in_input, in_args, in_schema].map(|it| it.to_string());
    for body in in_strings.into_iter().chain([format!(r#"{{"messages":[],"x":{zeros}}}"#)]) {
        assert!(matches!(try_read(body), Err(Error::TooLarge { limit: 1_000_000, .. })));
    }
    try_read(json!({"input": zeros, "max_output_tokens": 99})).expect("a prompt is not parsed");
    let (reader, body) = (Reader::default(), sdk_body());
    let line = format!(
        r#"{{"response": {{"data": {zeros}, "usage": {{"prompt_tokens": 5}}}}, "request": {body}}}"#
    );
    let envelope = reader.open(&line, &["request"]).unwrap();
    assert_eq!(envelope.bill("response", None).map(|it| it.0.usage().input), Some(5));
    let read = envelope.read(&reader, Some("request"), None, |_| Hint::default());
    assert_eq!(read.unwrap().into_request(), request(body));
}

#[test]
fn a_body_in_another_format_than_the_named_one_is_never_empty() {
    for format in [Format::OpenAiChat, Format::OpenAiResponses, Format::Anthropic, Format::Ollama] {
        let error = read(r#"{"contents": []}"#, Some(format), |_| Hint::default()).unwrap_err();
        assert!(error.to_string().ends_with("this field is required"), "{error}");
    }
}

#[test]
fn unknown_parts_and_fields_are_kept_as_written() {
    let odd = json!({"z": 1, "type": "hologram", "a": null});
    let request = request(json!({
        "system": [{"type": "text", "text": "", "cache_control": {"type": "ephemeral", "ttl": "1h"}}],
        "messages": [{"role": "user", "content": [odd]}],
        "tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": 2}],
        "output_config": {"effort": "low", "task_budget": {"total": 9}},
        "max_tokens": 0,
    }));
    let system = &request.messages[0];
    assert_eq!((system.index, system.parts[0].as_text()), (None, Some("")));
    assert_eq!(system.parts[0].cache, Some(CacheTtl::Hour));
    let Content::Other { kind, value } = &request.messages[1].parts[0].content else { panic!() };
    assert_eq!((kind.as_str(), value.to_string()), ("hologram", odd.to_string()));
    assert_eq!(request.tools[0].kind, ToolKind::Hosted("web_search_20250305".into()));
    assert_eq!(request.tools[0].extra["max_uses"], 2);
    assert_eq!(json!(request.extra), json!({"output_config": {"task_budget": {"total": 9}}}));
    assert_eq!((request.max_tokens, request.reasoning.effort.as_deref()), (Some(0), Some("low")));
}

#[test]
fn gemini_reads_alike_in_both_spellings() {
    let camel = json!({
        "systemInstruction": {"parts": {"text": "s"}},
        "contents": [{"parts": [{"inlineData": {"mimeType": "audio/wav", "data": "UklGRg=="}}]}],
        "tools": [{"functionDeclarations": [{"name": "f", "parameters": {"type": "OBJECT"}}]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["f"]}},
        "generationConfig": {"maxOutputTokens": 9, "thinkingConfig": {"thinkingBudget": -1}},
    });
    let snake = json!({
        "system_instruction": {"parts": {"text": "s"}},
        "contents": [{"parts": [{"inline_data": {"mime_type": "audio/wav", "data": "UklGRg=="}}]}],
        "tools": {"function_declarations": [{"name": "f", "parameters": {"type": "OBJECT"}}]},
        "tool_config": {"function_calling_config": {"mode": "any", "allowed_function_names": ["f"]}},
        "generation_config": {"max_output_tokens": 9, "thinking_config": {"thinking_budget": -1}},
    });
    let request = content(camel);
    assert_eq!(request, content(snake));
    assert_eq!(request.messages[1].extra["role"], Value::Null);
    assert!(
        request
            .contents()
            .any(|it| matches!(it, Content::Media(it) if it.kind == MediaKind::Audio))
    );
    assert_eq!(request.tools[0].parameters.as_ref().unwrap().dialect, Dialect::OpenApi);
    assert_eq!(request.tool_choice, Some(ToolChoice::Named("f".into())));
    assert_eq!(
        (request.max_tokens, request.reasoning.mode),
        (Some(9), Some(ReasoningMode::Adaptive))
    );
}

#[test]
fn each_responses_item_is_a_message_with_its_id() {
    let request = request(json!({"previous_response_id": "r", "truncation": "auto", "input": [
        {"type": "function_call", "id": "fc_1", "call_id": "c", "name": "f", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c", "output": "ok"},
        {"id": "msg_1"},
    ]}));
    let roles: Vec<_> = request.messages.iter().map(|message| message.role).collect();
    assert_eq!(roles, [Role::Assistant, Role::Tool, Role::Assistant]);
    assert_eq!(request.messages[0].extra["id"], "fc_1");
    assert!(
        matches!(&request.messages[2].parts[0].content, Content::Other { kind, .. } if kind == "item_reference")
    );
    assert_eq!((server_state(&request), request.truncation), (vec!["previous_response_id"], true));
}

#[test]
fn legacy_functions_are_tools() {
    let request =
        request(json!({"functions": [{"name": "f"}], "function_call": {"name": "f"}, "messages": [
            {"role": "assistant", "function_call": {"name": "f", "arguments": "{}"}},
            {"role": "function", "name": "f", "content": "ok"},
        ]}));
    assert_eq!(
        (&*request.tools[0].name, request.tool_choice),
        ("f", Some(ToolChoice::Named("f".into())))
    );
    assert_eq!(request.messages[0].tool_calls().count(), 1);
    assert_eq!(request.messages[1].tool_results().count(), 1);
}

#[test]
fn token_ids_are_one_input_or_several() {
    let tokens = |ids: &[u32]| EmbeddingInput::Tokens(ids.to_vec());
    assert_eq!(request(json!({"input": [1, 2]})).inputs, [tokens(&[1, 2])]);
    assert_eq!(request(json!({"input": [[1], [2]]})).inputs, [tokens(&[1]), tokens(&[2])]);
}

#[test]
fn an_ollama_prompt_is_a_chat_unless_it_is_raw() {
    let options = json!({"num_predict": -1, "num_ctx": 512});
    let chat = request(json!({"model": "m", "prompt": "p", "system": "s", "options": options}));
    assert_eq!(chat.messages, [Message::system("s"), Message::user("p")]);
    assert_eq!((chat.kind, chat.max_tokens, chat.window), (RequestKind::Chat, None, Some(512)));
    assert_eq!(
        request(json!({"model": "m", "prompt": "p", "raw": true})).kind,
        RequestKind::Completion
    );
}

#[test]
fn the_ways_in_which_clients_write_nothing_mean_nothing() {
    assert_eq!(request(json!({"messages": [], "max_tokens": -1})).max_tokens, None);
    assert!(server_state(&request(json!({"contents": [], "cachedContent": ""}))).is_empty());
}

#[test]
fn geminis_calling_mode_may_be_a_number() {
    let body = json!({"contents": [], "toolConfig": {"functionCallingConfig": {"mode": 2}}});
    assert_eq!(request(body).tool_choice, Some(willfit_core::ToolChoice::Required));
}

#[test]
fn what_the_sdks_types_allow_is_read() {
    let quoted = json!({"contents": [], "generationConfig": {"maxOutputTokens": "100"}});
    assert_eq!(request(quoted).max_tokens, Some(100));

    let setting = json!({"role": "system", "output_config": {"effort": "low"}});
    let anthropic = request(json!({"messages": [{"role": "user", "content": "Hi"}, setting]}));
    assert_eq!((anthropic.format(), anthropic.messages.len()), (Some(Format::Anthropic), 2));

    let sound = json!({"type": "input_audio", "audio_url": "data:audio/wav;base64,UklGRg=="});
    let responses = request(json!({"input": [{"role": "user", "content": [sound]}]}));
    let Content::Media(media) = &responses.messages[0].parts[0].content else { panic!() };
    assert_eq!(media.source, MediaSource::Inline("UklGRg==".to_owned().into()));
}

#[test]
fn the_nulls_of_a_dumped_gemini_schema_are_neither_kept_nor_sent() {
    let body = |unset: Value| {
        let with_unset = |mut schema: Value| {
            schema.as_object_mut().unwrap().extend(unset.as_object().unwrap().clone());
            schema
        };
        let city = with_unset(json!({"type": "STRING", "example": {"kept": null}}));
        let parameters = with_unset(json!({"type": "OBJECT", "properties": {"city": city}}));
        json!({"contents": [], "tools": [{"function_declarations": [{"name": "f", "parameters": parameters}]}]})
    };
    let dumped = request(body(json!({"any_of": null, "default": null, "max_items": null})));
    assert_eq!(dumped.tools, request(body(json!({}))).tools);
    let sent = crate::support::rendered(&dumped, Format::Anthropic, "anthropic/m");
    assert_eq!(sent.to_string().matches("null").count(), 1, "{sent}");
}
