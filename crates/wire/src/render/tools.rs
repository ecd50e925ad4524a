//! Tools and their calls on their way into a format.

use std::{
    borrow::Cow,
    collections::{HashMap, VecDeque},
};

use serde_json::{Value, json};
use willfit_core::{Arguments, Error, Result, Tool, ToolCall, ToolKind, ToolResult};

use super::{Fields, Job, object};
use crate::json::JsonMap;

impl Job<'_> {
    /// Each of the request's tools, as `write` gives it.
    pub(crate) fn tools(&self, write: fn(&Self, &Tool) -> Result<JsonMap>) -> Result<Vec<JsonMap>> {
        let is_nameless = |tool: &Tool| tool.kind == ToolKind::Function && tool.name.is_empty();
        let has_nameless = !self.is_edit() && self.request.tools.iter().any(is_nameless);
        self.refuse_if(has_nameless, "a function without a name")?;
        self.request.tools.iter().map(|tool| write(self, tool)).collect()
    }

    /// A function's name, description and schema.
    pub(crate) fn function(&self, tool: &Tool) -> JsonMap {
        object()
            .with("name", &*tool.name)
            .with("description", tool.description.clone())
            .with("parameters", tool.parameters.as_ref().map(|it| self.json_schema(it)))
    }

    pub(crate) fn refuse_tool(&self, tool: &Tool) -> Error {
        match &tool.kind {
            ToolKind::Hosted(kind) => self.refuse_named("the hosted tool", kind),
            _ => self.refuse("a custom tool that takes free text"),
        }
    }

    /// A call's arguments, for a format that takes only an object.
    pub(crate) fn arguments(&self, call: &ToolCall) -> Result<Value> {
        if matches!(&call.arguments, Arguments::Encoded(text) if text.trim().is_empty()) {
            return Ok(json!({}));
        }
        let arguments = call.arguments.to_json().filter(|json| json.is_object());
        let arguments = arguments.map(Cow::into_owned);
        arguments.ok_or_else(|| self.refuse("a tool call whose arguments are not a JSON object"))
    }

    /// Whether the request forbids several calls in one reply.
    pub(crate) fn bans_parallel_calls(&self) -> bool {
        self.request.parallel_tool_calls == Some(false) && !self.request.tools.is_empty()
    }

    /// Refuses a ban on parallel calls, for a format that has none.
    pub(crate) fn allow_parallel_calls(&self) -> Result<()> {
        self.refuse_if(self.bans_parallel_calls(), "`parallel_tool_calls: false`")
    }
}

/// Makes ids for calls that have none, or one that the target would reject, and gives each to the
/// call's result.
#[derive(Default)]
pub(crate) struct CallIds {
    made: usize,
    replaced: HashMap<String, String>,
    unanswered: HashMap<String, VecDeque<String>>,
}

impl CallIds {
    pub(crate) fn of_call(&mut self, job: &Job<'_>, call: &ToolCall) -> String {
        let id = call.id.clone().filter(|id| takes_id(job, id)).unwrap_or_else(|| {
            self.made += 1;
            let made = format!("call{:05}", self.made);
            self.replaced.extend(call.id.clone().map(|id| (id, made.clone())));
            made
        });
        self.unanswered.entry(call.name.clone()).or_default().push_back(id.clone());
        id
    }

    pub(crate) fn of_result(&mut self, job: &Job<'_>, result: &ToolResult) -> Result<String> {
        let next = result.name.as_ref().and_then(|name| self.unanswered.get_mut(name)?.pop_front());
        let own = result.call_id.as_ref().map(|id| self.replaced.get(id).unwrap_or(id).clone());
        own.or(next).ok_or_else(|| job.refuse("a tool result without its call"))
    }
}

fn takes_id(job: &Job<'_>, id: &str) -> bool {
    suits_host(job.quirks().call_ids, id) && (job.spec.settings.takes_call_id)(id)
}

/// Whether a host with this `rule` takes `id` for a tool call.
pub(crate) fn suits_host(rule: willfit_core::CallIds, id: &str) -> bool {
    match rule {
        willfit_core::CallIds::NineCharacters => {
            id.len() == 9 && id.bytes().all(|it| it.is_ascii_alphanumeric())
        }
        _ => true,
    }
}
