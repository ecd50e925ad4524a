//! Anthropic's Messages, also as Bedrock and Vertex take them.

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

pub(crate) struct Anthropic;

impl Codec for Anthropic {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }

    fn write(&self, job: &Job<'_>) -> Result<Extra> {
        write::body(job)
    }

    fn address(&self, body: &mut Patch<'_>, job: &Job<'_>) -> Result<()> {
        address::for_sending(body, job)
    }

    fn for_counting(&self, body: &mut Patch<'_>, _: &Job<'_>) -> Result<()> {
        body.keep_only(address::COUNTED);
        Ok(())
    }

    fn reply(&self, reply: &Value) -> Result<Turn, ReplyError> {
        reply::turn(reply)
    }

    fn usage(&self, reply: &Value) -> Option<Usage> {
        reply::usage(reply)
    }

    fn assembler(&self) -> Box<dyn Assembler> {
        Box::<stream::Stream>::default()
    }
}
