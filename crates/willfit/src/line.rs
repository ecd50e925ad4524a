//! One line of a batch file or a usage log.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use willfit_core::{Error, Format, Request, Result};

use crate::{Engine, Route};

/// A line of JSON Lines: a bare body, a line of an OpenAI (`body`) or Anthropic (`params`) batch
/// file, or a log line of `model`, `format` and `request`.
#[derive(Debug)]
pub struct Line<'a> {
    text: &'a str,
    fields: Fields<'a>,
}

#[derive(Debug, Default, Deserialize)]
struct Fields<'a> {
    custom_id: Option<Value>,
    id: Option<Value>,
    #[serde(borrow)]
    body: Option<&'a RawValue>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    request: Option<&'a RawValue>,
    // A bare body may use these names for other things, so their types are checked only later.
    model: Option<Value>,
    format: Option<Value>,
    url: Option<Value>,
    group: Option<Value>,
    input_tokens: Option<Value>,
}

impl<'a> Line<'a> {
    /// Reads the line's own fields. Its request is read by [`request`](Self::request).
    pub fn parse(text: &'a str) -> Result<Self> {
        // Files that were joined with `cat` have a byte-order mark in the middle.
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.starts_with('{') {
            return Ok(Self { text, fields: Fields::default() });
        }
        let fields = serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            Error::invalid(format!("column {}", error.column()), format!("invalid JSON: {cause}"))
        })?;
        Ok(Self { text, fields })
    }

    /// The line's `custom_id` and `id`, as far as it has them, by name.
    pub fn ids(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let ids = [("custom_id", &self.fields.custom_id), ("id", &self.fields.id)];
        ids.into_iter().filter_map(|(name, id)| Some((name, id.as_ref()?)))
    }

    /// Its request, and the route to judge it by: `flags` win over the line, and the line over
    /// its body.
    pub fn request(&self, engine: &Engine, flags: &Route) -> Result<(Request, Route)> {
        let Fields { body, params, request, .. } = self.fields;
        let mut route = flags.clone();
        let wrapped = body.or(params).or(request).map(RawValue::get);
        // Some loggers store the body as a string.
        let unquoted = wrapped.and_then(|it| serde_json::from_str::<String>(it).ok());
        let text = unquoted.unwrap_or_else(|| wrapped.unwrap_or(self.text).to_owned());
        if wrapped.is_some() {
            route.model = route.model.or(string("model", &self.fields.model)?.map(str::to_owned));
            route.format = if flags.format.is_some() { flags.format } else { self.format()? };
        }
        let request = engine.read(text, &route)?;
        if request.format() == Some(Format::Text) && route.format.is_none() {
            let cause = "this is neither a request nor a line with `body`, `params` or `request`";
            return Err(Error::InvalidRequest { place: None, cause: cause.to_owned() });
        }
        Ok((request, route))
    }

    fn format(&self) -> Result<Option<Format>> {
        if let Some(name) = string("format", &self.fields.format)? {
            return name.parse().map(Some).map_err(|error| Error::invalid("format", error));
        }
        let url = self.fields.url.as_ref().and_then(Value::as_str).unwrap_or_default();
        Ok(match url.trim_end_matches('/').rsplit('/').next() {
            _ if self.fields.params.is_some() => Some(Format::Anthropic),
            Some("completions") => Some(Format::OpenAiChat),
            Some("responses") => Some(Format::OpenAiResponses),
            Some("embeddings") => Some(Format::OpenAiEmbeddings),
            _ => None,
        })
    }

    pub(crate) fn group(&self) -> Result<Option<&str>> {
        string("group", &self.fields.group)
    }

    pub(crate) fn input_tokens(&self) -> Result<u64> {
        let number = self.fields.input_tokens.as_ref().and_then(Value::as_f64);
        let whole = number.filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as u64);
        whole.ok_or_else(|| {
            Error::invalid("input_tokens", "expected the billed input, as a whole number")
        })
    }
}

fn string<'a>(name: &str, value: &'a Option<Value>) -> Result<Option<&'a str>> {
    value
        .as_ref()
        .map(|it| it.as_str().ok_or_else(|| Error::invalid(name, "expected a string")))
        .transpose()
}
