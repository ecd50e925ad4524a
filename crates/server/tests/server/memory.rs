//! The memory budget and the lanes, by what requests cost.

use std::{
    io::Read,
    mem::take,
    net::TcpStream,
    sync::{Arc, Barrier, Mutex},
    thread,
};

use serde_json::{Value, json};
use willfit::{Counter, Model, Request, TokenCounter};
use willfit_suite::{Ending, MockResponse, Received, events, healthy};

use crate::support::{CHAT, Service, chat, eventually, streamed, with};

const MIB: usize = 1 << 20;
const EMBEDDINGS: &str = "/v1/embeddings";

/// A service whose requests may take 7 MiB each, and one answer 4 MiB more.
fn small(respond: impl Fn(&Received) -> MockResponse + Send + Sync + 'static) -> Service {
    Service::new(respond, |setup| setup.settings.max_memory = Some(16 * MIB))
}

fn with_schema(parameters: Value) -> Value {
    let function = json!({"name": "f", "parameters": parameters});
    with(chat("gpt-4o", "Hi"), "tools", json!([{"type": "function", "function": function}]))
}

/// Ten levels, each of which names the one below four times.
fn nested_references() -> Value {
    let mut schema = json!({"properties": {"x": {"$ref": "#/$defs/10"}}});
    schema["$defs"]["0"] = json!({"type": "string", "description": "a thing"});
    for level in 1..=10 {
        let it = json!({"$ref": format!("#/$defs/{}", level - 1)});
        schema["$defs"][level.to_string()] =
            json!({"properties": {"a": it, "b": it, "c": it, "d": it}});
    }
    with_schema(schema)
}

/// A chat with a PDF whose page is `runs` times 128 blanks, packed to two bytes each.
fn with_pdf(runs: usize) -> Value {
    let content = "8120".repeat(runs);
    let file = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
         2 0 obj<</Type/Pages/Kids[3 0 R]>>endobj\n3 0 obj<</Type/Page/Contents 4 0 R>>endobj\n\
         4 0 obj<</Filter[/ASCIIHexDecode/RunLengthDecode]>>stream\n{content}>\nendstream endobj"
    );
    let data = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, file);
    let file = json!({"file_data": format!("data:application/pdf;base64,{data}")});
    json!({"model": "gpt-4o", "messages": [{"role": "user", "content": [{"type": "file", "file": file}]}]})
}

/// Answers each input with so many numbers, which take two bytes each.
fn vectors_of(numbers: usize) -> impl Fn(&Received) -> MockResponse {
    move |request| {
        let item = format!(r#"{{"embedding":[{}1]}}"#, "0,".repeat(numbers - 1));
        let items = vec![item; request.body["input"].as_array().map_or(0, Vec::len)];
        MockResponse::text(200, format!(r#"{{"data":[{}]}}"#, items.join(",")))
    }
}

fn inputs(count: usize, text: impl Fn(usize) -> String) -> Value {
    json!({"model": "acme/e", "input": Vec::from_iter((0..count).map(text))})
}

fn open_stream(service: &Service, body: &str) -> TcpStream {
    let (mut stream, mut status) = (service.ask("POST", CHAT, body).open(), [0; 12]);
    stream.read_exact(&mut status).expect("the answer begins");
    assert!(status.ends_with(b"200"));
    stream
}

#[test]
fn a_body_is_weighed_by_its_values_and_not_only_by_its_bytes() {
    let (service, zeros) = (small(healthy), vec![0; 100_000]);
    service.post("/v1/check", chat("gpt-4o", &"0,".repeat(zeros.len()))).is(200);
    let function = json!({"name": "f", "arguments": json!({"a": zeros}).to_string()});
    let call = json!([{"role": "assistant", "tool_calls": [{"id": "1", "function": function}]}]);
    for body in [with_schema(json!({"enum": zeros})), with(chat("gpt-4o", ""), "messages", call)] {
        for route in ["/v1/check", "/v1/trim", "/v1/select", CHAT] {
            assert_eq!(service.post(route, &body).error(413)["limit"], 7 * MIB, "{route}");
        }
    }
}

#[test]
fn a_log_is_priced_though_its_lines_would_not_fit_all_at_once() {
    let line = json!({"model": "gpt-4o", "response": {"usage": {"prompt_tokens": 1000}}});
    let report = small(healthy).post("/v1/cost", format!("{line}\n").repeat(10_000)).ok();
    assert_eq!(report["cost"], "25");
}

#[test]
fn a_39_mb_body_of_tiny_values_is_refused_before_it_is_parsed() {
    let list = format!("[{}0]", "[0],".repeat(39_000_000 / 4));
    let body = with_schema(json!({"enum": "LIST"})).to_string().replace("\"LIST\"", &list);
    assert_eq!(Service::start().post("/v1/trim", body).error(413)["limit"], 448 * MIB);
}

#[test]
fn what_a_pdf_unpacks_to_is_paid_for() {
    let service = small(healthy);
    service.post("/v1/count", with_pdf(10)).is(200);
    assert_eq!(service.post("/v1/count", with_pdf(100_000)).error(413)["limit"], 7 * MIB);
}

#[test]
fn requests_that_fit_only_one_at_a_time_wait_their_turn() {
    let service = small(healthy);
    let body = with(chat("acme/m", "Hi"), "metadata", json!({"a": vec![0; 15_000]}));
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| service.post(CHAT, &body).is(200));
        }
    });
}

