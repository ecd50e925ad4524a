//! Groups messages into the turns that Claude sees.

use std::collections::HashSet;

use willfit_core::{Content, Message, Part, Role, ToolCall, ToolResult};

use super::{Prompt, hosted};

/// Consecutive messages from one side. Tools are on the user's.
pub(super) struct Turn<'a> {
    pub(super) role: Role,
    pub(super) messages: &'a [&'a Message],
    /// The parts that reach the prompt, but for thinking, each with its message's position.
    parts: Vec<(usize, &'a Part)>,
}

impl<'a> Turn<'a> {
    /// All but calls and results.
    pub(super) fn content(&self) -> impl Iterator<Item = (usize, &'a Part)> {
        self.parts.iter().copied().filter(|(_, part)| !is_tool_use(part))
    }

    pub(super) fn has_content(&self) -> bool {
        self.content().next().is_some()
    }

    pub(super) fn calls(&self) -> Vec<&'a ToolCall> {
        let calls = self.parts.iter().filter_map(|(_, part)| match &part.content {
            Content::ToolCall(call) => Some(call),
            _ => None,
        });
        calls.collect()
    }

    pub(super) fn results(&self) -> Vec<&'a ToolResult> {
        let results = self.parts.iter().filter_map(|(_, part)| match &part.content {
            Content::ToolResult(result) => Some(result),
            _ => None,
        });
        results.collect()
    }

    /// How often other content follows a call.
    pub(super) fn interruptions(&self) -> u64 {
        self.parts.windows(2).filter(|it| is_tool_use(it[0].1) && !is_tool_use(it[1].1)).count()
            as u64
    }
}

fn is_tool_use(part: &Part) -> bool {
    matches!(part.content, Content::ToolCall(_) | Content::ToolResult(_))
}

pub(super) fn of<'a>(prompt: Prompt<'a>, messages: &'a [&'a Message]) -> Vec<Turn<'a>> {
    let side = |message: &Message| match message.role {
        Role::Tool => Role::User,
        Role::Developer => Role::System,
        role => role,
    };
    // Calls made by hosted code, and their results, go to that code and not to the model.
    let mut unseen_calls = HashSet::new();
    let mut is_shown = |part: &'a Part| match &part.content {
        Content::Text(text) => !prompt.passed_on(text).is_empty(),
        Content::Thought(_) => false,
        Content::ToolCall(call) if hosted::is_called_by_code(part.extra.get("caller")) => {
            unseen_calls.insert(&call.id);
            false
        }
        Content::ToolResult(result) => !unseen_calls.contains(&result.call_id),
        _ => true,
    };
    let mut turns = Vec::new();
    for messages in messages.chunk_by(|a, b| side(a) == side(b)) {
        let numbered = messages.iter().enumerate();
        let parts = numbered.flat_map(|(at, it)| it.parts.iter().map(move |part| (at, part)));
        let parts = parts.filter(|(_, part)| is_shown(part)).collect();
        turns.push(Turn { role: side(messages[0]), messages, parts });
    }
    turns
}
