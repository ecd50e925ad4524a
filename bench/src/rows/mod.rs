//! One module for each row of the table.

mod claude;
mod gemma;
mod limit;
mod openai;
mod runs;
mod scaling;
mod start;

use anyhow::Result;

use crate::{Bench, report::Line};

type Measure = fn(&Bench) -> Result<Vec<Line>>;

pub(crate) const ALL: &[(&str, Measure)] = &[
    ("openai", openai::measure),
    ("gemma", gemma::measure),
    ("claude", claude::measure),
    ("limit", limit::measure),
    ("runs", runs::measure),
    ("scaling", scaling::measure),
    ("start", start::measure),
];

/// The real texts.
const TEXTS: [&str; 4] = ["prose", "code", "JSON", "CJK"];
