use serde_json::{Value, json};
use willfit_core::{Error, Format, Request};

use crate::support::{PNG, rendered, request, sdk_body, try_render};

#[test]
fn an_sdk_body_reaches_anthropic() {
    let call = |id, city| json!({"type": "tool_use", "id": id, "name": "weather", "input": {"city": city}});
    let result = |id, text| json!({"type": "tool_result", "tool_use_id": id, "content": text});
    let expected = json!({
        "model": "m",
        "system": "Be brief.",
        "messages": [
            {"role": "user", "content": [
                {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}},
                {"type": "text", "text": "Weather?"},
            ]},
            {"role": "assistant", "content": [call("a", "Oslo"), call("b", "Rome")]},
            {"role": "user", "content": [result("a", "rain"), result("b", "sun")]},
        ],
        "tools": [{"name": "weather", "description": "Now.", "input_schema": {"type": "object"}}],
        "tool_choice": {"type": "auto"},
        "temperature": 0.5,
        "stop_sequences": ["END"],
        "metadata": {"user_id": "u1"},
        "max_tokens": 50,
    });
    assert_eq!(rendered(&request(sdk_body()), Format::Anthropic, "anthropic/m"), expected);
}

#[test]
fn an_sdk_body_reaches_gemini() {
    let call =
        |id, city| json!({"functionCall": {"id": id, "name": "weather", "args": {"city": city}}});
    let result = |id, text| json!({"functionResponse": {"id": id, "name": "weather", "response": {"output": text}}});
    let mut expected = json!({
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [
            {"role": "user", "parts": [{"inlineData": {"mimeType": "image/png", "data": PNG}}, {"text": "Weather?"}]},
            {"role": "model", "parts": [call("a", "Oslo"), call("b", "Rome")]},
            {"role": "user", "parts": [result("a", "rain"), result("b", "sun")]},
        ],
        "tools": [{"functionDeclarations":
            [{"name": "weather", "description": "Now.", "parametersJsonSchema": {"type": "object"}}]}],
        "toolConfig": {"functionCallingConfig": {"mode": "AUTO"}},
        "generationConfig":
            {"temperature": 0.5, "frequencyPenalty": 0, "stopSequences": ["END"], "maxOutputTokens": 50},
    });
    let request = request(sdk_body());
    assert_eq!(rendered(&request, Format::Gemini, "gemini/gemini-2.5-flash"), expected);
    expected["contents"][1]["parts"][0]["thoughtSignature"] =
        json!("skip_thought_signature_validator");
    assert_eq!(rendered(&request, Format::Gemini, "gemini/gemini-3.5-flash"), expected);
}

#[test]
fn an_sdk_body_reaches_ollama() {
    let call =
        |id, city| json!({"id": id, "function": {"name": "weather", "arguments": {"city": city}}});
    let result = |id, text| json!({"role": "tool", "content": text, "tool_name": "weather", "tool_call_id": id});
    let expected = json!({
        "model": "m",
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Weather?", "images": [PNG]},
            {"role": "assistant", "content": "", "tool_calls": [call("a", "Oslo"), call("b", "Rome")]},
            result("a", "rain"),
            result("b", "sun"),
        ],
        "tools": sdk_body()["tools"],
        "options": {"temperature": 0.5, "frequency_penalty": 0, "stop": ["END"], "num_predict": 50},
        "stream": false,
        "truncate": false,
    });
    assert_eq!(rendered(&request(sdk_body()), Format::Ollama, "ollama/m"), expected);
}

#[test]
fn gemini_calls_get_ids_and_its_schemas_become_json_schema() {
    let schema = json!({"type": "OBJECT", "properties": {"type": {"type": 1, "nullable": true}}});
    let request = request(json!({
        "contents": [
            {"role": "model", "parts": [{"functionCall": {"name": "f", "args": {}}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {"n": 1}}}]},
        ],
        "tools": [{"functionDeclarations": [{"name": "f", "parameters": schema}]}],
        "generation_config": {"top_p": 0.5, "seed": 3},
    }));
    let body = rendered(&request, Format::OpenAiChat, "mistral/m");
    let id = &body["messages"][0]["tool_calls"][0]["id"];
    assert_eq!(id.as_str().unwrap().len(), 9);
    assert_eq!(
        body["messages"][1],
        json!({"role": "tool", "tool_call_id": id, "content": "{\"n\":1}"})
    );
    let converted = json!({"type": "object", "properties": {"type": {"type": ["string", "null"]}}});
    assert_eq!(body["tools"][0]["function"]["parameters"], converted);
    assert_eq!((&body["top_p"], &body["random_seed"]), (&json!(0.5), &json!(3)));
}

