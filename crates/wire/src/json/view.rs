//! Looks into a tree without taking it apart. A missing member is null, as in `serde_json`.

use std::ops::Index;

use serde_json::Value;

use super::{Json, Object};

static NULL: Json<'static> = Json::Null;

/// The fields of a reply that can be large, and say nothing of its bill.
const CONTENT: [&str; 5] = ["choices", "content", "data", "embedding", "embeddings"];

impl<'a> Json<'a> {
    /// A reply without its content.
    pub(crate) fn outline_of(reply: &'a Value) -> Self {
        let fields = reply.as_object().into_iter().flatten();
        let kept = fields.filter(|(name, _)| !CONTENT.contains(&name.as_str()));
        Self::Object(Object(kept.map(|(name, value)| (name.into(), value.into())).collect()))
    }

    /// A copy that goes `depth` levels down. Of the strings it has only each `role` and `type`.
    pub(crate) fn outline(&self, depth: usize) -> Json<'static> {
        let field = |(name, value): (&str, &Self)| {
            let value = match value {
                Self::String(word) if name == "role" || name == "type" => {
                    Json::String(word.to_string().into())
                }
                value => value.outline(depth - 1),
            };
            (name.to_owned().into(), value)
        };
        let below = if depth == 0 { 0 } else { usize::MAX };
        match self {
            Self::Null => Json::Null,
            Self::Bool(flag) => Json::Bool(*flag),
            Self::Number(number) => Json::Number(number.clone()),
            Self::String(_) => Json::String("".into()),
            Self::Object(fields) => Json::Object(fields.iter().take(below).map(field).collect()),
            Self::Array(_) | Self::Outline(_) => Json::Array(
                self.items().iter().take(below).map(|it| it.outline(depth - 1)).collect(),
            ),
        }
    }

    /// The fields that are not null; none unless this is an object.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let object = if let Self::Object(fields) = self { Some(fields) } else { None };
        object.into_iter().flat_map(Object::iter)
    }

    /// A whole number that is not negative, however it is written.
    pub(crate) fn as_u64(&self) -> Option<u64> {
        let Self::Number(number) = self else { return self.as_str()?.parse().ok() };
        number.as_u64().or_else(|| self.clone().count().ok())
    }

    pub(crate) fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number) = self { number.as_f64() } else { None }
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub(crate) fn is(&self, word: &str) -> bool {
        self.as_str() == Some(word)
    }
}

impl Index<&str> for Json<'_> {
    type Output = Self;

    fn index(&self, name: &str) -> &Self {
        self.peek(name).unwrap_or(&NULL)
    }
}
