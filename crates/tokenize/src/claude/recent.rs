//! The counts of short segments that this thread has tiled lately.

use super::segments::Segment;

const BYTES: usize = 32;
/// The last two bytes of an entry hold the segment's context and its count.
const LONGEST: usize = BYTES - 2;
const COUNT_SHIFT: u32 = 56;
/// Half a mebibyte of entries, whose pages are touched only as they fill.
const SLOT_BITS: u32 = 14;

/// For each length, the mask that keeps so many bytes.
static KEEP: [[u8; BYTES]; LONGEST + 1] = {
    let mut masks = [[0; BYTES]; LONGEST + 1];
    let mut length = 1;
    while length <= LONGEST {
        masks[length] = masks[length - 1];
        masks[length][length - 1] = 0xFF;
        length += 1;
    }
    masks
};

/// A whole segment with its context, so no input can take another's count. Normalised text has no
/// zero bytes, so the padding gives the length.
#[derive(Clone, Copy)]
pub(super) struct Key([u64; 4]);

impl Key {
    /// `None` if the segment is too long.
    #[inline(always)]
    pub(super) fn new(segment: Segment, generation: u8) -> Option<Self> {
        let keep = KEEP.get(segment.end - segment.start)?;
        let rest = &segment.window.as_bytes()[segment.start..];
        let mut padded = [0; BYTES];
        let bytes = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let eight = |bytes: &[u8; BYTES], at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        let mut key = std::array::from_fn(|at| eight(bytes, at) & eight(keep, at));
        let context = u64::from(generation) << 2
            | u64::from(segment.after_word) << 1
            | u64::from(segment.before_word);
        key[3] |= context << (COUNT_SHIFT - 8);
        Some(Self(key))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        let [a, b, c, d] = self.0;
        let mixed = a ^ b.rotate_left(29) ^ c.rotate_left(11) ^ d.rotate_left(19);
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
    }
}

/// Each key has one slot, and takes it from whichever was there. Input that is made to collide
/// therefore costs no more than input that was never seen.
pub(super) struct Recent(Box<[[u64; 4]]>);

impl Default for Recent {
    fn default() -> Self {
        Self(vec![[0; 4]; 1 << SLOT_BITS].into())
    }
}

impl Recent {
    #[inline(always)]
    pub(super) fn get_or_insert(
        &mut self,
        key: Key,
        count: impl FnOnce() -> Option<u64>,
    ) -> Option<u64> {
        let (entry, [a, b, c, d]) = (&mut self.0[key.slot()], key.0);
        if (entry[0] ^ a) | (entry[1] ^ b) | (entry[2] ^ c) | (entry[3] ^ d) << 8 == 0 {
            return Some(entry[3] >> COUNT_SHIFT);
        }
        // Even with two markers for each byte, the count fits in its byte.
        count().inspect(|tokens| *entry = [a, b, c, d | tokens << COUNT_SHIFT])
    }
}
