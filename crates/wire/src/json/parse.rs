//! Text to a tree. jiter scans strings with vector instructions, and strings are most of a body.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use serde::de::IgnoredAny;
use willfit_core::Error;

use super::{Json, Object, span};

/// How deeply a body's arrays and objects may nest.
pub const MAX_DEPTH: usize = 120;

/// How many JSON values a reply or a line may hold.
pub const MAX_VALUES: usize = 10_000_000;

/// How many JSON values a request may hold. A short message is three, so this is several times what
/// any model takes. Each value takes far more memory than its text, which this bounds.
pub const MAX_REQUEST_VALUES: usize = 1_000_000;

const LONG_STRING: usize = 2 << 10;
const VAST_STRING: usize = 1 << 20;

pub(crate) enum ParseError {
    /// The text is not JSON.
    Syntax { line: usize, column: usize, cause: String },
    /// The text is JSON as far as it was read, and cannot be taken.
    Refused(Error),
}

/// A value as it is written, with what it counts for against the limits.
#[derive(Clone, Copy)]
pub(crate) struct Extent<'a> {
    pub(crate) text: &'a str,
    pub(crate) values: usize,
    /// How many arrays and objects are open around it.
    pub(crate) depth: usize,
}

/// The tree of a request.
pub(crate) fn parse(text: &str) -> Result<Json<'_>, ParseError> {
    Parser::new(text, MAX_REQUEST_VALUES).whole(Parser::value)
}

pub(crate) type Step<T> = Result<T, Box<Stop>>;

pub(crate) enum Stop {
    Invalid(JiterError),
    Limit { what: &'static str, limit: usize, unit: &'static str },
}

const TOO_DEEP: Stop = Stop::Limit { what: "the body's nesting", limit: MAX_DEPTH, unit: "levels" };

fn too_many(limit: usize) -> Box<Stop> {
    Box::new(Stop::Limit { what: "the body", limit, unit: "JSON values" })
}

impl From<JiterError> for Box<Stop> {
    fn from(error: JiterError) -> Self {
        Self::new(Stop::Invalid(error))
    }
}

impl Stop {
    /// Whether the error is for our limits, or for JSON that no text can be made of.
    fn is_refusal(&self) -> bool {
        use JsonErrorType::{LoneLeadingSurrogateInHexEscape, UnexpectedEndOfHexEscape};

        let Self::Invalid(error) = self else { return true };
        matches!(
            error.error_type,
            JiterErrorType::JsonError(LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape)
        )
    }
}

