use serde_json::{Value, json};
use willfit_core::{Finish, Format, Reply, StreamEvent};
use willfit_wire::{ReplyError, StreamDecoder};

/// In each format: the thought "Hm", the text "Hello", a call of `f` with `{"a":1}`, and usage.
/// Only the last event ends the stream.
pub(crate) fn streams() -> [(Format, Vec<Value>); 5] {
    let chunk = |delta: Value| json!({"model": "m", "choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
    let piece = |call: Value| chunk(json!({"content": null, "tool_calls": [call]}));
    let start = |index: u8, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let part =
        |part: Value| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
    let line = |message: Value| json!({"model": "m", "message": message, "done": false});
    let chat = vec![
        chunk(json!({"role": "assistant", "content": "", "reasoning_content": "Hm"})),
        chunk(json!({"content": "Hel"})),
        chunk(json!({"content": "lo"})),
        piece(
            json!({"index": 4_000_000_000_u64, "id": "c", "function": {"name": "f", "arguments": "{\"a\""}}),
        ),
        piece(
            json!({"index": 4_000_000_000_u64, "id": "", "function": {"name": "", "arguments": ":1}"}}),
        ),
        json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 5, "completion_tokens": 2}}),
    ];
    let responses = vec![
        json!({"type": "response.reasoning_summary_text.delta", "delta": "Hm"}),
        json!({"type": "response.output_text.delta", "delta": "Hel"}),
        json!({"type": "response.output_text.delta", "delta": "lo"}),
        json!({"type": "response.completed", "response": {
            "model": "m", "status": "completed", "usage": {"input_tokens": 5, "output_tokens": 2},
            "output": [
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hello"}]},
                {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{\"a\":1}"},
            ],
        }}),
    ];
    let anthropic = vec![
        json!({"type": "message_start", "message": {"model": "m", "usage": {"input_tokens": 5, "output_tokens": 1}}}),
        start(0, json!({"type": "thinking", "thinking": ""})),
        delta(0, json!({"type": "thinking_delta", "thinking": "Hm"})),
        json!({"type": "ping"}),
        start(1, json!({"type": "text", "text": "Hel"})),
        delta(1, json!({"type": "text_delta", "text": "lo"})),
        start(2, json!({"type": "tool_use", "id": "c", "name": "f", "input": {}})),
        delta(2, json!({"type": "input_json_delta", "partial_json": "{\"a\""})),
        delta(2, json!({"type": "input_json_delta", "partial_json": ":1}"})),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"input_tokens": null, "output_tokens": 2}}),
        json!({"type": "message_stop"}),
    ];
    let gemini = vec![
        part(json!({"text": "Hm", "thought": true})),
        part(json!({"text": "Hel"})),
        part(json!({"text": "lo"})),
        part(json!({"functionCall": {"name": "f", "args": {"a": 1}}})),
        json!({"candidates": [{"finishReason": "STOP"}], "modelVersion": "m",
               "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 2}}),
    ];
    let ollama = vec![
        line(json!({"role": "assistant", "content": "", "thinking": "Hm"})),
        line(json!({"role": "assistant", "content": "Hel"})),
        line(
            json!({"content": "lo", "tool_calls": [{"function": {"name": "f", "arguments": {"a": 1}}}]}),
        ),
        json!({"message": {"content": ""}, "done": true, "done_reason": "stop", "prompt_eval_count": 5, "eval_count": 2}),
    ];
    [
        (Format::OpenAiChat, chat),
        (Format::OpenAiResponses, responses),
        (Format::Anthropic, anthropic),
        (Format::Gemini, gemini),
        (Format::Ollama, ollama),
    ]
}

pub(crate) fn decode(
    format: Format,
    events: &[Value],
) -> Result<(Vec<StreamEvent>, Reply), ReplyError> {
    let mut decoder = StreamDecoder::new(format);
    let mut shown = Vec::new();
    for event in events {
        shown.extend(decoder.push(&event.to_string())?);
    }
    Ok((shown, decoder.finish()?))
}

#[test]
fn each_format_streams_the_same_reply() {
    let text = |text: &str| StreamEvent::Text(text.into());
    for (format, events) in streams() {
        let (shown, reply) = decode(format, &events).unwrap();
        assert_eq!(shown, [StreamEvent::Thought("Hm".into()), text("Hel"), text("lo")], "{format}");
        assert_eq!((&*reply.text, reply.finish), ("Hello", Finish::ToolCalls), "{format}");
        let [call] = &reply.tool_calls[..] else { panic!("{format}") };
        assert_eq!((&*call.name, &*call.arguments.to_text()), ("f", "{\"a\":1}"), "{format}");
        assert_eq!(reply.usage.map(|it| (it.input, it.output)), Some((5, 2)), "{format}");
        assert_eq!(reply.served_model.as_deref(), Some("m"), "{format}");
    }
}

#[test]
fn a_stream_cut_anywhere_ended_early() {
    for (format, events) in streams() {
        for length in 0..events.len() {
            assert_eq!(decode(format, &events[..length]), Err(ReplyError::EndedEarly), "{format}");
        }
    }
}

#[test]
fn a_call_whose_last_piece_never_came_is_cut_off() {
    let [chat, _, anthropic, ..] = streams();
    for ((format, mut events), last_piece) in [(chat, 4), (anthropic, 8)] {
        events.remove(last_piece);
        let (_, reply) = decode(format, &events).unwrap();
        assert_eq!(
            (reply.finish, reply.tool_calls.len(), reply.cut_off_calls.len()),
            (Finish::OutputCap, 0, 1)
        );
    }
}

#[test]
fn a_stream_with_an_error_in_it_never_finishes() {
    let error = json!({"type": "error", "error": {"type": "overloaded_error"}}).to_string();
    for (format, events) in streams() {
        let mut decoder = StreamDecoder::new(format);
        let reported = ReplyError::Reported { body: error.clone() };
        assert_eq!(decoder.push(&error), Err(reported.clone()));
        events.iter().for_each(|event| assert!(decoder.push(&event.to_string()).is_err()));
        assert_eq!(decoder.finish(), Err(reported));
    }
}

#[test]
fn calls_that_share_an_index_are_told_apart_by_their_ids() {
    let call = |id| json!({"index": 0, "id": id, "function": {"name": "f", "arguments": "{}"}});
    let chunk = json!({"choices": [{"delta": {"tool_calls": [call("a"), call("b")]}, "finish_reason": "stop"}]});
    assert_eq!(decode(Format::OpenAiChat, &[chunk]).unwrap().1.tool_calls.len(), 2);
}

#[test]
fn ollama_shows_the_text_that_its_reply_will_hold() {
    let line = json!({"response": "Hi", "content": null, "done": true});
    let (shown, reply) = decode(Format::Ollama, &[line]).unwrap();
    assert_eq!((shown, &*reply.text), (vec![StreamEvent::Text("Hi".into())], "Hi"));
}

#[test]
fn a_call_with_neither_arguments_nor_a_finish_reason_is_cut_off() {
    let call = json!({"id": "c", "function": {"name": "delete", "arguments": ""}});
    let mut stream = StreamDecoder::new(Format::OpenAiChat);
    stream.push(&json!({"choices": [{"delta": {"tool_calls": [call]}}]}).to_string()).unwrap();
    stream.push("[DONE]").unwrap();
    let reply = stream.finish().unwrap();
    assert_eq!((reply.tool_calls.len(), reply.cut_off_calls.len()), (0, 1));
}
