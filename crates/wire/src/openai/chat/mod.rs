//! Chat Completions, with the additions of the providers that copy it, and plain completions.

mod address;
mod read;
mod reply;
mod stream;
mod write;

use crate::codec::Codec;

pub(crate) const CHAT: Codec = Codec {
    read: read::request,
    write: write::body,
    for_sending: address::for_sending,
    // llama.cpp counts the body as it would be sent.
    for_counting: Some(|_, _| Ok(())),
    turn: reply::turn,
    usage: super::usage::read,
    assembler: || Box::<stream::Stream>::default(),
};
