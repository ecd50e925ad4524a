//! Messages, parts and tools on their way into a format.

use std::{
    borrow::Cow,
    collections::{HashMap, VecDeque},
};

use serde_json::{Value, json};
use willfit_core::{
    Arguments, CacheTtl, Content, EmbeddingInput, Error,
    Format::{self, Anthropic, Gemini, OpenAiChat, OpenAiResponses},
    Message, Part, Result, Role, Tool, ToolCall, ToolKind, ToolResult,
};

use super::{Job, fields::is_blank};
use crate::{json::JsonMap, json::spells};

/// Fields of messages, parts and tools that bear on the reply, and the formats that have them.
const BINDING: &[(&str, &[Format])] = &[
    ("defer_loading", &[OpenAiResponses, Anthropic]),
    ("extra_content", &[OpenAiChat]),
    ("namespace", &[OpenAiResponses]),
    ("prefix", &[OpenAiChat]),
    ("reasoning_details", &[OpenAiChat]),
    ("thoughtSignature", &[Gemini]),
    ("videoMetadata", &[Gemini]),
];

/// Fields that only record where a message came from, and the formats that take them back.
const BOOKKEEPING: &[(&str, &[Format])] = &[
    ("annotations", &[]),
    ("caller", &[Anthropic]),
    ("citations", &[Anthropic]),
    ("content", &[OpenAiResponses]),
    ("eager_input_streaming", &[Anthropic]),
    ("function", &[]),
    ("id", &[OpenAiResponses]),
    ("index", &[]),
    ("logprobs", &[]),
    ("parsed", &[]),
    ("phase", &[OpenAiResponses]),
    ("prompt_cache_breakpoint", &[OpenAiChat, OpenAiResponses]),
    ("status", &[OpenAiResponses]),
    ("summary", &[OpenAiResponses]),
];

impl Job<'_> {
    /// Adds to `written` those of `extra` that the format takes, and refuses any that matter.
    pub(crate) fn carry(&self, extra: &JsonMap, mut written: JsonMap) -> Result<JsonMap> {
        for (name, value) in extra.iter().filter(|(_, it)| !is_blank(it) && **it != false) {
            let takes = |table: &[(&str, &[Format])]| {
                let row = table.iter().find(|(field, _)| spells(name, field));
                row.map(|(_, formats)| formats.contains(&self.format))
            };
            let is_carried = match (takes(BINDING), takes(BOOKKEEPING)) {
                (Some(true), _) => true,
                (None, Some(taken)) if !asks_for_something(name, value) => {
                    taken && self.is_native()
                }
                (None, _) if self.is_native() => true,
                _ => return Err(self.refuse_named("the field", name)),
            };
            if is_carried {
                written.entry(name).or_insert_with(|| value.clone());
            }
        }
        Ok(written)
    }

    /// Carries the other fields of all the messages of a turn.
    pub(crate) fn carry_turn(&self, turn: &[Message], written: JsonMap) -> Result<JsonMap> {
        let is_named = turn.iter().any(|message| message.name.is_some());
        self.refuse_if(is_named && self.format != OpenAiChat, "a message's `name`")?;
        turn.iter().try_fold(written, |written, message| self.carry(&message.extra, written))
    }

    /// A part that willfit does not know, as it was written.
    pub(crate) fn as_written(&self, content: &Content) -> Result<JsonMap> {
        match content {
            Content::Other { value: Value::Object(part), .. } if self.is_native() => {
                Ok(part.clone())
            }
            _ => Err(self.refuse_content(content)),
        }
    }

    pub(crate) fn refuse_content(&self, content: &Content) -> Error {
        match content {
            Content::Other { kind, .. } => self.refuse_named("a part of type", kind),
            Content::Media(media) => self.refuse_media(media),
            Content::Thought(_) => self.refuse("reasoning from another provider's reply"),
            Content::ToolCall(_) => self.refuse("a tool call in this place"),
            Content::ToolResult(_) => self.refuse("a tool result in this place"),
            Content::Text(_) | Content::Json(_) => self.refuse("text in this place"),
        }
    }

    pub(crate) fn refuse_tool(&self, tool: &Tool) -> Error {
        match &tool.kind {
            ToolKind::Hosted(kind) => self.refuse_named("the hosted tool", kind),
            _ => self.refuse("a custom tool that takes free text"),
        }
    }

    /// A call's arguments, for a format that takes only an object.
    pub(crate) fn arguments(&self, call: &ToolCall) -> Result<Value> {
        if matches!(&call.arguments, Arguments::Encoded(text) if text.trim().is_empty()) {
            return Ok(json!({}));
        }
        let arguments = call.arguments.to_json().filter(|json| json.is_object());
        let arguments = arguments.map(Cow::into_owned);
        arguments.ok_or_else(|| self.refuse("a tool call whose arguments are not a JSON object"))
    }

    /// The texts of `parts`, which must hold nothing else.
    pub(crate) fn texts<'p>(
        &self,
        parts: impl IntoIterator<Item = &'p Part>,
    ) -> Result<Vec<String>> {
        let text = |part: &Part| {
            self.carry(&part.extra, JsonMap::new())?;
            text(&part.content).ok_or_else(|| self.refuse_content(&part.content))
        };
        parts.into_iter().map(text).collect()
    }

    /// The inputs of an embedding request, for a format that takes no token ids.
    pub(crate) fn input_texts(&self) -> Result<Vec<&str>> {
        let texts = self.request.inputs.iter().map(|input| match input {
            EmbeddingInput::Text(text) => Ok(text.as_str()),
            EmbeddingInput::Tokens(_) => Err(self.refuse("an input of token ids")),
        });
        texts.collect()
    }

    /// Refuses a ban on parallel calls, for a format that has none.
    pub(crate) fn allow_parallel_calls(&self) -> Result<()> {
        let request = self.request;
        let is_banned = request.parallel_tool_calls == Some(false) && !request.tools.is_empty();
        self.refuse_if(is_banned, "`parallel_tool_calls: false`")
    }
}

