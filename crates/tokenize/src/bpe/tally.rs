//! One count from start to end: split, look up what is remembered, and merge the rest.

use super::{
    lanes::{BATCH, Batch},
    long,
    memo::{Key, Memo},
};
use crate::{
    simd::{Kernel, Simd},
    split::{Edges, Pattern},
    tables::Tables,
};

/// Memory that outlives a count: about a megabyte, once all of it has been used.
#[derive(Default)]
pub(super) struct Scratch {
    short: Memo<2, { 1 << 16 }>,
    medium: Memo<8, { 1 << 12 }>,
    narrow: Batch<16>,
    wide: Batch<64>,
}

/// Counts the stretches of text that lie between tokens which the caller has cut out.
pub(super) struct Tally<'a, I> {
    pub(super) tables: Tables<'a>,
    pub(super) pattern: Pattern,
    pub(super) scratch: &'a mut Scratch,
    pub(super) stretches: I,
    pub(super) limit: u64,
}

/// A piece, as its length and all the text from its start on. Keys are read past its end.
type Piece<'t> = (usize, &'t [u8]);

impl<'t, I: Iterator<Item = &'t str>> Kernel for Tally<'_, I> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Option<u64> {
        let Self { tables, pattern, scratch, stretches, limit } = self;
        let (mut edges, mut missed): (Edges, _) =
            ([0; _], [0_u16; size_of::<Edges>() / size_of::<usize>()]);
        let (mut waiting, mut count) = ([(0, &[][..]); BATCH], 0);
        let mut total = 0;
        for (index, text) in stretches.map(str::as_bytes).enumerate() {
            total += u64::from(index > 0);
            if tables.is_too_long(text, limit.checked_sub(total)?) {
                return None;
            }
            let mut at = 0;
            while at < text.len() {
                let edges = pattern.split(simd, &tables, text, at, &mut edges);
                at = edges[edges.len() - 1];

                // Misses are noted without a branch, because no one can predict them.
                let mut misses = 0;
                for (index, piece) in edges.windows(2).enumerate() {
                    let length = piece[1] - piece[0];
                    let known = scratch.short.get(Key::new(&text[piece[0]..], length));
                    let known = if length <= Key::<2>::CAPACITY { known } else { 0 };
                    total += u64::from(known);
                    missed[misses] = index as u16;
                    misses += usize::from(known == 0);
                }
                for index in missed[..misses].iter().map(|&it| usize::from(it)) {
                    waiting[count] = (edges[index + 1] - edges[index], &text[edges[index]..]);
                    count += 1;
                    if count == BATCH {
                        total += scratch.merge(&tables, &waiting, limit.checked_sub(total)?)?;
                        count = 0;
                    }
                }
                limit.checked_sub(total + count as u64)?;
            }
        }
        total += scratch.merge(&tables, &waiting[..count], limit.checked_sub(total)?)?;
        (total <= limit).then_some(total)
    }
}

impl Scratch {
    /// The tokens of a batch of pieces. `None` means that they are more than `limit`.
    #[inline(always)]
    fn merge(&mut self, tables: &Tables<'_>, pieces: &[Piece<'_>], limit: u64) -> Option<u64> {
        let (mut total, mut parts) = (0, [0; 256]);
        let mut long = Vec::new();
        for (index, &(length, text)) in pieces.iter().enumerate() {
            let piece = &text[..length];
            if (Key::<2>::CAPACITY + 1..=Key::<8>::CAPACITY).contains(&length)
                && let known @ 1.. = self.medium.get(Key::new(text, length))
            {
                total += u64::from(known);
                continue;
            }
            if tables.is_unmergeable_token(piece) {
                total += 1;
                continue;
            }
            let mut count = 0;
            if length < parts.len() {
                tables.seed(piece, |_, id| {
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
        for (index, count) in self.narrow.drain(tables).chain(self.wide.drain(tables)) {
            let (length, text) = pieces[index];
            total += u64::from(count);
            if length <= Key::<2>::CAPACITY {
                self.short.insert(Key::new(text, length), count);
            } else if length <= Key::<8>::CAPACITY {
                self.medium.insert(Key::new(text, length), count);
            }
        }
        for piece in long {
            if tables.is_too_dense(piece, limit.checked_sub(total)?) {
                return None;
            }
            total += long::count(tables, piece);
        }
        Some(total)
    }
}
