//! A schema seen through its references.

use std::borrow::Cow;

use serde_json::{Map, Value};

type Fields = Map<String, Value>;

/// A schema with what its `$ref` leads to. Where both have a keyword, the nearer one wins.
#[derive(Clone, Default)]
pub(super) struct Node<'a> {
    layers: Vec<&'a Fields>,
    /// The one type that this stands for, out of a list of them.
    only: Option<&'a str>,
    pub(super) dead_end: Option<DeadEnd>,
}

/// Why a reference was not followed.
#[derive(Clone, Copy)]
pub(super) enum DeadEnd {
    Missing,
    Cycle,
    TooLong,
}

/// The most references in a row that are followed.
const LONGEST_CHAIN: usize = 16;

impl<'a> Node<'a> {
    /// `open` holds the targets of references that are being written; this one's are added.
    pub(super) fn new(schema: &'a Value, root: &'a Value, open: &mut Vec<&'a Value>) -> Self {
        let (mut node, mut next) = (Self::default(), schema);
        while let Value::Object(fields) = next {
            node.layers.push(fields);
            let target =
                match (keyword(fields, "$ref"), keyword(fields, "allOf").and_then(Value::as_array))
                {
                    (Some(to), _) => to.as_str().and_then(|to| root.pointer(to.strip_prefix('#')?)),
                    (None, Some(all)) if all.len() == 1 => all.first(),
                    _ => break,
                };
            node.dead_end = match target {
                None => Some(DeadEnd::Missing),
                Some(it) if open.iter().any(|open| std::ptr::eq(*open, it)) => Some(DeadEnd::Cycle),
                Some(_) => (node.layers.len() == LONGEST_CHAIN).then_some(DeadEnd::TooLong),
            };
            let (None, Some(target)) = (node.dead_end, target) else { break };
            next = target;
            open.push(next);
        }
        node
    }

    #[inline]
    pub(super) fn get(&self, key: &str) -> Option<&'a Value> {
        self.layers.iter().find_map(|fields| keyword(fields, key))
    }

    pub(super) fn text(&self, key: &str) -> &'a str {
        self.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// The list under `key`, or an empty one.
    pub(super) fn list(&self, key: &str) -> &'a [Value] {
        self.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub(super) fn properties(&self) -> Option<&'a Fields> {
        let is_object = self.only.is_none_or(|only| only == "object");
        self.get("properties")?.as_object().filter(|it| is_object && !it.is_empty())
    }

    pub(super) fn keywords(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        self.layers.iter().flat_map(|fields| *fields)
    }

    /// Its type in lower case, as Gemini's schemas do not have it; empty if it has none or several.
    pub(super) fn kind(&self) -> Cow<'a, str> {
        let kind = self.only.unwrap_or_else(|| self.text("type"));
        match kind.bytes().any(|byte| byte.is_ascii_uppercase()) {
            true => kind.to_ascii_lowercase().into(),
            false => kind.into(),
        }
    }

    /// A copy for each type, if it has a list of them.
    pub(super) fn by_type(&self) -> Vec<Self> {
        let types = if self.is_one_of_a_list() { &[] } else { self.list("type") };
        let copy = |only| Self { only: Some(only), ..self.clone() };
        types.iter().filter_map(Value::as_str).map(copy).collect()
    }

    pub(super) fn is_one_of_a_list(&self) -> bool {
        self.only.is_some()
    }
}

/// A schema has a few keywords, and they are compared faster than one is hashed.
#[inline]
fn keyword<'a>(fields: &'a Fields, key: &str) -> Option<&'a Value> {
    if fields.len() > 16 {
        return fields.get(key);
    }
    fields.iter().find_map(|(name, value)| (name == key).then_some(value))
}
