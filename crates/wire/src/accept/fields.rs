//! The top-level settings of a request, under whichever name it has for them.

use serde_json::Value;
use willfit_core::{Aspect, Format, Quirks, Result};

use super::Call;
use crate::{
    codec::{FORMATS, Spec},
    json::{Patch, spells},
    render::{Job, Purpose, Setting, Target, destination, is_default},
};

/// The sampling settings that a model may refuse, each with the fact that says when.
pub(super) const SAMPLING: [(Setting, Aspect); 7] = [
    (Setting::TEMPERATURE, Aspect::Temperature),
    (Setting::TOP_P, Aspect::TopP),
    (Setting::TOP_K, Aspect::TopK),
    (Setting::FREQUENCY_PENALTY, Aspect::Penalties),
    (Setting::PRESENCE_PENALTY, Aspect::Penalties),
    (Setting::STOP, Aspect::Stop),
    (Setting::LOGPROBS, Aspect::Logprobs),
];

/// The settings that decide what a provider keeps of a call, and whose it is.
const ACCOUNT: [Setting; 6] = [
    Setting::STORE,
    Setting::PROMPT_CACHE_RETENTION,
    Setting::USER,
    Setting::SAFETY_IDENTIFIER,
    Setting::METADATA,
    Setting::LABELS,
];

impl<'a> Call<'a> {
    /// The dotted path and the value of `setting` in the request.
    pub(super) fn setting(self, setting: Setting) -> Option<(&'static str, &'a Value)> {
        let extra = Some(&self.request.extra).filter(|it| !it.is_empty())?;
        let names = FORMATS.iter().flat_map(|spec| spec.settings.names);
        names.filter(|(it, _)| *it == setting).find_map(|&(_, path)| {
            let (mut fields, mut value) = (Some(&**extra), None);
            for name in path.split('.') {
                value = fields?.iter().find(|(written, _)| spells(written, name)).map(|it| it.1);
                fields = value?.as_object();
            }
            Some((path, value.filter(|it| !it.is_null())?))
        })
    }

    /// The same, unless its value asks for what happens anyway.
    pub(super) fn changed(self, setting: Setting) -> Option<(&'static str, &'a Value)> {
        self.setting(setting).filter(|(path, value)| match setting {
            Setting::TEMPERATURE | Setting::TOP_P => value.as_f64() != Some(1.0),
            _ => !is_default(&path.split('.').collect::<Vec<_>>(), value),
        })
    }

    /// Whether the request's other fields are taken to be those of the OpenAI format that it is
    /// sent in, and so are sent too.
    pub(super) fn keeps_other_fields(self) -> bool {
        match self.request.format() {
            Some(Format::OpenAiChat) => {
                matches!(self.format, Format::OpenAiChat | Format::OpenAiResponses)
            }
            Some(Format::OpenAiResponses) => self.format == Format::OpenAiResponses,
            format => format.is_none() && self.format == Format::OpenAiChat,
        }
    }

    /// The fields of a body that passes through which its host refuses, and which shape the reply.
    pub(super) fn refused_by_host(self) -> impl Iterator<Item = &'static str> {
        let extra = &self.request.extra;
        refused(self.model.quirks(), self.format).filter(move |&name| {
            self.keeps_other_fields()
                && extra.get(name).is_some_and(|value| !can_be_left_out(name, value))
        })
    }
}

/// The top-level fields that a host refuses in `format`. Responses defines `reasoning`.
fn refused(quirks: &Quirks, format: Format) -> impl Iterator<Item = &'static str> + use<> {
    let names = quirks.refused.iter().copied();
    names.filter(move |name| format != Format::OpenAiResponses || *name != "reasoning")
}

fn can_be_left_out(name: &str, value: &Value) -> bool {
    let mut names = FORMATS.iter().flat_map(|spec| spec.settings.names);
    is_default(&[name], value)
        || names.any(|(setting, path)| *path == name && setting.purpose == Purpose::Bookkeeping)
}

/// The account settings of the request that its provider does not get.
pub(super) fn left_out(call: Call<'_>) -> Vec<&'static str> {
    let Ok(job) = Job::new(call.request, call.format, Target::new(call.model)) else {
        return Vec::new();
    };
    let is_left_out = |&setting: &Setting| {
        let (path, value) = call.setting(setting)?;
        let is_kept = match call.request.format() == Some(call.format) {
            true => !call.model.quirks().refused.contains(&path),
            false => destination(&job, setting).is_some(),
        };
        // Anthropic's `metadata` is the group that holds its name for the user.
        (!is_kept && value.get("user_id").is_none()).then_some(path)
    };
    ACCOUNT.iter().filter_map(is_left_out).collect()
}

/// Removes the fields that would be refused and that ask for nothing: a default that is spelt out,
/// or bookkeeping. Any other stays, for a call that is forced.
pub(crate) fn drop_refused_defaults(body: &mut Patch<'_>, job: &Job<'_>) -> Result<()> {
    for name in refused(job.quirks(), job.spec.format) {
        if job.request.extra.get(name).is_some_and(|value| can_be_left_out(name, value)) {
            body.remove(name);
        }
    }
    let Some(call) = Call::of(job.request, job.target.model) else { return Ok(()) };
    let takes_one = call.forbids(Aspect::TemperatureWithTopP).is_some()
        && call.setting(Setting::TEMPERATURE).and(call.setting(Setting::TOP_P)).is_some();
    let Spec { settings, .. } = job.spec;
    for (setting, aspect) in SAMPLING {
        let is_refused = call.forbids(aspect).is_some()
            || takes_one && matches!(aspect, Aspect::Temperature | Aspect::TopP);
        if is_refused && call.setting(setting).is_some() && call.changed(setting).is_none() {
            for (_, path) in settings.names.iter().filter(|(it, _)| *it == setting) {
                body.set_at(&path.split('.').collect::<Vec<_>>(), None)?;
            }
        }
    }
    Ok(())
}
