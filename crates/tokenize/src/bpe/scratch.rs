//! Counts the pieces that are not remembered, and remembers them.

use super::{lanes::Batch, long, memo::Memo};
use crate::{
    simd::Simd,
    tables::{Key, Tables},
};

/// Memory that outlives a count: about a megabyte, once all of it has been used.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) short: Memo<2, { 1 << 16 }>,
    medium: Memo<8, { 1 << 12 }>,
    narrow: Batch<16>,
    wide: Batch<64>,
    is_mapped: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'t> {
    /// All the text from its start on, because a key is quicker to make if it can read past the end.
    text: &'t [u8],
    length: usize,
}

impl<'t> Piece<'t> {
    pub(super) const EMPTY: Self = Self { text: &[], length: 0 };

    #[inline(always)]
    pub(super) fn new(text: &'t [u8], start: usize, end: usize) -> Self {
        Self { text: &text[start..], length: end - start }
    }

    #[inline(always)]
    pub(super) fn key<const WORDS: usize>(self) -> Key<WORDS> {
        Key::new(self.text, self.length)
    }

    #[inline(always)]
    fn bytes(self) -> &'t [u8] {
        &self.text[..self.length]
    }
}

impl Scratch {
    /// Gets ready for a text of `length` bytes. A fresh page that is read and then written faults
    /// twice, so before the first text that would reach most pages, all of them are written.
    pub(super) fn expect(&mut self, length: usize) {
        if length >= 16 << 10 && !std::mem::replace(&mut self.is_mapped, true) {
            self.short.clear();
            self.medium.clear();
        }
    }

    /// The tokens that a batch of pieces merge into. `None` means that they are more than `limit`.
    #[inline(always)]
    pub(super) fn merge(
        &mut self,
        simd: impl Simd,
        tables: &Tables<'_>,
        pieces: &[Piece<'_>],
        limit: u64,
    ) -> Option<u64> {
        let (mut total, mut parts, mut long) = (0, [0; 256], Vec::new());
        for (index, &piece) in pieces.iter().enumerate() {
            if piece.length <= Key::<2>::CAPACITY {
                if tables.words.contains(piece.key()) {
                    self.short.insert(piece.key(), 1);
                    total += 1;
                    continue;
                }
            } else if piece.length <= Key::<8>::CAPACITY
                && let known @ 1.. = self.medium.get(piece.key())
            {
                total += u64::from(known);
                continue;
            }
            let mut count = 0;
            if piece.length < parts.len() && !tables.has_ties() {
                tables.seed(piece.bytes(), |_, id| {
                    parts[count % 256] = id;
                    count += 1;
                });
            }
            match count {
                1..16 => self.narrow.push(tables, &parts[..count], index),
                16..64 => self.wide.push(tables, &parts[..count], index),
                _ => long.push(piece),
            }
        }
        let Self { short, medium, narrow, wide, .. } = self;
        let mut remember = |piece: Piece<'_>, count: u64| {
            if tables.is_unmergeable_token(piece.bytes()) {
                // It was cut from a longer piece. Alone it would count as one.
            } else if piece.length <= Key::<2>::CAPACITY {
                short.insert(piece.key(), count as u8);
            } else if piece.length <= Key::<8>::CAPACITY {
                medium.insert(piece.key(), count as u8);
            }
            count
        };
        for (index, count) in narrow.drain(simd, tables).chain(wide.drain(simd, tables)) {
            total += remember(pieces[index], count);
        }
        for piece in long {
            if tables.is_too_dense(piece.bytes(), limit.checked_sub(total)?) {
                return None;
            }
            total += remember(
                piece,
                simd.apart(
                    #[inline(always)]
                    || long::count(tables, piece.bytes()),
                ),
            );
        }
        Some(total)
    }
}
