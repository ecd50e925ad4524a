//! Remembers the counts of recent texts, so that a growing conversation is tokenized once.

use std::{fmt, sync::OnceLock};

use quick_cache::{DefaultHashBuilder, Equivalent, OptionsBuilder, Weighter, sync};
use willfit_core::Result;
use willfit_tokenize::Tokenizer;

/// The bytes of text that are kept, over all shards.
const CAPACITY: u64 = 32 << 20;
const SHARDS: usize = 4;
/// A shorter text is counted faster than it is stored.
const SHORTEST: usize = 96;
/// A longer text would push out a good part of its shard.
const LONGEST: usize = 2 << 20;

/// The whole text is the key, not a digest of it, so no input can take another's count.
#[derive(Default)]
pub(crate) struct Memo(OnceLock<Option<sync::Cache<Key, u64, Bytes>>>);

impl Memo {
    pub(crate) fn count_up_to(
        &self,
        tokenizer: &dyn Tokenizer,
        id: usize,
        text: &str,
        limit: u64,
    ) -> Result<Option<u64>> {
        let worth_keeping = (SHORTEST..=LONGEST).contains(&text.len());
        let Some(cache) = worth_keeping.then(|| self.0.get_or_init(cache).as_ref()).flatten()
        else {
            return tokenizer.count_up_to(text, limit);
        };
        if let Some(tokens) = cache.get(&Lookup(id, text)) {
            return Ok((tokens <= limit).then_some(tokens));
        }
        let tokens = tokenizer.count_up_to(text, limit)?;
        Ok(tokens.inspect(|&tokens| cache.insert(Key(id, text.into()), tokens)))
    }
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}

fn cache() -> Option<sync::Cache<Key, u64, Bytes>> {
    let mut options = OptionsBuilder::new();
    options.shards(SHARDS).weight_capacity(CAPACITY).estimated_items_capacity(16_384);
    let (hasher, lifecycle) = (DefaultHashBuilder::default(), sync::DefaultLifecycle::default());
    Some(sync::Cache::with_options(options.build().ok()?, Bytes, hasher, lifecycle))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key(usize, Box<str>);

#[derive(Hash)]
struct Lookup<'a>(usize, &'a str);

impl Equivalent<Key> for Lookup<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        self.0 == key.0 && self.1 == &*key.1
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, u64> for Bytes {
    fn weight(&self, key: &Key, _: &u64) -> u64 {
        const ENTRY: u64 = 64;
        key.1.len() as u64 + ENTRY
    }
}
