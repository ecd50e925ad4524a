//! Embeddings.

use serde_json::{Value, json};
use willfit_core::{EmbeddingInput, RequestKind, Result};

use super::CHAT;
use crate::{
    codec::Codec,
    json::JsonMap,
    read::settings,
    render::{Fields, Job, object},
};

pub(crate) const EMBED: Codec = Codec {
    read: |fields, _| fields.need("input", settings::inputs).map(settings::embedding),
    write,
    for_sending: |body, job| body.set("model", job.model()),
    for_counting: None,
    ..CHAT
};

fn write(job: &Job<'_>) -> Result<JsonMap> {
    job.refuse_if(job.request.kind != RequestKind::Embeddings, "a conversation")?;
    let inputs = job.request.inputs.iter().map(|input| match input {
        EmbeddingInput::Text(text) => json!(text),
        EmbeddingInput::Tokens(ids) => json!(ids),
    });
    Ok(object().with("model", job.model()).with("input", inputs.collect::<Value>()))
}
