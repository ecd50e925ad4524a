//! Cutting messages out of a body.

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::value::RawValue;
use willfit_core::{Error, Format, Origin, Request, Result};

use crate::{
    codec::list_field,
    json::{span, spells},
};

/// The body that `request` was read from, with only the messages whose
/// [`index`](willfit_core::Message::index) is in `keep`. Every other byte stays as it was.
///
/// # Errors
///
/// [`Error::Config`] if the request was not read from a body, or if `keep` is not an ascending
/// list of its messages.
pub fn retain(request: &Request, keep: &[usize]) -> Result<String> {
    let Some(Origin { format, body }) = &request.origin else {
        return Err(Error::config("the request was not read from a body"));
    };
    let listed = request.messages.iter().filter(|message| message.index.is_some()).count();
    let misfit = || Error::config("the messages to keep are not an ascending list of the body's");
    if !keep.is_sorted_by(|a, b| a < b) || keep.last().is_some_and(|&last| last >= listed) {
        return Err(misfit());
    }
    if keep.len() == listed {
        return Ok(body.to_string());
    }
    let wrapped = (*format == Format::Gemini).then(|| field(body, "generateContentRequest"));
    let mut objects = wrapped.flatten().into_iter().chain([body.as_str()]);
    let list = objects.find_map(|object| field(object, list_field(*format))).unwrap_or(body);
    let items = item_spans(body, list).filter(|items| items.len() == listed).ok_or_else(misfit)?;

    let mut kept = body[..items[0].start].to_owned();
    for (position, &index) in keep.iter().enumerate() {
        // All but the first bring the comma and the indent that stood before them.
        let start = if position == 0 { items[index].start } else { items[index - 1].end };
        kept.push_str(&body[start..items[index].end]);
    }
    Ok(kept + &body[items[listed - 1].end..])
}

fn field<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    let fields: IndexMap<String, Option<&RawValue>> = serde_json::from_str(object).ok()?;
    fields.into_iter().rfind(|(written, _)| spells(written, name))?.1.map(RawValue::get)
}

/// Where in `body` each item of `list` lies.
fn item_spans(body: &str, list: &str) -> Option<Vec<Range<usize>>> {
    let items: Vec<&RawValue> = serde_json::from_str(list).ok()?;
    items.into_iter().map(|item| span(body, item.get())).collect()
}
