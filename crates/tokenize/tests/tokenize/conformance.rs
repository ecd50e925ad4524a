//! Counts against the references' on real text, which `cargo xtask conformance` prepares.

use std::path::Path;

use willfit_core::Vocabulary;

use crate::{
    references::{Case, check, parse},
    vocabularies,
};

const SETS: [&str; 6] = ["prose", "code", "json", "multilingual", "awkward", "runs"];

fn cases(set: &str) -> Vec<Case> {
    let folder = std::env::var("WILLFIT_REFERENCES").expect("WILLFIT_REFERENCES is set");
    let path = Path::new(&folder).join(format!("counts/{set}.jsonl"));
    parse(&std::fs::read_to_string(path).expect("the references have been prepared"))
}

#[test]
#[ignore = "needs the references"]
fn every_vocabulary_agrees_with_its_reference() {
    assert_eq!(vocabularies().count(), 7, "every vocabulary's feature is on");
    for set in SETS {
        let cases = cases(set);
        check(&cases);
        let bytes: usize = cases.iter().map(|(_, text)| text.len()).sum();
        println!("{set}: no mismatch in {} texts of {bytes} bytes", cases.len());
    }
}

#[test]
#[ignore = "needs the references"]
fn openais_vocabularies_agree_with_tiktoken_rs() {
    let cases = SETS.map(cases).concat();
    for (vocabulary, tokenizer) in vocabularies() {
        let reference = match vocabulary {
            Vocabulary::O200k => tiktoken_rs::o200k_base().unwrap(),
            Vocabulary::Cl100k => tiktoken_rs::cl100k_base().unwrap(),
            _ => continue,
        };
        for (_, text) in &cases {
            let expected = reference.encode_ordinary(text).len() as u64;
            assert_eq!(tokenizer.count(text), Ok(expected), "{vocabulary}: {text:?}");
        }
        println!("{vocabulary}: no mismatch with tiktoken-rs in {} texts", cases.len());
    }
}
