//! A vocabulary as one run of bytes that is used in place.
//!
//! The build script compiles this folder too, so nothing in it may use the rest of the crate.

pub(crate) mod merge;
mod perfect;
pub(crate) mod prepare;

use self::perfect::PerfectMap;

/// A token's number. The 256 bytes come first. Of two merges, the one that makes the lower number
/// goes first.
pub(crate) type Id = u32;

/// No token.
pub(crate) const NONE: Id = (1 << ID_BITS) - 1;

const ID_BITS: u32 = 20;

/// The unit of [`Tables::share`].
const WHOLE_SHARE: u64 = 1 << 15;

/// Ends each token in [`Tables::unmergeable`]. UTF-8 never holds it.
const TERMINATOR: u8 = 0xFF;

/// Joints between ASCII characters have a bit each, and the others share this many.
const HASHED_JOINTS: usize = 1 << 20;
const ASCII_JOINTS: usize = 128 * 128;

/// What counting needs to know about a vocabulary.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    /// Merges, whole characters and unmergeable tokens, each under its own kind of key.
    map: PerfectMap<'a>,
    /// Tokens that no merge makes, but that a piece counts as if it is exactly one of them.
    unmergeable: &'a [u8],
    /// A bit for each pair of characters that some token may hold. Empty if a pattern splits.
    joints: &'a [u8],
    /// For each byte, the least part of a token that it can be.
    share: &'a [[u8; 2]],
    /// Merges that make this token or a later one all have the same priority.
    tied_from: Id,
    /// The most bytes of text that one token can cover.
    longest: u32,
}

impl<'a> Tables<'a> {
    /// Views what [`prepare::prepare`] made: sections, each after its length, in that order.
    pub(crate) fn view(mut bytes: &'a [u8]) -> Self {
        let [numbers, share, pilots, slots, joints, unmergeable] = std::array::from_fn(|_| {
            let (length, rest) = bytes.split_at(8);
            let length = u32::from_le_bytes(length.as_chunks().0[0]) as usize;
            bytes = &rest[length.next_multiple_of(8)..];
            &rest[..length]
        });
        let [tied_from, longest] = [0, 1].map(|at| u32::from_le_bytes(numbers.as_chunks().0[at]));
        let map = PerfectMap::view(pilots, slots);
        Self { map, unmergeable, joints, share: share.as_chunks().0, tied_from, longest }
    }

    /// The token that two neighbours merge into, or [`NONE`].
    #[inline(always)]
    pub(crate) fn merged(&self, left: Id, right: Id) -> Id {
        self.map.get(pair_key(left, right), NONE)
    }

    /// When the merge that makes `id` takes its turn: lowest first, and [`NONE`] for never.
    #[inline(always)]
    pub(crate) fn priority(&self, id: Id) -> u32 {
        std::hint::select_unpredictable(id == NONE, NONE, id.min(self.tied_from))
    }

    /// Calls `part` with the offset and token of each part that merging starts from.
    #[inline(always)]
    pub(crate) fn seed(&self, text: &[u8], part: impl FnMut(usize, Id)) {
        seed(text, |key| self.map.get(key, NONE), part);
    }

    /// Whether `piece` counts as one token although merging would leave several.
    #[inline(always)]
    pub(crate) fn is_unmergeable_token(&self, piece: &[u8]) -> bool {
        if self.unmergeable.is_empty() || piece.len() > self.longest as usize {
            return false;
        }
        let found = self.unmergeable.get(self.map.get(unmergeable_key(piece), NONE) as usize..);
        found.and_then(|it| it.strip_prefix(piece)).is_some_and(|it| it.starts_with(&[TERMINATOR]))
    }

    /// Whether a token may hold these two characters side by side.
    #[inline(always)]
    pub(crate) fn may_join(&self, left: u32, right: u32) -> bool {
        let bit = joint(left, right);
        self.joints.get(bit / 8).is_none_or(|byte| byte >> (bit % 8) & 1 == 1)
    }

    /// Whether the length of `text` alone proves that it has more than `limit` tokens.
    pub(crate) fn is_too_long(&self, text: &[u8], limit: u64) -> bool {
        text.len() as u64 > limit.saturating_mul(self.longest.into())
    }

    /// Whether the bytes of `text` prove, without merging, that it has more than `limit` tokens.
    pub(crate) fn is_too_dense(&self, text: &[u8], limit: u64) -> bool {
        let share = |byte: &u8| u64::from(u16::from_le_bytes(self.share[usize::from(*byte)]));
        let mut shares = 0;
        text.len() as u64 > limit
            && text.chunks(1024).any(|chunk| {
                shares += chunk.iter().map(share).sum::<u64>();
                shares > limit * WHOLE_SHARE
            })
    }
}

/// Cuts `text` into the characters that `lookup` knows, and single bytes. The text may start in
/// the middle of a character.
#[inline(always)]
fn seed(text: &[u8], lookup: impl Fn(u64) -> Id, mut part: impl FnMut(usize, Id)) {
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let (mut id, mut width) = (Id::from(byte), 1);
        if byte >= 0xC0 {
            let (character, length) = decode(text, at);
            let whole = lookup(character_key(character, at > 0 && text[at - 1] == b' '));
            if whole != NONE {
                (id, width) = (whole, length);
            }
        }
        part(at, id);
        at += width;
    }
}

/// The code point that starts at `at` in UTF-8 `text`, and its length.
#[inline(always)]
pub(crate) fn decode(text: &[u8], at: usize) -> (u32, usize) {
    let tail = |byte: u8| u32::from(byte & 0x3F);
    match text[at..] {
        [a @ ..0x80, ..] => (a.into(), 1),
        [a @ ..0xE0, b, ..] => (u32::from(a & 0x1F) << 6 | tail(b), 2),
        [a @ ..0xF0, b, c, ..] => (u32::from(a & 0xF) << 12 | tail(b) << 6 | tail(c), 3),
        [a, b, c, d, ..] => (u32::from(a & 7) << 18 | tail(b) << 12 | tail(c) << 6 | tail(d), 4),
        _ => (0, 1),
    }
}

#[inline(always)]
fn pair_key(left: Id, right: Id) -> u64 {
    u64::from(left) << ID_BITS | u64::from(right)
}

/// Many byte-level vocabularies merge a space with the first byte of a character before the
/// character is whole, so a character after a space has a key of its own.
#[inline(always)]
fn character_key(character: u32, after_space: bool) -> u64 {
    1 << (2 * ID_BITS) | u64::from(character) << 1 | u64::from(after_space)
}

fn unmergeable_key(token: &[u8]) -> u64 {
    let mix = |hash: u64, byte: &u8| (hash.rotate_left(23) ^ u64::from(*byte)).wrapping_mul(MIX);
    2 << (2 * ID_BITS) | token.iter().fold(1, mix) >> (64 - 2 * ID_BITS)
}

#[inline(always)]
fn joint(left: u32, right: u32) -> usize {
    if (left | right) < 128 {
        return (left * 128 + right) as usize;
    }
    let hash = (u64::from(left) << 21 | u64::from(right)).wrapping_mul(MIX);
    ASCII_JOINTS + (hash >> (64 - HASHED_JOINTS.ilog2())) as usize
}

/// An odd number whose multiples spread evenly: 2^64 over the golden ratio.
pub(crate) const MIX: u64 = 0x9E37_79B9_7F4A_7C15;
