//! Chat Completions, with the additions of the providers that copy it, and plain completions.

mod read;

use willfit_core::Request;

use crate::{
    codec::Codec,
    json::{Object, Parsed},
    read::Body,
};

pub(crate) struct Chat;

impl Codec for Chat {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }
}
