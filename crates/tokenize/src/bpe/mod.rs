//! The count-only byte-pair engine that every BPE vocabulary shares.

mod lanes;
mod long;
mod memo;
mod scratch;
mod tally;

use std::{borrow::Cow, cell::Cell, ops::Range, sync::Mutex};

use self::{scratch::Scratch, tally::Job};
use crate::{simd, split::Pattern, tables::Tables};

/// How many threads can count with one vocabulary at once and keep what they have learnt.
const SCRATCHES: usize = 64;

/// A vocabulary's tables and pattern, and the memory that counting with them reuses.
pub(crate) struct Bpe {
    tables: Cow<'static, [u8]>,
    pattern: Pattern,
    /// Each is made on first use. Unlike thread-local memory, these follow the number of threads
    /// that count at once, not the number that ever did.
    scratches: [Slot; SCRATCHES],
}

/// On a cache line of its own, so that threads do not slow each other.
#[repr(align(64))]
struct Slot(Mutex<Option<Box<Scratch>>>);

impl Bpe {
    pub(crate) const fn new(tables: Cow<'static, [u8]>, pattern: Pattern) -> Self {
        Self { tables, pattern, scratches: [const { Slot(Mutex::new(None)) }; SCRATCHES] }
    }

    pub(crate) fn pattern(&self) -> Pattern {
        self.pattern
    }

    /// The tokens of `text`, or `None` if they are more than `limit`. Time is linear in the length
    /// of the text or in `limit`, whichever is less.
    pub(crate) fn count(&self, text: &str, limit: u64) -> Option<u64> {
        self.count_around(text, &mut std::iter::empty(), limit)
    }

    /// The same, with each range of `tokens` taken as one token. They are in order and apart.
    pub(crate) fn count_around(
        &self,
        text: &str,
        tokens: &mut dyn Iterator<Item = Range<usize>>,
        limit: u64,
    ) -> Option<u64> {
        let (tables, pattern, text) = (Tables::view(&self.tables), self.pattern, text.as_bytes());
        self.with_scratch(|scratch| {
            scratch.expect(text.len());
            simd::dispatch(Job { tables, pattern, scratch, text, tokens, limit })
        })
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        thread_local!(static LAST_USED: Cell<usize> = const { Cell::new(0) });
        let last = LAST_USED.get();
        for index in (last..SCRATCHES).chain(0..last) {
            if let Ok(mut scratch) = self.scratches[index].0.try_lock() {
                LAST_USED.set(index);
                return work(scratch.get_or_insert_default());
            }
        }
        work(&mut Scratch::default())
    }
}
