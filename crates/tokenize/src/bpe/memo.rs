//! Remembers the counts of recent pieces.
//!
//! A slot holds the piece itself, so a collision costs time and never changes a count.

use crate::tables::MIX;

/// `SLOTS` pieces, each shorter than `WORDS` words, with its count in the last byte.
pub(super) struct Memo<const WORDS: usize, const SLOTS: usize> {
    /// Zeroed by the allocator, so a page costs nothing until it is used.
    slots: Box<[[u64; WORDS]; SLOTS]>,
}

/// A piece with its bits inverted, then zeros. UTF-8 has no 0xFF, so the length is implied.
#[derive(Clone, Copy)]
pub(super) struct Key<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Key<WORDS> {
    /// The most bytes that a key holds.
    pub(super) const CAPACITY: usize = 8 * WORDS - 1;

    /// The key of the first `length` bytes of `text`, cut short at [`Self::CAPACITY`].
    #[inline(always)]
    pub(super) fn new(text: &[u8], length: usize) -> Self {
        static MASKS: [[u8; 64]; 2] = [[0xFF; 64], [0; 64]];
        let length = length.min(Self::CAPACITY);
        let masks = MASKS.as_flattened()[64 - length..][..8 * WORDS].as_chunks().0;
        let mut padded = [[0; 8]; WORDS];
        let words = match text.get(..8 * WORDS) {
            Some(bytes) => bytes.as_chunks().0,
            None => {
                padded.as_flattened_mut()[..text.len()].copy_from_slice(text);
                &padded[..]
            }
        };
        Self(std::array::from_fn(|at| {
            !u64::from_le_bytes(words[at]) & u64::from_le_bytes(masks[at])
        }))
    }
}

impl<const WORDS: usize, const SLOTS: usize> Default for Memo<WORDS, SLOTS> {
    fn default() -> Self {
        let slots = vec![[0; WORDS]; SLOTS].try_into();
        Self { slots: slots.unwrap_or_else(|_| unreachable!("the vector has that length")) }
    }
}

impl<const WORDS: usize, const SLOTS: usize> Memo<WORDS, SLOTS> {
    /// The count of the piece, or 0 if it is not remembered.
    #[inline(always)]
    pub(super) fn get(&self, key: Key<WORDS>) -> u8 {
        let slot = &self.slots[Self::place(key)];
        let last = slot[WORDS - 1] ^ key.0[WORDS - 1];
        let difference = (0..WORDS - 1).fold(last << 8, |sum, at| sum | slot[at] ^ key.0[at]);
        std::hint::select_unpredictable(difference == 0, (last >> 56) as u8, 0)
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, key: Key<WORDS>, count: u8) {
        let slot = &mut self.slots[Self::place(key)];
        *slot = key.0;
        slot[WORDS - 1] |= u64::from(count) << 56;
    }

    #[inline(always)]
    fn place(key: Key<WORDS>) -> usize {
        let hash = key.0.iter().fold(0, |hash: u64, word| (hash ^ word).wrapping_mul(MIX));
        (hash >> (64 - SLOTS.ilog2())) as usize
    }
}
