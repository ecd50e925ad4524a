//! Each library, called in the quickest way that it offers.

use std::{fmt, path::Path};

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use willfit::Vocabulary;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Contender {
    Willfit,
    Fastokens,
    Tokenizers,
    MagiTokenizer,
    BpeOpenai,
    Splintr,
    TiktokenRs,
}

/// The fastest libraries for OpenAI's vocabularies.
pub(crate) const LEADERS: [Contender; 4] =
    [Contender::Fastokens, Contender::Tokenizers, Contender::MagiTokenizer, Contender::BpeOpenai];

/// Counts a text. Given a limit, it may stop there and answer `None`.
pub(crate) type Counter = Box<dyn FnMut(&str, Option<u64>) -> Result<Option<u64>>>;

impl Contender {
    pub(crate) fn load(self, vocabulary: Vocabulary, data: &Path) -> Result<Counter> {
        let json = data.join(format!("{vocabulary}.json"));
        let o200k = vocabulary == Vocabulary::O200k;
        Ok(match self {
            Self::Willfit => {
                let ours = willfit::tokenize::builtin(vocabulary).context("no such vocabulary")?;
                Box::new(|text, limit| match limit {
                    Some(limit) => Ok(ours.count_up_to(text, limit)?),
                    None => Ok(Some(ours.count(text)?)),
                })
            }
            Self::Fastokens => {
                let peer = fastokens::Tokenizer::from_file(&json)?;
                whole(move |text| Ok(peer.encode_ordinary(text)?.len()))
            }
            Self::Tokenizers => {
                let peer = tokenizers::from_file(json).map_err(Error::from_boxed)?;
                let (options, mut ids) = (tokenizers::EncodeOptions::no_specials(), Vec::new());
                whole(move |text| {
                    ids.clear();
                    peer.encode_into(text, &options, &mut ids).map_err(Error::from_boxed)?;
                    Ok(ids.len())
                })
            }
            Self::MagiTokenizer if o200k => {
                whole(|text| Ok(magi_tokenizer::o200k_base::count_ordinary(text)))
            }
            Self::MagiTokenizer => {
                whole(|text| Ok(magi_tokenizer::cl100k_base::count_ordinary(text)))
            }
            Self::BpeOpenai => {
                let peer = if o200k { bpe_openai::o200k_base() } else { bpe_openai::cl100k_base() };
                Box::new(|text, limit| {
                    let tokens = match limit {
                        Some(limit) => peer.count_till_limit(&peer.normalize(text), limit as usize),
                        None => Some(peer.count(text)),
                    };
                    Ok(tokens.map(|tokens| tokens as u64))
                })
            }
            Self::Splintr => {
                let peer = splintr::pretrained::from_pretrained("gemma4")?;
                whole(move |text| Ok(peer.encode_raw(text).len()))
            }
            Self::TiktokenRs => {
                let peer = tiktoken_rs::o200k_base()?;
                whole(move |text| Ok(peer.count_ordinary(text)))
            }
        })
    }
}

/// A library that cannot stop at a limit.
fn whole(mut count: impl FnMut(&str) -> Result<usize> + 'static) -> Counter {
    Box::new(move |text, _| Ok(Some(count(text)? as u64)))
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
