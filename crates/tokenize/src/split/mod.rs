//! Cuts text into pieces, across whose edges nothing merges.

mod block;
pub(crate) mod class;
mod deepseek;
mod gpt2;
mod joints;
mod openai;
mod scan;

use self::{deepseek::DeepSeek, scan::Char};
pub(crate) use self::{gpt2::Apart, openai::Dialect, scan::is_mark};
use crate::{simd::Simd, tables::Tables};

/// How a vocabulary's text is cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pattern {
    OpenAi(Dialect),
    DeepSeek,
    Gpt2(Apart),
    /// The vocabulary has no pattern. Text is cut between characters that no token joins.
    Joints,
}

/// Room for the edges of this many pieces, and for one more block's.
const BATCH: usize = 256;

/// The edges of consecutive pieces.
pub(crate) type Edges = [usize; MOST_EDGES];
pub(crate) const MOST_EDGES: usize = BATCH + 64;

impl Pattern {
    /// The edges of the next pieces, from `start` on. `start` must be an edge short of the end.
    #[inline(always)]
    pub(crate) fn split<'e>(
        self,
        simd: impl Simd,
        tables: &Tables<'_>,
        text: &[u8],
        start: usize,
        edges: &'e mut Edges,
    ) -> &'e [usize] {
        edges[0] = start;
        let count = match self {
            Self::OpenAi(dialect) => simd.apart(
                #[inline(always)]
                || fill(simd, dialect, text, edges),
            ),
            Self::DeepSeek => simd.apart(
                #[inline(always)]
                || fill(simd, DeepSeek, text, edges),
            ),
            Self::Gpt2(apart) => simd.apart(
                #[inline(always)]
                || fill(simd, apart, text, edges),
            ),
            Self::Joints => simd.apart(
                #[inline(always)]
                || joints::split(tables.joints, text, edges),
            ),
        };
        &edges[..count]
    }
}

/// A published pattern.
trait Rules: Copy {
    /// The end of the piece that starts at `start` with `first`.
    fn piece_end(self, text: &[u8], start: usize, first: Char) -> usize;

    /// A bit for the start of each piece in `block`, which itself starts one. The bits may stop
    /// short anywhere, and leave the next piece to [`Self::piece_end`].
    #[inline(always)]
    fn starts(self, _simd: impl Simd, _block: &[u8; 64]) -> u64 {
        0
    }
}

/// Fills `edges` after the first, and gives their number.
#[inline(always)]
fn fill(simd: impl Simd, rules: impl Rules, text: &[u8], edges: &mut Edges) -> usize {
    let (mut at, mut count) = (edges[0], 1);
    while count < BATCH {
        let mut starts = match text[at..].first_chunk::<64>() {
            Some(block) if block[0] | block[1] < 0x80 => rules.starts(simd, block) & !1,
            _ => 0,
        };
        if starts == 0 {
            let Some(first) = scan::peek(text, at) else { break };
            at = rules.piece_end(text, at, first);
            edges[count] = at;
            count += 1;
            continue;
        }
        let (found, last) = (starts.count_ones() as usize, starts.ilog2() as usize);
        // Writing a fixed number, spare ones included, saves a mispredicted branch.
        for group in edges[count..count + 64].as_chunks_mut::<16>().0 {
            for edge in group {
                *edge = at + starts.trailing_zeros() as usize;
                starts &= starts.wrapping_sub(1);
            }
            if starts == 0 {
                break;
            }
        }
        (at, count) = (at + last, count + found);
    }
    count
}
