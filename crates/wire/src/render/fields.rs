use serde_json::Value;

use crate::json::{JsonMap, spells};

/// Builds an object that leaves out what is not given.
pub(crate) trait Fields: Sized {
    /// Adds a field unless it is null.
    fn with(self, name: &str, value: impl Into<Value>) -> Self;

    /// Adds a field unless it is null, an empty array or an empty object.
    fn with_filled(self, name: &str, value: impl Into<Value>) -> Self {
        self.with(name, Some(value.into()).filter(|value| !is_blank(value)))
    }
}

pub(crate) fn object() -> JsonMap {
    JsonMap::new()
}

impl Fields for JsonMap {
    fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.insert(name.to_owned(), value);
        }
        self
    }
}

pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        other => other.is_null(),
    }
}

/// The value at `path`, which is not empty.
pub(super) fn find<'v>(fields: &'v JsonMap, path: &[&str]) -> Option<&'v Value> {
    let (_, value) = fields.iter().find(|(name, _)| spells(name, path[0]))?;
    if path.len() == 1 { Some(value) } else { find(value.as_object()?, &path[1..]) }
}

/// Lays `fields` over `object`, merging the objects that both have. A null removes its field.
pub(super) fn overlay(object: &mut JsonMap, fields: &JsonMap) {
    for (name, value) in fields {
        let own = object.iter_mut().find(|(own, _)| spells(name, own)).map(|(_, own)| own);
        match (own, value) {
            (Some(Value::Object(own)), Value::Object(more)) => overlay(own, more),
            (_, Value::Null) => _ = object.shift_remove(name),
            (Some(own), _) => own.clone_from(value),
            (None, _) => _ = object.insert(name.clone(), value.clone()),
        }
    }
}
