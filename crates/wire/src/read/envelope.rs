//! One line of JSON that is a body, or holds one in a field.

use serde_json::Value;
use willfit_core::{Error, Format, Request, Result};

use super::{Body, Hint, interpret, read};
use crate::json::{Field, Json, ParseError, parse_fields};

/// A line that is a body or holds one in a field. It is parsed once, for its fields and its body.
#[derive(Debug)]
pub struct Envelope<'a> {
    text: &'a str,
    /// `None` if the line is not an object.
    fields: Option<Vec<Field<'a>>>,
}

impl<'a> Envelope<'a> {
    /// Parses a line.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidRequest`] if it opens with `{` and is not JSON.
    pub fn open(text: &'a str) -> Result<Self> {
        let explain = |error| match error {
            ParseError::Refused(error) => error,
            ParseError::Syntax { column, cause, .. } => {
                Error::invalid(format!("column {column}"), format!("invalid JSON: {cause}"))
            }
        };
        let fields =
            text.starts_with('{').then(|| parse_fields(text)).transpose().map_err(explain)?;
        Ok(Self { text, fields })
    }

    /// Whether a field is there and is not null.
    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// A copy of a field that is not null.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidRequest`] if it is too deep or too large, or holds a lone surrogate.
    pub fn get(&self, name: &str) -> Result<Option<Value>> {
        let Some((fields, at)) = self.fields.as_ref().zip(self.position(name)) else {
            return Ok(None);
        };
        let refused =
            || Error::invalid(name, "too deep, too large or with a lone surrogate escape");
        Ok(Some(fields[at].json.clone().ok_or_else(refused)?.into()))
    }

    /// Reads the body in `field` or, without one, the whole line, as [`read`] would. A field may
    /// also hold its body as a string.
    pub fn read(
        self,
        field: Option<&str>,
        format: Option<Format>,
        hint: impl FnOnce(Option<&str>) -> Hint,
    ) -> Result<Request> {
        let (text, json) = match (field.and_then(|name| self.position(name)), self.fields) {
            (Some(at), Some(mut fields)) => (fields[at].text, fields[at].json.take()),
            (_, fields) => {
                let named = |field: Field<'a>| Some((field.name, field.json?));
                let object = fields.and_then(|it| it.into_iter().map(named).collect());
                (self.text, object.map(Json::Object))
            }
        };
        match json {
            Some(Json::String(body)) => read(body, format, hint),
            Some(json) if format != Some(Format::Text) => {
                interpret(Some(json), &Body::copied(text)?, format, hint)
            }
            _ => read(text, format, hint),
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let is_it = |it: &Field<'_>| it.name == name && !matches!(it.json, Some(Json::Null));
        self.fields.as_ref()?.iter().rposition(is_it)
    }
}
