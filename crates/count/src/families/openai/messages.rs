//! The conversation, message by message.

use serde_json::Value;
use willfit_core::{Content, Format, Message, Part, Role};

use super::{
    calls::Calls,
    content::body,
    definitions, margins,
    models::Generation,
    prompt::{Api, Prompt},
    reasoning,
};
use crate::{
    families::turns,
    items::Piece,
    tally::{Share, Tally},
};

/// `<|channel|>final`.
const CHANNEL: u64 = 2;

/// `shares_first` says whether the definitions follow the first message's text inside it.
pub(super) fn count(prompt: Prompt, shares_first: bool, tally: &mut Tally) {
    let messages = &prompt.request.messages;
    let kept_from = reasoning::kept_from(prompt);
    let format_tag = definitions::format_tag(prompt, tally);
    let mut calls = Calls::new(prompt);
    for (at, message) in messages.iter().enumerate() {
        if tally.is_stopped() {
            return;
        }
        for part in &message.parts {
            tally.about(part, |tally| match &part.content {
                Content::ToolResult(result) => calls.result(result, tally),
                Content::Thought(thought) if at >= kept_from => {
                    reasoning::count(prompt, message, thought, tally);
                }
                _ => {}
            });
        }
        if at >= kept_from {
            let carried = Piece::carried_reasoning(message);
            tally.about(carried, |tally| reasoning::relayed(prompt, message, tally));
        }
        if at == 0 && shares_first {
            instructions(prompt, message, tally);
        } else if is_blank_instructions(prompt, message) {
            tally.widen(
                margins::DEFAULT_INSTRUCTIONS,
                "empty `instructions` have been billed as a default system text",
            );
        } else if is_spoken(prompt, message) {
            spoken(prompt, message, tally);
            if message.role == Role::Assistant {
                assistant(prompt, &messages[at..], format_tag, tally);
            }
        } else {
            // An item of a hosted tool has no role, and so no framing that is known.
            body(prompt, &message.parts, Share::Messages, tally);
        }
        name(message, tally);
        calls.message(&messages[at..], tally);
    }
    calls.finish(tally);
}

fn is_blank_instructions(prompt: Prompt, message: &Message) -> bool {
    prompt.request.format() == Some(Format::OpenAiResponses)
        && message.index.is_none()
        && message.parts.iter().all(|part| part.as_text() == Some(""))
}

/// Whether it makes a message of its own, apart from its calls, results and reasoning.
fn is_spoken(prompt: Prompt, message: &Message) -> bool {
    let has_calls = message.tool_calls().next().is_some();
    let speaks = |part: &Part| match &part.content {
        Content::Text(text) => !(text.is_empty() && has_calls),
        Content::Json(_) | Content::Media(_) => true,
        Content::Other { .. } => prompt.api == Api::Chat,
        Content::ToolCall(_) | Content::ToolResult(_) | Content::Thought(_) => false,
        _ => true,
    };
    message.parts.is_empty() || message.parts.iter().any(speaks)
}

fn spoken(prompt: Prompt, message: &Message, tally: &mut Tally) {
    let share = turns::share(message.role);
    tally.fixed(Share::Framing, prompt.model.message);
    body(prompt, &message.parts, share, tally);
}

/// A system text that the definitions follow.
fn instructions(prompt: Prompt, message: &Message, tally: &mut Tally) {
    let heading = if prompt.model.channels { "# Instructions\n\n" } else { "" };
    let text =
        [heading].into_iter().chain(message.texts()).chain(["\n\n"]).collect::<Vec<_>>().concat();
    tally.fixed(Share::Framing, prompt.model.message);
    tally.joined(Share::System, &text, turns::texts(&message.parts));
}

/// What marks the first of `messages` as the assistant's.
fn assistant(prompt: Prompt, messages: &[Message], format_tag: u64, tally: &mut Tally) {
    tally.fixed(Share::Schema, format_tag);
    if format_tag > 0 && prompt.model.generation != Generation::Gpt4o {
        tally.doubt(format_tag, 0, "earlier replies may not be marked with the output format");
    }
    if !prompt.model.channels {
        return;
    }
    tally.fixed(Share::Framing, CHANNEL);
    if prompt.model.generation == Generation::OSeries {
        tally.doubt(CHANNEL, 0, "this model's earlier replies may not name a channel");
    }
    // Text that does not end the assistant's turn is commentary.
    let is_thought = |part: &Part| matches!(part.content, Content::Thought(_));
    let next = messages[1..].iter().find(|it| !it.parts.iter().all(is_thought));
    let leads_to_calls =
        [Some(&messages[0]), next].into_iter().flatten().any(|it| it.tool_calls().next().is_some());
    let goes_on = prompt.model.rewrites_calls && next.is_some_and(|it| it.role == Role::Assistant);
    match messages[0].extra.get("phase").and_then(Value::as_str) {
        Some("commentary") => tally.fixed(Share::Framing, margins::COMMENTARY.tokens),
        None if leads_to_calls || goes_on => {
            let why = "text that does not end a turn may be on either of two channels";
            tally.guess(Share::Framing, margins::COMMENTARY, why);
        }
        _ => {}
    }
}

fn name(message: &Message, tally: &mut Tally) {
    let Some(name) = &message.name else { return };
    let joined = tally.text(Share::Framing, &format!(":{name}")).tokens;
    // OpenAI's own guide counts the name apart from its marker.
    let apart = tally.measure(name).tokens + 1;
    if joined != apart {
        let why = "a speaker's name may or may not share a token with its marker";
        tally.doubt(joined.saturating_sub(apart), apart.saturating_sub(joined), why);
    }
}
