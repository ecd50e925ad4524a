//! What will get a request refused for another reason than its size.

mod claude;
mod pairing;
mod problem;
pub(crate) mod settings;
mod tools;

use std::collections::HashSet;

use willfit_core::{Capability, Content, Layer, MediaKind, Model, Request, ToolKind};
use willfit_wire::{Objection, Place, model_pointer};

pub(crate) use self::claude::LEAST_THINKING_BUDGET;
pub use self::problem::{Problem, ProblemKind};
use crate::needs::{Needs, mismatch};

/// The `custom_id`s of a batch file so far. A provider refuses a whole file that repeats one.
#[derive(Clone, Debug, Default)]
pub struct CustomIds(HashSet<Box<str>>);

impl CustomIds {
    /// Adds the id of the next line, and gives the problem if an earlier line has it.
    pub fn add(&mut self, id: &str) -> Option<Problem> {
        let message = "an earlier line has this `custom_id`; give each line its own";
        (!self.0.insert(id.into()))
            .then(|| Problem::new(ProblemKind::DuplicateCustomId, "/custom_id".to_owned(), message))
    }
}

/// The problems that follow from `request` and the facts of `model`, whatever the day.
pub(crate) fn of(
    request: &Request,
    needs: &Needs,
    model: &Model,
    objections: &[Objection],
) -> Vec<Problem> {
    let mut problems = missing_capabilities(request, needs, model);
    pairing::check(request, model, &mut problems);
    tools::check(request, model, &mut problems);
    claude::check(request, model, &mut problems);
    problems.extend(settings::problems(objections));
    problems
}

fn missing_capabilities(request: &Request, needs: &Needs, model: &Model) -> Vec<Problem> {
    let first = |is_it: &dyn Fn(&Content) -> bool| {
        let mut parts = Place::parts(request);
        let (place, _) = parts.find(|(_, part)| part.with_nested().any(|it| is_it(&it.content)))?;
        Some(place.pointer(request))
    };
    let media = |kind| first(&|it| matches!(it, Content::Media(media) if media.kind == kind));
    let is_deaf = model.facts.capabilities.get(Capability::Audio) == Some(false);
    let problem = |need| {
        let path = match need {
            Capability::Audio => media(MediaKind::Audio)?,
            Capability::Vision => media(MediaKind::Image)?,
            // `tools` is about the caller's functions. A model without it may have hosted tools.
            Capability::Tools
                if request.tools.iter().any(|it| !matches!(it.kind, ToolKind::Hosted(_))) =>
            {
                "/tools".to_owned()
            }
            Capability::Chat if !refuses_chat(model) => return None,
            Capability::Tools => {
                first(&|it| matches!(it, Content::ToolCall(_) | Content::ToolResult(_)))?
            }
            _ => model_pointer(request).to_owned(),
        };
        Some(Problem::new(ProblemKind::MissingCapability, path, mismatch(model, need)))
    };
    needs.denied(model).chain(is_deaf.then_some(Capability::Audio)).filter_map(problem).collect()
}

/// The catalog also denies `chat` to models that take a chat and are of no use for one, such as
/// those that draw or moderate, so that selection passes them over.
fn refuses_chat(model: &Model) -> bool {
    let has = |other| model.facts.capabilities.get(other) == Some(true);
    let source = model.sources.get(Capability::Chat.as_str());
    has(Capability::Embeddings)
        || has(Capability::Completion)
        || source.is_none_or(|source| source.layer >= Layer::Discovered)
}
