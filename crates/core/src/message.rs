use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use crate::{Extra, Media, MediaSource};

/// One message of a conversation, or one item of a Responses body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// What is said, in order. Where these are separate fields, the order is reasoning, Ollama's
    /// images, content, refusal, tool calls. An empty string is a part; a null is none.
    pub parts: Vec<Part>,
    /// The speaker's name. That of a tool is in its [`ToolResult`].
    pub name: Option<String>,
    /// Its position in the body's list of messages; `None` for top-level system text.
    pub index: Option<usize>,
    /// The other fields, such as a Responses item's `id`, `status` and `namespace`, a reasoning
    /// item's `summary` and `content`, or OpenRouter's `reasoning_details`. A Gemini content
    /// without a role is the user's and has `"role": null` here.
    pub extra: Extra,
}

setters!(Message {
    with_role(role: Role),
    with_parts(parts: Vec<Part>),
    with_name(name: Option<String>),
    with_index(index: Option<usize>),
    with_extra(extra: Extra),
});

impl Message {
    /// A message of the given parts.
    pub fn new(role: Role, parts: impl IntoIterator<Item = impl Into<Part>>) -> Self {
        let parts = parts.into_iter().map(Into::into).collect();
        Self { role, parts, name: None, index: None, extra: Extra::new() }
    }

    /// A system text.
    pub fn system(text: impl Into<String>) -> Self {
        Self::new(Role::System, [Content::Text(text.into())])
    }

    /// A user's text.
    pub fn user(text: impl Into<String>) -> Self {
        Self::new(Role::User, [Content::Text(text.into())])
    }

    /// An assistant's text.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::new(Role::Assistant, [Content::Text(text.into())])
    }

    /// The text that a tool gave in answer to `call`.
    pub fn tool_result(call: &ToolCall, text: impl Into<String>) -> Self {
        let result = ToolResult {
            call_id: call.id.clone(),
            name: Some(call.name.clone()),
            is_name_implied: false,
            parts: vec![Content::Text(text.into()).into()],
            is_error: false,
        };
        Self::new(Role::Tool, [Content::from(result)])
    }

    /// Its text parts, in order.
    #[inline]
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(Part::as_text)
    }

    /// Its tool calls, in order.
    #[inline]
    pub fn tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.parts.iter().filter_map(|part| match &part.content {
            Content::ToolCall(call) => Some(&**call),
            _ => None,
        })
    }

    /// Its tool results, in order.
    #[inline]
    pub fn tool_results(&self) -> impl Iterator<Item = &ToolResult> {
        self.parts.iter().filter_map(|part| match &part.content {
            Content::ToolResult(result) => Some(&**result),
            _ => None,
        })
    }
}

named! {
    /// Who speaks in a message.
    #[non_exhaustive]
    pub enum Role as "role" {
        /// The operator.
        System = "system",
        /// The operator, under OpenAI's newer name.
        Developer = "developer",
        /// The user. In Anthropic and Gemini bodies this role also carries tool results.
        User = "user",
        /// The model.
        Assistant = "assistant",
        /// A tool.
        Tool = "tool",
    }
}

impl Role {
    /// Whether this is the operator, under either name.
    #[inline]
    pub fn is_system(self) -> bool {
        matches!(self, Self::System | Self::Developer)
    }
}

/// One piece of a message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What it holds.
    pub content: Content,
    /// Set where the body asks for the prompt up to here to be cached. A top-level
    /// `cache_control` marks no part, and stays in [`Request::extra`](crate::Request::extra).
    pub cache: Option<CacheTtl>,
    /// The other fields, such as `citations` or `thoughtSignature`.
    pub extra: Extra,
}

setters!(Part {
    with_content(content: Content),
    with_cache(cache: Option<CacheTtl>),
    with_extra(extra: Extra),
});

impl Part {
    /// Its text, if it is a text part.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// This part and, if it is a tool result, the parts inside it.
    #[inline]
    pub fn with_nested(&self) -> impl Iterator<Item = &Part> {
        let nested = match &self.content {
            Content::ToolResult(result) => result.parts.as_slice(),
            _ => &[],
        };
        std::iter::once(self).chain(nested)
    }
}

impl From<Content> for Part {
    fn from(content: Content) -> Self {
        Self { content, cache: None, extra: Extra::new() }
    }
}

