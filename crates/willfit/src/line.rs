//! One line of a batch file or a usage log.

use std::sync::Arc;

use serde_json::Value;
use willfit_core::{Betas, Bill, Error, Format, Host, Request, Result};
use willfit_wire::{Envelope, MAX_BYTES, Reading, Saved};

use crate::{Engine, Route, engine::Lookalike};

const NO_REQUEST: &str =
    "this is neither a request nor a line with `body`, `params`, `request` or `modelInput`";

const NUL: &str =
    "a NUL byte: this is binary, or UTF-16 without a byte-order mark; save it as UTF-8";

/// The fields in which batch files and logs hold a request.
pub(crate) const REQUEST_FIELDS: [&str; 4] = ["body", "params", "request", "modelInput"];

/// A line of JSON Lines: a bare body, a line of an OpenAI (`body`), Anthropic (`params`), Gemini
/// (`request`) or Bedrock (`modelInput`) batch file, or a log line of `model`, `format`, `betas`
/// and `request`.
#[derive(Debug)]
pub struct Line<'a>(Envelope<'a>);

impl<'a> Line<'a> {
    /// Parses the line. Its request is read by [`into_request`](Self::into_request).
    pub fn parse(text: &'a str) -> Result<Self> {
        Self::open(text, Envelope::open)
    }

    /// As [`parse`](Self::parse), for bytes that may be too many, or not be text.
    pub fn from_bytes(line: &'a [u8]) -> Result<Self> {
        Self::parse(text_of(line)?)
    }

    /// As [`from_bytes`](Self::from_bytes), for a line whose request `engine` will read. What that
    /// repeats of the engine's recent requests is not parsed again.
    pub fn with_request(line: &'a [u8], engine: &Engine) -> Result<Self> {
        Self::open(text_of(line)?, |text| engine.reader.open(text, &REQUEST_FIELDS))
    }

