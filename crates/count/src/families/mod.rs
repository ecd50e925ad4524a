//! How each family of models frames a request.
//!
//! A family's `Rules` are the constants that a count depends on, read from the model's
//! [`RuleSet`]. `Rules::of` gives `None` for another family's template, and for a set that lacks a
//! constant that it needs. No template sees the name of a model or of a host, so models with equal
//! rules share one count.

mod access;
mod braces;
mod claude;
mod cohere;
mod deepseek;
mod expansion;
mod gemini;
mod gemma;
pub(crate) mod generic;
mod gpt_oss;
mod grid;
mod grok;
mod llama;
pub(crate) mod margins;
mod mistral;
mod nova;
mod open;
mod openai;
mod result_json;
mod server;
mod template;
pub(crate) mod turns;

use willfit_core::{Request, RequestKind, Rule, RuleSet};

use crate::{
    completion,
    tally::{Share, Tally},
};

macro_rules! families {
    ($($family:ident => $module:ident,)+) => {
        #[derive(PartialEq, Eq, Hash)]
        enum Framing {
            $($family($module::Rules),)+
            Generic,
        }

        impl Framing {
            fn of(rules: &RuleSet) -> Self {
                None$(.or_else(|| $module::Rules::of(rules).map(Self::$family)))+
                    .unwrap_or(Self::Generic)
            }

            fn count(&self, request: &Request, tally: &mut Tally) {
                match self {
                    $(Self::$family(rules) => rules.count(request, tally),)+
                    Self::Generic => generic::count(request, tally),
                }
            }
        }
    };
}

families! {
    OpenAi => openai,
    GptOss => gpt_oss,
    Claude => claude,
    Gemini => gemini,
    Gemma => gemma,
    Mistral => mistral,
    DeepSeek => deepseek,
    Nova => nova,
    Cohere => cohere,
    Llama => llama,
    Open => open,
    Grok => grok,
}

/// All that the count of a chat or a completion depends on, besides the vocabulary.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    framing: Framing,
    /// Whether the id alone has the host run tools, such as a search of the web.
    runs_tools: bool,
    /// Whether the id leaves the model, or a stored prompt, to the host.
    is_routed: bool,
}

impl Rules {
    pub(crate) fn of(rules: &RuleSet) -> Self {
        let (runs_tools, is_routed) = (rules.is_on(Rule::RunsTools), rules.is_on(Rule::Routed));
        Self { framing: Framing::of(rules), runs_tools, is_routed }
    }

    /// These rules, for a request that is or is not translated for OpenAI's Responses.
    pub(crate) fn moved_to_responses(mut self, is_moved: bool) -> Self {
        if let Framing::OpenAi(rules) = &mut self.framing {
            rules.is_moved = is_moved;
        }
        self
    }

    pub(crate) fn count(&self, request: &Request, tally: &mut Tally) {
        match request.prompts() {
            1 => self.framing.count(request, tally),
            _ => self.count_prompts(request, tally),
        }
        if self.runs_tools {
            tally.built_in_tool("this id has the host run tools, whose output it bills as input");
        }
        if self.is_routed {
            tally.unseen("this id lets OpenRouter choose the model or add a stored prompt");
        }
        // Groq and vLLM write these into the prompt, each in its own way.
        let documents = request.extra.get("documents");
        if let Some(documents) =
            documents.filter(|it| !it.is_null() && it.as_array().is_none_or(|it| !it.is_empty()))
        {
            tally.unknown_part(Share::Messages, "documents", documents);
        }
    }

    /// Whether these rules count the passed-through field, or the hosted tool, called `name`.
    pub(crate) fn has_rule(&self, request: &Request, name: &str) -> bool {
        let is_prompt = request.kind == RequestKind::Completion && request.prompts() == 1;
        name == "documents"
            || match &self.framing {
                Framing::OpenAi(_) if is_prompt => name == "suffix",
                Framing::OpenAi(_) => openai::FIELDS.contains(&name),
                Framing::Claude(_) => claude::has_rule(name),
                Framing::Gemini(_) => gemini::FIELDS.contains(&name),
                Framing::Mistral(_) => mistral::FIELDS.contains(&name),
                Framing::Open(_) => open::FIELDS.contains(&name),
                Framing::GptOss(_) => name == "reasoning_details",
                _ => false,
            }
    }

    /// Each prompt is framed alike, so the framing is counted once, around no text.
    fn count_prompts(&self, request: &Request, tally: &mut Tally) {
        let mut empty = request.clone();
        empty.messages.iter_mut().for_each(|message| message.parts.clear());
        let framing = tally.apart(|tally| self.framing.count(&empty, tally));
        completion::each_prompt(request, tally, |prompt, tally| {
            completion::prompt(prompt, tally);
            tally.add(Share::Framing, framing);
        });
    }
}
