use serde_json::Value;
use willfit_core::{Content, Finish};

use super::read;
use crate::{
    json::{Fault, Json, Object},
    read::Body,
    reply::{ReplyError, Turn},
};

pub(super) fn turn(reply: &Value) -> Result<Turn, ReplyError> {
    let choice = &reply["choices"][0];
    let finish = match choice["finish_reason"].as_str() {
        _ if choice["message"]["refusal"].as_str().is_some_and(|it| !it.is_empty()) => {
            Finish::Filtered
        }
        Some("stop") => Finish::Stop,
        Some("tool_calls" | "function_call") => Finish::ToolCalls,
        Some("length") => Finish::OutputCap,
        Some("model_length") => Finish::WindowFull,
        Some("content_filter") => Finish::Filtered,
        // vLLM's and DeepSeek's.
        Some(reason @ ("abort" | "insufficient_system_resource")) => {
            Finish::Interrupted(reason.into())
        }
        other => Turn::other_finish(other),
    };
    if let Some(text) = choice["text"].as_str() {
        return Ok(Turn::new(vec![Content::Text(text.to_owned()).into()], finish));
    }
    let fields =
        choice["message"].as_object().ok_or_else(|| Fault::missing("choices[0].message"))?;
    let mut fields = Object::from(fields);
    fields.append(Object::of("role", Json::String("assistant".into())));
    let mut message = read::message(fields, &Body::default())?;
    // Hosts add fields to a reply that they reject in a request.
    message.extra.retain(|name, _| name == "reasoning_details" || name == "extra_content");
    Ok(Turn { message, finish })
}
