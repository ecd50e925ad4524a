//! Which messages cannot be parted.

use std::ops::Range;

use foldhash::HashMap;
use serde_json::Value;
use willfit_core::{Content, Extra, Message, Part, Role};

/// Cuts a conversation into exchanges: what the user says before a reply, or a reply with its
/// tool results. No exchange starts or ends with an [instruction](is_instruction).
pub(super) fn exchanges(messages: &[Message]) -> Vec<Range<usize>> {
    let mut exchanges: Vec<Range<usize>> = Vec::new();
    let mut calls = HashMap::default();
    for (at, message) in messages.iter().enumerate().filter(|(_, it)| !is_instruction(it)) {
        let previous = exchanges.last().map(|exchange| exchange.end - 1);
        let continued = previous.filter(|&it| continues(&messages[it], message));
        let answered = references(message).filter_map(|id| calls.get(id).copied());
        let joins = answered.chain(continued).min().unwrap_or(at);
        let mut start = at;
        while let Some(joined) = exchanges.pop_if(|exchange| exchange.end > joins) {
            start = joined.start;
        }
        exchanges.push(start..at + 1);
        calls.extend(message.parts.iter().flat_map(call_ids).map(|id| (id, at)));
    }
    exchanges
}

/// Whether `message` is the operator's: system text, or an item that changes settings or tools.
pub(super) fn is_instruction(message: &Message) -> bool {
    message.role.is_system() || has_part(message, "configuration_update")
}

/// Whether `message` is the user's and answers no tool call.
pub(super) fn opens_turn(message: &Message) -> bool {
    message.role == Role::User && message.tool_results().next().is_none()
}

/// Whether `message` is the user's and holds anything but tool results.
pub(super) fn has_users_words(message: &Message) -> bool {
    let only_results = message.parts.iter().all(|it| matches!(it.content, Content::ToolResult(_)));
    opens_turn(message) || (message.role == Role::User && !only_results)
}

/// Whether `message` gives a tool's output or the approval of a call.
pub(super) fn answers_call(message: &Message) -> bool {
    message.role == Role::Tool
        || message.tool_results().next().is_some()
        || has_part(message, "mcp_approval_response")
}

/// Whether `message` holds a summary of what came before it. A failed compaction has no content.
pub(super) fn has_summary(message: &Message) -> bool {
    let is_filled = |it: &Value| it["content"].is_string() || it["encrypted_content"].is_string();
    others(message).any(|(kind, value)| kind == "compaction" && is_filled(value))
}

/// Whether `message` is a summary in the form of a Responses item, which is part of no reply.
pub(super) fn is_summary_item(message: &Message) -> bool {
    message.parts.len() == 1
        && has_summary(message)
        && others(message).all(|(_, value)| value["content"].is_null())
}

/// Whether `message` has a part of this type, of those that [`Content`] has no variant for.
pub(super) fn has_part(message: &Message, kind: &str) -> bool {
    others(message).any(|(it, _)| it == kind)
}

fn continues(previous: &Message, message: &Message) -> bool {
    if opens_turn(message) {
        return opens_turn(previous);
    }
    if answers_call(message) {
        return true;
    }
    // Responses gives each piece of a reply as an item, and refuses reasoning without the next.
    let is_reasoning = previous.parts.iter().any(|it| matches!(it.content, Content::Thought(_)));
    previous.role == Role::Assistant
        && !is_summary_item(previous)
        && (is_reasoning || !is_summary_item(message))
}

/// The ids by which a later message can refer to `part`.
fn call_ids(part: &Part) -> impl Iterator<Item = &str> {
    let ids = match &part.content {
        Content::ToolCall(call) => [call.id.as_deref(), None],
        Content::Other { kind, value } if !kind.ends_with("_output") => {
            ["id", "call_id"].map(|name| value[name].as_str())
        }
        _ => [None, None],
    };
    ids.into_iter().flatten()
}

/// The ids of the calls that `message` answers or approves, or whose program made its own calls.
fn references(message: &Message) -> impl Iterator<Item = &str> {
    let results = message.tool_results().filter_map(|it| it.call_id.as_deref());
    let hosted = others(message).flat_map(|(kind, value)| {
        let call = value["call_id"].as_str().or(value["id"].as_str());
        let named = ["tool_use_id", "approval_request_id"].map(|name| value[name].as_str());
        let answered = call.filter(|_| kind.ends_with("_output"));
        named.into_iter().chain([answered, program(&value["caller"])]).flatten()
    });
    let extras = message.parts.iter().map(|it| &it.extra).chain([&message.extra]);
    results.chain(hosted).chain(extras.filter_map(|it: &Extra| program(it.get("caller")?)))
}

fn program(caller: &Value) -> Option<&str> {
    caller["tool_id"].as_str().or(caller["caller_id"].as_str())
}

fn others(message: &Message) -> impl Iterator<Item = (&str, &Value)> {
    message.parts.iter().filter_map(|part| match &part.content {
        Content::Other { kind, value } => Some((kind.as_str(), &**value)),
        _ => None,
    })
}
