//! Claude's text counts, against ctok's and Anthropic's.

mod conformance;

use willfit_core::Vocabulary::{self, Claude3, Claude47};
use willfit_tokenize::{Tokenizer, builtin};

use crate::references::parse;

fn tokenizer(vocabulary: Vocabulary) -> &'static dyn Tokenizer {
    builtin(vocabulary).expect("its feature is on")
}

fn count(vocabulary: Vocabulary, text: &str) -> u64 {
    tokenizer(vocabulary).count(text).expect("any text can be counted")
}

/// Gives the number of texts.
fn agree_with_ctok(lines: &str) -> usize {
    let cases = parse(lines);
    for (counts, text) in &cases {
        for vocabulary in [Claude3, Claude47] {
            assert_eq!(count(vocabulary, text), counts[&vocabulary], "{vocabulary}: {text:?}");
        }
    }
    cases.len()
}

const SAMPLE: &str = include_str!("markers.jsonl");

#[test]
fn awkward_strings_count_as_in_ctok() {
    assert_eq!(agree_with_ctok(SAMPLE), 500);
}

#[test]
fn the_generations_have_their_own_vocabularies() {
    // The example in ctok's manual.
    assert_eq!([Claude3, Claude47].map(|it| count(it, "hello, world")), [3, 4]);
    assert_eq!([Claude3, Claude47].map(|it| count(it, "")), [0, 0]);
}

#[test]
fn a_long_text_counts_as_the_sum_of_its_lines_wherever_it_is_cut_into_windows() {
    let cases = parse(SAMPLE);
    let text: String = cases.iter().flat_map(|(_, text)| [text, "\n"]).collect();
    let lines: u64 = cases.iter().map(|(counts, _)| counts[&Claude3] + 1).sum();
    for shift in 0..200 {
        assert_eq!(
            count(Claude3, &format!("{}{text}", "0\n".repeat(shift))),
            lines + 2 * shift as u64
        );
    }
}

#[test]
fn crlf_counts_as_lf() {
    let text = "Dear Sam,\n\nIt's done. \n  - Kim\n";
    assert_eq!(count(Claude47, &text.replace('\n', "\r\n")), count(Claude47, text));
}

#[test]
fn long_runs_are_covered_by_the_longest_pieces() {
    // The vocabulary has pieces of up to 16 spaces, 3 digits and 128 line breaks, and has `語`.
    assert_eq!(count(Claude3, &" ".repeat(1_000_000)), 62_500);
    assert_eq!(count(Claude3, &"7".repeat(300_001)), 100_001);
    assert_eq!(count(Claude3, &"\n".repeat(128 * 300)), 300);
    assert_eq!(count(Claude3, &"語".repeat(100_000)), 100_000);
}

#[test]
fn a_count_with_a_limit_gives_up_just_past_it() {
    for text in ["It's a word. ".repeat(2000), "a".repeat(20_000), "語。\n".repeat(5000)] {
        let (tokenizer, tokens) = (tokenizer(Claude47), count(Claude47, &text));
        assert_eq!(tokenizer.count_up_to(&text, tokens), Ok(Some(tokens)));
        assert_eq!(tokenizer.count_up_to(&text, tokens - 1), Ok(None));
        assert_eq!(tokenizer.count_up_to(&text, 0), Ok(None));
    }
}
