//! Sorted lines of `key TAB … key TAB json`, searched in place.
//!
//! Nothing is indexed or decoded ahead of a lookup, so opening a table costs the same at any size.
//! Lines are sorted without regard to ASCII letter case, which lookups ignore too.

use std::{cmp::Ordering, ops::Range};

use memchr::{memchr, memrchr};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use willfit_core::{Facts, NaiveDate};

/// What one layer states about one id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Row {
    /// Other ids that the provider takes for the same model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_as: Vec<String>,
    /// Whether the id is only another name, and so not a model to list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub alias: bool,
    /// Whether this correction also holds against the provider's listing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub overrules_listing: bool,
    /// The day it was imported.
    pub date: Option<NaiveDate>,
    /// The facts.
    pub facts: Facts,
}

impl From<Facts> for Row {
    fn from(facts: Facts) -> Self {
        Self { facts, ..Self::default() }
    }
}

/// Lines that share their first `skip` bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Table<'a> {
    text: &'a str,
    skip: usize,
}

/// A line that is not yet decoded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) key: &'a str,
    json: &'a str,
}

impl Line<'_> {
    pub(crate) fn decode<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_str(self.json).ok()
    }
}

impl<'a> Table<'a> {
    pub(crate) const fn new(text: &'a str) -> Self {
        Self { text, skip: 0 }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// The lines whose first key is `name`, as a table of their remaining keys.
    pub(crate) fn section(self, name: &str) -> Self {
        let prefix = [name, "\t"].concat();
        Self { text: &self.text[self.span(&prefix)], skip: self.skip + prefix.len() }
    }

    /// Where the lines that start with `prefix` are, or would be.
    pub(crate) fn span(self, prefix: &str) -> Range<usize> {
        let start = self.partition(prefix, Ordering::is_lt);
        let rest = Self { text: &self.text[start..], ..self };
        start..start + rest.partition(prefix, Ordering::is_le)
    }

    /// The lines whose key starts with `prefix`.
    pub(crate) fn starting(self, prefix: &str) -> impl Iterator<Item = Line<'a>> {
        let text = &self.text[self.partition(prefix, Ordering::is_lt)..];
        let lines = Self { text, ..self }.lines();
        lines.take_while(move |line| compare(line.key.as_bytes(), prefix).is_eq())
    }

    /// The line of `key`. Of several that differ only in case, the one spelt as `key` is preferred.
    pub(crate) fn get(self, key: &str) -> Option<Line<'a>> {
        if self.is_empty() {
            return None;
        }
        let spellings = self.starting(key).take_while(|line| line.key.len() == key.len());
        spellings.min_by_key(|line| line.key != key)
    }

    pub(crate) fn lines(self) -> impl Iterator<Item = Line<'a>> {
        self.text.lines().filter_map(move |line| {
            let (key, json) = line.get(self.skip..)?.split_once('\t')?;
            Some(Line { key, json })
        })
    }

    /// The offset of the first line whose order against `prefix` is not `before`.
    fn partition(self, prefix: &str, before: fn(Ordering) -> bool) -> usize {
        let bytes = self.text.as_bytes();
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = memrchr(b'\n', &bytes[low..middle]).map_or(low, |at| low + at + 1);
            let key = bytes.get(start + self.skip..).unwrap_or_default();
            if before(compare(key, prefix)) {
                low = memchr(b'\n', &bytes[middle..high]).map_or(high, |at| middle + at + 1);
            } else {
                high = start;
            }
        }
        low
    }
}

/// Orders the head of `text` against `prefix`.
fn compare(text: &[u8], prefix: &str) -> Ordering {
    let differs = |(a, b): &(&u8, &u8)| a != b && !a.eq_ignore_ascii_case(b);
    match text.iter().zip(prefix.as_bytes()).find(differs) {
        Some((a, b)) => a.to_ascii_lowercase().cmp(&b.to_ascii_lowercase()),
        None => text.len().min(prefix.len()).cmp(&prefix.len()),
    }
}

/// Whether `name` can be a key, and be printed as it is.
pub(crate) fn is_key(name: &str) -> bool {
    !name.is_empty() && !name.contains(char::is_control)
}

/// Writes rows as sorted lines. A key of several parts has tabs between them.
pub fn write_table<T: Serialize>(rows: impl IntoIterator<Item = (String, T)>) -> String {
    let mut lines: Vec<_> = (rows.into_iter())
        .map(|(key, row)| (key.to_ascii_lowercase(), format!("{key}\t{}\n", stated(&row))))
        .collect();
    lines.sort_unstable();
    lines.into_iter().map(|(_, line)| line).collect()
}

/// `value` as JSON without its nulls.
pub(crate) fn stated(value: &impl Serialize) -> Value {
    fn prune(value: &mut Value) {
        if let Value::Object(fields) = value {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(prune);
        }
    }
    let mut value = serde_json::to_value(value).unwrap_or_default();
    prune(&mut value);
    value
}
