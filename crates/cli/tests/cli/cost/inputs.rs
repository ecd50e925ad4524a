//! The shapes in which calls are saved.

use serde_json::{Value, json};

use super::{chat_reply, costs, lines};
use crate::support::Home;

fn events(events: &[Value]) -> String {
    events.iter().map(|event| format!("event: e\r\ndata: {event}\r\n\r\n")).collect()
}

/// Streams of 1,000 tokens in and 100 out, each with its cost.
fn streams() -> Vec<(Vec<Value>, &'static str)> {
    let chunk = |more| {
        super::with(json!({"id": "a", "object": "chat.completion.chunk", "model": "gpt-5.4"}), more)
    };
    let gemini = |output: u64, finish: Option<&str>| {
        json!({"candidates": [{"finishReason": finish}], "modelVersion": "gemini-3.5-flash",
               "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": output}})
    };
    let usage = json!({"input_tokens": 1000, "output_tokens": 100});
    let first =
        json!({"model": "claude-sonnet-5", "usage": {"input_tokens": 1000, "output_tokens": 1}});
    let ollama = |done: bool, input: Option<u64>| json!({"model": "qwen3", "response": "a", "done": done, "prompt_eval_count": input});
    vec![
        (
            vec![
                json!({"type": "message_start", "message": first}),
                json!({"type": "content_block_delta", "delta": {"text": "Hi"}}),
                json!({"type": "message_delta", "usage": {"output_tokens": 100}}),
                json!({"type": "message_stop"}),
            ],
            "0.003",
        ),
        (
            vec![
                json!({"type": "response.created", "response": {"id": "r", "service_tier": "auto", "usage": null}}),
                json!({"type": "response.output_text.delta", "delta": "Hi"}),
                json!({"type": "response.completed", "response": {"id": "r", "model": "gpt-5.4", "service_tier": "flex", "usage": usage}}),
            ],
            "0.002",
        ),
        (vec![gemini(40, None), gemini(100, Some("STOP"))], "0.0024"),
        (vec![ollama(false, None), ollama(true, Some(1000))], "0"),
        (
            vec![
                chunk(json!({"choices": [{"delta": {"content": "Hi"}}]})),
                chunk(chat_reply("gpt-5.4", 1000, 100, json!({}))),
            ],
            "0.004",
        ),
    ]
}

#[test]
fn a_saved_stream_is_one_call_however_it_was_saved() {
    let home = Home::new();
    for (stream, cost) in streams() {
        let (text, list) = (events(&stream), Value::from(stream.clone()));
        let logged = [json!({"response": text}), json!({"response": list})];
        for input in [text, lines(stream), format!("{list:#}")]
            .into_iter()
            .chain(logged.map(|it| it.to_string()))
        {
            assert_eq!(costs(&home, "", &input), [cost], "{input}");
        }
    }
}

#[test]
fn the_headers_that_curl_saves_are_passed_over() {
    const HEADERS: &str = "HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\nx-request-id: a:b\r\n";
    let (home, reply) = (Home::new(), chat_reply("gpt-5.4", 1000, 100, json!({})));
    let (stream, _) = streams().pop().unwrap();
    for body in [format!("{reply}\n"), format!("{reply:#}\n"), events(&stream) + "data: [DONE]\n"] {
        for gap in ["\r\n", ""] {
            let saved = format!("\u{feff}{HEADERS}{gap}{body}");
            assert_eq!(costs(&home, "", &saved.repeat(2)), ["0.004"; 2], "{saved}");
        }
    }
    home.run("cost", format!("{HEADERS}\r\n{reply}\n{{")).exits(3).says(&["<stdin>:7"]);
}