pub(crate) struct Parser<'a> {
    text: &'a str,
    /// It reads the text from `offset` on.
    jiter: Jiter<'a>,
    offset: usize,
    /// The fields of all open objects, so that each is allocated once and at its exact size.
    fields: Vec<(Cow<'a, str>, Json<'a>)>,
    values: usize,
    most_values: usize,
    depth: usize,
    plain_bytes: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str, most_values: usize) -> Self {
        let (jiter, fields) = (Jiter::new(text.as_bytes()), Vec::with_capacity(16));
        Self { text, jiter, offset: 0, fields, values: 0, most_values, depth: 0, plain_bytes: 0 }
    }

    /// What `read` makes of the text, of which it must leave nothing.
    pub(crate) fn whole<T>(
        mut self,
        read: impl FnOnce(&mut Self, Peek) -> Step<T>,
    ) -> Result<T, ParseError> {
        let all = |parser: &mut Self| {
            let first = parser.jiter.peek()?;
            let read = read(parser, first)?;
            parser.jiter.finish()?;
            Ok(read)
        };
        all(&mut self).map_err(|stop: Box<Stop>| self.explain(&stop))
    }

    fn explain(&self, stop: &Stop) -> ParseError {
        let error = match *stop {
            Stop::Invalid(ref error) => error,
            Stop::Limit { what, limit, unit } => {
                return ParseError::Refused(Error::TooLarge { what, limit: limit as u64, unit });
            }
        };
        let place = Jiter::new(self.text.as_bytes()).error_position(self.offset + error.index);
        if stop.is_refusal() {
            let cause =
                "a lone surrogate escape (half of a character, \\ud800 to \\udfff); remove it";
            return ParseError::Refused(Error::invalid(place.to_string(), cause));
        }
        let cause = error.error_type.to_string();
        ParseError::Syntax { line: place.line, column: place.column, cause }
    }

    fn position(&self) -> usize {
        self.offset + self.jiter.current_index()
    }

    fn skip_to(&mut self, offset: usize) {
        let tape = std::mem::replace(&mut self.jiter, Jiter::new(&[])).into_tape();
        (self.jiter, self.offset) =
            (Jiter::with_tape(&self.text.as_bytes()[offset..], tape), offset);
    }

    /// The text that is yet to be read.
    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.position()..]
    }

    /// How many values have been read.
    pub(crate) fn values(&self) -> usize {
        self.values
    }

    /// The bytes that have been read in long strings without escapes, such as base64.
    pub(crate) fn plain_bytes(&self) -> usize {
        self.plain_bytes
    }

    /// How many arrays and objects are open.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    /// What `read` makes of the next value, which has a limit of its own, and counts against no other.
    pub(crate) fn apart<T>(&mut self, most_values: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            std::mem::take(&mut self.values),
            std::mem::replace(&mut self.most_values, most_values),
        );
        let read = read(self);
        (self.values, self.most_values) = outer;
        read
    }

    /// Steps over `bytes` that are known to be so many `values`.
    pub(crate) fn skip(&mut self, bytes: usize, values: usize) -> Step<()> {
        self.skip_to(self.position() + bytes);
        self.count(values)
    }

    /// What `read` makes of the next value, and the extent of that.
    pub(crate) fn measured<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Step<T>,
    ) -> Step<(T, Extent<'a>)> {
        let (start, values, depth) = (self.position(), self.values, self.depth);
        let read = read(self)?;
        let text = &self.text[start..self.position()];
        Ok((read, Extent { text, values: self.values - values, depth }))
    }

    /// Gives each field of the outermost object to `take`: its name, its text, and what `read` makes
    /// of it. That is `None` for a value that is refused, which does not cost the others.
    pub(crate) fn outer_fields<T>(
        &mut self,
        mut read: impl FnMut(&mut Self, &str, Peek) -> Step<T>,
        mut take: impl FnMut(Cow<'a, str>, &'a str, Option<T>),
    ) -> Step<()> {
        let (mut next, mut fields) = (self.jiter.known_object()?, 0..MAX_REQUEST_VALUES);
        while let Some(name) = next.map(|name| borrowed(self.text, name)) {
            let first = self.jiter.peek()?;
            let start = self.position();
            self.depth = 1;
            let value = match read(self, &name, first) {
                Ok(value) => Some(value),
                Err(stop)
                    if stop.is_refusal()
                        && let Some(length) = value_length(&self.text[start..]) =>
                {
                    self.skip_to(start + length);
                    self.fields.clear();
                    None
                }
                Err(stop) => return Err(stop),
            };
            fields.next().ok_or_else(|| too_many(MAX_REQUEST_VALUES))?;
            take(name, &self.text[start..self.position()], value);
            next = self.jiter.next_key()?;
        }
        Ok(())
    }

    /// The value that opens with `first`.
    pub(crate) fn value(&mut self, first: Peek) -> Step<Json<'a>> {
        let scalar = match first {
            Peek::Object => return self.object(|parser, _, first| parser.value(first)),
            Peek::Array => return self.array(None, |_| {}).map(Json::Array),
            Peek::String => Json::String(self.string()?),
            Peek::Null => self.jiter.known_null().map(|()| Json::Null)?,
            Peek::True | Peek::False => Json::Bool(self.jiter.known_bool(first)?),
            _ => self.number(first)?,
        };
        self.count(1)?;
        Ok(scalar)
    }

    /// The items of the next array, but for those in the bytes and values that are `skipped`.
    /// `after` is called at the end of each.
    pub(crate) fn array(
        &mut self,
        skipped: Option<(usize, usize)>,
        mut after: impl FnMut(&Self),
    ) -> Step<Vec<Json<'a>>> {
        let mut next = match skipped {
            Some((bytes, values)) => self.skip(bytes, values).map(|()| self.jiter.array_step())?,
            None => self.count(1).map(|()| self.jiter.known_array())?,
        }?;
        // Most lists of parts and of calls hold one.
        let mut items = Vec::with_capacity(next.iter().len());
        self.depth += 1;
        while let Some(first) = next {
            items.push(self.value(first)?);
            after(self);
            next = self.jiter.array_step()?;
        }
        self.depth -= 1;
        Ok(items)
    }

    /// The next object. `read` is given the name of each field and the opening of its value.
    pub(crate) fn object(
        &mut self,
        mut read: impl FnMut(&mut Self, &str, Peek) -> Step<Json<'a>>,
    ) -> Step<Json<'a>> {
        self.count(1)?;
        let start = self.fields.len();
        let mut next = self.jiter.known_object()?;
        self.depth += 1;
        while let Some(name) = next.map(|name| borrowed(self.text, name)) {
            let first = self.jiter.peek()?;
            let value = read(self, &name, first)?;
            if let Json::String(json) = &value
                && self.holds_json(&name)
            {
                self.count(json.bytes().filter(|it| matches!(it, b',' | b'[' | b'{')).count())?;
            }
            self.fields.push((name, value));
            next = self.jiter.next_key()?;
        }
        self.depth -= 1;
        Ok(Json::Object(Object(self.fields.drain(start..).collect())))
    }

    /// Whether a string in the field `name` is parsed in its turn: a call's arguments, or Converse's
    /// output schema. The `input` of a body, bare or in a line, is a prompt.
    fn holds_json(&self, name: &str) -> bool {
        matches!(name, "arguments" | "args" | "schema") || name == "input" && self.depth > 2
    }

    /// Holds further values, at the present depth, to the limits.
    #[inline]
    fn count(&mut self, values: usize) -> Step<()> {
        self.values += values;
        match (self.depth > MAX_DEPTH, self.values > self.most_values) {
            (true, _) => Err(TOO_DEEP.into()),
            (_, true) => Err(too_many(self.most_values)),
            _ => Ok(()),
        }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, JiterError> {
        let string = self.jiter.known_str()?;
        if let Some(span) = span(self.text, string) {
            self.plain_bytes += if span.len() >= LONG_STRING { span.len() } else { 0 };
            return Ok(self.text[span].into());
        }
        if string.len() < VAST_STRING {
            return Ok(string.to_owned().into());
        }
        // jiter has decoded it into its buffer, and a copy would hold it twice.
        self.offset = self.position();
        let rest = Jiter::new(&self.text.as_bytes()[self.offset..]);
        let decoded = String::from_utf8(std::mem::replace(&mut self.jiter, rest).into_tape());
        Ok(decoded.expect("jiter has checked it").into())
    }

    fn number(&mut self, first: Peek) -> Result<Json<'a>, JiterError> {
        let index = self.jiter.current_index();
        let number = serde_json::from_slice(self.jiter.known_number_bytes(first)?);
        let error_type = JiterErrorType::JsonError(JsonErrorType::NumberOutOfRange);
        number.map(Json::Number).map_err(|_| JiterError { error_type, index })
    }
}

/// The bytes of the value that `text` starts with. serde_json skips it at any depth, undecoded.
pub(super) fn value_length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok().map(|_| values.byte_offset())
}

/// jiter lends a string only until its next step, even where that is a slice of the text.
fn borrowed<'a>(text: &'a str, string: &str) -> Cow<'a, str> {
    span(text, string).map_or_else(|| string.to_owned().into(), |span| text[span].into())
}
