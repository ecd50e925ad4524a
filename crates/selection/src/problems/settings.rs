//! The settings that a model would refuse. Unlike the other problems, these keep a call from being
//! sent, because another model may well take them.

use willfit_core::{Model, Request};
use willfit_wire::{Objection, changes, objections};

use super::{
    claude,
    problem::{Problem, ProblemKind},
};

/// The problems that the provider's own word proves.
pub(super) fn problems(objections: &[Objection]) -> impl Iterator<Item = Problem> {
    let proven = objections.iter().filter(|it| it.is_proven);
    proven.map(|it| Problem::new(ProblemKind::UnsupportedSetting, it.path.clone(), &it.message))
}

/// Every setting for which `model` is sure to refuse `request`.
pub(crate) fn refusals(request: &Request, model: &Model) -> Vec<Problem> {
    let mut found: Vec<_> = problems(&objections(request, model)).collect();
    if claude::is_claude(model) {
        found.extend(claude::thinking_budget(request, model));
        found.extend(claude::forced_call(request));
    }
    found
}

/// How `request` is changed for `model`, and what only a data set says that it would refuse.
pub(crate) fn notes(request: &Request, model: &Model, objections: &[Objection]) -> Vec<String> {
    let suspected = objections.iter().filter(|it| !it.is_proven);
    let suspected = suspected.map(|it| format!("a data set says that {}", it.message));
    changes(request, model).into_iter().chain(suspected).collect()
}
