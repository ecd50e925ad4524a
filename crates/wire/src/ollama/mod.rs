//! Ollama's `/api/chat`, `/api/generate` and `/api/embed`.

mod address;
mod read;
mod reply;
mod stream;
mod write;

use crate::codec::Codec;

pub(crate) const OLLAMA: Codec = Codec {
    read: read::request,
    write: write::body,
    for_sending: address::for_sending,
    for_counting: None,
    turn: reply::turn,
    usage: reply::usage,
    assembler: || Box::<stream::Stream>::default(),
};