/// What a part holds. All but text is boxed, which makes a part a third of the size.
///
/// Code that meets a variant which it does not know must fail, or treat its size as unknown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// Text.
    Text(String),
    /// A tool result that is a JSON value, as Gemini's are.
    Json(Box<Value>),
    /// An image, a sound, a video or a document.
    Media(Box<Media>),
    /// The model's call of a tool.
    ToolCall(Box<ToolCall>),
    /// A tool's answer. Its parts hold no further results.
    ToolResult(Box<ToolResult>),
    /// The model's earlier reasoning.
    Thought(Box<Thought>),
    /// Anything else, such as the trace of a hosted tool. It is never counted as nothing.
    Other {
        /// The type that the body gives it.
        kind: String,
        /// The whole part, as written.
        value: Box<Value>,
    },
}

impl Content {
    /// Its own texts, without those of the parts inside a tool's result.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let (name, text) = match self {
            Self::Text(text) => (None, Some(text.into())),
            Self::Json(value) | Self::Other { value, .. } => (None, Some(value.to_string().into())),
            Self::ToolCall(call) => (Some((&call.name).into()), Some(call.arguments.to_text())),
            Self::Thought(thought) => (None, Some((&thought.text).into())),
            Self::Media(media) if let MediaSource::Text(text) = &media.source => {
                (None, Some(text.into()))
            }
            Self::Media(_) | Self::ToolResult(_) => (None, None),
        };
        name.into_iter().chain(text)
    }
}

macro_rules! content_from {
    ($($variant:ident),+) => {$(
        impl From<$variant> for Content {
            fn from(content: $variant) -> Self {
                Self::$variant(Box::new(content))
            }
        }
    )+};
}

content_from!(Media, ToolCall, ToolResult, Thought);

/// How long a cached prompt is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CacheTtl {
    /// The provider's usual few minutes.
    Short,
    /// An hour, at a higher price.
    Hour,
}

impl CacheTtl {
    /// The lifetime as a `cache_control` writes it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Short => "5m",
            Self::Hour => "1h",
        }
    }
}

/// The model's call of a tool.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ToolCall {
    /// The id that its result refers to.
    pub id: Option<String>,
    /// The tool's name.
    pub name: String,
    /// What the tool is given.
    pub arguments: Arguments,
}

setters!(ToolCall {
    with_id(id: Option<String>),
    with_name(name: String),
    with_arguments(arguments: Arguments),
});

impl ToolCall {
    /// A call of the tool `name`, with no id.
    pub fn new(name: impl Into<String>, arguments: Arguments) -> Self {
        Self { id: None, name: name.into(), arguments }
    }
}

/// The arguments of a tool call, in the form that the body had.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Arguments {
    /// A JSON value.
    Json(Value),
    /// A string that is meant to hold JSON, and may not.
    Encoded(String),
    /// The free text given to a custom tool.
    Freeform(String),
}

impl Arguments {
    /// The arguments as a JSON value, if they are one.
    pub fn to_json(&self) -> Option<Cow<'_, Value>> {
        match self {
            Self::Json(value) => Some(Cow::Borrowed(value)),
            Self::Encoded(text) => serde_json::from_str(text).ok().map(Cow::Owned),
            Self::Freeform(_) => None,
        }
    }

    /// The arguments as they were written; compact JSON if they were a value.
    pub fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Json(value) => Cow::Owned(value.to_string()),
            Self::Encoded(text) | Self::Freeform(text) => Cow::Borrowed(text),
        }
    }
}

/// A tool's answer to a call.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ToolResult {
    /// The id of the call that it answers.
    pub call_id: Option<String>,
    /// The tool's name. Readers take it from the call where the body does not repeat it.
    pub name: Option<String>,
    /// Whether a reader took `name` from the call. A gateway that translates the body may not.
    pub is_name_implied: bool,
    /// The answer.
    pub parts: Vec<Part>,
    /// Whether the tool failed.
    pub is_error: bool,
}

setters!(ToolResult {
    with_call_id(call_id: Option<String>),
    with_name(name: Option<String>),
    with_parts(parts: Vec<Part>),
    with_error(is_error: bool),
});

/// Reasoning from an earlier reply, sent back as history.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thought {
    /// The readable reasoning or its summary; empty if there is none.
    pub text: String,
    /// Anthropic's signature over the reasoning. Gemini's can be on any part, so it stays in
    /// [`Part::extra`] as `thoughtSignature` or `thought_signature`.
    pub signature: Option<String>,
    /// The reasoning in encrypted or redacted form.
    pub encrypted: Option<String>,
}

setters!(Thought {
    with_text(text: String),
    with_signature(signature: Option<String>),
    with_encrypted(encrypted: Option<String>),
});
