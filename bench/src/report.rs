//! The table, in Markdown.

use std::fmt;

pub(crate) const HEADER: &str = "| Work | willfit | Peer | Peer's figure | Ratio | Floor | Goal | |\n\
                                 |---|---:|---|---:|---:|---:|---:|---|";

/// One comparison.
pub(crate) struct Line {
    pub(crate) work: String,
    pub(crate) peer: String,
    /// What willfit needed, and the peer. Less is better.
    pub(crate) figures: [f64; 2],
    pub(crate) unit: Unit,
    /// The least ratio that is acceptable, and the one that is aimed at.
    pub(crate) targets: [f64; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    /// Seconds.
    Time,
    /// Seconds for so many bytes, shown as a rate.
    Rate(u64),
    /// Bytes.
    Memory,
}

impl Line {
    /// willfit against a bound, which it meets or does not.
    pub(crate) fn within(work: &str, ours: f64, bound: (&str, f64), unit: Unit) -> Self {
        Self {
            work: work.into(),
            peer: bound.0.into(),
            figures: [ours, bound.1],
            unit,
            targets: [1.0; 2],
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, peer, figures, unit, targets: [floor, goal] } = self;
        let [ours, theirs] = figures.map(|figure| match *unit {
            Unit::Time => format!("{} ms", rounded(figure * 1e3)),
            Unit::Rate(bytes) => format!("{} MB/s", rounded(bytes as f64 / figure / 1e6)),
            Unit::Memory => format!("{} MiB", rounded(figure / f64::from(1 << 20))),
        });
        let (ratio, verdict) = match figures[1] / figures[0] {
            ratio if ratio >= *goal => (rounded(ratio), "goal met"),
            ratio if ratio >= *floor => (rounded(ratio), "floor met"),
            ratio => (rounded(ratio), "**below the floor**"),
        };
        write!(
            f,
            "| {work} | {ours} | {peer} | {theirs} | {ratio}x | {floor}x | {goal}x | {verdict} |"
        )
    }
}

/// Three figures, or all of those before the point.
fn rounded(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).clamp(0.0, 4.0) as usize)
}
