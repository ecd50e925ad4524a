use std::{borrow::Cow, fmt};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Number;
use willfit_core::Error;

use super::{Json, Object};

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
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut builder = Builder::default();
    let json = builder.deserialize(&mut parser).and_then(|json| parser.end().map(|()| json));
    json.map_err(|error| builder.refusal().map_or_else(|| explain(&error), ParseError::Refused))
}

fn explain(error: &serde_json::Error) -> ParseError {
    let place = format!("line {} column {}", error.line(), error.column());
    let cause = error.to_string().replace(&format!(" at {place}"), "");
    // serde_json has two wordings for a lone surrogate, and one of them does not name it.
    if cause.ends_with("hex escape") {
        let cause = "a lone surrogate escape (half of a character, \\ud800 to \\udfff); remove it";
        return ParseError::Refused(Error::invalid(place, cause));
    }
    ParseError::Syntax { place, cause }
}

#[derive(Default)]
struct Builder<'a> {
    /// The fields of all open objects, so that each is allocated once and at its exact size.
    fields: Vec<(Cow<'a, str>, Json<'a>)>,
    depth: usize,
    values: usize,
}

impl Builder<'_> {
    fn refusal(&self) -> Option<Error> {
        let (what, limit, unit) = match self {
            Self { depth, .. } if *depth > MAX_DEPTH => ("the body's nesting", MAX_DEPTH, "levels"),
            Self { values, .. } if *values > MAX_VALUES => ("the body", MAX_VALUES, "JSON values"),
            _ => return None,
        };
        Some(Error::TooLarge { what, limit: limit as u64, unit })
    }
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, from: D) -> Result<Json<'a>, D::Error> {
        self.values += 1;
        if let Some(refusal) = self.refusal() {
            return Err(de::Error::custom(refusal));
        }
        from.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Number::from_f64(number).map_or(Json::Null, Json::Number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Json<'a>, A::Error> {
        self.depth += 1;
        let mut items = Vec::new();
        while let Some(item) = array.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        self.depth += 1;
        let start = self.fields.len();
        while let Some(Name(name)) = object.next_key()? {
            let value = object.next_value_seed(&mut *self)?;
            self.fields.push((name, value));
        }
        self.depth -= 1;
        Ok(Json::Object(Object(self.fields.drain(start..).collect())))
    }
}

/// A bare `Cow` would always be copied.
#[derive(serde::Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);
