//! Groups messages into the turns that Claude sees.

use std::collections::HashSet;

use willfit_core::{Content, Message, Part, Role, ToolCall, ToolResult};

use super::{Prompt, hosted};

/// Messages, and which of their parts reach the prompt.
pub(super) struct Turns<'a> {
    prompt: Prompt<'a>,
    messages: &'a [&'a Message],
    /// Calls made by hosted code, and their results, go to that code and not to the model.
    unseen: HashSet<*const Part>,
}

/// Consecutive messages from one side. Tools are on the user's.
pub(super) struct Turn<'a> {
    pub(super) role: Role,
    pub(super) messages: &'a [&'a Message],
    among: &'a Turns<'a>,
}

impl<'a> Turns<'a> {
    pub(super) fn new(prompt: Prompt<'a>, messages: &'a [&'a Message]) -> Self {
        let mut calls = HashSet::new();
        let is_unseen = |part: &&'a Part| match &part.content {
            Content::ToolCall(call) if hosted::is_called_by_code(part.extra.get("caller")) => {
                calls.insert(&call.id);
                true
            }
            Content::ToolResult(result) => calls.contains(&result.call_id),
            _ => false,
        };
        let parts = messages.iter().flat_map(|message| &message.parts);
        Self { prompt, messages, unseen: parts.filter(is_unseen).map(std::ptr::from_ref).collect() }
    }

    /// Each turn. They are not stored, since a turn can be a few bytes of the request.
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = Turn<'_>> {
        let side = |message: &Message| match message.role {
            Role::Tool => Role::User,
            Role::Developer => Role::System,
            role => role,
        };
        let runs = self.messages.chunk_by(move |a, b| side(a) == side(b));
        runs.map(move |messages| Turn { role: side(messages[0]), messages, among: self })
    }

    /// Thinking is left out too, since it is counted apart.
    fn shows(&self, part: &Part) -> bool {
        match &part.content {
            Content::Text(text) => !self.prompt.passed_on(text).is_empty(),
            Content::Thought(_) => false,
            _ => !self.unseen.contains(&std::ptr::from_ref(part)),
        }
    }
}

impl<'a> Turn<'a> {
    /// All but calls and results, each with its message's position.
    pub(super) fn content(&self) -> impl Iterator<Item = (usize, &'a Part)> {
        self.parts().filter(|(_, part)| !is_tool_use(part))
    }

    pub(super) fn has_content(&self) -> bool {
        self.content().next().is_some()
    }

    pub(super) fn calls(&self) -> Vec<&'a ToolCall> {
        let calls = self.parts().filter_map(|(_, part)| match &part.content {
            Content::ToolCall(call) => Some(&**call),
            _ => None,
        });
        calls.collect()
    }

    pub(super) fn results(&self) -> Vec<&'a ToolResult> {
        let results = self.parts().filter_map(|(_, part)| match &part.content {
            Content::ToolResult(result) => Some(&**result),
            _ => None,
        });
        results.collect()
    }

    /// How often other content follows a call.
    pub(super) fn interruptions(&self) -> u64 {
        let uses = || self.parts().map(|(_, part)| is_tool_use(part));
        uses().zip(uses().skip(1)).filter(|&(before, after)| before && !after).count() as u64
    }

    fn parts(&self) -> impl Iterator<Item = (usize, &'a Part)> {
        let (numbered, among) = (self.messages.iter().enumerate(), self.among);
        let parts = numbered.flat_map(|(at, it)| it.parts.iter().map(move |part| (at, part)));
        parts.filter(move |(_, part)| among.shows(part))
    }
}

fn is_tool_use(part: &Part) -> bool {
    matches!(part.content, Content::ToolCall(_) | Content::ToolResult(_))
}
