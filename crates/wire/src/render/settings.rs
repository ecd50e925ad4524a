//! The top-level fields that have no place in a request, from one format's names to another's.

use serde_json::{Value, json};
use willfit_core::{Format, RequestKind, Result, Service};

use super::{
    Job, Setting,
    fields::{find, is_blank},
    setting::Purpose,
};
use crate::{
    codec::{FORMATS, Spec},
    conditions::is_any,
    json::{JsonMap, spells},
};

/// The hosts' names for their standard `service_tier`, with OpenAI's first.
pub(crate) const STANDARD_TIERS: &[&str] = &["default", "on_demand", "standard_only"];

/// The fields of Chat Completions that Responses lacks, besides the settings that formats share.
#[rustfmt::skip]
const CHAT_ONLY: &[&str] = &[
    "audio", "function_call", "logit_bias", "modalities", "prediction", "response_format",
    "thinking", "web_search_options",
];

/// What a format takes besides the content of a request, for translating into it and out of it.
pub(crate) struct Settings {
    /// The dotted path of each setting. Of two paths for one setting, the first is written.
    pub(crate) names: &'static [(Setting, &'static str)],
    /// The path of a setting at the job's host, given its path in `names`; `None` if the host does
    /// not take it.
    pub(crate) at_host: fn(&Job<'_>, Setting, Option<&'static str>) -> Option<&'static str>,
    /// The objects that the writer makes itself, which a request may spell in another case.
    pub(crate) groups: &'static [&'static str],
    /// The fields of messages, parts and tools that bear on the reply.
    pub(crate) binding_fields: &'static [&'static str],
    /// Those that only record where a message came from.
    pub(crate) bookkeeping_fields: &'static [&'static str],
    /// Whether the format takes this id for a tool call.
    pub(crate) takes_call_id: fn(&str) -> bool,
    pub(crate) takes_message_names: bool,
    pub(crate) takes_several_choices: bool,
    pub(crate) takes_several_prompts: bool,
    /// Whether every host of the format can be asked to cut a long input.
    pub(crate) takes_truncation: bool,
}

impl Settings {
    pub(crate) const NONE: Self = Self {
        names: &[],
        at_host: |_, _, path| path,
        groups: &[],
        binding_fields: &[],
        bookkeeping_fields: &[],
        takes_call_id: |_| true,
        takes_message_names: false,
        takes_several_choices: false,
        takes_several_prompts: false,
        takes_truncation: false,
    };
}

/// Adds the request's `extra` fields to `body`, and refuses those that it has no place for.
pub(super) fn translate(job: &Job<'_>, body: &mut JsonMap) -> Result<()> {
    let (request, Spec { settings, layout, .. }) = (job.request, job.spec);
    let lacks_choices = !settings.takes_several_choices && !job.is_count;
    job.refuse_if(request.choices > Some(1) && lacks_choices, "several choices")?;
    job.refuse_if(request.window.is_some() && layout.window.is_empty(), "`options.num_ctx`")?;
    let embeds = request.kind == RequestKind::Embeddings;
    let truncates = settings.takes_truncation || job.quirks().compresses_context && !embeds;
    job.refuse_if(request.truncation && !truncates, "a request for truncation")?;
    request.extra.iter().try_for_each(|(name, value)| field(job, body, &[name], value))
}

