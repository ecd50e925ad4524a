//! Responses.

mod read;

use willfit_core::Request;

use crate::{
    codec::Codec,
    json::{Object, Parsed},
    read::Body,
};

pub(crate) struct Responses;

impl Codec for Responses {
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request> {
        read::request(fields, body)
    }
}
