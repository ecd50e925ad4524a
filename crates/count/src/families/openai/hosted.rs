//! The provider's own tools and the items that they leave in a conversation.
//!
//! What can be seen of them is counted here. [`passed`](crate::passed) says which of them stand for
//! more than that.

use std::collections::HashSet;

use serde_json::Value;
use willfit_core::{Content, Span, ToolKind};

use super::{declaration::Declaration, margins, models::Generation, prompt::Prompt, reasoning};
use crate::{
    passed::as_json,
    tally::{Share, Tally},
};

/// The fields of an item whose text reaches the model.
const SHOWN: &[&str] =
    &["arguments", "command", "commands", "diff", "input", "output", "stderr", "stdout"];
/// The fields that hold ids, ciphertext or encoded pictures.
const NOT_TEXT: &[&str] =
    &["call_id", "encrypted_content", "id", "image_url", "result", "status", "type"];

pub(super) fn settings(prompt: Prompt, tally: &mut Tally) {
    if prompt.model.adds_input || reasoning::setting(prompt, "mode") == Some("pro") {
        let why = "the model searches, draws or deliberates on its own, and bills that as input";
        tally.built_in_tool(why);
    }
    let edits = prompt.request.extra.get("context_management").and_then(Value::as_array);
    let mut thresholds =
        edits.into_iter().flatten().filter_map(|it| it["compact_threshold"].as_u64());
    if thresholds.any(|threshold| tally.tokens() >= threshold) {
        let why = "`context_management` has the history compacted, which bills it in another way";
        tally.doubt(tally.tokens(), 0, why);
        tally.added_in_call(why);
    }
    let hosted = prompt.request.tools.iter().filter(|it| matches!(it.kind, ToolKind::Hosted(_)));
    if hosted
        .map(Declaration::of_tool)
        .any(|it| it.kind == "tool_search" && !it.is_callers_search())
    {
        search_list(prompt, tally);
    }
}

/// Adds the provider's definition of its tool of type `kind`: the least that bills have shown.
pub(super) fn definition(generation: Generation, kind: &str, tally: &mut Tally) {
    let tokens = match kind {
        _ if kind.starts_with("web_search") && generation == Generation::Gpt5 => 4295,
        _ if kind.starts_with("web_search") => 294,
        "file_search" => 820,
        "code_interpreter" => 630,
        "image_generation" => 342,
        _ => return,
    };
    let why = "the provider's definition of a hosted tool is estimated from bills";
    tally.guess(Share::Tools, Span::new(0, tokens, tokens), why);
}

/// The provider's search for tools is defined only while a deferred tool has yet to be loaded.
fn search_list(prompt: Prompt, tally: &mut Tally) {
    let items = prompt.request.contents().filter_map(|content| match content {
        Content::Other { value, .. } => value.as_object().map(Declaration::of_json),
        _ => None,
    });
    let loaded: HashSet<_> = items.flat_map(Declaration::members).map(|it| it.name).collect();
    let mut listed = 0;
    for tool in prompt.request.tools.iter().map(Declaration::of_tool) {
        let is_deferred = tool.is_deferred() || tool.members().any(Declaration::is_deferred);
        if is_deferred && !loaded.contains(tool.name) {
            listed += tally.measure(&format!("- {}: {}\n", tool.name, tool.description)).tokens;
        }
    }
    if listed > 0 {
        let tokens = margins::SEARCH_PROSE + listed;
        let why = "the provider's list of tools to search is estimated from bills";
        tally.guess(Share::Tools, Span::new(0, tokens, tokens), why);
    }
}

pub(super) fn item(kind: &str, item: &Value, tally: &mut Tally) {
    let why = "few bills are known for the items of the provider's own tools";
    let framing = match (kind, item.get("encrypted_content").and_then(Value::as_str)) {
        // `namespaces` counts the tools that these two bring.
        ("additional_tools", _) => return,
        ("tool_search_output", _) => {
            let is_callers = item["execution"] == "client";
            let span = if is_callers { margins::CALLERS_SEARCH } else { margins::HOSTED_SEARCH };
            return tally.guess(Share::Framing, span, why);
        }
        ("tool_search_call", _) => {
            let arguments = &item["arguments"];
            let text = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
            tally.text(Share::Messages, &text);
            let caller = item.get("agent").map_or(0, |agent| as_json(agent, tally));
            tally.add(Share::Messages, Span::new(0, 0, caller));
            return tally.guess(Share::Framing, margins::HOSTED_CALL, why);
        }
        ("compaction", Some(data)) => {
            texts(item, false, tally);
            return reasoning::compaction(data, tally);
        }
        _ if kind.ends_with("_call") => margins::HOSTED_CALL,
        _ => margins::HOSTED_RESULT,
    };
    let text = tally.apart(|tally| texts(item, false, tally));
    let most = as_json(item, tally).saturating_sub(text.high);
    tally.add(Share::Messages, text + Span::new(0, 0, most));
    tally.guess(Share::Framing, framing, why);
}

fn texts(value: &Value, shown: bool, tally: &mut Tally) {
    match value {
        Value::String(text) if shown => _ = tally.text(Share::Messages, text),
        Value::String(text) => {
            let tokens = tally.measure(text).tokens;
            tally.add(Share::Messages, Span::new(0, tokens, tokens));
        }
        Value::Array(items) => items.iter().for_each(|it| texts(it, shown, tally)),
        Value::Object(fields) => {
            for (key, it) in fields.iter().filter(|(key, _)| !NOT_TEXT.contains(&key.as_str())) {
                texts(it, SHOWN.contains(&key.as_str()), tally);
            }
        }
        _ => {}
    }
}