#[test]
fn work_goes_to_the_lane_that_its_cost_calls_for() {
    let lanes = Arc::new(Mutex::new(Vec::new()));
    let (finished_in, counter) = (Arc::clone(&lanes), Counter::new());
    let counter = move |request: &Request, model: &Model| {
        let count = counter.count(request, model)?;
        finished_in.lock().unwrap().extend(thread::current().name().map(str::to_owned));
        Ok(count)
    };
    let service = Service::with(|setup| setup.engine = take(&mut setup.engine).counter(counter));
    let long = chat("gpt-4o", &"word ".repeat(80_000));
    for (case, body, lane) in [
        ("a short chat", chat("gpt-4o", "Hi"), "willfit-quick"),
        ("nested references", nested_references(), "willfit-slow"),
        ("a small PDF", with_pdf(10), "willfit-slow"),
        ("many values", with_schema(json!({"enum": vec![0; 40_000]})), "willfit-slow"),
        ("a long text", long.clone(), "willfit-slow"),
        ("the same, now that its count is known", long, "willfit-quick"),
    ] {
        service.post("/v1/check", body).is(200);
        assert_eq!(take(&mut *lanes.lock().unwrap()).last().unwrap(), lane, "{case}");
    }
}

#[test]
fn a_selection_that_moves_to_the_slow_lane_is_judged_and_counted_once() {
    let service = Service::start();
    let refused = service.post("/v1/select?model=gpt-4o", nested_references());
    assert!(refused.text.contains("token_limit_reached"), "{}", refused.text);
    let metrics = service.get("/metrics").text;
    let refusals: Vec<_> = metrics.lines().filter(|it| it.contains("refusals_total{")).collect();
    assert!(matches!(refusals[..], [only] if only.ends_with(" 1")), "{refusals:?}");
}

#[test]
fn embeddings_take_about_the_room_of_their_answer() {
    // As a tree, this million numbers would take ten times the budget.
    let service = small(vectors_of(1000));
    let answer = service.post(EMBEDDINGS, inputs(1000, |at| at.to_string())).ok();
    assert_eq!(answer["data"].as_array().unwrap().len(), 1000);
    assert_eq!(
        (&answer["data"][999]["index"], &answer["data"][999]["embedding"][999]),
        (&json!(999), &json!(1.0))
    );
}

#[test]
fn vectors_that_cannot_be_held_are_refused_even_if_they_come_from_the_cache() {
    let service = small(vectors_of(4000));
    service.post(EMBEDDINGS, inputs(1, |_| "same".into())).is(200);
    let error = service.post(EMBEDDINGS, inputs(2000, |_| "same".into())).error(400);
    assert!(error["message"].as_str().unwrap().contains("send fewer"), "{error}");
    assert_eq!(service.upstream.received().len(), 1);
}

#[test]
fn answers_that_find_no_room_wait_and_none_is_lost() {
    // All come at once, and each takes 3 MB.
    let (together, respond) = (Barrier::new(8), vectors_of(5000));
    let service = &small(move |request| {
        together.wait();
        respond(request)
    });
    thread::scope(|scope| {
        for call in 0..8 {
            let body = inputs(100, |at| format!("{call} {at}"));
            scope.spawn(move || {
                service.post(EMBEDDINGS, with(body, "encoding_format", "base64".into())).is(200)
            });
        }
    });
}

#[test]
fn an_answer_that_can_never_be_held_fails_and_frees_the_budget() {
    let service = small(|request| match request.body["user"] == "greedy" {
        true => MockResponse::json(json!({"choices": [], "more": vec![0; 100_000]})),
        false => healthy(request),
    });
    service.post(CHAT, with(chat("acme/m", "Hi"), "user", "greedy".into())).is(424);
    service
        .post(CHAT, with(chat("acme/m", "Hi"), "metadata", json!({"a": vec![0; 15_000]})))
        .is(200);
}

#[test]
fn an_open_stream_no_longer_holds_the_memory_of_its_parsed_request() {
    let service =
        small(|it| MockResponse::pieces(200, events(it)[..1].to_vec()).then(Ending::Stall));
    let body = with(streamed("acme/m"), "metadata", json!({"a": vec![0; 15_000]}));
    drop(Vec::from_iter((0..8).map(|_| open_stream(&service, &body.to_string()))));
}

#[test]
fn an_open_stream_no_longer_holds_the_memory_of_its_body() {
    let service =
        small(|it| MockResponse::pieces(200, events(it)[..1].to_vec()).then(Ending::Stall));
    // Bodies have 4 MiB between them.
    let body = streamed("acme/m").to_string() + &" ".repeat(MIB);
    drop(Vec::from_iter((0..8).map(|_| open_stream(&service, &body))));
}

#[test]
fn hanging_up_cancels_a_heavy_call_too() {
    let service = small(|_| MockResponse::silence(Ending::Stall));
    let body = chat("acme/m", "Hi").to_string() + &" ".repeat(MIB);
    let waiting = service.ask("POST", CHAT, &body).modern().open();
    eventually(|| service.upstream.received().len() == 1);
    drop(waiting);
    eventually(|| service.upstream.closed() == 1);
}
