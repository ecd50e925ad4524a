//! One module for each row of the table.

mod batch;
mod choice;
mod claude;
mod conversation;
mod cost;
mod explain;
mod folder;
mod gemma;
mod growth;
mod interfaces;
mod javascript;
mod limit;
mod memory;
mod openai;
mod python;
mod runs;
mod scaling;
mod split;
mod start;

use anyhow::Result;

use crate::{Bench, report::Line};

type Measure = fn(&Bench) -> Result<Vec<Line>>;

pub(crate) const ALL: &[(&str, Measure)] = &[
    ("openai", openai::measure),
    ("gemma", gemma::measure),
    ("claude", claude::measure),
    ("conversation", conversation::measure),
    ("limit", limit::measure),
    ("runs", runs::measure),
    ("batch", batch::measure),
    ("cost", cost::measure),
    ("folder", folder::measure),
    ("split", split::measure),
    ("javascript", javascript::measure),
    ("start", start::measure),
    ("choice", choice::measure),
    ("explain", explain::measure),
    ("scaling", scaling::measure),
    ("growth", growth::measure),
    ("memory", memory::measure),
    ("python", python::measure),
    ("interfaces", interfaces::measure),
];

/// The real texts.
const TEXTS: [&str; 4] = ["prose", "code", "JSON", "CJK"];
