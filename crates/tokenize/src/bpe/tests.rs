//! The engine against the definition, on vocabularies that no training would give.

use fastrand::Rng;

use super::Bpe;
use crate::{
    split::Pattern,
    tables::prepare::{Model, Source, prepare},
};

#[test]
fn any_vocabulary_counts_as_merging_one_pair_at_a_time_does() {
    let mut chance = Rng::with_seed(3);
    for model in [Model::Bytes, Model::Characters].repeat(100) {
        let mut tokens = vocabulary(&mut chance, model);
        // Out of order, a merge can come before the merges that make its halves.
        if chance.bool() {
            chance.shuffle(&mut tokens);
        }
        let tied = if chance.u8(..4) == 0 { chance.usize(..tokens.len()) } else { 0 };
        let source = Source { tokens: &tokens, tied, model, may_merge: &|_, _| true };
        let bpe = Bpe::new(prepare(&source).unwrap().into(), Pattern::Joints);
        for length in [1, 3, 8, 20, 60, 200].repeat(2) {
            let text = text(&mut chance, length);
            let expected = by_definition(&source, &text);
            assert_eq!(bpe.count(&text, expected - 1), None, "{text:?}");
            assert_eq!(bpe.count(&text, expected), Some(expected), "{text:?}");
        }
    }
}

fn text(chance: &mut Rng, length: usize) -> String {
    let alphabet = ['a', 'é', ' ', 'b', '語', '誤', '😀'];
    let alphabet = &alphabet[..chance.usize(2..=alphabet.len())];
    (0..length).map(|_| alphabet[chance.usize(..alphabet.len())]).collect()
}

/// Stretches of a text, the shorter ones mostly first.
fn vocabulary(chance: &mut Rng, model: Model) -> Vec<Vec<u8>> {
    let characters = ["é", "語", "誤"].map(|it| it.as_bytes().to_vec());
    let mut tokens = if model == Model::Characters { characters.to_vec() } else { Vec::new() };
    for round in 0..300 {
        let text = text(chance, 20).into_bytes();
        let token = text[chance.usize(..4)..][..chance.usize(2..4 + round / 40)].to_vec();
        // In SentencePiece a token is made of characters that are tokens.
        let fits =
            model == Model::Bytes || str::from_utf8(&token).is_ok_and(|it| !it.contains('😀'));
        if fits && !tokens.contains(&token) {
            tokens.push(token);
        }
    }
    tokens
}

fn by_definition(source: &Source<'_>, text: &str) -> u64 {
    let Source { tokens, tied, model, .. } = *source;
    let is_edge = |&at: &usize| {
        model == Model::Bytes
            || text.is_char_boundary(at)
            || text[text.floor_char_boundary(at)..].starts_with('😀')
    };
    let mut edges: Vec<_> = (0..=text.len()).filter(is_edge).collect();
    let ranks: foldhash::HashMap<_, _> = tokens.iter().map(Vec::as_slice).zip(0..).collect();
    let turn = |(index, three): (usize, &[usize])| {
        let rank: usize = *ranks.get(&text.as_bytes()[three[0]..three[2]])?;
        Some((rank.min(tokens.len() - tied), index))
    };
    while let Some((_, index)) = edges.windows(3).enumerate().filter_map(turn).min() {
        edges.remove(index + 1);
    }
    edges.len() as u64 - 1
}
