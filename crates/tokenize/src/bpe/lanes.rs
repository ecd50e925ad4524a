//! Merges many short pieces in step.
//!
//! Each merge waits for the table lookups of the one before it, so one piece alone leaves the
//! processor idle. Here every piece of a batch takes one step in turn, with no branch that depends
//! on the text, and their lookups overlap.

use crate::tables::{Id, NONE, Tables};

/// The most pieces in a batch.
pub(super) const BATCH: usize = 64;

const PLACE_BITS: u32 = 6;
const NEVER: u32 = NONE << PLACE_BITS;

/// A piece of fewer than `N` parts. The last lane is an edge that both ends see as their neighbour.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Lanes<const N: usize> {
    /// The priority of merging each part with the next, above the part's own place.
    turns: [u32; N],
    ids: [Id; N],
    /// What each part and the next merge into.
    merged: [Id; N],
    /// A bit for each part that has not been merged into the one before it.
    alive: u64,
}

impl<const N: usize> Lanes<N> {
    pub(super) const EMPTY: Self =
        Self { turns: [NEVER; N], ids: [NONE; N], merged: [NONE; N], alive: 0 };

    /// Starts again with fewer than `N` parts.
    #[inline(always)]
    pub(super) fn load(&mut self, tables: &Tables<'_>, parts: &[Id]) {
        self.turns = [NEVER; N];
        self.alive = (1 << parts.len()) - 1;
        self.ids[0] = parts[0];
        for (left, pair) in parts.windows(2).enumerate() {
            self.ids[(left + 1) % N] = pair[1];
            self.offer(tables, left % N, pair[0], pair[1]);
        }
    }

    /// A bit for each loaded part that starts a token.
    #[inline(always)]
    pub(super) fn tokens(&self) -> u64 {
        self.alive
    }

    /// Merges this piece alone.
    #[inline(always)]
    pub(super) fn finish(&mut self, tables: &Tables<'_>) {
        while let turn @ ..NEVER = self.next_turn() {
            self.step(tables, turn);
        }
    }

    #[inline(always)]
    fn next_turn(&self) -> u32 {
        self.turns.iter().fold(NEVER, |least, &turn| least.min(turn))
    }

    #[inline(always)]
    fn step(&mut self, tables: &Tables<'_>, turn: u32) {
        let left = turn as usize % N;
        let later = self.alive & !1 << left;
        let right = later.trailing_zeros() as usize % N;
        let next = (later & later.wrapping_sub(1) | 1 << (N - 1)).trailing_zeros() as usize % N;
        let earlier = self.alive & ((1 << left) - 1);
        let previous = 63_u32.wrapping_sub(earlier.leading_zeros()) as usize % N;

        let id = self.merged[left];
        self.ids[left] = id;
        self.alive &= !(1 << right);
        self.turns[right] = NEVER;
        self.offer(tables, left, id, self.ids[next]);
        self.offer(tables, previous, self.ids[previous], id);
    }

    #[inline(always)]
    fn offer(&mut self, tables: &Tables<'_>, place: usize, left: Id, right: Id) {
        let merged = tables.merged(left, right);
        self.merged[place] = merged;
        self.turns[place] = tables.priority(merged) << PLACE_BITS | place as u32;
    }
}

/// Pieces that wait to be merged together.
#[derive(Default)]
pub(super) struct Batch<const N: usize> {
    /// Kept between batches, and grown only as far as it is needed.
    pieces: Vec<Lanes<N>>,
    /// The caller's number for each piece that waits.
    labels: Vec<usize>,
}

impl<const N: usize> Batch<N> {
    /// Adds one of at most [`BATCH`] pieces.
    #[inline(always)]
    pub(super) fn push(&mut self, tables: &Tables<'_>, parts: &[Id], label: usize) {
        if self.pieces.len() == self.labels.len() {
            self.pieces.push(Lanes::EMPTY);
        }
        self.pieces[self.labels.len()].load(tables, parts);
        self.labels.push(label);
    }

    /// Merges the pieces, and gives the label and the number of tokens of each.
    #[inline(always)]
    pub(super) fn drain(&mut self, tables: &Tables<'_>) -> impl Iterator<Item = (usize, u8)> {
        let mut active: [u8; BATCH] = std::array::from_fn(|index| index as u8);
        let (mut turns, mut count) = ([0; BATCH], self.labels.len());
        while count > 0 {
            let mut kept = 0;
            for index in 0..count {
                let piece = active[index % BATCH];
                let turn = self.pieces[usize::from(piece)].next_turn();
                (active[kept % BATCH], turns[kept % BATCH]) = (piece, turn);
                kept += usize::from(turn < NEVER);
            }
            count = kept;
            for (&piece, &turn) in active.iter().zip(&turns).take(count) {
                self.pieces[usize::from(piece)].step(tables, turn);
            }
        }
        self.labels.drain(..).zip(self.pieces.iter().map(|it| it.tokens().count_ones() as u8))
    }
}
