//! Remembers the counts of recent texts and the pages of recent PDFs, so that a growing conversation
//! is tokenized once.

#[cfg(feature = "pdf")]
use std::sync::Arc;
use std::{
    fmt,
    hash::{BuildHasher, Hash, Hasher},
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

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
/// A shorter text is hashed as fast as its hint is found.
const SHORTEST_HINTED: usize = 512;
const HINTS: usize = 2048;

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
    texts: OnceLock<Option<Texts>>,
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
        let Some(texts) = self.texts_for(text, shortest) else { return measure() };
        let (key, known) = texts.get(id, text);
        if let Some(Measure::Tokens(span)) = known {
            return Ok(Some(span));
        }
        Ok(measure()?.inspect(|&span| texts.insert(key, Measure::Tokens(span))))
    }

    /// What was read of the PDF that is `base64`.
    #[cfg(feature = "pdf")]
    pub(crate) fn pdf(&self, base64: &str) -> Option<Arc<Pdf>> {
        match self.texts_for(base64, 0)?.get((0, Form::Pdf), base64).1? {
            Measure::Pdf(pdf) => Some(pdf),
            Measure::Tokens(_) => None,
        }
    }

    #[cfg(feature = "pdf")]
    pub(crate) fn keep_pdf(&self, base64: &str, pdf: Arc<Pdf>) {
        if let Some(texts) = self.texts_for(base64, 0) {
            texts.insert(texts.get((0, Form::Pdf), base64).0, Measure::Pdf(pdf));
        }
    }

    /// The cache, if `text` is worth keeping.
    fn texts_for(&self, text: &str, shortest: usize) -> Option<&Texts> {
        let is_worth_keeping = (shortest..=LONGEST).contains(&text.len());
        is_worth_keeping.then(|| self.texts.get_or_init(Texts::new).as_ref())?
    }
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}

struct Texts {
    cache: sync::Cache<Key<Box<str>>, Measure, Bytes>,
    hasher: DefaultHashBuilder,
    /// The hashes of long texts, filed by their lengths and ends. A long text that comes again is
    /// then only compared, and not hashed too. A wrong hint finds nothing.
    hints: Box<[AtomicU64]>,
}

impl Texts {
    fn new() -> Option<Self> {
        let mut options = OptionsBuilder::new();
        options.shards(SHARDS).weight_capacity(CAPACITY).estimated_items_capacity(16_384);
        let (options, lifecycle) = (options.build().ok()?, sync::DefaultLifecycle::default());
        Some(Self {
            cache: sync::Cache::with_options(options, Bytes, <_>::default(), lifecycle),
            hasher: <_>::default(),
            hints: (0..HINTS).map(|_| AtomicU64::new(0)).collect(),
        })
    }

    /// The key of `text`, and what is kept under it.
    fn get<'t>(&self, id: Id, text: &'t str) -> (Key<&'t str>, Option<Measure>) {
        let bytes = text.as_bytes();
        let hint = (bytes.len() >= SHORTEST_HINTED).then(|| {
            let ends = (bytes.len(), bytes.first_chunk::<32>(), bytes.last_chunk::<32>());
            &self.hints[self.hasher.hash_one(ends) as usize % HINTS]
        });
        let hinted = hint.map(|it| Key { id, hash: it.load(Relaxed), text });
        if let Some(key) = hinted
            && let Some(known) = self.cache.get(&key)
        {
            return (key, Some(known));
        }
        let key = Key { id, hash: self.hasher.hash_one(text), text };
        hint.inspect(|it| it.store(key.hash, Relaxed));
        (key, self.cache.get(&key))
    }

    fn insert(&self, Key { id, hash, text }: Key<&str>, measure: Measure) {
        self.cache.insert(Key { id, hash, text: text.into() }, measure);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key<Text> {
    id: Id,
    /// The hash of `text`.
    hash: u64,
    text: Text,
}

impl<Text> Hash for Key<Text> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.id, self.hash).hash(state);
    }
}

impl Equivalent<Key<Box<str>>> for Key<&str> {
    fn equivalent(&self, key: &Key<Box<str>>) -> bool {
        *self == Key { id: key.id, hash: key.hash, text: &*key.text }
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key<Box<str>>, Measure> for Bytes {
    fn weight(&self, key: &Key<Box<str>>, measure: &Measure) -> u64 {
        const ENTRY: usize = 104;
        let own = match measure {
            Measure::Tokens(_) => 0,
            #[cfg(feature = "pdf")]
            Measure::Pdf(pdf) => pdf.memory(),
        };
        (key.text.len() + own + ENTRY) as u64
    }
}

#[test]
fn texts_with_the_same_length_and_ends_keep_their_own_counts() {
    let (memo, margin) = (Memo::default(), "x".repeat(SHORTEST_HINTED));
    let count = |middle: &str, if_new| {
        let text = [&margin, middle, &margin].concat();
        let span = memo.get_or_measure((0, Form::AsItIs), &text, || Ok(Some(Span::exact(if_new))));
        span.unwrap().unwrap().tokens
    };
    let counts = [count("a", 1), count("b", 2), count("a", 0), count("a", 0), count("b", 0)];
    assert_eq!(counts, [1, 2, 1, 1, 2]);
}
