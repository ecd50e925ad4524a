//! How each family of models frames a request.
//!
//! A family's `Rules` are the constants that a count depends on, looked up from the model. Models
//! with equal rules share one count, so rules hold no model names.

mod claude;
mod deepseek;
mod gemini;
mod gemma;
pub(crate) mod generic;
mod gpt_oss;
mod grok;
mod llama;
mod mistral;
mod openai;
mod qwen;
mod template;
pub(crate) mod turns;

use willfit_core::{Family, Model, Request};

use crate::tally::Tally;

macro_rules! families {
    ($($family:ident => $module:ident,)+) => {
        #[derive(PartialEq, Eq, Hash)]
        pub(crate) enum Rules {
            $($family($module::Rules),)+
            Generic,
        }

        impl Rules {
            pub(crate) fn of(model: &Model) -> Self {
                match model.facts.counting.family {
                    $(Some(Family::$family) => Self::$family($module::Rules::of(model)),)+
                    None => Self::Generic,
                }
            }

            pub(crate) fn count(&self, request: &Request, tally: &mut Tally) {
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
    Mistral => mistral,
    DeepSeek => deepseek,
    Llama => llama,
    Qwen => qwen,
    Grok => grok,
}