/// Two names are bookkeeping on a reply's parts, and settings elsewhere.
fn asks_for_something(name: &str, value: &Value) -> bool {
    let is_setting = |name: &String| name != "index" && name != "parsed_arguments";
    match (name, value) {
        ("citations", _) => value["enabled"] == true,
        ("function", Value::Object(rest)) => rest.keys().any(is_setting),
        _ => false,
    }
}

/// Text, or a JSON result as text.
pub(crate) fn text(content: &Content) -> Option<String> {
    match content {
        Content::Text(text) => Some(text.clone()),
        Content::Json(value) => Some(value.to_string()),
        _ => None,
    }
}

/// A list of parts, or the text alone if they are one plain text.
pub(crate) fn string_or_parts(mut parts: Vec<JsonMap>) -> Value {
    if let [only] = &mut parts[..]
        && only.len() == 2
        && let Some(text) = only.get_mut("text")
    {
        return text.take();
    }
    parts.into()
}

pub(crate) fn cache_control(cache: Option<CacheTtl>) -> Option<Value> {
    cache.map(|ttl| match ttl {
        CacheTtl::Short => json!({"type": "ephemeral"}),
        CacheTtl::Hour => json!({"type": "ephemeral", "ttl": "1h"}),
    })
}

/// Groups what some formats split and others need together: a reply's reasoning, text and calls,
/// and the results of those calls.
pub(crate) fn turns(messages: &[Message]) -> impl Iterator<Item = &[Message]> {
    let speaks = |message: &Message| message.texts().next().is_some();
    messages.chunk_by(move |a, b| match (a.role, b.role) {
        (Role::Tool, Role::Tool) => true,
        (Role::Assistant, Role::Assistant) => !speaks(a) || !speaks(b),
        _ => false,
    })
}

pub(crate) fn parts(turn: &[Message]) -> impl Iterator<Item = &Part> {
    turn.iter().flat_map(|message| &message.parts)
}

/// The parts of a turn, for a format that rejects an empty text.
pub(crate) fn filled_parts(turn: &[Message]) -> Vec<&Part> {
    let is_filled = |part: &&Part| part.as_text() != Some("") || !part.extra.is_empty();
    let filled: Vec<_> = parts(turn).filter(is_filled).collect();
    if filled.is_empty() { parts(turn).collect() } else { filled }
}

/// Makes ids for calls that have none, and gives each to the next result of the same tool.
#[derive(Default)]
pub(crate) struct CallIds {
    made: usize,
    unanswered: HashMap<String, VecDeque<String>>,
}

impl CallIds {
    pub(crate) fn of_call(&mut self, call: &ToolCall) -> String {
        let id = call.id.clone().unwrap_or_else(|| {
            self.made += 1;
            // Mistral takes only nine letters and digits.
            format!("call{:05}", self.made)
        });
        self.unanswered.entry(call.name.clone()).or_default().push_back(id.clone());
        id
    }

    pub(crate) fn of_result(&mut self, job: &Job<'_>, result: &ToolResult) -> Result<String> {
        let next = result.name.as_ref().and_then(|name| self.unanswered.get_mut(name)?.pop_front());
        result.call_id.clone().or(next).ok_or_else(|| job.refuse("a tool result without its call"))
    }
}
