//! Ollama's `/api/chat`, `/api/generate` and `/api/embed`.

mod read;

use willfit_core::Request;

use crate::{
    codec::Codec,
    json::{Object, Parsed},
    read::Body,
};

pub(crate) struct Ollama;

impl Codec for Ollama {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }
}
