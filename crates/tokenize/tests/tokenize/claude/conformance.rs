//! The checks that `cargo xtask conformance` runs.

use serde_json::Value;
use willfit_core::Vocabulary::{Claude3, Claude47};

use super::{agree_with_ctok, count};
use crate::read;

#[test]
#[ignore = "needs the references"]
fn both_generations_agree_with_ctok() {
    for set in ["prose", "code", "json", "multilingual", "awkward", "markers"] {
        let texts = agree_with_ctok(&read("WILLFIT_REFERENCES", &format!("claude/{set}.jsonl")));
        println!("{set}: no mismatch with ctok in {texts} texts");
    }
}

#[test]
#[ignore = "needs the recordings"]
fn anthropics_counts_of_the_declaration_of_human_rights_are_reproduced() {
    let mut checked = 0;
    for line in read("WILLFIT_RECORDINGS", "claude-text/udhr.jsonl").lines() {
        let recording: Value = serde_json::from_str(line).unwrap();
        let (language, text) = (&recording["language"], recording["text"].as_str().unwrap());
        // Each was sent as one user message.
        let transcript = format!("\n\nHuman: {text}\n\nAssistant:");
        for (model, billed) in recording["input_tokens"].as_object().unwrap() {
            let ours = match model.as_str() {
                "claude-opus-4-5" => 1 + count(Claude3, &transcript),
                "claude-opus-4-7" => 1 + count(Claude47, &transcript),
                _ => 5 + count(Claude47, &format!("{text}\n\n")),
            };
            assert_eq!(*billed, ours, "{language} on {model}");
            checked += 1;
        }
    }
    assert!(checked > 0);
    println!("all {checked} counts reproduced");
}
