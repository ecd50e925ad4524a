//! Ten times the input may take at most twelve times as long, in the vocabulary that is worst.

use anyhow::{Context, Result};
use willfit::Vocabulary;

use super::runs::{LETTERS, trial};
use crate::{
    Bench,
    contenders::Contender,
    report::{Line, Unit},
    trial::best,
};

pub(super) fn measure(bench: &Bench) -> Result<Vec<Line>> {
    let inputs = [
        ("of one letter", "a"),
        ("spaces", " "),
        ("of one ideograph", "語"),
        ("random letters", LETTERS),
    ];
    let worst = |(name, alphabet)| {
        let line = |&vocabulary| {
            let command =
                |length| trial(bench, vocabulary, alphabet, length)?.command(Contender::Willfit);
            let outcomes = best(bench, &mut [command(1_000_000)?, command(100_000)?])?;
            Ok(Line {
                work: format!("A million {name}, {vocabulary}"),
                peer: "12 times our 100,000".into(),
                figures: [outcomes[0].0, 12.0 * outcomes[1].0],
                unit: Unit::Time,
                targets: [1.0, 1.0],
            })
        };
        let lines = Vocabulary::ALL.iter().map(line).collect::<Result<Vec<_>>>()?;
        let ratio = |line: &Line| line.figures[1] / line.figures[0];
        lines.into_iter().min_by(|a, b| ratio(a).total_cmp(&ratio(b))).context("no vocabulary")
    };
    inputs.into_iter().map(worst).collect()
}
