use serde_json::{Value, json};
use willfit::{Engine, History, LoggedCall, Route, Usage, wire::Receipt};

fn receipt(line: Value) -> Option<Receipt> {
    LoggedCall::parse(&line.to_string()).expect("a line").receipt().expect("a response")
}

#[test]
fn each_providers_usage_is_read_without_its_format() {
    let expected = Usage::default().with_input(100).with_cache_read(60).with_output(7);
    for response in [
        json!({"usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 7}}),
        json!({"usage": {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}, "output_tokens": 7}}),
        json!({"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60}, "completion_tokens": 7}),
        json!({"usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 7}}),
        json!({"usage": {"inputTokens": 40, "cacheReadInputTokens": 60, "outputTokens": 7}}),
        json!({"usage": {"inputTokens": "40", "cacheReadInputTokens": "60", "outputTokens": "7"}}),
        json!({"usage": {"total_input_tokens": 100, "total_cached_tokens": 60, "total_output_tokens": 7}}),
    ] {
        let wrapped = json!({"body": response});
        for held in [json!(response.to_string()), json!(wrapped.to_string()), wrapped, response] {
            assert_eq!(receipt(json!({"response": held})).unwrap().usage, expected, "{held}");
        }
    }
}

#[test]
fn a_replys_ids_are_read() {
    let response = json!({
        "id": "resp_1", "conversation": {"id": "conv_1"}, "usage": {"input_tokens": 5},
        "output": [{"id": "rs_1", "type": "reasoning"}]
    });
    let read = receipt(json!({"response": response})).unwrap();
    assert_eq!((read.id.unwrap(), read.conversation.unwrap()), ("resp_1".into(), "conv_1".into()));
    assert_eq!((&*read.items[0].id, &*read.items[0].kind), ("rs_1", "reasoning"));
}

#[test]
fn a_failed_call_has_no_receipt_and_a_line_with_no_outcome_is_an_error() {
    assert_eq!(receipt(json!({"response": {"error": {"type": "overloaded_error"}}})), None);
    assert_eq!(receipt(json!({"error": "timed out"})), None);
    assert_eq!(receipt(json!({"input_tokens": 9})).unwrap().usage.input, 9);
    assert_eq!(receipt(json!({"input_tokens": "9"})).unwrap().usage.input, 9);
    assert!(LoggedCall::parse(r#"{"model": "gpt-4o"}"#).unwrap().receipt().is_err());
}

#[test]
fn a_time_is_read_as_logs_write_it() {
    let time = |time: Value| LoggedCall::parse(&json!({"time": time}).to_string())?.time();
    for written in [
        json!("2027-01-02T10:00:00Z"),
        json!("2027-01-02t11:00:00+01:00"),
        json!("2027-01-02 10:00:00"),
        json!("2027-01-02 10:00:00,123"),
        json!(1_798_884_000),
        json!(1_798_884_000_000_u64),
    ] {
        assert_eq!(time(written).unwrap().unwrap().timestamp(), 1_798_884_000);
    }
    assert!(time(json!("yesterday")).is_err());
}

#[test]
fn a_history_reads_a_log_that_is_a_list_or_spans_lines() {
    let request = json!({"model": "gpt-4.1", "input": "Hi"});
    let call = json!({"request": request, "input_tokens": 500});
    for log in [format!("\u{feff}{call}\r\n"), format!("{call:#}"), format!("{:#}", json!([call]))]
    {
        let history = History::new(&Engine::new());
        history.read(&log, Route::default()).unwrap();
        let again = history.engine().read_value(&request, Route::default()).unwrap();
        assert_eq!(history.engine().count(&again, Route::default()).unwrap().tokens, 500);
    }
}
