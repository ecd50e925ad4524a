//! Lays a vocabulary out as a double-array trie.

use super::layout::{BASE_SHIFT, LONGEST_PIECE, PIECE_END};

/// What an unused slot holds. No piece has the byte 0xFF, so no walk enters one.
const VACANT: u32 = 0xFF;
/// A gap further than this from the end is given up, which keeps the search for room short.
const SEARCHED: usize = 512;

/// The nodes, in little-endian order, of the trie of `pieces`, which are sorted.
pub(super) fn build(pieces: impl Iterator<Item = &'static [u8]>) -> Vec<u8> {
    let pieces: Vec<_> = pieces.collect();
    assert!(pieces.iter().all(|piece| piece.len() <= LONGEST_PIECE));
    // Nodes without children have the base 0, whose slots all stay vacant.
    let mut trie = Trie { nodes: vec![VACANT; 256], bases: vec![true; 256], first_vacant: 256 };
    trie.nodes[0] |= trie.place(&pieces, 0) << BASE_SHIFT;
    trie.nodes.iter().flat_map(|node| node.to_le_bytes()).collect()
}

struct Trie {
    nodes: Vec<u32>,
    /// Which bases are taken. No two nodes share one, so a child's byte identifies its parent.
    bases: Vec<bool>,
    first_vacant: usize,
}

impl Trie {
    /// Places the descendants of the node that `pieces` reach after `depth` bytes. Gives its base.
    fn place(&mut self, pieces: &[&[u8]], depth: usize) -> u32 {
        let longer = &pieces[usize::from(pieces[0].len() == depth)..];
        let children: Vec<_> = longer.chunk_by(|a, b| a[depth] == b[depth]).collect();
        if children.is_empty() {
            return 0;
        }
        let bytes: Vec<_> = children.iter().map(|child| usize::from(child[0][depth])).collect();
        let base = self.reserve(&bytes);
        for (child, byte) in children.into_iter().zip(bytes) {
            let end = if child[0].len() == depth + 1 { PIECE_END } else { 0 };
            self.nodes[base + byte] |= end | self.place(child, depth + 1) << BASE_SHIFT;
        }
        base as u32
    }

    /// Takes the first base at which there is room for children by each of `bytes`.
    fn reserve(&mut self, bytes: &[usize]) -> usize {
        let vacant = |at: usize| self.nodes.get(at).is_none_or(|&node| node == VACANT);
        let mut first = self.first_vacant.max(self.nodes.len().saturating_sub(SEARCHED));
        while !vacant(first) {
            first += 1;
        }
        let mut base = first - bytes[0];
        while self.bases.get(base) == Some(&true) || !bytes.iter().all(|byte| vacant(base + byte)) {
            base += 1;
        }
        let length = self.nodes.len().max(base + 256);
        self.nodes.resize(length, VACANT);
        self.bases.resize(length, false);
        (self.bases[base], self.first_vacant) = (true, first);
        for &byte in bytes {
            self.nodes[base + byte] = byte as u32;
        }
        base
    }
}
