//! Cuts between characters that no merge joins.

use super::{BATCH, Edges};
use crate::tables::{Joints, decode};

/// Fills `edges` after the first, and gives their number.
#[inline(always)]
pub(super) fn split(joints: Joints<'_>, text: &[u8], edges: &mut Edges) -> usize {
    let (mut previous, length) = decode(text, edges[0]);
    let (mut at, mut count) = (edges[0] + length, 1);
    // Every place is written down, and only a cut is kept: a branch would often be mispredicted.
    while count < BATCH {
        edges[count] = at;
        let Some(&byte) = text.get(at) else { return count + 1 };
        if let Some(run) = text[at - 1..].first_chunk::<9>().filter(|run| run.is_ascii()) {
            for (offset, pair) in run.windows(2).enumerate() {
                edges[count] = at + offset;
                count += usize::from(joints.bytes_part(pair[0], pair[1]));
            }
            (previous, at) = (run[8].into(), at + 8);
            continue;
        }
        let (next, length) = decode(text, at);
        let mut cut = joints.bytes_part(text[at - 1], byte);
        if previous | next >= 0x80 {
            cut &= joints.characters_part(previous, next);
        }
        (previous, at, count) = (next, at + length, count + usize::from(cut));
    }
    count
}
