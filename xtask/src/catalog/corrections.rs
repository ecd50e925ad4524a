//! Reads `corrections.toml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use willfit_catalog::derive::{Row, glob_match, update, write_table};
use willfit_core::{Facts, Host};

use super::Models;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Corrections {
    correction: Vec<Correction>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Correction {
    /// Globs on `host/id`.
    models: Vec<String>,
    reason: String,
    #[serde(default)]
    omit: bool,
    #[serde(default)]
    overrules_listing: bool,
    #[serde(default)]
    facts: Facts,
}

impl Corrections {
    /// Removes the omitted models from `catalog`, and gives the table of corrected facts.
    pub(super) fn apply(&self, catalog: &mut BTreeMap<Host, Models>) -> Result<String> {
        let mut rows = BTreeMap::<String, Row>::new();
        for correction in &self.correction {
            let Correction { models, reason, omit, overrules_listing, facts } = correction;
            ensure!(!reason.is_empty(), "the correction of {models:?} has no reason");
            // This also catches a misspelt fact, which `Facts` would pass over.
            ensure!(*omit == (*facts == Facts::default()), "{models:?} needs `omit` or `facts`");
            for pattern in models {
                let (host, glob) = pattern.split_once('/').context("write models as host/id")?;
                let known = catalog.entry(host.parse()?).or_default();
                let mut ids: Vec<_> =
                    known.keys().filter(|id| glob_match(glob, id)).cloned().collect();
                // A plain id adds a model that no data set has.
                if ids.is_empty() && !omit && !glob.contains(['*', '?', '[', '{']) {
                    ids.push(glob.to_owned());
                }
                ensure!(!ids.is_empty(), "no model matches {pattern}; remove it");
                for id in ids {
                    if *omit {
                        known.remove(&id);
                    } else {
                        let row = rows.entry(format!("{host}\t{id}")).or_default();
                        row.overrules_listing |= overrules_listing;
                        update(&mut row.facts, facts.clone());
                    }
                }
            }
        }
        Ok(write_table(rows))
    }
}

#[test]
fn the_manuals_correction_applies() -> Result<()> {
    let shown = crate::manual::block("docs/catalog.md", "toml", "[[correction]]")?;
    let known = Models::from([("codestral-2508".to_owned(), Default::default())]);
    let table =
        toml::from_str::<Corrections>(&shown)?.apply(&mut [(Host::Mistral, known)].into())?;
    assert!(table.contains("codestral-2508") && table.contains("256000"), "{table}");
    Ok(())
}
