//! A body to a request, and the pieces that the formats' readers share.

pub(crate) mod content;
mod detect;
pub(crate) mod media;
pub(crate) mod settings;
pub(crate) mod tools;

use std::sync::Arc;

use willfit_core::{Error, Format, Message, Origin, Request, Result};

pub use self::detect::Hint;
use crate::{
    codec::{codec, list_field},
    json::{Json, Object, ParseError, parse},
};

/// The size of the largest input that is read, in bytes.
pub const MAX_BYTES: usize = 256 << 20;

/// The text that is being read, which inline media points into.
pub(crate) type Body = Arc<String>;

/// Reads a request body, or a text as one user message.
///
/// Without a `format`, the body's shape decides. Where that leaves several formats, `hint` is
/// given the body's top-level model and says what is known of the model in use.
///
/// # Errors
///
/// [`Error::InvalidRequest`] names the place and the cause, and never quotes the input.
/// [`Error::AmbiguousFormat`] comes only where the formats left would read the body differently.
/// [`Error::TooLarge`] is for [`MAX_BYTES`], [`MAX_DEPTH`](crate::MAX_DEPTH) and
/// [`MAX_VALUES`](crate::MAX_VALUES).
pub fn read(
    input: impl Into<String>,
    format: Option<Format>,
    hint: impl FnOnce(Option<&str>) -> Hint,
) -> Result<Request> {
    let mut input = input.into();
    if input.len() > MAX_BYTES {
        return Err(Error::TooLarge { what: "the input", limit: MAX_BYTES as u64, unit: "bytes" });
    }
    if input.starts_with('\u{feff}') {
        input.remove(0);
    }
    let body = Arc::new(input);
    let found = match json_of(&body, format)? {
        Some(json) if format.is_none() => detect::format(&json, hint)?.zip(Some(json)),
        json => format.zip(json),
    };
    let (format, request) = match found {
        Some((format, json)) => (format, request(json, format, &body)?),
        None => (Format::Text, Request::builder().message(Message::user(&**body)).build()),
    };
    Ok(Request { origin: Some(Origin { format, body }), ..request })
}

/// The input as JSON, or `None` if it is to be taken as text.
fn json_of(input: &str, format: Option<Format>) -> Result<Option<Json<'_>>> {
    let opens_with = |bracket| input.trim_ascii_start().starts_with(bracket);
    let may_be_json = opens_with('{') || opens_with('[') && input.contains("\"role\"");
    if format.map_or(!may_be_json, |format| format == Format::Text) {
        return Ok(None);
    }
    match parse(input) {
        Ok(json) => Ok(Some(json)),
        Err(ParseError::Refused(error)) => Err(error),
        Err(ParseError::Syntax { place, cause }) if format.is_some() => {
            Err(Error::invalid(place, format_args!("invalid JSON: {cause}")))
        }
        Err(ParseError::Syntax { place, cause }) if opens_with('{') => {
            let lines =
                if cause.contains("trailing char") { "for JSON Lines use --batch; " } else { "" };
            let advice = format_args!("{lines}to take the input as plain text, use --format text");
            Err(Error::invalid(place, format_args!("invalid JSON: {cause}; {advice}")))
        }
        Err(ParseError::Syntax { .. }) => Ok(None),
    }
}

fn request(json: Json<'_>, format: Format, body: &Body) -> Result<Request> {
    let mut fields = match json {
        Json::Array(_) => Object::of(list_field(format), json),
        json => json.object()?,
    };
    let mut request = (codec(format)?.read)(&mut fields, body)?;
    request.model = fields.string("model")?;
    request.stream = fields.is_on("stream")?;
    request.extra = fields.into_extra();
    tools::name_results(&mut request.messages);
    Ok(request)
}
