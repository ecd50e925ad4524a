//! The workspace's packages, as cargo describes them.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) description: Option<String>,
    pub(crate) readme: Option<PathBuf>,
    pub(crate) features: BTreeMap<String, Vec<String>>,
    /// The registries that it may go to; empty for none.
    publish: Option<Vec<String>>,
}

/// The packages that are published.
pub(crate) fn published(shell: &Shell) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let json = cmd!(shell, "cargo metadata --format-version 1 --no-deps").read()?;
    let mut packages = serde_json::from_str::<Metadata>(&json)?.packages;
    packages.retain(|package| package.publish.is_none());
    Ok(packages)
}
