//! Finds the fewest pieces that cover a stream of bytes.
//!
//! Any single byte is a piece. Each byte starts one walk down the trie, which ends within
//! [`LONGEST_PIECE`] steps, so time is linear and only the stream's tail is kept.

use super::layout::{BASE_SHIFT, LONGEST_PIECE, PIECE_END};

/// How many bytes are gathered before they are tiled.
const BATCH: usize = 2048;

/// The buffers of a tiling, kept for the next one.
#[derive(Default)]
pub(super) struct Tiler {
    /// The bytes from which no walk has started yet.
    stream: Vec<u8>,
    /// The fewest pieces found so far that reach each position in `stream`.
    fewest: Vec<u64>,
}

impl Tiler {
    pub(super) fn start(&mut self, trie: &'static [u8], limit: u64) -> Tiling<'_> {
        self.stream.clear();
        self.fewest.clear();
        self.fewest.push(0);
        Tiling { tiler: self, nodes: trie.as_chunks().0, limit }
    }
}

pub(super) struct Tiling<'a> {
    tiler: &'a mut Tiler,
    nodes: &'static [[u8; 4]],
    limit: u64,
}

impl Tiling<'_> {
    /// Adds to the stream. Gives `None` if the count is sure to be over the limit.
    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8]) -> Option<()> {
        for batch in bytes.chunks(BATCH) {
            self.tiler.stream.extend_from_slice(batch);
            if self.tiler.stream.len() >= BATCH {
                self.advance()?;
            }
        }
        Some(())
    }

    pub(super) fn finish(mut self) -> u64 {
        let end = self.tiler.stream.len();
        self.walk(end);
        self.tiler.fewest[end]
    }

    #[cold]
    fn advance(&mut self) -> Option<()> {
        let settled = self.tiler.stream.len() - LONGEST_PIECE;
        self.walk(settled);
        self.tiler.stream.drain(..settled);
        self.tiler.fewest.drain(..settled);
        // Every tiling has an edge among the positions that are left.
        self.tiler.fewest.iter().any(|&pieces| pieces <= self.limit).then_some(())
    }

    /// Tries every piece that starts in the first `starts` bytes.
    fn walk(&mut self, starts: usize) {
        let Tiler { stream, fewest } = &mut *self.tiler;
        fewest.resize(stream.len() + 1, u64::MAX);
        let node = |at: u32| u32::from_le_bytes(self.nodes[at as usize]);
        let (root, is_last) = (node(0), starts == stream.len());
        for start in 0..starts {
            let pieces = fewest[start].saturating_add(1);
            // From here, the best tiling of the whole stream cannot be bettered.
            if is_last && pieces >= fewest[starts] {
                continue;
            }
            fewest[start + 1] = fewest[start + 1].min(pieces);
            let mut at = root;
            for (&byte, fewest) in stream[start..].iter().zip(&mut fewest[start + 1..]) {
                at = node((at >> BASE_SHIFT) + u32::from(byte));
                if at as u8 != byte {
                    break;
                }
                // All ones unless a piece ends here, since a branch would be mispredicted.
                let unless_piece = u64::from(at & PIECE_END != 0).wrapping_sub(1);
                *fewest = (*fewest).min(pieces | unless_piece);
            }
        }
    }
}