#[test]
fn what_a_format_cannot_carry_is_refused_by_name() {
    let user = |part: Value| json!({"messages": [{"role": "user", "content": [part]}]});
    let cases = [
        (
            json!({"messages": [], "logit_bias": {"1": 2}}),
            Format::Gemini,
            "the setting `logit_bias`",
        ),
        (json!({"messages": [], "web_search_options": {}}), Format::Gemini, "`web_search_options`"),
        (json!({"messages": [], "seed": 1}), Format::Anthropic, "the setting `seed`"),
        (json!({"messages": [], "n": 2}), Format::Ollama, "several choices"),
        (
            json!({"contents": [], "tools": [{"functionDeclarations": [{"description": "d"}]}]}),
            Format::Anthropic,
            "a function without a name",
        ),
        (json!({"messages": [], "tool_choice": "required"}), Format::Ollama, "`tool_choice`"),
        (
            json!({"input": "p", "previous_response_id": "r"}),
            Format::OpenAiChat,
            "`previous_response_id`",
        ),
        (
            json!({"input": "p", "tools": [{"type": "web_search"}]}),
            Format::Anthropic,
            "`web_search`",
        ),
        (json!({"input": [1]}), Format::Gemini, "token ids"),
        (
            json!({"contents": [{"parts": [{"functionCall": {"name": "f"}}]}]}),
            Format::OpenAiChat,
            "not the model's",
        ),
        (json!({"input": ["a"]}), Format::Anthropic, "an embedding request"),
        (
            user(json!({"type": "image_url", "image_url": "https://a.test/i"})),
            Format::Ollama,
            "image input",
        ),
        (user(json!({"type": "hologram"})), Format::Gemini, "`hologram`"),
        (user(json!({"type": "text", "text": "", "glow": 1})), Format::Gemini, "the field `glow`"),
        (
            user(json!({"type": "thinking", "thinking": "", "signature": "s"})),
            Format::Ollama,
            "reasoning",
        ),
    ];
    for (body, format, name) in cases {
        let error = try_render(&request(&body), format, "acme/m").unwrap_err();
        assert!(
            matches!(&error, Error::Unrepresentable { feature, .. } if feature.contains(name)),
            "{body}: {error}"
        );
    }
}

#[test]
fn a_builders_options_go_through_under_the_formats_names() {
    let request = Request::builder()
        .user("hi")
        .option("temperature", 0)
        .option("options", json!({"mirostat": 2}))
        .option("keep_alive", "1m")
        .build();
    let body = rendered(&request, Format::Ollama, "ollama/m");
    assert_eq!(body["options"], json!({"temperature": 0, "mirostat": 2}));
    assert_eq!(body["keep_alive"], "1m");
}

#[test]
fn a_builders_group_of_options_joins_the_one_that_is_written() {
    let config = json!({"thinking_config": {"includeThoughts": true}, "speechConfig": {"a": 1}});
    let request = Request::builder()
        .output_schema("s", json!({}))
        .option("generation_config", config)
        .build();
    let expected = json!({"responseMimeType": "application/json", "responseJsonSchema": {},
        "thinkingConfig": {"includeThoughts": true}, "speechConfig": {"a": 1}});
    assert_eq!(rendered(&request, Format::Gemini, "gemini/m")["generationConfig"], expected);
}

#[test]
fn a_completion_is_a_prompt_where_the_format_has_one() {
    let request = Request::builder().completion("Once").max_tokens(5).build();
    let expected = json!({"model": "m", "prompt": "Once", "max_tokens": 5});
    assert_eq!(rendered(&request, Format::OpenAiChat, "openai/m"), expected);
    let raw = rendered(&request, Format::Ollama, "ollama/m");
    assert_eq!((&raw["prompt"], &raw["raw"]), (&json!("Once"), &json!(true)));
}

#[test]
fn an_ollama_prompt_goes_to_the_chat_endpoint() {
    let request = request(json!({"model": "m", "prompt": "p", "system": "s"}));
    let messages = json!([{"role": "system", "content": "s"}, {"role": "user", "content": "p"}]);
    assert_eq!(rendered(&request, Format::Ollama, "ollama/m")["messages"], messages);
}

