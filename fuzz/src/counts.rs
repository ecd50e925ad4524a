//! Models of every family, and what holds of any count on them.

use std::{fmt::Write, sync::LazyLock};

use serde_json::Value;
use willfit::{
    Check, Config, Count, Counter, Engine, Error, Explanation, Format, Grade, Parts, Prediction,
    Request, Route, TokenCounter,
};

use crate::pick;

/// The window of every model here: small, so that short inputs fall on both sides of it.
pub const WINDOW: u64 = 300;

/// For each family, models that differ in their rules or their host.
const FAMILIES: &[&[&str]] = &[
    &["openai/gpt-3.5-turbo", "openai/gpt-4o-mini", "azure/gpt-4o", "openai/gpt-4.1-mini"],
    &["openai/o3-mini", "openai/gpt-5", "openai/gpt-5.4", "openai/gpt-5.6"],
    &["groq/openai/gpt-oss-20b", "ollama/gpt-oss:20b", "bedrock/openai.gpt-oss-20b-1:0"],
    &[
        "anthropic/claude-3-haiku-20240307",
        "anthropic/claude-haiku-4-5",
        "openrouter/anthropic/claude-sonnet-4.6",
        "anthropic/claude-opus-4-7",
        "anthropic/claude-sonnet-5",
    ],
    &[
        "gemini/gemini-2.0-flash",
        "gemini/gemini-2.5-flash",
        "vertex/gemini-3-flash-preview",
        "gemini/gemini-3.5-flash",
        "ollama/gemma3:1b",
    ],
    &["mistral/mistral-small-latest", "mistral/ministral-3b-latest", "mistral/mistral-embed"],
    &["deepseek/deepseek-v4-flash", "deepseek/deepseek-chat", "ollama/deepseek-r1"],
    &["ollama/llama3.2:3b", "groq/llama-3.3-70b-versatile", "groq/meta-llama/llama-4-scout"],
    &["ollama/qwen3:4b", "groq/qwen/qwen3-32b"],
    &["xai/grok-3-mini", "xai/grok-4.3"],
    &["ollama/qwen3.5:4b", "ollama/gemma4:e4b", "deepseek/deepseek-v3.2", "deepseek/deepseek-v3.1"],
    &["moonshot/kimi-k2.5", "zai/glm-4.6", "openrouter/minimax/minimax-m2", "zai/glm-5"],
    &[
        "bedrock/amazon.nova-lite-v1:0",
        "bedrock/cohere.command-r-v1:0",
        "openrouter/google/gemini-2.5-flash",
    ],
    &["acme/unheard-of", "openai/text-embedding-3-small"],
];

/// An engine that lives as long as the fuzzer, so its counter is warm.
pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut settings = String::new();
    for name in FAMILIES.concat() {
        writeln!(settings, "models.{name:?}.context_window = {WINDOW}").expect("a string");
    }
    Engine::builder().config(Config::from_toml(&settings).expect("sound settings")).build()
});

/// An engine with the same models that has read and counted nothing.
pub fn fresh_engine() -> Engine {
    Engine::builder().catalog(ENGINE.catalog().clone()).build()
}

/// One model of each family.
pub fn models(input: &[u8]) -> Vec<&'static str> {
    FAMILIES.iter().map(|family| *pick(family, input)).collect()
}

/// Counts `request` on a cold counter and checks the count. `None` is a refusal for its size.
pub fn count_soundly(request: &Request, name: &str) -> Option<Count> {
    match Counter::new().count(request, &ENGINE.model(name).expect("a declared model")) {
        Ok(count) => Some(count).inspect(|count| assert_sound(count, name)),
        Err(Error::TooLarge { .. }) => None,
        Err(error) => panic!("{name}: {error}"),
    }
}

/// Checks `request` on `engine`, and that `verdict` and `explain` agree with the result. `None` is a
/// refusal.
pub fn check_soundly(engine: &Engine, request: &Request, route: impl Into<Route>) -> Option<Check> {
    let route = route.into();
    let check = engine.check(request, route.clone()).ok()?;
    let (name, count) = (check.model.as_str(), &check.count);
    assert_sound(count, name);
    assert!(check.cost.max.is_none_or(|max| Some(max) >= check.cost.input), "{check:?}");
    assert_eq!(engine.verdict(request, route.clone()), Ok(check.verdict), "{name}");
    if let Some(cache) = &check.cache {
        let shares = [cache.read, cache.write, cache.fresh].map(u128::from);
        assert_eq!(shares.iter().sum::<u128>(), count.tokens.into(), "{check:?}");
    }
    // `explain` leaves out the framing that `check` puts around a text.
    if request.format() != Some(Format::Text) {
        let explained = engine.explain(request, route).expect("what `check` takes");
        assert_eq!(Prediction::from(&*explained.count), Prediction::from(&**count), "{name}");
        assert_itemized(&explained, request, name);
    }
    Some(check)
}

fn assert_itemized(explained: &Explanation, request: &Request, name: &str) {
    let items = &explained.items;
    let sum: u128 = items.iter().map(|item| u128::from(item.tokens)).sum();
    assert_eq!(sum, explained.count.tokens.into(), "{name}: {items:?}");
    assert!(items.is_sorted_by(|one, next| one.tokens >= next.tokens), "{name}: {items:?}");
    let body = request.origin.as_ref().and_then(|it| serde_json::from_str::<Value>(&it.body).ok());
    let paths: Vec<_> = items.iter().filter_map(|item| item.path.as_deref()).collect();
    for path in &paths {
        assert!(body.as_ref().is_none_or(|it| it.pointer(path).is_some()), "{name}: {path}");
    }
}

/// Checks that the figures of a count agree with each other and with its grade.
pub fn assert_sound(count: &Count, name: &str) {
    let Count { tokens, low, high, grade, .. } = *count;
    let Parts { system, messages, tools, schema, media, framing, .. } = count.parts;
    let sum = [system, messages, tools, schema, media, framing].map(u128::from).iter().sum();
    assert_eq!(u128::from(tokens), sum, "{name}: {count:?}");
    assert!(low <= tokens && high.is_none_or(|high| tokens <= high), "{name}: {count:?}");
    assert!(count.billing_only <= tokens, "{name}: {count:?}");
    assert_eq!(high.is_none(), grade == Grade::Partial, "{name}: {count:?}");
    match grade {
        Grade::Exact => assert_eq!(Some(low), high, "{name}: {count:?}"),
        _ => assert!(!count.notes.is_empty(), "{name}: {count:?}"),
    }
}
