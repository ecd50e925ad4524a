//! Embeddings.

use serde_json::{Value, json};
use willfit_core::{EmbeddingInput, Extra, Request, RequestKind, Result, Usage};

use super::Chat;
use crate::{
    codec::Codec,
    json::{Object, Parsed, Patch},
    read::{Body, settings},
    render::{Fields, Job, object},
    reply::{Assembler, ReplyError, Turn},
};

pub(crate) struct Embed;

impl Codec for Embed {
    fn read(&self, fields: &mut Object<'_>, _: &Body) -> Parsed<Request> {
        fields.need("input", settings::inputs).map(settings::embedding)
    }

    fn write(&self, job: &Job<'_>) -> Result<Extra> {
        job.refuse_if(job.request.kind != RequestKind::Embeddings, "a conversation")?;
        let inputs = job.request.inputs.iter().map(|input| match input {
            EmbeddingInput::Text(text) => json!(text),
            EmbeddingInput::Tokens(ids) => json!(ids),
        });
        Ok(object().with("model", job.model()).with("input", inputs.collect::<Value>()))
    }

    fn address(&self, body: &mut Patch<'_>, job: &Job<'_>) -> Result<()> {
        body.set("model", job.model())
    }

    fn reply(&self, reply: &Value) -> Result<Turn, ReplyError> {
        Chat.reply(reply)
    }

    fn usage(&self, reply: &Value) -> Option<Usage> {
        Chat.usage(reply)
    }

    fn assembler(&self) -> Box<dyn Assembler> {
        Chat.assembler()
    }
}
