//! OpenAI's three formats.

mod answer;
mod chat;
mod embed;
mod fields;
mod responses;
mod usage;
mod write;

pub use self::answer::{ChatAnswer, embeddings_answer};
pub(crate) use self::{chat::CHAT, embed::EMBED, responses::RESPONSES};
