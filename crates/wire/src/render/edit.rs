//! Brings the body that a request was read from up to date with the request.
//!
//! A request's fields are public, so nothing tells when one is changed. The body is read again and
//! compared. Only what differs is written anew, which keeps the provider's cache and its signatures
//! valid for the rest.

use std::{borrow::Cow, collections::HashSet};

use serde_json::Value;
use willfit_core::{Arguments, Extra, Message, Origin, Request, RequestKind, Result};

use super::{
    Fields, Job,
    fields::{find, overlay},
    splice,
};
use crate::{
    json::{JsonMap, Patch},
    read::reread,
};

/// The body for `job`, whose request was read from `origin`.
pub(super) fn apply<'a>(job: &Job<'_>, origin: &'a Origin) -> Result<Cow<'a, str>> {
    let layout = &job.spec.layout;
    let (now, before) = (job.request, reread(origin)?);
    let is_content_changed =
        now.kind != before.kind || now.inputs != before.inputs || now.messages != before.messages;
    let settings = changed_settings(job, &before)?;
    if !is_content_changed && settings.is_empty() && now.extra == before.extra {
        return Ok(Cow::Borrowed(&origin.body));
    }
    let calls = now.messages.iter().flat_map(Message::tool_calls);
    let custom_calls = calls.filter(|call| matches!(call.arguments, Arguments::Freeform(_)));
    let custom_calls: HashSet<_> = custom_calls.filter_map(|call| call.id.as_deref()).collect();
    let job = &Job { edit: Some(&custom_calls), ..*job };

    if [now.kind, before.kind].contains(&RequestKind::Embeddings) {
        // Gemini repeats the settings beside each input, so the two cannot be changed apart.
        let mut whole = job.write(now)?.with("model", before.model);
        overlay(&mut whole, &now.extra);
        return Ok(Value::Object(whole).to_string().into());
    }
    let (mut text, mut changes) = (Cow::Borrowed(origin.body.as_str()), Vec::new());
    changed_fields(&before.extra, &now.extra, &mut Vec::new(), &mut changes);
    if is_content_changed {
        let (system, listed) = splice::split(layout, &now.messages, &before.messages);
        let spliced = (now.kind == before.kind)
            .then(|| splice::list(job, &origin.body, &listed, &before.messages))
            .transpose()?;
        match spliced.flatten() {
            Some(spliced) => text = spliced.into(),
            None => {
                let messages = listed.iter().copied().map(splice::in_list).collect();
                let content = shell(now).with_messages(messages);
                changes.extend(taken(&job.write(&content)?, layout.content, &JsonMap::new()));
            }
        }
        if system != splice::split(layout, &before.messages, &before.messages).0 {
            let written = splice::system(job, &system)?;
            changes.push((vec![layout.system], written));
        }
    }
    for (paths, setting) in settings {
        changes.extend(taken(&job.write(&setting)?, paths, &now.extra));
    }
    if changes.is_empty() {
        return Ok(text);
    }
    let mut body = Patch::open(&text, layout.list)?;
    layout.wrapper.map_or(Ok(()), |wrapper| body.flatten(wrapper))?;
    changes.iter().try_for_each(|(path, value)| body.set_at(path, value.as_ref()))?;
    Ok(body.to_json().into())
}

/// A field to set, or with `None` to remove.
type Change<'a> = (Vec<&'a str>, Option<Value>);

/// For each setting that was changed, where the body has it and a request that holds only that.
fn changed_settings(
    job: &Job<'_>,
    before: &Request,
) -> Result<Vec<(&'static [&'static str], Request)>> {
    let (now, layout) = (job.request, &job.spec.layout);
    let mut changed = Vec::new();
    let mut compare =
        |differs: bool, name: &str, paths: &'static [_], set: &dyn Fn(&mut Request)| {
            if differs {
                job.refuse_if(paths.is_empty(), name)?;
                let mut setting = shell(now).with_kind(RequestKind::Chat);
                set(&mut setting);
                changed.push((paths, setting));
            }
            Ok::<_, willfit_core::Error>(())
        };
    compare(now.tools != before.tools, "tools", layout.tools, &|it| it.tools = now.tools.clone())?;
    let choice = |it: &Request| (it.tool_choice.clone(), it.parallel_tool_calls);
    compare(choice(now) != choice(before), "a choice of tool", layout.tool_choice, &|it| {
        (it.tool_choice, it.parallel_tool_calls) = choice(now);
        // A ban on parallel calls is written only beside tools.
        it.tools = now.tools.clone();
    })?;
    compare(now.output != before.output, "an output format", layout.output, &|it| {
        it.output = now.output.clone();
    })?;
    compare(now.reasoning != before.reasoning, "reasoning", layout.reasoning, &|it| {
        it.reasoning = now.reasoning.clone();
    })?;
    let replies = |it: &Request| it.choices.unwrap_or(1);
    compare(replies(now) != replies(before), "several choices", layout.choices, &|it| {
        it.choices = now.choices;
    })?;
    // A cap and a window are set for sending, so here they need only go.
    compare(now.max_tokens.is_none() && before.max_tokens.is_some(), "", layout.cap, &|_| {})?;
    compare(now.window != before.window, "`options.num_ctx`", layout.window, &|_| {})?;
    compare(
        now.truncation != before.truncation,
        "a change of truncation",
        layout.truncation,
        &|it| {
            it.truncation = now.truncation;
        },
    )?;
    Ok(changed)
}

/// The changes that turn the passed-through fields `before` into those `now`.
fn changed_fields<'a>(
    before: &'a JsonMap,
    now: &'a JsonMap,
    path: &mut Vec<&'a str>,
    changes: &mut Vec<Change<'a>>,
) {
    for name in now.keys().chain(before.keys().filter(|name| !now.contains_key(*name))) {
        path.push(name);
        match (before.get(name), now.get(name)) {
            (before, now) if before == now => {}
            // The body may have more in this object, which the reader took.
            (None | Some(Value::Object(_)), Some(Value::Object(now))) if !now.is_empty() => {
                changed_fields(
                    before.get(name).and_then(Value::as_object).unwrap_or(&NONE),
                    now,
                    path,
                    changes,
                );
            }
            (Some(Value::Object(before)), None) if !before.is_empty() => {
                changed_fields(before, &NONE, path, changes);
            }
            (_, now) => changes.push((path.clone(), now.cloned())),
        }
        path.pop();
    }
}

static NONE: Extra = Extra::new();

/// What `written` has at each of `paths`, with what `extra` holds inside those fields.
fn taken(written: &JsonMap, paths: &[&'static str], extra: &JsonMap) -> Vec<Change<'static>> {
    let change = |dotted: &&'static str| {
        let path: Vec<_> = dotted.split('.').collect();
        let value = find(written, &path).cloned().map(|value| match (value, find(extra, &path)) {
            (Value::Object(own), Some(Value::Object(passed))) => {
                let mut both = passed.clone();
                overlay(&mut both, &own);
                both.into()
            }
            (value, _) => value,
        });
        (path, value)
    };
    paths.iter().map(change).collect()
}

/// An empty request of the same kind and format.
pub(super) fn shell(request: &Request) -> Request {
    Request::default().with_kind(request.kind).with_origin(request.origin.clone())
}