#[test]
fn a_log_that_was_saved_wrongly_gets_the_cause() {
    let line = r#"{"request": {"model": "gpt-5.4", "input": "Hi"}, "input_tokens": 7}"#;
    let home = Home::new();
    for (log, cause) in [
        (line.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (b"\x1f\x8b\x08\n\xff".to_vec(), "compressed"),
        (line.repeat(2).into_bytes(), "a line of its own"),
        (line.replace('"', "'").into_bytes(), "double quotes"),
        (format!("INFO:root:{line}").into_bytes(), "expected a JSON object"),
        (b"event: ping\rdata: {}\r".to_vec(), "expected a JSON object"),
    ] {
        home.write("log", log);
        for command in ["cost log", "audit log", "calibrate --from log", "count --after log"] {
            home.run(command, "Hi").exits(2).says(&[cause]);
        }
    }
}

#[test]
fn streams_that_follow_each_other_are_each_a_call() {
    let twice = streams().into_iter().flat_map(|it| [it.clone(), it]);
    // Only `[DONE]` parts two streams of OpenAI's that have one id.
    let end = |cost| if cost == "0.004" { "data: [DONE]\n\n" } else { "" };
    let (texts, expected): (String, Vec<_>) =
        twice.map(|(it, cost)| (events(&it) + end(cost), cost)).unzip();
    assert_eq!(costs(&Home::new(), "", &texts), expected);
}

#[test]
fn a_stream_that_broke_off_has_no_price() {
    let (anthropic, _) = streams().swap_remove(0);
    let run = Home::new().run("cost --json", events(&anthropic[..2])).exits(3);
    assert_eq!(run.says(&["<stdin>:2", "no usage"]).json()["unpriced"], 1);
}

#[test]
fn batch_output_is_priced_at_the_batch_rates_and_its_errors_are_not_billed() {
    let body = chat_reply("gpt-5.4", 1000, 100, json!({"service_tier": "default"}));
    let message = json!({"type": "message", "model": "claude-sonnet-5", "usage": {"input_tokens": 1000, "output_tokens": 100}});
    let gemini =
        json!({"modelVersion": "gemini-3.5-flash", "usageMetadata": {"promptTokenCount": 1000}});
    let output = lines([
        json!({"id": "r1", "custom_id": "a", "response": {"status_code": 200, "body": body}, "error": null}),
        json!({"custom_id": "b", "result": {"type": "succeeded", "message": message}}),
        json!({"key": "c", "response": gemini}),
        json!({"status": "", "request": {"contents": []}, "response": gemini}),
        json!({"custom_id": "e", "response": {"status_code": 400, "body": {"error": {"message": "no"}}}}),
        json!({"custom_id": "f", "response": null, "error": {"code": "batch_expired"}}),
        json!({"custom_id": "g", "result": {"type": "expired"}}),
    ]);
    let calls = Home::new()
        .run("cost --batch", output)
        .exits(0)
        .says(&["4 calls cost $0.005; 3 failed"])
        .json_lines();
    let priced: Vec<_> = calls.iter().map_while(|call| call["cost"].as_str()).collect();
    assert_eq!(priced, ["0.002", "0.0015", "0.00075", "0.00075"]);
    assert_eq!(
        [&calls[1]["custom_id"], &calls[2]["key"], &calls[6]["outcome"]],
        ["b", "c", "failed"]
    );
}

#[test]
fn a_response_that_names_no_model_takes_the_flags_or_the_requests() {
    let (home, converse) =
        (Home::new(), json!({"usage": {"inputTokens": 1000, "outputTokens": 100}}));
    home.run("cost", format!("{converse:#}")).exits(3).says(&["names no model", "--model"]);
    assert_eq!(costs(&home, "-m claude-sonnet-5", &format!("\u{feff}{converse:#}")), ["0.003"]);
    let logged = json!({"request": {"model": "gpt-5.4", "input": "Hi"}, "response": converse});
    assert_eq!(costs(&home, "", &logged.to_string()), ["0.004"]);
}

#[test]
fn a_file_with_no_call_in_it_is_an_error() {
    for input in ["Dear reader,\nhello.", r#"{"model": "gpt-5.4", "messages": []}"#] {
        assert_eq!(Home::new().run("cost", input).exits(2).says(&["<stdin>:1"]).stdout, "");
    }
    Home::new().run("cost --as nobody-knows", "").exits(2);
    assert_eq!(Home::new().run("cost --json", "").exits(0).json()["calls"], 0);
}
