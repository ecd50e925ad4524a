//! Counts a piece of any length through a sliding window.
//!
//! A row of tokens is the result of merging its text exactly if each two neighbours are the result
//! of merging theirs. So a window that starts on a known token, and finds that token again,
//! continues the row. If it finds another, it starts further back and is twice as wide. How far
//! back that goes depends on the vocabulary and not on the length, so time is linear.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::lanes::Lanes;
use crate::tables::{
    Tables,
    merge::{Merger, Part},
};

/// The most bytes that [`Lanes`] can take.
const WINDOW: usize = 63;

/// How many windows' tokens are remembered. A run of one character has only a few windows.
const REMEMBERED: usize = 64;

/// The tokens of `piece`, which is UTF-8.
#[inline(always)]
pub(super) fn count(tables: &Tables<'_>, piece: &[u8]) -> u64 {
    // The length of each token of `piece[..done]`.
    let (mut lengths, mut done) = (Vec::<u16>::new(), 0);
    let (mut merger, mut parts) = (Merger::default(), Vec::new());
    let mut windows = HashMap::<&[u8], Vec<u16>>::default();
    let mut back = 2;
    while done < piece.len() {
        let kept = lengths.len().saturating_sub(back);
        let overlap: usize = lengths[kept..].iter().map(|&it| usize::from(it)).sum();
        let start = done - overlap;
        let mut end = piece.len().min(start + WINDOW.max(2 * overlap + 4));
        while piece.get(end).is_some_and(|byte| byte & 0xC0 == 0x80) {
            end -= 1;
        }
        if windows.len() == REMEMBERED {
            windows.clear();
        }
        let window = &piece[start..end];
        let found = match windows.entry(window) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                parts.clear();
                tables.seed(window, |start, id| parts.push(Part { start, id }));
                merge(tables, &mut merger, &mut parts);
                let ends = parts.iter().skip(1).map(|it| it.start).chain([window.len()]);
                new.insert(
                    parts.iter().zip(ends).map(|(part, end)| (end - part.start) as u16).collect(),
                )
            }
        };
        if kept == 0 || found.first() == lengths.get(kept) {
            lengths.truncate(kept);
            lengths.extend_from_slice(found);
            (done, back) = (end, 2);
        } else {
            back *= 2;
        }
    }
    lengths.len() as u64
}

/// Leaves the parts that start a token.
#[inline(always)]
fn merge(tables: &Tables<'_>, merger: &mut Merger, parts: &mut Vec<Part>) {
    if parts.len() > WINDOW || tables.has_ties() {
        return merger.merge(parts, |a, b| tables.merged(a, b).read(), |id| tables.priority(id));
    }
    let (mut lanes, mut ids) = (Lanes::<{ WINDOW + 1 }>::EMPTY, [0; WINDOW]);
    ids.iter_mut().zip(&*parts).for_each(|(id, part)| *id = part.id);
    lanes.load(tables, &ids[..parts.len()]);
    lanes.finish(tables);
    let (mut tokens, count) = (lanes.tokens(), lanes.tokens().count_ones() as usize);
    for index in 0..count {
        parts[index] = parts[tokens.trailing_zeros() as usize];
        tokens &= tokens - 1;
    }
    parts.truncate(count);
}
