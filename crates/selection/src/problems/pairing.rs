//! Tool calls and results that do not pair up.

use std::collections::VecDeque;

use foldhash::HashMap;
use willfit_core::{Content, Format, Model, Request, Role, Service};
use willfit_wire::Place;

use super::problem::{Problem, ProblemKind};

const NO_CALL: &str = "this tool result does not follow a call that it answers; restore the call \
                       or remove the result";
const NO_RESULT: &str =
    "this tool call is not followed by its result; add the result or remove the call";

pub(super) fn check(request: &Request, model: &Model, problems: &mut Vec<Problem>) {
    // A local server writes whatever it is given into its chat template.
    if model.host.row().service == Service::Local {
        return;
    }
    let format = request.format();
    // Gemini pairs by position, whatever the ids, and takes text among the results.
    let by_position = matches!(format, Some(Format::Gemini | Format::Ollama));
    let has_async_tool = request.tools.iter().any(|tool| is_set(tool.extra.get("async")));
    // In these cases a result may come at any later point.
    let is_loose = has_async_tool || format == Some(Format::OpenAiResponses);
    let is_reference =
        |it: &Content| matches!(it, Content::Other { kind, .. } if kind == "item_reference");
    let has_references = is_loose && request.contents().any(is_reference);
    // The calls that the first results answer may be stored with the provider.
    let mut has_unseen_calls = has_references || !willfit_wire::server_state(request).is_empty();

    // The calls of the latest reply by id, each until it is answered.
    let mut open: HashMap<Option<&str>, VecDeque<Place>> = HashMap::default();
    let (mut orphans, mut unanswered, mut previous) = (Vec::new(), Vec::new(), Role::User);
    for (place, part) in Place::parts(request) {
        let role = request.messages[place.message].role;
        let is_result = matches!(part.content, Content::ToolResult(_));
        let ends_exchange = match role {
            Role::Assistant => previous != Role::Assistant,
            Role::User => !is_result && !by_position,
            _ => false,
        };
        if ends_exchange && !is_loose {
            if !open.is_empty() {
                unanswered.extend(open.drain().flat_map(|(_, calls)| calls));
                // Or each later exchange would walk the buckets of the largest.
                open.shrink_to(16);
            }
            has_unseen_calls &= role != Role::Assistant;
        }
        previous = if role.is_system() { previous } else { role };
        match &part.content {
            Content::ToolCall(call) => {
                let id = call.id.as_deref().filter(|_| !by_position);
                open.entry(id).or_default().push_back(place);
            }
            Content::ToolResult(result) => {
                match open.get_mut(&result.call_id.as_deref().filter(|_| !by_position)) {
                    Some(calls) => _ = calls.pop_front(),
                    None if has_unseen_calls => {}
                    None => orphans.push(place),
                }
            }
            // A call of another type, such as a tool search, may be answered like a function's.
            Content::Other { value, .. } => {
                if let Some(id) = value["call_id"].as_str() {
                    open.entry(Some(id)).or_default();
                }
            }
            _ => {}
        }
    }
    if !has_async_tool && !has_references {
        unanswered.extend(open.into_values().flatten());
    }
    unanswered.sort_unstable();
    let mut report = |places: Vec<Place>, kind, message| {
        problems.extend(places.iter().map(|it| Problem::new(kind, it.pointer(request), message)));
    };
    report(orphans, ProblemKind::ToolResultWithoutCall, NO_CALL);
    report(unanswered, ProblemKind::ToolCallWithoutResult, NO_RESULT);
}

fn is_set(flag: Option<&serde_json::Value>) -> bool {
    flag.is_some_and(|flag| flag != false)
}
