//! Both Claude vocabularies against ctok, which is written in Python.

use std::process::Command;

use anyhow::Result;
use willfit::Vocabulary;

use crate::{
    Bench,
    contenders::Contender,
    report::{Line, Unit},
    trial::{Trial, Work, best},
};

pub(super) fn measure(bench: &Bench) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (vocabulary, version) in [(Vocabulary::Claude3, "3.0"), (Vocabulary::Claude47, "4.7")] {
        for text in ["prose", "code"] {
            let trial = Trial::new(bench, vocabulary, Work::Chunks, text);
            let mut ctok = Command::new(&bench.python);
            ctok.args(["-c", include_str!("claude_peer.py"), version]).arg(trial.text());
            let outcomes = best(bench, &mut [trial.command(Contender::Willfit)?, ctok])?;
            lines.push(Line {
                work: format!("{vocabulary}, {text}"),
                peer: "ctok".into(),
                figures: [outcomes[0].0, outcomes[1].0],
                unit: Unit::Rate(trial.text().metadata()?.len()),
                targets: [280.0, 600.0],
            });
        }
    }
    Ok(lines)
}
