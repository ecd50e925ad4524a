use serde_json::json;
use willfit_core::{
    Arguments, Content, Count, Error, LimitKind, Message, Request, Result, Role, ToolCall,
};
use willfit_selection::{Trim, TrimOptions, trim, trim_text};

use crate::support::{count_words, model, words};

/// An assistant's call of `size` words, and its result of one.
pub(crate) fn exchange(id: usize, size: usize) -> [Message; 2] {
    let call = ToolCall::new("f", Arguments::Encoded(words(size))).with_id(Some(id.to_string()));
    [
        Message::new(Role::Assistant, [Content::from(call.clone())]),
        Message::tool_result(&call, "ok"),
    ]
}

fn turns(count: usize, size: usize) -> impl Iterator<Item = Message> {
    (0..count)
        .flat_map(move |_| [Message::user(words(size / 2)), Message::assistant(words(size / 2))])
}

fn to(tokens: u64) -> TrimOptions {
    TrimOptions { to: Some(tokens), ..TrimOptions::default() }
}

fn trimmed(request: &Request, options: &TrimOptions) -> Result<Trim> {
    trim(&count_words, request, &model("acme/m", json!({})), options)
}

#[test]
fn a_call_and_its_result_go_together() {
    let request = Request::builder()
        .system("a b")
        .user("c")
        .history(exchange(1, 400))
        .assistant("d")
        .user("e f")
        .build();
    let trim = trimmed(&request, &to(100)).unwrap();
    assert_eq!((trim.kept, trim.dropped, trim.count.tokens), (vec![0, 5], vec![1, 2, 3, 4], 4));
    assert_eq!(trimmed(&request, &to(407)).unwrap().request, request);
}

#[test]
fn what_must_stay_and_does_not_fit_is_an_error() {
    let request =
        Request::builder().system(words(60)).history(turns(2, 10)).user(words(60)).build();
    let Err(Error::TokenLimitReached(error)) = trimmed(&request, &to(100)) else {
        panic!("it fits")
    };
    assert_eq!((error.tokens, error.limit, error.allowed), (120, LimitKind::TrimTarget, Some(100)));
}

#[test]
fn the_model_s_window_less_the_reservation_is_the_budget() {
    let request = Request::builder().history(turns(10, 10)).user("a").max_tokens(50).build();
    let small = model("acme/m", json!({"limits": {"context_window": 100}}));
    assert_eq!(
        trim(&count_words, &request, &small, &TrimOptions::default()).unwrap().count.tokens,
        41
    );
    assert!(matches!(trimmed(&request, &TrimOptions::default()), Err(Error::Config { .. })));
}

#[test]
fn a_long_tool_loop_keeps_its_task_and_its_latest_exchanges() {
    let request =
        Request::builder().user("task").history((0..10).flat_map(|id| exchange(id, 9))).build();
    assert_eq!(trimmed(&request, &to(25)).unwrap().kept, [0, 17, 18, 19, 20]);
}

#[test]
fn a_pinned_message_stays_with_its_call_and_the_opening_of_its_turn() {
    let first = Request::builder().user("a").history(exchange(1, 5)).history(exchange(2, 50));
    let request = first.history(turns(3, 20)).user("z").build();
    let options = TrimOptions { pinned: vec![2], ..to(30) };
    assert_eq!(trimmed(&request, &options).unwrap().kept, [0, 1, 2, 9, 10, 11]);
    assert!(trimmed(&request, &TrimOptions { pinned: vec![99], ..to(30) }).is_err());
}

#[test]
fn a_gateways_top_level_system_text_has_no_number() {
    let said = |role, count| json!({"role": role, "content": words(count)});
    let turns = [said("user", 1), said("assistant", 1), said("user", 50), said("assistant", 1)];
    let messages = [&turns[..], &[said("user", 1)]].concat();
    let body = json!({"system": "Be brief.", "messages": messages}).to_string();
    let format = Some(willfit_core::Format::OpenAiChat);
    let request = willfit_wire::read(body, format, |_| Default::default()).unwrap();
    let trim = trimmed(&request, &TrimOptions { pinned: vec![1], ..to(30) }).unwrap();
    assert_eq!((trim.kept, trim.dropped), (vec![0, 1, 4], vec![2, 3]));
}

/// How often the cut moves as ten turns of 200 tokens are added to 9,900.
fn moves(down_to: Option<u64>, keeps_whole_history: bool) -> usize {
    let mut history: Vec<_> = turns(99, 100).collect();
    let (mut forgotten, mut cuts) = (0, vec![0]);
    for _ in 0..10 {
        history.push(Message::user(words(150)));
        let request = Request::builder().history(history.clone()).build();
        let trim = trimmed(&request, &TrimOptions { down_to, ..to(10_000) }).expect("it fits");
        assert!(trim.count.tokens <= 10_000);
        cuts.push(forgotten + trim.dropped.len());
        if !keeps_whole_history {
            (history, forgotten) = (trim.request.messages, forgotten + trim.dropped.len());
        }
        history.push(Message::assistant(words(50)));
    }
    cuts.dedup();
    cuts.len() - 1
}

#[test]
fn with_a_lower_target_the_cut_moves_once_and_not_ten_times() {
    assert_eq!(moves(None, true), 10);
    assert_eq!(moves(Some(8000), true), 1);
    assert_eq!(moves(Some(8000), false), 1);
}

#[test]
fn a_text_is_cut_at_a_character_boundary() {
    let by_bytes = |text: &str, _| Ok(Some(Count::exact(text.len() as u64)));
    let (request, model, text) =
        (Request::default(), model("acme/m", json!({})), "語".repeat(5000));
    let cut = |tokens| {
        trim_text(&text, &request, &model, &to(tokens), by_bytes).map(|it| it.0.chars().count())
    };
    assert_eq!((cut(10_000), cut(3), cut(15_000)), (Ok(3333), Ok(1), Ok(5000)));
    assert!(matches!(cut(2), Err(Error::TokenLimitReached(_))));
}

#[test]
fn a_cap_that_is_too_large_by_itself_is_an_error() {
    let request = Request::builder().max_tokens(500).build();
    for limit in ["context_window", "max_output"] {
        let model = model("acme/m", json!({"limits": {"max_input": 200, limit: 300}}));
        let outcome = trim(&count_words, &request, &model, &TrimOptions::default());
        assert!(matches!(outcome, Err(Error::TokenLimitReached(it)) if it.limit.as_str() == limit));
    }
}
