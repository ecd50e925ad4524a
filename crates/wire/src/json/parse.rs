//! Text to a tree. jiter scans strings with vector instructions, and strings are most of a body.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use willfit_core::Error;

use super::{Json, Object, span};

/// How deeply a body's arrays and objects may nest.
pub const MAX_DEPTH: usize = 120;

/// How many JSON values a body may hold. A short message is three.
pub const MAX_VALUES: usize = 10_000_000;

pub(crate) enum ParseError {
    /// The text is not JSON.
    Syntax { place: String, cause: String },
    /// The text is JSON as far as it was read, and cannot be taken.
    Refused(Error),
}

pub(crate) fn parse(text: &str) -> Result<Json<'_>, ParseError> {
    let mut parser =
        Parser { text, jiter: Jiter::new(text.as_bytes()), fields: Vec::new(), values: 0 };
    parser.document().map_err(|stop| match *stop {
        Stop::Invalid(error) => explain(&error, &parser.jiter),
        Stop::Limit { what, limit, unit } => {
            ParseError::Refused(Error::TooLarge { what, limit: limit as u64, unit })
        }
    })
}

fn explain(error: &JiterError, jiter: &Jiter<'_>) -> ParseError {
    use JsonErrorType::{LoneLeadingSurrogateInHexEscape, UnexpectedEndOfHexEscape};

    let place = error.get_position(jiter).to_string();
    match &error.error_type {
        JiterErrorType::JsonError(LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape) => {
            let cause =
                "a lone surrogate escape (half of a character, \\ud800 to \\udfff); remove it";
            ParseError::Refused(Error::invalid(place, cause))
        }
        cause => ParseError::Syntax { place, cause: cause.to_string() },
    }
}

enum Stop {
    Invalid(JiterError),
    Limit { what: &'static str, limit: usize, unit: &'static str },
}

impl From<JiterError> for Box<Stop> {
    fn from(error: JiterError) -> Self {
        Self::new(Stop::Invalid(error))
    }
}

struct Parser<'a> {
    text: &'a str,
    jiter: Jiter<'a>,
    /// The fields of all open objects, so that each is allocated once and at its exact size.
    fields: Vec<(Cow<'a, str>, Json<'a>)>,
    values: usize,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Result<Json<'a>, Box<Stop>> {
        let first = self.jiter.peek()?;
        let json = self.value(first, 0)?;
        self.jiter.finish()?;
        Ok(json)
    }

    fn value(&mut self, first: Peek, depth: usize) -> Result<Json<'a>, Box<Stop>> {
        self.values += 1;
        if depth > MAX_DEPTH {
            return Err(Stop::Limit {
                what: "the body's nesting",
                limit: MAX_DEPTH,
                unit: "levels",
            }
            .into());
        }
        if self.values > MAX_VALUES {
            return Err(
                Stop::Limit { what: "the body", limit: MAX_VALUES, unit: "JSON values" }.into()
            );
        }
        Ok(match first {
            Peek::String => Json::String(borrowed(self.text, self.jiter.known_str()?)),
            Peek::Object => Json::Object(self.object(depth + 1)?),
            Peek::Array => Json::Array(self.array(depth + 1)?),
            Peek::Null => self.jiter.known_null().map(|()| Json::Null)?,
            Peek::True | Peek::False => Json::Bool(self.jiter.known_bool(first)?),
            _ => self.number(first)?,
        })
    }

    fn array(&mut self, depth: usize) -> Result<Vec<Json<'a>>, Box<Stop>> {
        let mut next = self.jiter.known_array()?;
        // Most lists of parts and of calls hold one.
        let mut items = Vec::with_capacity(next.iter().len());
        while let Some(first) = next {
            items.push(self.value(first, depth)?);
            next = self.jiter.array_step()?;
        }
        Ok(items)
    }

    fn object(&mut self, depth: usize) -> Result<Object<'a>, Box<Stop>> {
        let start = self.fields.len();
        let mut next = self.jiter.known_object()?;
        while let Some(name) = next.map(|name| borrowed(self.text, name)) {
            let first = self.jiter.peek()?;
            let value = self.value(first, depth)?;
            self.fields.push((name, value));
            next = self.jiter.next_key()?;
        }
        Ok(Object(self.fields.drain(start..).collect()))
    }

    fn number(&mut self, first: Peek) -> Result<Json<'a>, JiterError> {
        let index = self.jiter.current_index();
        let number = serde_json::from_slice(self.jiter.known_number_bytes(first)?);
        let error_type = JiterErrorType::JsonError(JsonErrorType::NumberOutOfRange);
        number.map(Json::Number).map_err(|_| JiterError { error_type, index })
    }
}

/// jiter lends a string only until its next step, even where that is a slice of the text.
fn borrowed<'a>(text: &'a str, string: &str) -> Cow<'a, str> {
    span(text, string).map_or_else(|| string.to_owned().into(), |span| text[span].into())
}
