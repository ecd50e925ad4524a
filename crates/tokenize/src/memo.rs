//! Remembers the counts of recent pieces.
//!
//! A slot holds the piece itself, so a collision costs time and never changes a count.

use crate::{split::MOST_EDGES, tables::Key};

pub(crate) type Missed = [u16; MOST_EDGES.next_power_of_two()];

/// `SLOTS` pieces, each shorter than `WORDS` words, with its count in the last byte.
pub(crate) struct Memo<const WORDS: usize, const SLOTS: usize> {
    /// Zeroed by the allocator, so a page costs nothing until it is used.
    slots: Box<[[u64; WORDS]; SLOTS]>,
    is_mapped: bool,
}

impl<const WORDS: usize, const SLOTS: usize> Default for Memo<WORDS, SLOTS> {
    fn default() -> Self {
        let slots = vec![[0; WORDS]; SLOTS].try_into();
        Self {
            slots: slots.unwrap_or_else(|_| unreachable!("the vector has that length")),
            is_mapped: false,
        }
    }
}

impl<const WORDS: usize, const SLOTS: usize> Memo<WORDS, SLOTS> {
    /// Adds up the counts of the pieces between `edges` that are remembered, and notes the places
    /// of the others. It gives the sum and the number of notes.
    #[inline(always)]
    pub(crate) fn recall(&self, text: &[u8], edges: &[usize], missed: &mut Missed) -> (u64, usize) {
        let (slots, mut total, mut misses) = (&*self.slots, 0, 0);
        // Misses are noted without a branch, because they cannot be predicted.
        for (index, piece) in edges.windows(2).enumerate() {
            let known = Self::find(slots, Key::new(&text[piece[0]..], piece[1] - piece[0]));
            total += u64::from(known);
            missed[misses % missed.len()] = index as u16;
            misses += usize::from(known == 0);
        }
        (total, misses)
    }

    /// The count of the piece, or 0 if it is not remembered.
    #[inline(always)]
    pub(crate) fn get(&self, key: Key<WORDS>) -> u8 {
        Self::find(&self.slots, key)
    }

    #[inline(always)]
    fn find(slots: &[[u64; WORDS]; SLOTS], key: Key<WORDS>) -> u8 {
        let slot = &slots[Self::place(key)];
        let last = slot[WORDS - 1] ^ key.0[WORDS - 1];
        let difference = (0..WORDS - 1).fold(last << 8, |sum, at| sum | slot[at] ^ key.0[at]);
        std::hint::select_unpredictable(difference == 0, (last >> 56) as u8, 0)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, key: Key<WORDS>, count: u8) {
        let slot = &mut self.slots[Self::place(key)];
        *slot = key.0;
        slot[WORDS - 1] |= u64::from(count) << 56;
    }

    /// Gets ready for a text of `length` bytes. A fresh page that is read and then written faults
    /// twice, so before the first text that would reach most pages, all of them are written.
    pub(crate) fn expect(&mut self, length: usize) {
        if length >= 16 << 10 && !std::mem::replace(&mut self.is_mapped, true) {
            self.slots.fill([0; WORDS]);
        }
    }

    #[inline(always)]
    fn place(key: Key<WORDS>) -> usize {
        (key.hash() >> (64 - SLOTS.ilog2())) as usize
    }
}
