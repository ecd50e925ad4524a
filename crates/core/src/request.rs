use std::{borrow::Cow, fmt, sync::Arc};

use crate::{
    Betas, Content, Extra, Message, Part, RequestBuilder, Schema, Tool, ToolChoice, Tools,
};

/// An LLM request, whichever provider's format it was written in.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// What is asked for.
    pub kind: RequestKind,
    /// The model that the body names, as written.
    pub model: Option<String>,
    /// The conversation. A body's top-level system text is its first message.
    pub messages: Vec<Message>,
    /// The inputs of an embedding request.
    pub inputs: Vec<EmbeddingInput>,
    /// The tools on offer.
    pub tools: Tools,
    /// Whether a tool must be called. A choice of a hosted tool, and Gemini's `VALIDATED`, are
    /// the nearest choice here and also stay in `extra`.
    pub tool_choice: Option<ToolChoice>,
    /// Whether one reply may hold several calls.
    pub parallel_tool_calls: Option<bool>,
    /// The shape that the reply must have.
    pub output: Option<OutputFormat>,
    /// How much the model is asked to think.
    pub reasoning: Reasoning,
    /// The cap on output tokens.
    pub max_tokens: Option<u64>,
    /// How many replies are asked for.
    pub choices: Option<u64>,
    /// Whether the reply is to be streamed.
    pub stream: bool,
    /// Whether the body asks the provider to cut an input that is too long.
    pub truncation: bool,
    /// The window that the body asks a local server to use (Ollama's `num_ctx`).
    pub window: Option<u64>,
    /// The beta features that the call asks for, some of which change Claude's bill. `None` means
    /// that they are not known, and a count's range then covers the common ones.
    pub betas: Option<Betas>,
    /// Whether it is a line of a provider's batch file, and so billed at the batch rates.
    pub in_batch: bool,
    /// The other top-level fields, sampling settings among them.
    pub extra: Extra,
    /// The body that this was read from. What has not been changed since is sent as it is there.
    pub origin: Option<Origin>,
}

setters!(Request {
    with_kind(kind: RequestKind),
    with_model(model: Option<String>),
    with_messages(messages: Vec<Message>),
    with_inputs(inputs: Vec<EmbeddingInput>),
    with_tool_choice(tool_choice: Option<ToolChoice>),
    with_parallel_tool_calls(parallel_tool_calls: Option<bool>),
    with_output(output: Option<OutputFormat>),
    with_reasoning(reasoning: Reasoning),
    with_max_tokens(max_tokens: Option<u64>),
    with_choices(choices: Option<u64>),
    with_stream(stream: bool),
    with_truncation(truncation: bool),
    with_window(window: Option<u64>),
    with_betas(betas: Option<Betas>),
    with_in_batch(in_batch: bool),
    with_extra(extra: Extra),
    with_origin(origin: Option<Origin>),
});

impl Request {
    /// Starts an empty chat request.
    pub fn builder() -> RequestBuilder {
        RequestBuilder::default()
    }

    /// Sets [`tools`](field@Self::tools).
    #[must_use]
    pub fn with_tools(self, tools: Vec<Tool>) -> Self {
        Self { tools: tools.into(), ..self }
    }

    /// The format that this was read from, if it was read at all.
    pub fn format(&self) -> Option<Format> {
        self.origin.as_ref().map(|origin| origin.format)
    }

    /// Asks for these [`betas`](field@Self::betas) too. After this they are known, even if there are none.
    pub fn add_betas(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        self.betas.get_or_insert_default().extend(names);
    }

    /// Whether [`add_betas`](Self::add_betas) with `betas` would change nothing.
    pub fn has_betas(&self, betas: &Betas) -> bool {
        self.betas.as_ref().is_some_and(|own| own.includes(betas))
    }

    /// A copy of this request that has `messages` in place of its own, which are not copied.
    #[must_use]
    pub fn with_other_messages(&self, messages: Vec<Message>) -> Self {
        Self {
            messages,
            model: self.model.clone(),
            inputs: self.inputs.clone(),
            tools: self.tools.clone(),
            tool_choice: self.tool_choice.clone(),
            output: self.output.clone(),
            reasoning: self.reasoning.clone(),
            betas: self.betas.clone(),
            extra: self.extra.clone(),
            origin: self.origin.clone(),
            ..*self
        }
    }

    /// How many prompts there are. Only a completion can list several; each then has the window
    /// to itself and gets its own replies.
    pub fn prompts(&self) -> usize {
        match (self.kind, &self.messages[..]) {
            (RequestKind::Completion, [only]) => {
                let has_media = only.parts.iter().any(|it| matches!(it.content, Content::Media(_)));
                if has_media { 1 } else { only.parts.len().max(1) }
            }
            _ => 1,
        }
    }

