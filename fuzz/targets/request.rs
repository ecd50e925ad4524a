//! A request body: read, counted, checked, explained, cut, trimmed and rendered.

#![no_main]

use std::{collections::BTreeSet, sync::LazyLock};

use libfuzzer_sys::fuzz_target;
use willfit::{
    Counter, Error, Format, Message, Part, Request, RequestKind, Route, TokenCounter, TrimOptions,
    Verdict, wire,
};
use willfit_fuzz::{
    ENGINE, WINDOW, assert_sound, check_soundly, count_soundly, models, mutate_as_json, pick,
};

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let Ok(body) = str::from_utf8(input) else { return };
    reads_alike_in_a_line(body.trim_start_matches('\u{feff}').trim());
    let models = models(input);
    let chosen = *pick(&models, input);
    let named = Route::from(chosen).with_format(*pick(Format::ALL, input));
    let Ok(request) = ENGINE.read(body, chosen).or_else(|_| ENGINE.read(body, named)) else {
        return;
    };
    let counts: Option<Vec<_>> = models.iter().map(|it| count_soundly(&request, it)).collect();
    if counts.is_some() {
        every_path_agrees(&request, chosen);
        let to = *pick(&[None, Some(20), Some(60), Some(150), Some(250)], input);
        let clip = *pick(&[false, true], input);
        trims(&request, chosen, &TrimOptions { to, clip, ..TrimOptions::default() });
    }
    if request.kind != RequestKind::Embeddings && request.format() != Some(Format::Text) {
        drops_messages(&request);
    }
    renders(&request, Format::OpenAiChat, chosen);
    renders(&request, Format::OpenAiResponses, "openai/gpt-5");
    renders(&request, Format::Anthropic, "anthropic/claude-haiku-4-5");
    renders(&request, Format::Gemini, "gemini/gemini-3.5-flash");
    renders(&request, Format::Ollama, "ollama/qwen3:4b");
});

static READER: LazyLock<wire::Reader> = LazyLock::new(Default::default);

fn reads_alike_in_a_line(body: &str) {
    let hint = |_: Option<&str>| wire::Hint::default();
    let alone = wire::read(body, None, hint).ok();
    // From the third time on, what repeats is not parsed.
    for _ in 0..3 {
        let line = READER.open(body, &[]).and_then(|it| it.read(&READER, None, None, hint));
        assert_eq!(line.map(wire::Reading::into_request).ok(), alone);
    }
}

fn every_path_agrees(request: &Request, name: &str) {
    let (cold, model) = (Counter::new(), ENGINE.model(name).unwrap());
    let count = cold.count(request, &model).unwrap();
    for limit in [count.tokens.saturating_sub(1), count.tokens] {
        let within = Some(count.clone()).filter(|count| count.tokens <= limit);
        assert_eq!(cold.count_up_to(request, &model, limit), Ok(within), "{name}");
    }
    let mut warm = check_soundly(&ENGINE, request, name).expect("what a cold counter takes");
    // The engine adds notes of its own.
    warm.count.count.notes.truncate(count.notes.len());
    assert_eq!(warm.count.count, count, "{name}");
}

fn trims(request: &Request, name: &str, options: &TrimOptions) {
    let trimmed = match ENGINE.trim(request, name, options) {
        Ok(trimmed) => trimmed,
        Err(error) if error.is_refusal() => return,
        // A text that nearly is a request.
        Err(Error::InvalidRequest { .. }) if request.format() == Some(Format::Text) => return,
        Err(Error::Config { .. })
            if request.kind == RequestKind::Embeddings || request.prompts() > 1 =>
        {
            return;
        }
        Err(error) => panic!("{error}"),
    };
    let route = Route::from(name).with_format(request.format().unwrap());
    let left = ENGINE.read(trimmed.body().unwrap(), route).expect("a trimmed body");
    let check = ENGINE.check(&left, name).unwrap();
    assert_sound(&check.count, name);
    assert_eq!(check.count.tokens, trimmed.count.tokens, "{name}");
    let most = options.to.unwrap_or(WINDOW.max(request.window.unwrap_or(0)));
    assert!(check.count.tokens <= most, "{name}");
    assert!(trimmed.clipped.iter().all(|it| options.clip && trimmed.kept.contains(it)), "{name}");
    assert!(check.verdict != Verdict::Exceeds, "{name}");
    assert!(orphans(&left).is_subset(&orphans(request)), "{name}");
}

/// The ids of the results that no call comes before.
fn orphans(request: &Request) -> BTreeSet<&str> {
    let (mut calls, mut orphans) = (BTreeSet::new(), BTreeSet::new());
    for message in &request.messages {
        calls.extend(message.tool_calls().filter_map(|call| call.id.as_deref()));
        let answered = message.tool_results().filter_map(|result| result.call_id.as_deref());
        orphans.extend(answered.filter(|id| !calls.contains(id)));
    }
    orphans
}

fn drops_messages(request: &Request) {
    let listed = request.messages.iter().filter_map(|message| message.index);
    let keep: Vec<_> = listed.step_by(2).collect();
    let mut cut = request.clone();
    cut.messages.retain(|it| it.index.is_none_or(|at| keep.contains(&at)));
    let body = wire::body(&cut).expect("every other message");
    let left = wire::read(body, request.format(), |_| wire::Hint::default()).expect("what is left");
    let said = |it: &Request| -> Vec<(_, String)> {
        it.messages.iter().map(|it| (it.role, it.texts().collect())).collect()
    };
    assert_eq!(said(&left), said(&cut));
    assert_eq!(left.tools, request.tools);
}

fn renders(request: &Request, format: Format, name: &str) {
    let model = &ENGINE.model(name).unwrap();
    let target = wire::Target::new(model).with_max_tokens(Some(64));
    let body = match wire::render(request, format, &target) {
        Ok(body) => body,
        Err(Error::Unrepresentable { .. }) => return,
        // A body that passes through can be misshapen in a field that only sending touches.
        Err(Error::InvalidRequest { .. }) if request.format() == Some(format) => return,
        Err(error) => panic!("{format}: {error}"),
    };
    let format = match (request.kind, format) {
        (RequestKind::Embeddings, Format::Gemini | Format::Ollama) => format,
        (RequestKind::Embeddings, _) => Format::OpenAiEmbeddings,
        _ => format,
    };
    let is_rerouted =
        (request.format(), format) == (Some(Format::OpenAiChat), Format::OpenAiResponses);
    let back = match wire::read(&*body, Some(format), |_| wire::Hint::default()) {
        Ok(back) => back,
        // Fields that Chat Completions lacks go on as they are, for the provider to judge.
        Err(_) if is_rerouted && !request.extra.is_empty() => return,
        Err(error) => panic!("{format}: {error}: {body}"),
    };
    assert_eq!(back.inputs, request.inputs, "{format}: {body}");
    if request.kind == RequestKind::Embeddings {
        return;
    }
    assert_eq!(back.tools.len(), request.tools.len(), "{format}: {body}");
    let calls = |it: &Request| it.messages.iter().flat_map(Message::tool_calls).count();
    assert_eq!(calls(&back), calls(request), "{format}: {body}");
    assert_eq!(back.max_tokens, Some(64), "{format}: {body}");
    let parts = back.messages.iter().flat_map(|it| &it.parts).flat_map(Part::with_nested);
    let heard: String = parts.filter_map(Part::as_text).collect();
    let mut said = request.messages.iter().flat_map(Message::texts);
    assert!(said.all(|text| heard.contains(text.trim())), "{format}: {body}");
}
