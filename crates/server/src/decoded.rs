//! What a route takes its body for: a text, calls to price, or a text or media.

use willfit::{
    Content, Result,
    interface::{read_content, read_text},
};

use crate::weight::Weight;

pub(crate) trait Decoded: Sized + 'static {
    fn decode(body: &[u8]) -> Result<Self>;

    /// What working on it will cost, where the body had so many `bytes`.
    fn weight(&self, bytes: usize) -> Weight;
}

impl Decoded for String {
    fn decode(body: &[u8]) -> Result<Self> {
        read_text(body, body.len() as u64)
    }

    fn weight(&self, _: usize) -> Weight {
        Weight::of(self)
    }
}

/// A response, saved streams, batch output or a log.
pub(crate) struct SavedCalls(pub(crate) String);

impl Decoded for SavedCalls {
    fn decode(body: &[u8]) -> Result<Self> {
        String::decode(body).map(Self)
    }

    fn weight(&self, _: usize) -> Weight {
        Weight::of_calls(&self.0)
    }
}

impl Decoded for Content {
    fn decode(body: &[u8]) -> Result<Self> {
        read_content(body, body.len() as u64, None)
    }

    fn weight(&self, bytes: usize) -> Weight {
        match self {
            Self::Text(text) => Weight::of(text),
            // Media is held in base64.
            _ => Weight::of_size(bytes + bytes / 3),
        }
    }
}
