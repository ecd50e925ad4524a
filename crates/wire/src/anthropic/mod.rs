//! Anthropic's Messages, also as Bedrock and Vertex take them.

mod read;

use willfit_core::Request;

use crate::{
    codec::Codec,
    json::{Object, Parsed},
    read::Body,
};

pub(crate) struct Anthropic;

impl Codec for Anthropic {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }
}