    /// Every piece of content in the conversation, including those inside tool results.
    #[inline]
    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        // A check walks these a dozen times, and nested `flat_map`s take three times as long.
        let (mut messages, mut parts, mut nested) = (self.messages.iter(), [].iter(), [].iter());
        std::iter::from_fn(move || {
            if let Some(Part { content, .. }) = nested.next() {
                return Some(content);
            }
            let part: &Part = loop {
                match parts.next() {
                    Some(part) => break part,
                    None => parts = messages.next()?.parts.iter(),
                }
            };
            if let Content::ToolResult(result) = &part.content {
                nested = result.parts.iter();
            }
            Some(&part.content)
        })
    }

    /// All that the request says in words, for a counter of your own: its messages, tool calls and
    /// results, readable reasoning, tools, output schema and embedding inputs. What the body has
    /// as JSON comes as compact JSON. Media is left out, but for documents of plain text.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let json = |schema: &Schema| Cow::Owned(schema.value.to_string());
        let tools = self.tools.iter().flat_map(move |tool| {
            let description = tool.description.as_deref().map(Cow::Borrowed);
            [Some(Cow::Borrowed(&*tool.name)), description, tool.parameters.as_ref().map(json)]
        });
        let schema = match &self.output {
            Some(OutputFormat::Schema { schema, .. }) => Some(json(schema)),
            _ => None,
        };
        let inputs = self.inputs.iter().flat_map(|input| match input {
            EmbeddingInput::Text(text) => vec![Cow::Borrowed(&**text)],
            EmbeddingInput::Tokens(_) => Vec::new(),
            EmbeddingInput::Parts(parts) => {
                parts.iter().flat_map(|it| it.content.texts()).collect()
            }
        });
        self.contents().flat_map(Content::texts).chain(tools.flatten()).chain(schema).chain(inputs)
    }
}

/// What a request asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RequestKind {
    /// The next turn of a conversation.
    #[default]
    Chat,
    /// The continuation of a prompt, which is held as one user message with a part for each
    /// prompt. Token ids are a [`Content::Other`] of kind `tokens`. An Ollama prompt that goes
    /// through the model's chat template is a `Chat`.
    Completion,
    /// A vector for each input.
    Embeddings,
}

named! {
    /// The way that an input is written.
    #[non_exhaustive]
    pub enum Format as "format" {
        /// Plain text.
        Text = "text",
        /// OpenAI's Chat Completions, which many other providers also take.
        OpenAiChat = "openai-chat",
        /// OpenAI's Responses.
        OpenAiResponses = "openai-responses",
        /// OpenAI's Embeddings.
        OpenAiEmbeddings = "openai-embeddings",
        /// Anthropic's Messages.
        Anthropic = "anthropic",
        /// Gemini's `generateContent`.
        Gemini = "gemini",
        /// Ollama's native API.
        Ollama = "ollama",
        /// Bedrock's Converse, and Nova's own bodies. It is read and not sent.
        BedrockConverse = "bedrock-converse",
        /// The plain prompts of Llama, Mistral and Titan on Bedrock. It is read and not sent.
        BedrockInvoke = "bedrock-invoke",
        /// Gemini's Interactions. It is read and not sent.
        GeminiInteractions = "gemini-interactions",
    }
}

/// The body that a request was read from.
#[derive(Clone, PartialEq, Eq)]
pub struct Origin {
    /// Its format.
    pub format: Format,
    /// Its text. `Arc<String>` takes over a caller's buffer where `Arc<str>` would copy it.
    pub body: Arc<String>,
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Origin({}, {} bytes)", self.format, self.body.len())
    }
}

/// One input of an embedding request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EmbeddingInput {
    /// A text.
    Text(String),
    /// Token ids.
    Tokens(Vec<u32>),
    /// Content that is more than plain text, such as an image with its caption.
    Parts(Vec<Part>),
}

/// The shape that a reply must have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Any JSON object.
    Json,
    /// JSON that follows a schema.
    Schema {
        /// The schema's name.
        name: Option<String>,
        /// What the reply is for.
        description: Option<String>,
        /// The schema.
        schema: Schema,
        /// Whether the provider must hold the model to it.
        strict: Option<bool>,
    },
}

/// A request's settings for thinking.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reasoning {
    /// The switch, where the body sets one.
    pub mode: Option<ReasoningMode>,
    /// The effort or level as written, such as `none`, `low` or `high`.
    pub effort: Option<String>,
    /// The tokens allowed for thinking.
    pub budget: Option<u64>,
}

setters!(Reasoning {
    with_mode(mode: Option<ReasoningMode>),
    with_effort(effort: Option<String>),
    with_budget(budget: Option<u64>),
});

impl Reasoning {
    /// The effort in lower case, to compare or to send. Gemini's bodies write it in capitals.
    pub fn level(&self) -> Option<String> {
        self.effort.as_deref().map(str::to_ascii_lowercase)
    }
}

/// Whether a model thinks before it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReasoningMode {
    /// It does not.
    Disabled,
    /// It does.
    Enabled,
    /// It decides for itself.
    Adaptive,
}
