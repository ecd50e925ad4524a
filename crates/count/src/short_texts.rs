//! Remembers the counts of the short texts that frame every message, such as a tool's name.
//!
//! Setting up a count takes longer than counting such a text, and so would a shared cache's lock.

use std::{cell::RefCell, hash::BuildHasher};

use foldhash::fast::FixedState;
use willfit_core::Vocabulary;

const SLOTS: usize = 512;
const LONGEST: usize = 46;

thread_local!(static RECENT: RefCell<Vec<(Key, u8)>> = const { RefCell::new(Vec::new()) });

/// A text, padded with zeros, then its length and the number of its vocabulary.
type Key = [u8; LONGEST + 2];

/// A short text in a built-in vocabulary, and the one slot that can hold its count.
pub(crate) struct ShortText {
    key: Key,
    slot: usize,
}

impl ShortText {
    /// `None` if `text` is too long. An empty one would look like an unused slot.
    pub(crate) fn of(text: &str, vocabulary: Vocabulary) -> Option<Self> {
        let mut key = Some([0; LONGEST + 2]).filter(|_| (1..=LONGEST).contains(&text.len()))?;
        key[..text.len()].copy_from_slice(text.as_bytes());
        key[LONGEST..].copy_from_slice(&[text.len() as u8, vocabulary as u8]);
        let hash = FixedState::with_seed(vocabulary as u64).hash_one(text);
        Some(Self { key, slot: hash as usize % SLOTS })
    }

    pub(crate) fn tokens(&self) -> Option<u64> {
        RECENT.with_borrow(|it| Some(it.get(self.slot).filter(|it| it.0 == self.key)?.1.into()))
    }

    pub(crate) fn remember(&self, tokens: u64) {
        let Ok(tokens) = tokens.try_into() else { return };
        RECENT.with_borrow_mut(|recent| {
            recent.resize(SLOTS, ([0; _], 0));
            recent[self.slot] = (self.key, tokens);
        });
    }
}

#[test]
fn a_count_is_recalled_only_for_its_own_text_and_vocabulary() {
    let short = |text, vocabulary| ShortText::of(text, vocabulary).unwrap();
    short("name", Vocabulary::O200k).remember(7);
    assert_eq!(short("name", Vocabulary::O200k).tokens(), Some(7));
    let slot = short("name", Vocabulary::O200k).slot;
    for other in [short("name\0", Vocabulary::O200k), short("name", Vocabulary::Gemma)] {
        assert_eq!(ShortText { slot, ..other }.tokens(), None);
    }
}
