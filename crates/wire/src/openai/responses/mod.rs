//! Responses.

mod address;
mod read;
mod reply;
mod stream;
mod write;

use crate::codec::Codec;

pub(crate) const RESPONSES: Codec = Codec {
    read: read::request,
    write: write::body,
    for_sending: address::for_sending,
    for_counting: Some(address::for_counting),
    turn: reply::turn,
    usage: super::usage::read,
    assembler: || Box::<stream::Stream>::default(),
};
