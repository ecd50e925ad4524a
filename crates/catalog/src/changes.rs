//! What differs between two listings of a provider.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::Serialize;
use serde_json::Value;
use willfit_core::{Facts, ModelId};

use crate::{
    store::checksum,
    table::{Row, stated},
};

/// A longer value, such as a chat template, is not printed.
const MAX_SHOWN: usize = 60;

/// How a provider's listing differs from its last one. It prints as a line for each difference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The models that are new.
    pub added: Vec<ModelId>,
    /// The models that are gone.
    pub removed: Vec<ModelId>,
    /// The facts that differ, of the models in both.
    pub changed: Vec<Change>,
}

/// A fact that a provider now states differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The model.
    pub model: ModelId,
    /// The fact, such as `context_window`, `tools` or `input_price`.
    pub fact: String,
    /// What was stated; null if nothing was.
    pub before: Value,
    /// What is stated; null if nothing is.
    pub after: Value,
}

impl Changes {
    /// Whether the listings are the same.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn between(
        provider: &str,
        before: &BTreeMap<String, Row>,
        after: &BTreeMap<String, Row>,
    ) -> Self {
        let mut changes = Self::default();
        for id in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let model = ModelId::new(provider, id);
            match [before, after].map(|rows| rows.get(id).filter(|row| !row.alias)) {
                [None, Some(_)] => changes.added.push(model),
                [Some(_), None] => changes.removed.push(model),
                [Some(old), Some(new)] if old.facts != new.facts => {
                    changes.compare(&model, &old.facts, &new.facts);
                }
                _ => {}
            }
        }
        changes
    }

    fn compare(&mut self, model: &ModelId, before: &Facts, after: &Facts) {
        let sides = [by_name(before), by_name(after)];
        for fact in sides.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
            let [before, after] = sides.each_ref().map(|it| it.get(fact).cloned().into());
            if before != after {
                self.changed.push(Change {
                    model: model.clone(),
                    fact: fact.clone(),
                    before,
                    after,
                });
            }
        }
    }
}

fn by_name(facts: &Facts) -> BTreeMap<String, Value> {
    let Value::Object(groups) = stated(facts) else { return BTreeMap::new() };
    let mut named = BTreeMap::new();
    for (group, value) in groups {
        let Value::Object(fields) = value else {
            named.insert(group, value);
            continue;
        };
        named.extend(fields.into_iter().map(|(field, value)| match (group.as_str(), &*field) {
            ("prices", "tiers") => ("price_tiers".to_owned(), value),
            ("prices", _) => (format!("{field}_price"), value),
            ("batch", _) => (field.replace("max_", "batch_"), value),
            // It is somebody's prompt, so only a digest is shown.
            ("counting", "default_system") => (field, checksum(&value.to_string()).into()),
            _ => (field, value),
        }));
    }
    named
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.added.iter().try_for_each(|model| writeln!(f, "+ {model}"))?;
        self.removed.iter().try_for_each(|model| writeln!(f, "- {model}"))?;
        self.changed.iter().try_for_each(|change| writeln!(f, "~ {change}"))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, fact, before, after } = self;
        let [before, after] = [before, after].map(|value| match value {
            Value::Null => "unknown".to_owned(),
            Value::String(text) => text.escape_debug().to_string(),
            _ => value.to_string(),
        });
        match before.len().max(after.len()) {
            ..=MAX_SHOWN => write!(f, "{model}: {fact} {before} -> {after}"),
            _ => write!(f, "{model}: {fact} changed"),
        }
    }
}
