//! The words that go with a verdict: why it is what it is, and what to change.

use willfit_catalog::Catalog;
use willfit_core::{Capability, Family, Host, LimitKind, Model, ModelId, NaiveDate, Request};

use crate::{
    Check, Exceeded,
    fit::{Excuse, Fit},
    select::withdrawn,
};

pub(crate) fn notes(check: &Check, fit: Fit, model: &Model) -> Vec<String> {
    let id = &model.id;
    let verdict = match fit {
        Fit::Fits => shared_input_limit(check, model),
        Fit::Exceeds(excess) => Some(remedy(check, excess) + &local_window(check, model)),
        Fit::Excused(Exceeded { limit, by, .. }, excuse) => {
            let why = match excuse {
                Excuse::ShortensReply => "the model takes the request and may end its reply early",
                Excuse::Truncation => "the body asks the provider to cut the input",
                Excuse::BillingUnits => "the excess is billing units that may not fill the window",
            };
            Some(format!("over {limit} by {by}, but {why}"))
        }
        Fit::MayExceed(Exceeded { limit, by, .. }) => {
            Some(format!("the top of the count's range is over {limit} by {by}"))
        }
        Fit::Unbounded => Some("some input is not in the request, so it may be larger".to_owned()),
        Fit::BelowCeiling => Some(format!(
            "the window that is being served is not known and may be smaller{}",
            local_window(check, model)
        )),
        Fit::Unknown => {
            let discover = format!("run `willfit discover {}`, or ", id.provider());
            Some(format!(
                "the limits of {id} are not known; {}set `base_model` or `context_window` under \
                 [models.\"{id}\"] in the configuration",
                if is_own_server(model) { &discover } else { "" }
            ))
        }
    };
    verdict.into_iter().collect()
}

/// What about the request itself a reader of its figures could miss.
pub(crate) fn request_notes(request: &Request) -> Vec<String> {
    let mut notes = Vec::new();
    if let prompts @ 2.. = request.prompts() {
        notes.push(format!("each of the {prompts} prompts has a window; the longest is judged"));
    }
    for (field, value) in [("service_tier", "priority"), ("speed", "fast")] {
        if request.extra.get(field).is_some_and(|it| it == value) {
            notes.push(format!("`{field}: {value}` is billed above the list prices used here"));
        }
    }
    notes
}

pub(crate) fn catalog_notes(catalog: &Catalog, model: &Model, today: NaiveDate) -> Vec<String> {
    let (id, mut notes) = (&model.id, Vec::new());
    if !model.known {
        let mut similar = catalog.suggest(id.as_str());
        // Whoever names a server of their own did not mean a hosted model.
        similar.retain(|it| it.provider() == id.provider() || !is_own_server(model));
        let similar: Vec<_> = similar.iter().map(ModelId::as_str).collect();
        if !similar.is_empty() {
            notes.push(format!(
                "{id} is not in the catalog; did you mean {}?",
                similar.join(" or ")
            ));
        }
    }
    if model.facts.prices.base.input.is_none() {
        let dated = catalog.date().map(|date| format!(" of {date}")).unwrap_or_default();
        notes.push(format!("the catalog{dated} has no price for {id}"));
    }
    notes.extend(withdrawn(model, today).map(|why| format!("{id} is {why}")));
    notes
}

fn is_own_server(model: &Model) -> bool {
    matches!(model.host, Host::Ollama | Host::LlamaCpp | Host::OpenAiCompatible)
}

pub(crate) fn mismatch(model: &Model, need: Capability) -> String {
    format!("{} states that it lacks `{need}`, which the call needs", model.id)
}

fn remedy(check: &Check, Exceeded { limit, by, allowed, index }: Exceeded) -> String {
    if let Some(index) = index {
        return format!("shorten input {index} by {by} tokens, to {allowed}");
    }
    let window_room = check.reserved_output.saturating_sub(by);
    let cap = check.output_room.unwrap_or(window_room);
    match limit {
        LimitKind::BatchInputs | LimitKind::BatchTokens => {
            const SHOWN: usize = 8;
            let points: Vec<_> = check.splits.iter().take(SHOWN).map(usize::to_string).collect();
            let more = if check.splits.len() > SHOWN { ", …" } else { "" };
            let (requests, points) = (check.splits.len() + 1, points.join(", "));
            format!("split it into {requests} requests, starting anew at input {points}{more}")
        }
        LimitKind::MaxOutput => format!("an output cap of {} would fit", allowed.min(cap.max(1))),
        LimitKind::ContextWindow
            if cap >= window_room.max(1) && check.reserved_output < allowed =>
        {
            format!("an output cap of {cap} would fit, or remove {by} input tokens")
        }
        LimitKind::ContextWindow if cap > 0 => format!("an output cap of {cap} would fit"),
        _ => format!("remove {by} input tokens (`willfit trim`), or choose a roomier model"),
    }
}

/// Both windows of a local model, and how to raise the one that is served.
fn local_window(check: &Check, model: &Model) -> String {
    let Some(trained) = check.trained_window else { return String::new() };
    let setting = match model.host {
        Host::Ollama => "`options.num_ctx` in the request or `num_ctx` in the Modelfile",
        Host::LlamaCpp => "`--ctx-size` on the server",
        _ => "the context length on the server",
    };
    match check.limits.context_window {
        Some(served) if served < trained => format!(
            "; the model is served with a window of {served} and was trained for {trained}, so \
             you can raise {setting}"
        ),
        None if check.exceeded.is_none() => {
            format!("; the model was trained for {trained}, and {setting} sets its window")
        }
        _ => format!("; the model was trained for {trained} and cannot be served with more"),
    }
}

/// Google describes Gemini's input limit as covering the output too, though it is not seen to
/// refuse such a request.
fn shared_input_limit(check: &Check, model: &Model) -> Option<String> {
    let limit = check.limits.max_input?.get();
    let over = check.count.tokens.saturating_add(check.reserved_output) > limit;
    (over && model.facts.counting.family == Some(Family::Gemini))
        .then(|| format!("input and reserved output are over {limit}; a long reply may end early"))
}
