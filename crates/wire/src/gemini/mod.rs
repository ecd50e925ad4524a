//! Gemini's `generateContent` and `batchEmbedContents`.

mod address;
mod read;
mod reply;
mod stream;
mod write;

use crate::codec::Codec;

pub(crate) const GEMINI: Codec = Codec {
    read: read::request,
    write: write::body,
    for_sending: address::for_sending,
    for_counting: Some(address::for_counting),
    turn: reply::turn,
    usage: reply::usage,
    assembler: || Box::<stream::Stream>::default(),
};
