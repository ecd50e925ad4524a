//! The top-level fields that have no place in a request, from one format's names to another's.

use serde_json::{Value, json};
use willfit_core::{Format, Host, RequestKind, Result};

use super::{Job, fields::is_blank};
use crate::json::{JsonMap, spells};

/// A setting's path in Chat Completions, Responses, Anthropic, Gemini and Ollama; `-` for none.
type Paths = [&'static str; 5];

/// Settings that shape the reply. A format without one refuses it, except in a count.
#[rustfmt::skip]
const SHAPING: &[Paths] = &[
    ["temperature", "temperature", "temperature", "generationConfig.temperature", "options.temperature"],
    ["top_p", "top_p", "top_p", "generationConfig.topP", "options.top_p"],
    ["top_k", "-", "top_k", "generationConfig.topK", "options.top_k"],
    ["min_p", "-", "-", "-", "options.min_p"],
    ["stop", "-", "stop_sequences", "generationConfig.stopSequences", "options.stop"],
    ["seed", "-", "-", "generationConfig.seed", "options.seed"],
    ["random_seed", "-", "-", "generationConfig.seed", "options.seed"],
    ["frequency_penalty", "-", "-", "generationConfig.frequencyPenalty", "options.frequency_penalty"],
    ["presence_penalty", "-", "-", "generationConfig.presencePenalty", "options.presence_penalty"],
    ["logprobs", "-", "-", "generationConfig.responseLogprobs", "logprobs"],
    ["top_logprobs", "top_logprobs", "-", "generationConfig.logprobs", "top_logprobs"],
    ["verbosity", "text.verbosity", "-", "-", "-"],
    ["dimensions", "-", "-", "outputDimensionality", "dimensions"],
    ["output_dimension", "-", "-", "outputDimensionality", "dimensions"],
];

/// Settings that bring in input. A format without one refuses it.
const INPUT: &[Paths] = &[
    ["suffix", "-", "-", "-", "suffix"],
    ["-", "previous_response_id", "-", "-", "-"],
    ["-", "conversation", "-", "-", "-"],
    ["-", "-", "mcp_servers", "-", "-"],
    ["-", "-", "-", "cachedContent", "-"],
    ["-", "-", "-", "-", "context"],
];

/// Settings for accounts, caches and transport. A format without one leaves it out.
const BOOKKEEPING: &[Paths] = &[
    ["user", "user", "metadata.user_id", "-", "-"],
    ["safety_identifier", "safety_identifier", "metadata.user_id", "-", "-"],
    ["metadata", "metadata", "-", "-", "-"],
    ["store", "store", "-", "-", "-"],
    ["prompt_cache_key", "prompt_cache_key", "-", "-", "-"],
    ["prompt_cache_options", "prompt_cache_options", "-", "-", "-"],
    ["prompt_cache_retention", "prompt_cache_retention", "-", "-", "-"],
    ["encoding_format", "-", "-", "-", "-"],
    ["stream_options", "-", "-", "-", "-"],
    ["usage", "-", "-", "-", "-"],
    ["-", "include", "-", "-", "-"],
    ["-", "reasoning.summary", "-", "-", "-"],
    ["-", "-", "anthropic_version", "-", "-"],
    ["-", "-", "cache_control", "-", "-"],
    ["-", "-", "thinking.display", "-", "-"],
    ["-", "-", "-", "generationConfig.thinkingConfig.includeThoughts", "-"],
    ["-", "-", "-", "labels", "-"],
    ["-", "-", "-", "-", "keep_alive"],
];

/// Adds the request's `extra` fields to `body`, and refuses those that it has no place for.
pub(super) fn translate(job: &Job<'_>, body: &mut JsonMap) -> Result<()> {
    let request = job.request;
    let has_choices = matches!(job.format, Format::OpenAiChat | Format::Gemini);
    job.refuse_if(request.choices > Some(1) && !has_choices && !job.is_count, "several choices")?;
    job.refuse_if(request.window.is_some() && job.format != Format::Ollama, "`options.num_ctx`")?;
    let embeds = request.kind == RequestKind::Embeddings;
    let truncates = matches!(job.format, Format::OpenAiResponses | Format::Ollama)
        || job.host() == Host::OpenRouter && !embeds;
    job.refuse_if(request.truncation && !truncates, "a request for truncation")?;
    request.extra.iter().try_for_each(|(name, value)| setting(job, body, &[name], value))
}

fn setting(job: &Job<'_>, body: &mut JsonMap, path: &[&str], value: &Value) -> Result<()> {
    let paths = || SHAPING.iter().chain(INPUT).chain(BOOKKEEPING).flatten();
    let is_group = paths().any(|it| begins(it, path) && !is_path(it, path));
    // OpenAI's `metadata` is one setting, and Anthropic's is a group.
    let is_whole = paths().any(|it| is_path(it, path)) && value.get("user_id").is_none();
    if let Some(group) = value.as_object().filter(|_| is_group && !is_whole) {
        let mut members = group.iter().map(|(name, value)| ([path, &[name]].concat(), value));
        return members.try_for_each(|(path, value)| setting(job, body, &path, value));
    }
    let find =
        |table: &'static [Paths]| table.iter().find(|row| row.iter().any(|it| is_path(it, path)));
    let row = [SHAPING, INPUT, BOOKKEEPING].into_iter().find_map(find);
    let is_idle = || find(BOOKKEEPING).is_some() || job.is_count && find(SHAPING).is_some();
    match row.and_then(|row| destination(job, row)) {
        Some(to) => put(body, &to.split('.').collect::<Vec<_>>(), listed(to, value)),
        None if row.is_none() && job.is_native() => put(body, path, value.clone()),
        None if is_default(path, value) || is_idle() => {}
        None if path[0] == "metadata" => {}
        None => return Err(job.refuse_named("the setting", &path.join("."))),
    }
    Ok(())
}

fn destination(job: &Job<'_>, row: &Paths) -> Option<&'static str> {
    let [chat, responses, anthropic, gemini, ollama] = *row;
    let is_openai = matches!(job.host(), Host::OpenAi | Host::Azure);
    let path = match (job.format, chat) {
        (Format::OpenAiResponses, _) => responses,
        (Format::Anthropic, _) => anthropic,
        (Format::Gemini, _) => gemini,
        (Format::Ollama, _) => ollama,
        (_, "seed" | "random_seed") if job.host() == Host::Mistral => "random_seed",
        (_, "dimensions" | "output_dimension") if job.host() == Host::Mistral => "output_dimension",
        _ if anthropic == "cache_control" && job.host() == Host::OpenRouter => anthropic,
        (_, "random_seed") => "seed",
        (_, "output_dimension") => "dimensions",
        (_, "top_k" | "min_p") if is_openai => "-",
        // The hosts that copy OpenAI's format may reject its bookkeeping.
        _ if BOOKKEEPING.contains(row) && !is_openai && !job.is_native() => "-",
        _ => chat,
    };
    Some(path).filter(|&path| path != "-")
}

/// Whether a setting asks for what happens anyway.
fn is_default(path: &[&str], value: &Value) -> bool {
    let is_named =
        |names: &[&str]| path.last().is_some_and(|it| names.iter().any(|name| spells(it, name)));
    let says = |word: &str, it: &Value| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(word));
    match value {
        Value::Bool(on) => {
            !on && is_named(&["background", "echo", "logprobs", "responseLogprobs", "raw"])
        }
        Value::Number(number) => {
            number.as_f64() == Some(0.0)
                && is_named(&["frequencyPenalty", "presencePenalty", "topLogprobs"])
        }
        Value::String(text) => {
            text.is_empty()
                || is_named(&["service_tier"]) && (says("auto", value) || says("default", value))
        }
        Value::Array(items) if is_named(&["modalities", "responseModalities"]) => {
            items.iter().all(|item| says("text", item))
        }
        // An empty object can switch a feature on, as `web_search_options` does.
        Value::Object(fields) => fields.is_empty() && is_named(&["logit_bias"]),
        _ => is_blank(value),
    }
}

/// Only Chat Completions takes one stop sequence outside a list.
fn listed(path: &str, value: &Value) -> Value {
    if value.is_string() && path.contains("stop") { json!([value]) } else { value.clone() }
}

fn begins(dotted: &str, path: &[&str]) -> bool {
    let mut names = dotted.split('.');
    dotted != "-" && path.iter().all(|written| names.next().is_some_and(|it| spells(written, it)))
}

fn is_path(dotted: &str, path: &[&str]) -> bool {
    begins(dotted, path) && dotted.split('.').count() == path.len()
}

fn put(body: &mut JsonMap, path: &[&str], value: Value) {
    let [name, rest @ ..] = path else { return };
    // A group that has been written already is in Gemini's camelCase.
    let group = ["generationConfig", "thinkingConfig", "toolConfig"]
        .into_iter()
        .find(|it| spells(name, it));
    let name = group.unwrap_or(name);
    match (body.entry(name).or_insert_with(|| json!({})), value) {
        (Value::Object(group), value) if !rest.is_empty() => put(group, rest, value),
        (Value::Object(group), Value::Object(more)) => group.extend(more),
        (slot, value) => *slot = value,
    }
}