#[test]
fn embeddings_reach_gemini_and_ollama_and_come_back() {
    let sdk = request(json!({"input": ["a", "b"], "dimensions": 8, "encoding_format": "base64"}));
    let expected = json!({"model": "m", "input": ["a", "b"], "dimensions": 8, "truncate": false});
    assert_eq!(rendered(&sdk, Format::Ollama, "ollama/m"), expected);

    let entry = |text| json!({"content": {"parts": [{"text": text}]}, "outputDimensionality": 8, "model": "models/m"});
    let batch = rendered(&sdk, Format::Gemini, "gemini/m");
    assert_eq!(batch, json!({"requests": [entry("a"), entry("b")]}));

    let back =
        willfit_wire::read(batch.to_string(), Some(Format::Gemini), |_| unreachable!()).unwrap();
    let expected = json!({"model": "m", "input": ["a", "b"], "dimensions": 8});
    assert_eq!(rendered(&back, Format::OpenAiChat, "openai/m"), expected);
}

#[test]
fn an_effort_of_none_turns_thinking_off_in_any_letter_case() {
    let messages = json!([{"role": "user", "content": "Hi"}]);
    let asked = request(json!({"messages": messages, "reasoning_effort": "NONE", "max_tokens": 5}));
    assert_eq!(rendered(&asked, Format::Anthropic, "anthropic/m")["thinking"]["type"], "disabled");
    assert_eq!(rendered(&asked, Format::Ollama, "ollama/m")["think"], false);
    let config = &rendered(&asked, Format::Gemini, "gemini/m")["generationConfig"];
    assert_eq!(config["thinkingConfig"], json!({"thinkingBudget": 0}));
}

#[test]
fn a_top_level_cache_mark_is_sent_once_whether_read_or_built() {
    let mark = json!({"type": "ephemeral", "ttl": "1h"});
    let mut built = willfit_core::Request::builder().user("Hi").build();
    built.extra.insert("cache_control".into(), mark.clone());
    let messages = json!([{"role": "user", "content": "Hi"}]);
    let chat = request(json!({"messages": messages, "cache_control": mark}));
    let native = request(json!({"system": "s", "messages": messages, "cache_control": mark}));
    for asked in [&built, &chat, &native] {
        for (format, model) in
            [(Format::Anthropic, "anthropic/m"), (Format::OpenAiChat, "openrouter/m")]
        {
            let sent = rendered(asked, format, model);
            assert_eq!(sent["cache_control"], mark, "{sent}");
            assert_eq!(sent.to_string().matches("cache_control").count(), 1, "{sent}");
        }
    }
    assert_eq!(rendered(&native, Format::OpenAiChat, "openai/m").get("cache_control"), None);
}

#[test]
fn a_cache_mark_on_a_message_goes_to_its_last_part() {
    let mark = json!({"type": "ephemeral"});
    let marked = json!({"role": "user", "content": "Hi", "cache_control": mark});
    let sent = rendered(&request(json!({"messages": [marked]})), Format::Anthropic, "anthropic/m");
    assert_eq!(sent["messages"][0]["content"][0]["cache_control"], mark);
}

#[test]
fn an_empty_logit_bias_asks_for_nothing() {
    let to_claude = |bias: Value| {
        let body = json!({"messages": [{"role": "user", "content": "Hi"}], "logit_bias": bias});
        try_render(&request(body), Format::Anthropic, "anthropic/m")
    };
    assert!(to_claude(json!({})).is_ok() && to_claude(json!({"7": 1})).is_err());
}

#[test]
fn a_call_id_that_the_target_would_reject_is_replaced_in_the_result_too() {
    let history = request(json!({"input": [
        {"type": "function_call", "call_id": "functions.f:0", "name": "f", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "functions.f:0", "output": "done"},
    ]}));
    for (format, name, id) in [
        (Format::Anthropic, "anthropic/m", "call00001"),
        (Format::OpenAiChat, "mistral/m", "call00001"),
        (Format::OpenAiChat, "groq/m", "functions.f:0"),
    ] {
        assert_eq!(try_render(&history, format, name).unwrap().matches(id).count(), 2, "{name}");
    }
}
