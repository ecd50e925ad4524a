//! The switches that turn a refusal into a warning. They fail closed.

use std::fmt;

use serde::Serialize;

/// Whether a check refuses, or only reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Enforcement {
    /// A call that fails the check is refused.
    #[default]
    Enforce,
    /// It goes ahead with a warning.
    Observe,
}

impl Enforcement {
    /// Reads a setting. Only the literal word `observe` observes: pass `None` for a setting that
    /// is missing, is not a string or could not be read.
    pub fn from_setting(setting: Option<&str>) -> Self {
        if setting == Some("observe") { Self::Observe } else { Self::Enforce }
    }
}

impl fmt::Display for Enforcement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Enforce => "enforce",
            Self::Observe => "observe",
        })
    }
}
