//! Chat Completions, with the additions of the providers that copy it, and plain completions.

mod address;
mod read;
mod reply;
mod stream;
mod write;

use serde_json::Value;
use willfit_core::{Extra, Request, Result, Usage};

use crate::{
    codec::Codec,
    json::{Object, Parsed, Patch},
    read::Body,
    render::Job,
    reply::{Assembler, ReplyError, Turn},
};

pub(crate) struct Chat;

impl Codec for Chat {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }

    fn write(&self, job: &Job<'_>) -> Result<Extra> {
        write::body(job)
    }

    fn address(&self, body: &mut Patch<'_>, job: &Job<'_>) -> Result<()> {
        address::for_sending(body, job)
    }

    fn for_counting(&self, _: &mut Patch<'_>, _: &Job<'_>) -> Result<()> {
        // llama.cpp counts the body as it would be sent.
        Ok(())
    }

    fn reply(&self, reply: &Value) -> Result<Turn, ReplyError> {
        reply::turn(reply)
    }

    fn usage(&self, reply: &Value) -> Option<Usage> {
        super::usage::read(reply)
    }

    fn assembler(&self) -> Box<dyn Assembler> {
        Box::<stream::Stream>::default()
    }
}
