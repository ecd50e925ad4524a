//! Cuts between characters that no token joins, which changes no count.

use super::scan::{Char, peek};
use crate::{simd::Simd, tables::Tables};

/// Where pieces start in the ASCII that `block` opens with.
#[inline(always)]
pub(super) fn starts(simd: impl Simd, tables: &Tables<'_>, block: &[u8; 64]) -> u64 {
    let ascii = simd.within(block, 0, 0x7F).trailing_ones() as usize;
    let mut starts = 0;
    for at in (1..ascii).rev() {
        let [left, right] = [block[at - 1], block[at]].map(|byte| u32::from(byte & 0x7F));
        starts = starts << 1 | u64::from(!tables.may_join(left, right));
    }
    starts << 1
}

/// The end of the piece that starts with `first`.
#[inline(always)]
pub(super) fn piece_end(tables: &Tables<'_>, text: &[u8], first: Char) -> usize {
    let mut last = first;
    while let Some(next) = peek(text, last.end).filter(|it| tables.may_join(last.code, it.code)) {
        last = next;
    }
    last.end
}
