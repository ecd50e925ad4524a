//! A request that is changed after it was read.

use serde_json::{Value, json};
use willfit_core::{
    Content, EmbeddingInput, Error, Format, Message, OutputFormat, Request, Tool, ToolChoice,
};
use willfit_wire::{Target, body, render};

use crate::support::{CHAT_TARGETS, model, parsed, rendered, request, sdk_body, try_render};

/// The usual tool loop in each format, with a field that nobody knows on the body, on its first
/// listed message and on its tool.
fn bodies() -> impl Iterator<Item = (Format, &'static str, Value)> {
    let mut source = sdk_body();
    source.as_object_mut().expect("an object").retain(|name, _| name != "stop");
    CHAT_TARGETS.into_iter().map(move |(format, model)| {
        let mut body = rendered(&request(&source), format, model);
        body["x_top"] = json!({"kept": [1.5]});
        body[list(format)][0]["x_message"] = json!(false);
        body.pointer_mut(tool(format)).expect("a tool")["x_tool"] = json!([]);
        (format, model, body)
    })
}

fn list(format: Format) -> &'static str {
    match format {
        Format::OpenAiResponses => "input",
        Format::Gemini => "contents",
        _ => "messages",
    }
}

fn tool(format: Format) -> &'static str {
    if format == Format::Gemini { "/tools/0/functionDeclarations/0" } else { "/tools/0" }
}

fn read_as(body: &Value, format: Format) -> Request {
    willfit_wire::read(body.to_string(), Some(format), |_| Default::default()).expect("a request")
}

fn texts(request: &Request) -> Vec<String> {
    request.texts().map(Into::into).collect()
}

#[test]
fn each_change_is_sent_and_the_fields_that_are_passed_through_survive_it() {
    let edits: [fn(&mut Request); 9] = [
        |it| it.messages.push(Message::user("And tomorrow?")),
        |it| it.messages.truncate(2),
        |it| it.messages[0].parts[0].content = Content::Text("Be thorough.".into()),
        |it| it.messages[1].parts[1].content = Content::Text("Snow?".into()),
        |it| it.messages.insert(1, Message::system("Use metres.")),
        |it| it.tools.push(Tool::function("time", "Here.", json!({"type": "object"}))),
        |it| it.tools[0].description = Some("Tomorrow.".into()),
        |it| {
            let (name, schema) = (Some("response".into()), json!({"type": "object"}).into());
            it.output =
                Some(OutputFormat::Schema { name, description: None, schema, strict: None });
        },
        |it| _ = it.extra.insert("x_added".into(), 1.into()),
    ];
    for (format, model, original) in bodies() {
        for (number, edit) in edits.iter().enumerate() {
            let mut edited = read_as(&original, format);
            edit(&mut edited);
            let sent = rendered(&edited, format, model);
            let context = format!("{format}, edit {number}: {sent}");
            assert_eq!(texts(&read_as(&sent, format)), texts(&edited), "{context}");
            assert_eq!(sent["x_top"], original["x_top"], "{context}");
            assert_eq!(sent[list(format)][0]["x_message"], false, "{context}");
            assert_eq!(sent.pointer(tool(format)).unwrap()["x_tool"], json!([]), "{context}");
            assert_eq!(sent["x_added"].is_null(), !edited.extra.contains_key("x_added"));
        }
    }
}

#[test]
fn what_is_removed_is_not_sent() {
    for (format, model, original) in bodies() {
        let mut edited = read_as(&original, format);
        edited.messages.remove(0);
        edited.messages.truncate(1);
        (*edited.tools, edited.tool_choice) = (Vec::new(), None);
        edited.extra.shift_remove("x_top");
        edited.max_tokens = None;
        let sent = body(&edited).unwrap();
        for gone in ["Be brief.", "Oslo", "weather", "x_top", "50"] {
            assert!(!sent.contains(gone), "{format}: {sent}");
        }
        assert!(try_render(&edited, format, model).unwrap().contains("Weather?"));
    }
}

