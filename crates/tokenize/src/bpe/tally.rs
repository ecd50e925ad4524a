//! One count from start to end: split, look up what is remembered, and leave the rest to be merged.

use std::ops::Range;

use super::{
    lanes::BATCH,
    memo::Missed,
    scratch::{Piece, Scratch},
};
use crate::{
    simd::{Kernel, Simd},
    split::{Edges, Pattern},
    tables::{Key, Tables},
};

pub(super) struct Job<'a> {
    pub(super) tables: Tables<'a>,
    pub(super) pattern: Pattern,
    pub(super) scratch: &'a mut Scratch,
    pub(super) text: &'a [u8],
    pub(super) tokens: &'a mut dyn Iterator<Item = Range<usize>>,
    pub(super) limit: u64,
}

impl Kernel for Job<'_> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Option<u64> {
        let Self { tables, pattern, scratch, text, tokens, limit } = self;
        let mut tally =
            Tally { tables, scratch, waiting: [Piece::EMPTY; BATCH], count: 0, room: limit };
        let (mut edges, mut inner): (Edges, Edges) = ([0; _], [0; _]);
        let (mut missed, mut inner_missed) = ([0; _], [0; _]);
        let mut at = 0;
        for token in tokens.chain(std::iter::once(text.len()..text.len())) {
            tally.add(u64::from(!token.is_empty()))?;
            if tables.is_too_long(&text[at..token.start], tally.room) {
                return None;
            }
            while at < token.start {
                let edges = pattern.split(simd, &tables, &text[..token.start], at, &mut edges);
                at = edges[edges.len() - 1];
                for &index in tally.recall(simd, text, edges, &mut missed)? {
                    let (mut start, end) =
                        (edges[usize::from(index)], edges[usize::from(index) + 1]);
                    let piece = &text[start..end];
                    if tables.is_unmergeable_token(piece) {
                        tally.add(1)?;
                    } else if piece.len() <= Key::<2>::CAPACITY
                        || matches!(pattern, Pattern::Joints)
                        || piece.is_ascii()
                    {
                        tally.wait(simd, Piece::new(text, start, end))?;
                    } else {
                        while start < end {
                            let inner = Pattern::Joints.split(
                                simd,
                                &tables,
                                &text[..end],
                                start,
                                &mut inner,
                            );
                            start = inner[inner.len() - 1];
                            for &index in tally.recall(simd, text, inner, &mut inner_missed)? {
                                let index = usize::from(index);
                                tally
                                    .wait(simd, Piece::new(text, inner[index], inner[index + 1]))?;
                            }
                        }
                    }
                }
            }
            at = token.end;
        }
        tally.merge(simd)?;
        Some(limit - tally.room)
    }
}

/// A count under way. Each step gives `None` if it passes the limit.
struct Tally<'a, 't> {
    tables: Tables<'a>,
    scratch: &'a mut Scratch,
    waiting: [Piece<'t>; BATCH],
    count: usize,
    /// How many more tokens the limit allows.
    room: u64,
}

impl<'t> Tally<'_, 't> {
    #[inline(always)]
    fn add(&mut self, tokens: u64) -> Option<()> {
        self.room.checked_sub(tokens).map(|room| self.room = room)
    }

    /// Adds the pieces that are remembered, and gives the places of the others.
    #[inline(always)]
    fn recall<'m>(
        &mut self,
        simd: impl Simd,
        text: &[u8],
        edges: &[usize],
        missed: &'m mut Missed,
    ) -> Option<&'m [u16]> {
        let memo = &self.scratch.short;
        let (total, misses) = simd.apart(
            #[inline(always)]
            || memo.recall(text, edges, missed),
        );
        self.add(total).map(|()| &missed[..misses])
    }

    #[inline(always)]
    fn wait(&mut self, simd: impl Simd, piece: Piece<'t>) -> Option<()> {
        simd.prefetch(self.tables.words.bucket(piece.key()));
        self.waiting[self.count] = piece;
        self.count += 1;
        if self.count == BATCH { self.merge(simd) } else { Some(()) }
    }

    #[inline(always)]
    fn merge(&mut self, simd: impl Simd) -> Option<()> {
        let pieces = &self.waiting[..std::mem::take(&mut self.count)];
        let tokens = simd.apart(
            #[inline(always)]
            || self.scratch.merge(simd, &self.tables, pieces, self.room),
        )?;
        self.add(tokens)
    }
}