    /// Parses `text` with `open`, and names the usual causes of a line that is not JSON.
    fn open(text: &'a str, open: impl FnOnce(&'a str) -> Result<Envelope<'a>>) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        // In UTF-16, one of the first two bytes of JSON is NUL.
        if text.bytes().take(2).any(|byte| byte == 0) {
            return Err(Error::InvalidRequest { place: None, cause: NUL.to_owned() });
        }
        open(text).map(Self).map_err(|mut error| {
            if let Error::InvalidRequest { cause, .. } = &mut error {
                if text.starts_with("{'") {
                    *cause += "; JSON has double quotes, as Python's `json.dumps` writes them";
                } else if cause.ends_with("trailing characters") {
                    *cause += "; put each value on a line of its own, with no comma after it";
                }
            }
            error
        })
    }

    /// The line's `custom_id`, `id`, `key` and `recordId`, as far as it has them, by name.
    pub fn ids(&self) -> impl Iterator<Item = (&'static str, Value)> {
        // In a bare body or a log, a `key` could be a secret.
        let is_gemini_line =
            (self.0.has("request") || self.0.has("response")) && !self.0.has("model");
        let names =
            ["custom_id", "id", "recordId"].into_iter().chain(is_gemini_line.then_some("key"));
        names.filter_map(|name| Some((name, self.0.get(name).ok()??)))
    }

    /// The line's request, and the route to judge it by: `overrides` win over the line, and the line
    /// over its body.
    pub fn into_request(self, engine: &Engine, overrides: &Route) -> Result<(Request, Route)> {
        self.read(engine, overrides).map(|(reading, route)| (reading.into_request(), route))
    }

    /// The same, with the request as [`Engine::read_shared`] gives it.
    pub fn into_shared(self, engine: &Engine, overrides: &Route) -> Result<(Arc<Request>, Route)> {
        self.read(engine, overrides).map(|(reading, route)| (reading.share(), route))
    }

    fn read<'e>(self, engine: &'e Engine, overrides: &Route) -> Result<(Reading<'e>, Route)> {
        let mut route = overrides.clone();
        let field = self.request_field();
        // A bare body may use these names for other things.
        if field.is_some() {
            route.model = route.model.or(self.string("model")?);
            route.format =
                if overrides.format.is_some() { overrides.format } else { self.format()? };
            route.betas = route.betas.or(self.betas()?);
        }
        let in_batch = self.is_from_batch_file();
        let mut reading = engine
            .read_by(&route, |hint| self.0.read(&engine.reader, field, route.format, hint))?;
        let request = reading.settings();
        // Vertex's lines are a bare `request`, as a log's may be in any other format.
        request.in_batch = in_batch.unwrap_or(request.format() == Some(Format::Gemini));
        if request.format() == Some(Format::Text) && route.format.is_none() {
            let cause = match (engine.lookalike(request, &route), field) {
                (Some(it @ Lookalike::Misspelt { .. }), _) | (Some(it), Some(_)) => it.advice(),
                (None, Some(_)) => "this is not a request body".to_owned(),
                (_, None) => NO_REQUEST.to_owned(),
            };
            return Err(Error::InvalidRequest { place: field.map(str::to_owned), cause });
        }
        Ok((reading, route))
    }

    /// Whether the line is from a provider's batch file, or from its output. `None` means that it
    /// has a `request` and no other field that tells.
    pub(crate) fn is_from_batch_file(&self) -> Option<bool> {
        let has = |names: &[&str]| names.iter().any(|name| self.0.has(name));
        match self.request_field() {
            Some("request") if has(&["model", "format", "time", "input_tokens"]) => Some(false),
            Some("request") => has(&["key", "status", "processed_time"])
                .then_some(true)
                .or(has(&["response"]).then_some(false)),
            Some(_) => Some(has(&["custom_id", "url", "modelInput"])),
            None if has(&["response", "result"]) => {
                Some(has(&["custom_id", "key"]) && !has(&["model"]))
            }
            None => Some(false),
        }
    }

    /// Whether the line tells of a call, as in a log or in batch output, and is not itself a reply
    /// or an event. Ollama's replies and OpenAI's events have a `response` too.
    pub(crate) fn is_logged_call(&self) -> bool {
        let has = |name: &&str| self.0.has(name);
        let is_event = || self.0.field_text("type").is_some_and(|it| it.starts_with("\"response."));
        has(&"response") && !has(&"done") && !is_event()
            || ["result", "custom_id", "prediction"].iter().chain(&REQUEST_FIELDS).any(has)
            || has(&"input_tokens") && !has(&"output_tokens")
    }

    pub(crate) fn text(&self) -> &'a str {
        self.0.text()
    }

    pub(crate) fn request_text(&self) -> Option<&'a str> {
        self.0.field_text(self.request_field()?)
    }

    pub(crate) fn bill(&self, format: Option<Format>) -> Option<(Bill, Option<Host>)> {
        self.0.bill("response", format)
    }

    pub(crate) fn into_saved(self, format: Option<Format>) -> Result<Saved> {
        let cause = "expected a JSON object, or an event of a stream";
        let fault = || Error::InvalidRequest { place: None, cause: cause.into() };
        self.0.into_saved(format).ok_or_else(fault)
    }

    pub(crate) fn request_field(&self) -> Option<&'static str> {
        REQUEST_FIELDS.into_iter().find(|name| self.0.has(name))
    }

    pub(crate) fn format(&self) -> Result<Option<Format>> {
        if let Some(name) = self.string("format")? {
            return name.parse().map(Some).map_err(|error| Error::invalid("format", error));
        }
        let url = self.string("url").ok().flatten().unwrap_or_default();
        Ok(match url.trim_end_matches('/').rsplit('/').next() {
            _ if self.0.has("params") => Some(Format::Anthropic),
            Some("completions") => Some(Format::OpenAiChat),
            Some("responses") => Some(Format::OpenAiResponses),
            Some("embeddings") => Some(Format::OpenAiEmbeddings),
            _ => None,
        })
    }

    pub(crate) fn betas(&self) -> Result<Option<Betas>> {
        let betas = self.0.get("betas")?.map(serde_json::from_value).transpose();
        betas.map_err(|error| Error::invalid("betas", error))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.has(name)
    }

    pub(crate) fn get(&self, name: &str) -> Result<Option<Value>> {
        self.0.get(name)
    }

    pub(crate) fn string(&self, name: &str) -> Result<Option<String>> {
        match self.0.get(name)? {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(Error::invalid(name, "expected a string")),
        }
    }
}

fn text_of(line: &[u8]) -> Result<&str> {
    if line.len() > MAX_BYTES {
        return Err(Error::TooLarge { what: "the line", limit: MAX_BYTES as u64, unit: "bytes" });
    }
    simdutf8::compat::from_utf8(line).map_err(|error| {
        Error::invalid(format!("byte {}", error.valid_up_to()), "this is not UTF-8 text")
    })
}
