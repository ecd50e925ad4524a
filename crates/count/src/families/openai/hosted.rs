//! The provider's own tools and the items that they leave in a conversation.
//!
//! The provider adds input that cannot be seen, so these counts are `partial`. What can be seen
//! is still counted, and only that.

use serde_json::Value;
use willfit_core::{Content, Span, Tool};

use super::{Prompt, reasoning, schema::Writer};
use crate::tally::{Share, Tally};

/// The items that bring more tools.
const LOADERS: &[&str] = &["additional_tools", "tool_search_output"];
/// The fields of an item whose text reaches the model.
const SHOWN: &[&str] =
    &["arguments", "command", "commands", "diff", "input", "output", "stderr", "stdout"];
/// The fields that hold ids, ciphertext or encoded pictures.
const NOT_TEXT: &[&str] =
    &["call_id", "encrypted_content", "id", "image_url", "result", "status", "type"];

pub(super) fn settings(prompt: Prompt, tally: &mut Tally) {
    if prompt.model.adds_input || reasoning::setting(prompt, "mode") == Some("pro") {
        tally
            .unseen("the model searches, draws or deliberates on its own, and bills that as input");
    }
}

/// Counts the functions that come in namespaces or are loaded in the course of the conversation.
pub(super) fn tools(prompt: Prompt, tools: &[&Tool], tally: &mut Tally) {
    let (mut writer, mut text) = (Writer::new(prompt.model.titles), String::new());
    for tool in tools {
        functions(tool.extra.get("tools"), false, &mut writer, &mut text);
        tally.unseen("a hosted or deferred tool adds input that only the provider can see");
    }
    for content in prompt.request.contents() {
        if let Content::Other { kind, value } = content
            && LOADERS.contains(&kind.as_str())
        {
            functions(value.get("tools"), true, &mut writer, &mut text);
        }
    }
    if !text.is_empty() {
        let tokens = tally.text(Share::Tools, &text).tokens;
        tally.doubt(tokens / 10, 0, "how a namespace or a loaded tool is written is not known");
        writer.report(tally);
    }
}

pub(super) fn item(kind: &str, item: &Value, tally: &mut Tally) {
    match item.get("encrypted_content").and_then(Value::as_str) {
        Some(data) if kind == "compaction" => return reasoning::compaction(data, tally),
        _ if LOADERS.contains(&kind) => {}
        _ => texts(item, false, tally),
    }
    // Its type stands in for its framing.
    tally.unknown_part(Share::Messages, kind, &kind.into());
}

fn functions(list: Option<&Value>, loaded: bool, writer: &mut Writer, out: &mut String) {
    for entry in list.and_then(Value::as_array).into_iter().flatten() {
        if loaded || entry.get("defer_loading") != Some(&Value::Bool(true)) {
            let text = |key| entry.get(key).and_then(Value::as_str).unwrap_or_default();
            *out +=
                &writer.function(text("name"), text("description"), entry.get("parameters"), true);
            functions(entry.get("tools"), loaded, writer, out);
        }
    }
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
