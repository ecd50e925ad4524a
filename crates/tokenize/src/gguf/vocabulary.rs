//! Prepares the engine's tables from the tokens of a GGUF file.

use foldhash::{HashSet, HashSetExt};

use super::{Gguf, pre::PreTokenizer};
use crate::{
    bpe::Bpe,
    split::Pattern,
    tables::{
        METASPACE,
        prepare::{Model, Source, prepare, unspell},
    },
};

pub(super) struct Vocabulary {
    pub(super) bpe: Bpe,
    /// Bytes that have no token. A server drops them.
    pub(super) missing: Vec<u8>,
    pub(super) doubt: Option<String>,
}

/// Why a file's tokenizer cannot be used.
pub(super) type Fault = &'static str;

impl Vocabulary {
    pub(super) fn byte_level(gguf: &Gguf) -> Result<Self, Fault> {
        let pre = gguf.pre_tokenizer().unwrap_or(PreTokenizer::USUAL);
        let mut vocabulary = Self::from_merges(gguf, pre.pattern, pre.model, unspell)?;
        let short = gguf.tokens().iter().filter(|token| token.len() <= 2);
        let present: HashSet<_> = short.filter_map(|token| unspell(token)).collect();
        // UTF-8 never holds the other bytes.
        let bytes = (0..0xC0).chain(0xC2..0xF5);
        vocabulary.missing = bytes.filter(|&byte| !present.contains(&[byte][..])).collect();
        if gguf.pre_tokenizer().is_none() {
            let name = gguf.pre_tokenizer_name();
            vocabulary.doubt = Some(format!("the pre-tokenizer {name:?} is not known"));
        }
        Ok(vocabulary)
    }

    /// SentencePiece's spelling with a list of merges, as Gemma 4 has.
    pub(super) fn listed_characters(gguf: &Gguf) -> Result<Self, Fault> {
        Self::from_merges(gguf, Pattern::Joints, Model::Characters, unescape)
    }

    pub(super) fn sentencepiece(gguf: &Gguf) -> Result<Self, Fault> {
        let scores = gguf.metadata.numbers("tokenizer.ggml.scores");
        if scores.len() < gguf.tokens().len() {
            return Err("the GGUF file has tokens without a score");
        }
        let mut scored: Vec<_> = gguf.tokens().iter().zip(scores.iter().copied()).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (tokens, scores): (Vec<_>, Vec<_>) =
            scored.into_iter().filter_map(|(token, score)| Some((unescape(token)?, score))).unzip();
        let tied = scores.iter().rev().take_while(|&score| Some(score) == scores.last()).count();
        let source =
            Source { tokens: &tokens, tied, model: Model::Characters, may_merge: &|_, _| true };
        let mut vocabulary = Self::new(&source, Pattern::Joints)?;

        // The engine settles a tie by position only among the lowest scores, where Llama 2 has it.
        let (lowest, mut seen) = (scores.last(), HashSet::default());
        let mut merged = gguf.kinds().zip(gguf.metadata.numbers("tokenizer.ggml.scores")).filter(
            |&((token, kind), score)| {
                kind == super::NORMAL && token.chars().nth(1).is_some() && Some(score) != lowest
            },
        );
        if merged.any(|(_, score)| !seen.insert(score.to_bits())) {
            vocabulary.doubt =
                Some("some tokens have equal scores, and may merge otherwise".into());
        }
        Ok(vocabulary)
    }

    fn from_merges(
        gguf: &Gguf,
        pattern: Pattern,
        model: Model,
        bytes: fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, Fault> {
        let merges = gguf.metadata.texts("tokenizer.ggml.merges").iter().filter_map(|merge| {
            let (left, right) = merge.split_once(' ')?;
            let mut token = bytes(left)?;
            let split = token.len();
            token.extend(bytes(right)?);
            Some((split, token))
        });
        let merges: Vec<_> = merges.collect();
        if merges.is_empty() {
            return Err("the GGUF file has no merges");
        }
        let listed: HashSet<_> = merges.iter().map(|(split, token)| (*split, &token[..])).collect();
        let all: Vec<_> = gguf.tokens().iter().filter_map(|token| bytes(token)).collect();
        let mut seen = HashSet::with_capacity(all.len());
        let tokens = merges.iter().map(|(_, token)| token).chain(&all);
        let tokens: Vec<_> = tokens.filter(|&token| seen.insert(token)).cloned().collect();
        let may_merge = |token: &[u8], split| listed.contains(&(split, token));
        Self::new(&Source { tokens: &tokens, tied: 0, model, may_merge: &may_merge }, pattern)
    }

    fn new(source: &Source<'_>, pattern: Pattern) -> Result<Self, Fault> {
        let tables = prepare(source)
            .ok_or("the vocabulary is over the limit of a million tokens of 4,096 bytes each")?;
        Ok(Self { bpe: Bpe::new(tables.into(), pattern), missing: Vec::new(), doubt: None })
    }
}

/// The bytes of a token in SentencePiece's spelling. One with a plain space matches no text.
fn unescape(token: &str) -> Option<Vec<u8>> {
    (!token.contains(' ')).then(|| token.replace(METASPACE, " ").into_bytes())
}
