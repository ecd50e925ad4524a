//! OpenAI's three formats.

mod chat;
mod embed;
mod fields;
mod responses;

pub(crate) use self::{chat::Chat, embed::Embed, responses::Responses};
