//! From nothing loaded to the first count of a short text, in the vocabulary that is slowest.

use anyhow::{Context, Result};
use willfit_core::Vocabulary;

use crate::{
    Bench,
    contenders::Contender,
    report::Line,
    trial::{Trial, Work, best},
};

pub(super) fn measure(bench: &Bench) -> Result<Vec<Line>> {
    let command = |contender, vocabulary| {
        Trial::new(bench, vocabulary, Work::Start, "short").command(contender)
    };
    let mut commands = vec![command(Contender::TiktokenRs, Vocabulary::O200k)?];
    for &vocabulary in Vocabulary::ALL {
        commands.push(command(Contender::Willfit, vocabulary)?);
    }
    let outcomes = best(bench, &mut commands)?;
    let ours = Vocabulary::ALL.iter().zip(&outcomes[1..]);
    let (vocabulary, slowest) =
        ours.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).context("no vocabulary")?;
    Ok(vec![Line {
        work: format!("The first count, {vocabulary}"),
        peer: Contender::TiktokenRs.to_string(),
        seconds: [slowest.0, outcomes[0].0],
        bytes: None,
        targets: [10.0, 25.0],
    }])
}
