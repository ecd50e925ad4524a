//! The one reader of logs: JSON Lines, a call to a line, in the order in which they were made.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use willfit_core::{
    Betas, Bill, Count, Error, Format, Grade, Host, ModelId, Request, Result, Usage,
};
use willfit_wire::{Receipt, read_receipt};

use crate::{Engine, Route, line::Line, sse, time::parse_time};

/// One line of a log. Each field is read when it is asked for, so a fault in a field that a
/// program does not need costs it nothing.
///
/// ```
/// use willfit::{Engine, LoggedCall, Route};
///
/// let line = r#"{"model": "gpt-4o", "request": {"messages": [{"role": "user", "content": "Hello"}]},
///                "response": {"usage": {"prompt_tokens": 8, "completion_tokens": 5}}}"#;
/// let call = LoggedCall::parse(line)?;
/// assert_eq!(call.receipt()?.map(|it| it.usage.output), Some(5));
/// let engine = Engine::new();
/// let (request, route) = call.into_request(&engine, &Route::default())?;
/// assert_eq!(engine.count(&request, route)?.tokens, 8);
/// # Ok::<(), willfit::Error>(())
/// ```
#[derive(Debug)]
pub struct LoggedCall<'a>(Line<'a>);

impl<'a> LoggedCall<'a> {
    /// Parses a line of a log.
    pub fn parse(line: &'a str) -> Result<Self> {
        Line::parse(line).map(Self)
    }

    /// The line's `model`. A line may leave that to its request.
    pub fn model(&self) -> Result<Option<String>> {
        self.0.string("model")
    }

    /// The format of the request, where the line states it.
    pub fn format(&self) -> Result<Option<Format>> {
        self.0.format()
    }

    /// When the call was made: `time`, in RFC 3339 or as seconds since 1970.
    pub fn time(&self) -> Result<Option<DateTime<Utc>>> {
        let text = match self.0.get("time")? {
            None => return Ok(None),
            Some(Value::String(text)) => text,
            Some(other) => other.to_string(),
        };
        parse_time(&text).map(Some).map_err(|expected| Error::invalid("time", expected))
    }

    /// The call's beta features: `betas`, as a list or as the header's own text.
    pub fn betas(&self) -> Result<Option<Betas>> {
        self.0.betas()
    }

    /// The line's `group`, by which `audit` sorts calls.
    pub fn group(&self) -> Result<Option<String>> {
        self.0.string("group")
    }

    /// The provider's own reply. The line may hold it as JSON text, as a stream's text or its list
    /// of events, or wrapped as in a provider's batch output. A stream keeps only its usage and ids.
    pub fn response(&self) -> Result<Option<Value>> {
        let field = ["response", "result", "modelOutput"].into_iter().find(|it| self.0.has(it));
        Ok(field.map(|name| self.0.get(name)).transpose()?.flatten().map(unwrapped))
    }