#[test]
fn messages_that_were_not_touched_keep_every_byte() {
    let text = "{ \"seed\": 1.10,\n \"messages\": [\n  {\"content\": \"\\u0061\", \"role\": \"user\"},\n  \
                {\"role\": \"assistant\", \"content\": \"b\"}\n ]}";
    let mut edited = request(text);
    assert_eq!(body(&edited).unwrap(), text);
    edited.messages.push(Message::user("c"));
    let added = "\"b\"},\n  {\"role\":\"user\",\"content\":\"c\"}";
    assert_eq!(body(&edited).unwrap(), text.replace("\"b\"}", added));
}

#[test]
fn a_changed_setting_replaces_its_other_spellings_and_keeps_its_neighbours() {
    let mut edited = request(json!({
        "system": "s",
        "messages": [],
        "thinking": {"type": "enabled", "budget_tokens": 2000, "display": "omitted"},
        "output_format": {"type": "json_schema", "schema": {}},
        "output_config": {"task_budget": {"total": 9}},
    }));
    edited.reasoning = edited.reasoning.with_budget(Some(3000));
    edited.output = None;
    let sent = parsed(body(&edited).map(Into::into));
    assert_eq!(
        sent["thinking"],
        json!({"type": "enabled", "budget_tokens": 3000, "display": "omitted"})
    );
    assert_eq!(
        (&sent["output_format"], &sent["output_config"]),
        (&Value::Null, &json!({"task_budget": {"total": 9}}))
    );
}

#[test]
fn a_new_result_takes_the_form_of_the_call_that_it_answers() {
    let call = json!({"type": "custom_tool_call", "call_id": "c", "name": "sh", "input": "ls"});
    let mut edited = request(json!({"input": [call]}));
    let call = edited.messages[0].tool_calls().next().unwrap().clone();
    edited.messages.push(Message::tool_result(&call, "a.txt"));
    let result = json!({"type": "custom_tool_call_output", "call_id": "c", "output": "a.txt"});
    assert_eq!(parsed(body(&edited).map(Into::into))["input"][1], result);
}

#[test]
fn changed_embedding_inputs_keep_their_settings() {
    let entry =
        json!({"model": "m", "content": {"parts": [{"text": "a"}]}, "taskType": "CLUSTERING"});
    let mut edited = request(json!({"requests": [entry]}));
    edited.inputs.push(EmbeddingInput::Text("b".into()));
    let sent = rendered(&edited, Format::Gemini, "gemini/m");
    assert_eq!(sent["requests"][1]["content"]["parts"][0]["text"], "b");
    assert_eq!(sent["requests"][1]["taskType"], "CLUSTERING");
}

#[test]
fn a_change_that_the_format_cannot_carry_is_refused() {
    let mut ollama = request(json!({"messages": [], "keep_alive": 1}));
    ollama.tool_choice = Some(ToolChoice::Required);
    let mut anthropic = request(json!({"system": "s", "messages": []}));
    anthropic.choices = Some(2);
    for edited in [ollama, anthropic] {
        assert!(matches!(body(&edited), Err(Error::Unrepresentable { .. })));
    }
}

#[test]
fn a_request_that_is_as_it_was_read_is_sent_alike_without_being_read_again() {
    let developer = json!({"messages": [{"role": "developer", "content": "Be brief."}]});
    for (format, name, body) in bodies().chain([(Format::OpenAiChat, "mistral/m", developer)]) {
        let (request, model) = (read_as(&body, format).with_max_tokens(Some(7)), model(name));
        let target = Target::new(&model).with_stream(true);
        let sent = render(&request, format, &target.with_as_read(true)).unwrap();
        assert_eq!(sent, render(&request, format, &target).unwrap());
        assert!(name != "mistral/m" || sent.contains("system"), "the model's needs are still met");
    }
}

#[test]
fn a_gateways_top_level_system_parts_are_not_repeated_in_the_list() {
    let system = json!([{"type": "text", "text": "Be brief."}, {"type": "novelty"}]);
    let said = |text| json!({"role": "user", "content": text});
    let whole = json!({"system": system, "messages": [said("a"), said("b")]});
    let left = crate::support::keeping(&read_as(&whole, Format::OpenAiChat), &[1]);
    assert_eq!(parsed(left), json!({"system": system, "messages": [said("b")]}));
}
