//! The conversation: its framing, texts, calls and results.

use std::borrow::Cow;

use serde_json::{Value, json};
use willfit_core::{Content, Message, Part, Request, Role, Span, ToolCall, ToolResult};

use super::{
    billing::{Billing, Notation, TRANSLATED, Translator},
    flat, margins, media, python, signature,
};
use crate::{
    families::{
        braces,
        result_json::{ValueBudget, count_unparsed},
        turns,
    },
    margin::Margin,
    tally::{Share, Tally},
};

pub(super) fn count(billing: Billing, request: &Request, tally: &mut Tally) {
    let last_prompt = turns::last_prompt(request);
    let mut previous = None;
    for (at, message) in request.messages.iter().enumerate() {
        if billing.notation() != Notation::Flat {
            frame(billing.translator, message, previous.replace(message), tally);
        }
        for part in &message.parts {
            let outer = tally.turn_to(part);
            content(billing, part, turns::share(message.role), request, tally);
            signature::count(billing, part, at >= last_prompt, tally);
            tally.turn_to(outer);
        }
        if billing.translator == Translator::Gateway {
            signature::relayed(billing, message, at >= last_prompt, tally);
        }
    }
}

fn content(billing: Billing, part: &Part, share: Share, request: &Request, tally: &mut Tally) {
    match &part.content {
        Content::Text(text) => _ = tally.text(share, text),
        Content::Json(value) => _ = tally.text(share, &value.to_string()),
        Content::Media(it) => media::count(billing, it, part, request, tally),
        Content::ToolCall(it) => call(billing, it, tally),
        Content::ToolResult(it) => {
            result(billing, it, tally);
            for attached in &it.parts {
                match &attached.content {
                    Content::Text(_) | Content::Json(_) => {}
                    Content::Media(it) => media::attached(billing, it, attached, request, tally),
                    _ => content(billing, attached, share, request, tally),
                }
            }
        }
        Content::Thought(it) => thought(billing, &it.text, tally),
        Content::Other { kind, value } => tally.unknown_part(share, kind, value),
        _ => tally.unknown_variant(),
    }
}

/// A content costs one token if it states its role.
fn frame(translator: Translator, message: &Message, previous: Option<&Message>, tally: &mut Tally) {
    // A message that was added to a body of Gemini's is written as willfit translates one.
    let is_added = message.index.is_none() && previous.is_some();
    if translator == Translator::None && !is_added {
        return tally.fixed(Share::Framing, (!message.extra.contains_key("role")).into());
    }
    let translator = if translator == Translator::None { Translator::Willfit } else { translator };
    // A translation has one system text, and one content for a reply or for its results.
    let is_silent = |message: &Message| message.texts().next().is_none();
    let is_gathered = previous.is_some_and(|previous| match (previous.role, message.role) {
        (Role::Assistant, Role::Assistant) => is_silent(previous) || is_silent(message),
        (before, now) => before == now && now != Role::User,
    });
    let is_system = message.role.is_system();
    let has_role = !is_system || translator != Translator::Willfit;
    let tokens = u64::from(has_role && !is_gathered);
    tally.fixed(Share::Framing, tokens);
    if translator != Translator::Willfit && (is_system || is_gathered) {
        tally.widen(Margin::below(tokens) + margins::ROLE, TRANSLATED);
    }
}

fn call(billing: Billing, call: &ToolCall, tally: &mut Tally) {
    let arguments = call.arguments.to_json().filter(|it| it.is_object()).unwrap_or_else(|| {
        let text = call.arguments.to_text();
        if matches!(text.trim(), "" | "null") {
            return Cow::Owned(json!({}));
        }
        tally.widen(margins::WRAPPED_ARGUMENTS, TRANSLATED);
        Cow::Owned(json!({"input": text}))
    });
    allow_for_numbers(billing, &arguments, tally);
    match billing.notation() {
        Notation::Flat => flat::exchange(&call.name, &arguments, tally),
        Notation::Python => python::call(&call.name, &arguments, tally),
        Notation::Brace => braces::count("call", &call.name, &arguments, Share::Messages, tally),
    }
}

fn result(billing: Billing, result: &ToolResult, tally: &mut Tally) {
    let before = tally.tokens();
    let name = result.name.as_deref().unwrap_or_default();
    let is_answer = |part: &Part| matches!(part.content, Content::Text(_) | Content::Json(_));
    let response = match result.parts.first().map(|part| &part.content) {
        Some(Content::Json(value)) if value.is_object() && !result.is_error => {
            Cow::Borrowed(&**value)
        }
        _ if billing.translator == Translator::None && !result.parts.iter().any(is_answer) => {
            Cow::Owned(json!({}))
        }
        _ => Cow::Owned(wrapped(billing.translator, result, tally)),
    };
    // OpenRouter sends the call's id where the body does not repeat the tool's name.
    let id = result.call_id.as_deref().filter(|_| billing.translator == Translator::Gateway);
    let name = id.filter(|_| result.is_name_implied).unwrap_or(name);
    allow_for_numbers(billing, &response, tally);
    match billing.notation() {
        Notation::Flat => flat::exchange(name, &response, tally),
        Notation::Python => python::result(name, &response, tally),
        Notation::Brace => braces::count("response", name, &response, Share::Messages, tally),
    }
    if matches!(billing.translator, Translator::Google | Translator::Gateway) {
        // A text that holds JSON may be parsed or escaped.
        let is_json = turns::paragraphs(&result.parts).trim_start().starts_with(['{', '[']);
        let syntax = if is_json { tally.tokens().saturating_sub(before) } else { 0 };
        let id = tally.measure(id.unwrap_or_default()).high;
        tally.widen(
            margins::WRAPPED_RESULT + Margin::either_way(id) + margins::JSON_RESULT.of(syntax),
            TRANSLATED,
        );
    }
}

/// Gemini holds every number as a float, so it may not write one back as the body has it.
fn allow_for_numbers(billing: Billing, payload: &Value, tally: &mut Tally) {
    match payload {
        _ if billing.notation() == Notation::Flat => {}
        Value::Array(items) => items.iter().for_each(|it| allow_for_numbers(billing, it, tally)),
        Value::Object(all) => all.values().for_each(|it| allow_for_numbers(billing, it, tally)),
        Value::Number(number) => {
            let text = number.to_string();
            if text.len() > 6 || text.ends_with(".0") {
                let why = "how Gemini writes long or whole floats is not confirmed";
                tally.widen(margins::float(text.len()), why);
            }
        }
        _ => {}
    }
}

/// The object that stands for a result given as text.
fn wrapped(translator: Translator, result: &ToolResult, tally: &mut Tally) -> Value {
    let text = turns::paragraphs(&result.parts);
    match translator {
        Translator::Gateway if !ValueBudget::default().admits(&text) => {
            count_unparsed(&text, tally);
            json!({})
        }
        Translator::Gateway => {
            let object = serde_json::from_str(&text).ok().filter(Value::is_object);
            object.unwrap_or_else(|| json!({"content": text}))
        }
        _ if result.is_error => json!({"error": text}),
        _ => json!({"output": text}),
    }
}

fn thought(billing: Billing, text: &str, tally: &mut Tally) {
    let is_native = matches!(billing.translator, Translator::None | Translator::Willfit);
    if is_native && billing.notation() == Notation::Python {
        tally.text(Share::Messages, text);
    } else if !text.is_empty() {
        let own = tally.measure(text);
        let span = Span::new(0, if is_native { own.tokens } else { 0 }, own.high);
        tally.guess(Share::Messages, span, "a summary of earlier reasoning may be left out");
    }
}