    /// The usage and ids in `response`, for which `input_tokens` may stand in. `None` means that
    /// the call failed: the line has an `error`, or a `response` with no usage.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidRequest`] if the line says nothing of how the call ended.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        self.receipt_in(self.response()?.as_ref())
    }

    /// The same, from the line's [`response`](Self::response).
    pub(crate) fn receipt_in(&self, response: Option<&Value>) -> Result<Option<Receipt>> {
        let format = self.format()?;
        if let Some(receipt) = response.and_then(|it| read_receipt(format, it)) {
            return Ok(Some(receipt));
        }
        match self.input_tokens()? {
            Some(input) => Ok(Some(Receipt::new(Usage::default().with_input(input)))),
            None if response.is_some() || self.has_error() => Ok(None),
            None if self.0.text().starts_with('{') => Err(Error::invalid("input_tokens", NO_BILL)),
            None => Err(Error::InvalidRequest { place: None, cause: NO_OBJECT.to_owned() }),
        }
    }

    /// The whole input as billed, cached tokens included; `None` for a call that failed. Where
    /// the line has both, `input_tokens` wins over `response`.
    pub fn billed_input(&self) -> Result<Option<u64>> {
        match self.input_tokens()? {
            Some(input) => Ok(Some(input)),
            None => Ok(self.receipt()?.map(|it| it.usage.input)),
        }
    }

    /// The count that willfit made before the call, which a line may hold in place of its request.
    pub fn prediction(&self) -> Result<Option<Prediction>> {
        let expected = "expected `tokens`, `low`, `high` and `grade`";
        let read = self.0.get("prediction")?.map(serde_json::from_value).transpose();
        read.map_err(|_| Error::invalid("prediction", expected))
    }

    /// Whether the line holds the call's request.
    pub fn has_request(&self) -> bool {
        self.0.request_field().is_some()
    }

    /// The call's request, and the route to judge it by: `overrides` win over the line, and the
    /// line over its body.
    pub fn into_request(self, engine: &Engine, overrides: &Route) -> Result<(Request, Route)> {
        self.0.into_request(engine, overrides)
    }

    /// The call's request with its model and its count. A text is one user message.
    pub(crate) fn counted(
        self,
        engine: &Engine,
        overrides: &Route,
    ) -> Result<(Arc<Request>, ModelId, Count)> {
        let (request, route) = self.0.into_shared(engine, overrides)?;
        let applied = route.applied(&request);
        let model = engine.model_for(&applied, &route)?;
        let count = engine.counter().count(&applied, &model)?;
        drop(applied);
        Ok((request, model.id.clone(), count))
    }

    /// The bill in a `response` that is a plain object, and the host that it shows.
    pub(crate) fn bill(&self, format: Option<Format>) -> Option<(Bill, Option<Host>)> {
        self.0.bill(format)
    }

    /// Vertex's batch output tells of an error in a `status` that is otherwise empty.
    pub(crate) fn has_error(&self) -> bool {
        let has_status = || self.0.string("status").ok().flatten().is_some_and(|it| !it.is_empty());
        self.0.has("error") || self.is_from_batch_file() && has_status()
    }

    pub(crate) fn is_from_batch_file(&self) -> bool {
        self.0.is_from_batch_file() == Some(true)
    }

    pub(crate) fn request_text(&self) -> Option<&'a str> {
        self.0.request_text()
    }

    fn input_tokens(&self) -> Result<Option<u64>> {
        let Some(stated) = self.0.get("input_tokens")? else { return Ok(None) };
        let number = stated.as_f64().or_else(|| stated.as_str()?.parse().ok());
        let whole = number.filter(|it| *it >= 0.0 && it.fract() == 0.0);
        let expected = "expected the billed input, as a whole number";
        whole.map(|it| Some(it as u64)).ok_or_else(|| Error::invalid("input_tokens", expected))
    }
}

impl<'a> From<Line<'a>> for LoggedCall<'a> {
    fn from(line: Line<'a>) -> Self {
        Self(line)
    }
}

const NO_OBJECT: &str = "expected a JSON object, with nothing before it on its line";
const NO_BILL: &str = "expected the billed input, or a `response` with its usage";

fn unwrapped(response: Value) -> Value {
    match response {
        Value::String(text) => match serde_json::from_str(&text) {
            Ok(body @ Value::Object(_)) => unwrapped(body),
            _ => sse::reply(&text).unwrap_or(Value::String(text)),
        },
        Value::Array(events) => sse::reply_of_events(events).unwrap_or_default(),
        Value::Object(mut fields) if fields.get("type").is_some_and(|it| it == "succeeded") => {
            fields.swap_remove("message").unwrap_or_default()
        }
        Value::Object(mut fields) if fields.contains_key("body") => {
            unwrapped(fields["body"].take())
        }
        other => other,
    }
}

/// A count as a log holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The best figure.
    pub tokens: u64,
    /// The bottom of the range.
    pub low: u64,
    /// The top of the range; `None` if some input was not in the request.
    pub high: Option<u64>,
    /// The count's grade.
    pub grade: Grade,
}

impl Prediction {
    /// Whether a bill of that many input tokens is inside the range.
    pub fn holds(&self, billed: u64) -> bool {
        self.low <= billed && self.high.is_none_or(|high| billed <= high)
    }
}

impl From<&Count> for Prediction {
    fn from(count: &Count) -> Self {
        Self { tokens: count.tokens, low: count.low, high: count.high, grade: count.grade }
    }
}
