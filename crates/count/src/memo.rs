//! Remembers the counts of recent texts and the pages of recent PDFs, so that a growing conversation
//! is tokenized once.

#[cfg(feature = "pdf")]
use std::sync::Arc;
use std::{fmt, sync::OnceLock};

use quick_cache::{DefaultHashBuilder, Equivalent, OptionsBuilder, Weighter, sync};
use willfit_core::{Result, Span};

#[cfg(feature = "pdf")]
use crate::media::Pdf;
use crate::tally::ToolMemo;

/// The bytes of text that are kept, over all shards.
const CAPACITY: u64 = 32 << 20;
const SHARDS: usize = 4;
/// A shorter text is counted faster than it is stored.
const SHORTEST: usize = 96;
/// A longer text would push out a good part of its shard.
const LONGEST: usize = 2 << 20;

/// The means by which a text is measured, and the form that it is given first.
pub(crate) type Id = (usize, Form);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    AsItIs,
    /// Parsed and written compactly, if it is JSON.
    CompactJson,
    /// A PDF in base64.
    #[cfg(feature = "pdf")]
    Pdf,
}

#[derive(Clone)]
enum Measure {
    Tokens(Span),
    #[cfg(feature = "pdf")]
    Pdf(Arc<Pdf>),
}

/// The whole text is the key, not a digest of it, so no input can take another's count.
#[derive(Default)]
pub(crate) struct Memo {
    texts: OnceLock<Option<sync::Cache<Key, Measure, Bytes>>>,
    pub(crate) tools: ToolMemo,
}

impl Memo {
    /// What `measure` gave for this `id` and `text` before, or gives now. `None` is not kept.
    pub(crate) fn get_or_measure(
        &self,
        id: Id,
        text: &str,
        measure: impl FnOnce() -> Result<Option<Span>>,
    ) -> Result<Option<Span>> {
        let shortest = if id.1 == Form::AsItIs { SHORTEST } else { 0 };
        let Some(cache) = self.cache_for(text, shortest) else { return measure() };
        if let Some(Measure::Tokens(span)) = cache.get(&Lookup(id, text)) {
            return Ok(Some(span));
        }
        Ok(measure()?.inspect(|&span| cache.insert(Key(id, text.into()), Measure::Tokens(span))))
    }

    /// What was read of the PDF that is `base64`.
    #[cfg(feature = "pdf")]
    pub(crate) fn pdf(&self, base64: &str) -> Option<Arc<Pdf>> {
        match self.cache_for(base64, 0)?.get(&Lookup((0, Form::Pdf), base64))? {
            Measure::Pdf(pdf) => Some(pdf),
            Measure::Tokens(_) => None,
        }
    }

    #[cfg(feature = "pdf")]
    pub(crate) fn keep_pdf(&self, base64: &str, pdf: Arc<Pdf>) {
        if let Some(cache) = self.cache_for(base64, 0) {
            cache.insert(Key((0, Form::Pdf), base64.into()), Measure::Pdf(pdf));
        }
    }

    /// The cache, if `text` is worth keeping.
    fn cache_for(&self, text: &str, shortest: usize) -> Option<&sync::Cache<Key, Measure, Bytes>> {
        let is_worth_keeping = (shortest..=LONGEST).contains(&text.len());
        is_worth_keeping.then(|| self.texts.get_or_init(cache).as_ref())?
    }
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}

fn cache() -> Option<sync::Cache<Key, Measure, Bytes>> {
    let mut options = OptionsBuilder::new();
    options.shards(SHARDS).weight_capacity(CAPACITY).estimated_items_capacity(16_384);
    let (hasher, lifecycle) = (DefaultHashBuilder::default(), sync::DefaultLifecycle::default());
    Some(sync::Cache::with_options(options.build().ok()?, Bytes, hasher, lifecycle))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key(Id, Box<str>);

#[derive(Hash)]
struct Lookup<'a>(Id, &'a str);

impl Equivalent<Key> for Lookup<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        self.0 == key.0 && self.1 == &*key.1
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Measure> for Bytes {
    fn weight(&self, key: &Key, measure: &Measure) -> u64 {
        const ENTRY: usize = 96;
        let own = match measure {
            Measure::Tokens(_) => 0,
            #[cfg(feature = "pdf")]
            Measure::Pdf(pdf) => pdf.memory(),
        };
        (key.1.len() + own + ENTRY) as u64
    }
}