fn field(job: &Job<'_>, body: &mut JsonMap, path: &[&str], value: &Value) -> Result<()> {
    // A request may have been given another format's fields in code, so all names are known.
    let own = job.request.format().and_then(Spec::find);
    let names = || own.iter().chain(FORMATS).flat_map(|spec| spec.settings.names);
    let setting = names().find(|(_, it)| is_path(it, path)).map(|&(setting, _)| setting);
    let is_group = names().any(|(_, it)| begins(it, path) && !is_path(it, path));
    // OpenAI's `metadata` is one setting, and Anthropic's is a group.
    let is_whole = setting.is_some() && value.get("user_id").is_none();
    if let Some(group) = value.as_object().filter(|_| is_group && !is_whole) {
        let mut members = group.iter().map(|(name, value)| ([path, &[name]].concat(), value));
        return members.try_for_each(|(path, value)| field(job, body, &path, value));
    }
    // Together takes the number of alternatives here, as a plain completion does.
    let is_chat = job.request.kind == RequestKind::Chat;
    if path == ["logprobs"] && value.is_u64() && is_chat && job.spec.format != Format::OpenAiChat {
        field(job, body, path, &Value::Bool(true))?;
        return field(job, body, &["top_logprobs"], value);
    }
    let can_be_left_out = setting.is_some_and(|it| match it.purpose {
        Purpose::Sampling => job.is_count,
        Purpose::Input => false,
        Purpose::Bookkeeping => true,
    });
    let groups = job.spec.settings.groups;
    match setting.and_then(|setting| destination(job, setting)) {
        Some(to) => {
            // Only Chat Completions takes one stop sequence outside a list.
            let needs_list = setting == Some(Setting::STOP) && value.is_string();
            // Google's SDKs write `topK` as a fraction.
            let whole =
                value.as_f64().filter(|it| setting == Some(Setting::TOP_K) && it.fract() == 0.0);
            let value = match whole {
                Some(whole) => json!(whole as i64),
                None if needs_list => json!([value]),
                None => value.clone(),
            };
            put(body, groups, &to.split('.').collect::<Vec<_>>(), value);
        }
        None if setting.is_none() && job.is_native() => put(body, groups, path, value.clone()),
        None if setting.is_none()
            && job.is_rerouted()
            && !CHAT_ONLY.contains(&path[0])
            && !value.is_null()
            && (path.len() == 1 || !is_default(path, value))
            && *value != "on_demand"
            // A stray `input` must not take the place of the messages.
            && find(body, path).is_none_or(|written| written == value) =>
        {
            put(body, groups, path, value.clone());
        }
        None if is_default(path, value) || can_be_left_out => {}
        None if path[0] == "metadata" => {}
        None if let Some(name) = shared_name(job, path, value) => {
            put(body, groups, &[name], value.clone());
        }
        None => return Err(job.refuse_named("the setting", &path.join("."))),
    }
    Ok(())
}

/// The target's name for a setting that it shares only for some values, or only at some hosts.
fn shared_name(job: &Job<'_>, path: &[&str], value: &Value) -> Option<&'static str> {
    let (format, tiers) = (job.spec.format, job.quirks().service_tiers);
    if path == ["provider"] {
        let is_router = job.target.model.host.row().service == Service::Router;
        return (is_router && format == Format::OpenAiChat).then_some("provider");
    }
    let tier = value.as_str().filter(|it| ["flex", "priority"].contains(it))?;
    let is_taken = is_path("serviceTier", path) && (tiers.is_empty() || tiers.contains(&tier));
    match format {
        Format::OpenAiChat | Format::OpenAiResponses if is_taken => Some("service_tier"),
        Format::Gemini if is_taken => Some("serviceTier"),
        _ => None,
    }
}

pub(crate) fn destination(job: &Job<'_>, setting: Setting) -> Option<&'static str> {
    let settings = &job.spec.settings;
    let path = settings.names.iter().find(|(it, _)| *it == setting).map(|&(_, path)| path);
    (settings.at_host)(job, setting, path)
}

/// Whether a setting asks for what happens anyway.
pub(crate) fn is_default(path: &[&str], value: &Value) -> bool {
    let is_named =
        |names: &[&str]| path.last().is_some_and(|it| names.iter().any(|name| spells(it, name)));
    match value {
        Value::Bool(on) => {
            !on && is_named(&[
                "background",
                "echo",
                "exclude",
                "logprobs",
                "responseLogprobs",
                "raw",
            ])
        }
        Value::Number(number) => {
            number.as_f64() == Some(0.0)
                && is_named(&["frequencyPenalty", "presencePenalty", "topLogprobs"])
        }
        Value::String(text) => {
            text.is_empty()
                || is_named(&["service_tier"])
                    && (is_any(text, &["auto"]) || is_any(text, STANDARD_TIERS))
        }
        Value::Array(items) if is_named(&["modalities", "responseModalities"]) => {
            items.iter().all(|item| item.as_str().is_some_and(|it| is_any(it, &["text"])))
        }
        Value::Object(fields) if is_named(&["reasoning"]) => {
            fields.iter().all(|(name, value)| is_default(&[name], value))
        }
        // An empty object can switch a feature on, as `web_search_options` does.
        Value::Object(fields) => fields.is_empty() && is_named(&["logit_bias"]),
        _ => is_blank(value),
    }
}

fn begins(dotted: &str, path: &[&str]) -> bool {
    let mut names = dotted.split('.');
    path.iter().all(|written| names.next().is_some_and(|it| spells(written, it)))
}

fn is_path(dotted: &str, path: &[&str]) -> bool {
    begins(dotted, path) && dotted.split('.').count() == path.len()
}

fn put(body: &mut JsonMap, groups: &[&str], path: &[&str], value: Value) {
    let [name, rest @ ..] = path else { return };
    let name = groups.iter().find(|it| spells(name, it)).unwrap_or(name);
    match (body.entry(*name).or_insert_with(|| json!({})), value) {
        (Value::Object(group), value) if !rest.is_empty() => put(group, groups, rest, value),
        (Value::Object(group), Value::Object(more)) => group.extend(more),
        (slot, value) => *slot = value,
    }
}
