//! The counts of short segments that this thread has tiled lately.

use super::segments::Segment;

/// An entry's last two bytes hold the segment's context and its count.
const CONTEXT_SHIFT: u32 = 48;
const COUNT_SHIFT: u32 = 56;

/// Any 32 bytes of this are a mask that keeps the first few bytes.
static KEEP: [[u8; 32]; 2] = [[0xFF; 32], [0; 32]];

/// A table of `SLOTS` entries of `WORDS` times eight bytes, whose pages are touched as they fill.
///
/// An entry holds the whole segment, so no input can take another's count. Each segment has one
/// slot, so input that is made to collide costs no more than input that was never seen.
pub(super) struct Recent<const WORDS: usize, const SLOTS: usize>(Vec<[u64; WORDS]>);

impl<const WORDS: usize, const SLOTS: usize> Default for Recent<WORDS, SLOTS> {
    fn default() -> Self {
        Self(vec![[0; WORDS]; SLOTS])
    }
}

impl<const WORDS: usize, const SLOTS: usize> Recent<WORDS, SLOTS> {
    #[inline(always)]
    pub(super) fn has_room_for(&self, segment: Segment) -> bool {
        segment.len() <= WORDS * 8 - 2
    }

    /// The count of a segment that it has room for.
    #[inline(always)]
    pub(super) fn get_or_insert(
        &mut self,
        segment: Segment,
        generation: u8,
        count: impl FnOnce() -> Option<u64>,
    ) -> Option<u64> {
        let mut key = Self::key(segment, generation);
        let mixed = key.iter().rfold(0, |mixed: u64, word| mixed.rotate_left(23) ^ word);
        let slot = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2());
        let entry = &mut self.0[slot as usize];
        let (mut stored, tokens) = (*entry, entry[WORDS - 1] >> COUNT_SHIFT);
        stored[WORDS - 1] &= (1 << COUNT_SHIFT) - 1;
        if stored.iter().zip(key).fold(0, |difference, (a, b)| difference | a ^ b) == 0 {
            return Some(tokens);
        }
        let tokens = count()?;
        // Even with two markers for each byte, the count fits in its byte.
        key[WORDS - 1] |= tokens << COUNT_SHIFT;
        *entry = key;
        Some(tokens)
    }

    /// Normalised text has no zero bytes, so the padding gives the length.
    #[inline(always)]
    fn key(segment: Segment, generation: u8) -> [u64; WORDS] {
        let rest = &segment.window.as_bytes()[segment.start..];
        let mut padded;
        let bytes = if rest.len() >= WORDS * 8 {
            rest
        } else {
            padded = [0; 32];
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        };
        let keep = &KEEP.as_flattened()[32 - segment.len()..];
        let eight = |bytes: &[u8], at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        let mut key = std::array::from_fn(|at| eight(bytes, at) & eight(keep, at));
        let context = u64::from(generation) << 2
            | u64::from(segment.after_word) << 1
            | u64::from(segment.before_word);
        key[WORDS - 1] |= context << CONTEXT_SHIFT;
        key
    }
}
