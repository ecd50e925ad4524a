//! Gemini's `generateContent` and `embedContent`.

mod read;

use willfit_core::Request;

use crate::{
    codec::Codec,
    json::{Object, Parsed},
    read::Body,
};

pub(crate) struct Gemini;

impl Codec for Gemini {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }
}
