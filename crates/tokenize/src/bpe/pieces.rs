//! Counts the pieces that are not remembered, and remembers them.

use std::ops::Range;

use super::{lanes::Batch, long::Long, recall::Recent};
use crate::{
    simd::Simd,
    tables::{Key, Tables},
};

/// What is remembered of pieces, and the room to merge new ones.
#[derive(Default)]
pub(super) struct Pieces {
    pub(super) recent: Recent,
    narrow: Batch<16>,
    wide: Batch<64>,
    long: Long,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'t> {
    /// All the text from its start on: a key is quicker to make if it can read past the end.
    text: &'t [u8],
    pub(super) length: usize,
}

impl<'t> Piece<'t> {
    #[inline(always)]
    pub(super) fn new(text: &'t [u8], piece: Range<usize>) -> Self {
        Self { text: &text[piece.start..], length: piece.len() }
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

impl Pieces {
    /// The tokens that a batch of pieces merge into. `None` means that they are more than `limit`.
    #[inline(always)]
    pub(super) fn count(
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
                    self.recent.remember(piece, 1);
                    total += 1;
                    continue;
                }
            } else if piece.length <= Key::<8>::CAPACITY
                && let known @ 1.. = self.recent.medium.get(piece.key())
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
        let Self { recent, narrow, wide, .. } = self;
        let mut remember = |piece: Piece<'_>, count: u64| {
            // Such a token was cut from a longer piece. Alone it would count as one.
            if !tables.is_unmergeable_token(piece.bytes()) {
                recent.remember(piece, count);
            }
            count
        };
        for (index, count) in narrow.drain(simd, tables).chain(wide.drain(simd, tables)) {
            total += remember(pieces[index], count);
        }
        for piece in long {
            let room = limit.checked_sub(total)?;
            let count = simd.apart(
                #[inline(always)]
                || self.long.count(tables, piece.bytes(), room),
            );
            total += remember(piece, count?);
        }
        Some(total)
    }
}
