//! Cuts text into pieces, across whose edges nothing merges.

mod block;
pub(crate) mod class;
mod deepseek;
mod gpt2;
mod joints;
mod openai;
mod scan;

pub(crate) use self::{gpt2::Apart, openai::Dialect, scan::is_mark};
use crate::{simd::Simd, tables::Tables};

/// How a vocabulary's text is cut.
#[derive(Clone, Copy, Debug)]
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
pub(crate) type Edges = [usize; BATCH + 64];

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
        let (mut at, mut count) = (start, 1);
        while count < BATCH && at < text.len() {
            let mut starts = match text[at..].first_chunk::<64>() {
                Some(block) if block[0] | block[1] < 0x80 => self.starts(simd, tables, block) & !1,
                _ => 0,
            };
            if starts == 0 {
                at = self.piece_end(tables, text, at);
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
        &edges[..count]
    }

    /// A bit for the start of each of the first pieces in `block`, as far as that is quick to say.
    #[inline(always)]
    fn starts(self, simd: impl Simd, tables: &Tables<'_>, block: &[u8; 64]) -> u64 {
        match self {
            Self::OpenAi(dialect) => block::starts(simd, dialect, block),
            Self::Joints => joints::starts(simd, tables, block),
            Self::DeepSeek | Self::Gpt2(_) => 0,
        }
    }

    #[inline(always)]
    fn piece_end(self, tables: &Tables<'_>, text: &[u8], start: usize) -> usize {
        let Some(first) = scan::peek(text, start) else { return text.len() };
        match self {
            Self::OpenAi(dialect) => dialect.piece_end(text, start, first),
            Self::DeepSeek => deepseek::piece_end(text, start, first),
            Self::Gpt2(apart) => gpt2::piece_end(apart, text, start, first),
            Self::Joints => joints::piece_end(tables, text, first),
        }
    }
}
