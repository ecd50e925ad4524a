//! What every format provides, and the one place that knows which formats are compiled in.

use serde_json::Value;
use willfit_core::{Error, Extra, Format, Request, Result, Usage};

use crate::{
    json::{Object, Parsed, Patch},
    read::Body,
    render::Job,
    reply::{Assembler, ReplyError, Turn},
};

pub(crate) trait Codec: Sync {
    /// Takes from `fields` all that has a place in a request, and leaves the rest.
    fn read(&self, fields: &mut Object<'_>, body: &Body) -> Parsed<Request>;

    /// Writes a request's content as a new body.
    fn write(&self, job: &Job<'_>) -> Result<Extra>;

    /// Sets the model, the cap and the flags of a body that is in this format.
    fn address(&self, body: &mut Patch<'_>, job: &Job<'_>) -> Result<()>;

    /// Turns an addressed body into that of the provider's counting endpoint.
    fn for_counting(&self, _body: &mut Patch<'_>, job: &Job<'_>) -> Result<()> {
        Err(job.refuse("a request for a count"))
    }

    /// The model's turn in a whole reply.
    fn reply(&self, reply: &Value) -> Result<Turn, ReplyError>;

    /// The usage in a reply, or in its usage object alone.
    fn usage(&self, reply: &Value) -> Option<Usage>;

    fn assembler(&self) -> Box<dyn Assembler>;
}

pub(crate) fn codec(format: Format) -> Result<&'static dyn Codec> {
    match format {
        #[cfg(feature = "openai")]
        Format::OpenAiChat => Ok(&crate::openai::Chat),
        #[cfg(feature = "openai")]
        Format::OpenAiResponses => Ok(&crate::openai::Responses),
        #[cfg(feature = "openai")]
        Format::OpenAiEmbeddings => Ok(&crate::openai::Embed),
        #[cfg(feature = "anthropic")]
        Format::Anthropic => Ok(&crate::anthropic::Anthropic),
        #[cfg(feature = "gemini")]
        Format::Gemini => Ok(&crate::gemini::Gemini),
        #[cfg(feature = "ollama")]
        Format::Ollama => Ok(&crate::ollama::Ollama),
        Format::Text => Err(Error::config("text is not a provider's format")),
        #[allow(unreachable_patterns, reason = "reached when a feature is off")]
        _ => Err(Error::config(format_args!("this build has no support for the {format} format"))),
    }
}

/// The field of a chat body that lists its messages.
pub(crate) fn list_field(format: Format) -> &'static str {
    match format {
        Format::OpenAiResponses | Format::OpenAiEmbeddings => "input",
        Format::Gemini => "contents",
        _ => "messages",
    }
}
