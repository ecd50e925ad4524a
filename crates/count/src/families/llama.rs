//! Meta's Llama 3 and 4, and the Llama Guard classifiers.

use willfit_core::{Host, Model, OutputFormat, Request, Role, Span, ToolChoice};

use super::template::{self, Layout, Template, Thoughts, Tools, Trust};
use crate::tally::{Share, Tally};

const LLAMA_3: Template = Template {
    start: 1,
    system: 5,
    no_system: 0,
    user: 5,
    assistant: 5,
    reply: 4,
    call: 7,
    result: 6,
    thoughts: Thoughts::Current,
    tools: Tools::new(60, Layout::Indented),
    trust: Trust::Published,
};
/// Since 3.1 there is always a system turn, which states two dates.
const LLAMA_3_1: Template = Template { start: 26, system: 0, ..LLAMA_3 };
/// A guard's template wraps the conversation in a list of hazards.
const GUARD_3: Template = Template { start: 184, ..LLAMA_3 };
const GUARD_4: Template = Template { start: 191, ..LLAMA_3 };

const GROQ_3_1: Template = Template {
    tools: Tools { preamble: 130, each: 14, forced: 16, layout: Layout::Compact },
    trust: Trust::Fitted,
    ..LLAMA_3_1
};
const GROQ_4: Template = Template {
    call: 29,
    tools: Tools { preamble: 659, each: 0, forced: 12, layout: Layout::Compact },
    trust: Trust::Fitted,
    ..LLAMA_3
};
const OLLAMA_3_1: Template = Template { tools: Tools::new(98, Layout::OllamaJson), ..LLAMA_3 };
const OLLAMA_3_2: Template =
    Template { start: 16, system: 0, tools: Tools::new(83, Layout::OllamaJson), ..LLAMA_3 };
/// The part of Ollama's preamble that goes with the definitions into the user's turn.
const OLLAMA_INSTRUCTIONS: u64 = 51;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    template: Template,
    host: Host,
    /// Whether it sees images as Llama 4 does.
    is_tiled: bool,
}

impl Rules {
    pub(super) fn of(model: &Model) -> Self {
        let name = model.facts.counting.base.as_deref().unwrap_or_default();
        // `3.1.8b.` for both `llama-3.1-8b` and `llama3.1:8b`.
        let rest = name.rsplit("llama").next().unwrap_or_default().replace('-', ".") + ".";
        let is = |start| rest.trim_start_matches(['.', 'v']).starts_with(start);
        let is_dated = ["3.1.", "3.2.", "3.3.", "3p"].into_iter().any(is);
        let mut template = match model.host {
            _ if is("guard.4") => GUARD_4,
            _ if is("guard") => GUARD_3,
            Host::Groq if is("4") => GROQ_4,
            Host::Groq if is_dated => GROQ_3_1,
            Host::Ollama if is("3.2.") => OLLAMA_3_2,
            Host::Ollama if is_dated => OLLAMA_3_1,
            _ if is_dated => LLAMA_3_1,
            _ => LLAMA_3,
        };
        if template.trust != Trust::Fitted {
            template.trust = Trust::at(model.host);
        }
        Self { template, host: model.host, is_tiled: is("4") || is("guard.4") }
    }

    pub(super) fn count(&self, request: &Request, tally: &mut Tally) {
        let mut template = self.template;
        let ends_with_user = request.messages.last().is_some_and(|last| last.role == Role::User);
        match self.host {
            Host::Groq if request.tool_choice == Some(ToolChoice::None) => {
                template.tools = Tools::new(0, Layout::Omitted);
            }
            Host::Ollama if template.tools.layout == Layout::OllamaJson && !ends_with_user => {
                let preamble = template.tools.preamble - OLLAMA_INSTRUCTIONS;
                template.tools = Tools::new(preamble, Layout::Omitted);
            }
            _ => {}
        }
        if self.host == Host::Groq && request.output == Some(OutputFormat::Json) {
            tally.add(Share::Schema, Span::new(0, 16, 16));
        }
        // Llama 3.2 attends to an image from outside the prompt, but hosts bill up to four tiles.
        let image = |w, h| if self.is_tiled { tiles(w, h) } else { Span::new(1, 1601, 6500) };
        template.count(request, &|media, tally| template::image(media, tally, image), tally);
    }
}

/// Up to 16 tiles of 336 px, each with a separator, and then the whole image as one more.
fn tiles(width: u64, height: u64) -> Span {
    const TILE: u64 = 144;
    const MOST: u64 = 16;
    let wanted = width.div_ceil(336) * height.div_ceil(336);
    let cost = |tiles: u64| if tiles > 1 { tiles * (TILE + 1) + TILE + 3 } else { TILE + 3 };
    let tokens = cost(wanted.min(MOST));
    // A larger image is shrunk onto the grid that suits its shape, which may have fewer tiles.
    Span::new(if wanted > MOST { cost(12) } else { tokens }, tokens, cost(MOST))
}
