//! Embeddings.

use willfit_core::Request;

use crate::{
    codec::Codec,
    json::{Object, Parsed},
    read::{Body, settings},
};

pub(crate) struct Embed;

impl Codec for Embed {
    fn read(&self, fields: &mut Object<'_>, _: &Body) -> Parsed<Request> {
        fields.need("input", settings::inputs).map(settings::embedding)
    }
}
