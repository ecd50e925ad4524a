//! The table, in Markdown.

use std::fmt;

pub(crate) const HEADER: &str = "| Work | willfit | Peer | Peer's figure | Ratio | Floor | Goal | |\n\
                                 |---|---:|---|---:|---:|---:|---:|---|";

/// One comparison.
pub(crate) struct Line {
    pub(crate) work: String,
    pub(crate) peer: String,
    /// The seconds that willfit took, and the peer.
    pub(crate) seconds: [f64; 2],
    /// The size of the work, if it is to be shown as a rate.
    pub(crate) bytes: Option<u64>,
    /// The least ratio that is acceptable, and the one that is aimed at.
    pub(crate) targets: [f64; 2],
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, peer, seconds, bytes, targets: [floor, goal] } = self;
        let [ours, theirs] = seconds.map(|seconds| match bytes {
            Some(bytes) => format!("{} MB/s", rounded(*bytes as f64 / seconds / 1e6)),
            None => format!("{} ms", rounded(seconds * 1e3)),
        });
        let (ratio, verdict) = match seconds[1] / seconds[0] {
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
