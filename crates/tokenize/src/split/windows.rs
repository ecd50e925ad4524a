//! A text as windows of a fixed size, which need no checks of bounds, up to its very end.

use super::BLOCK;

/// A block, and the bytes after it that the key of its last piece reads.
pub(crate) type Window = [u8; WINDOW];

const WINDOW: usize = BLOCK + 16;

pub(crate) struct Windows<'a> {
    pub(crate) text: &'a [u8],
    /// The text from `tail_start` on, and then zeros.
    tail: [u8; 2 * WINDOW],
    tail_start: usize,
}

impl<'a> Windows<'a> {
    #[inline(always)]
    pub(crate) fn new(text: &'a [u8]) -> Self {
        let (mut tail, tail_start) = ([0; 2 * WINDOW], text.len().saturating_sub(WINDOW));
        tail[..text.len() - tail_start].copy_from_slice(&text[tail_start..]);
        Self { text, tail, tail_start }
    }

    /// The window that starts at `start`.
    #[inline(always)]
    pub(super) fn at(&self, start: usize) -> &Window {
        match self.text[start..].first_chunk() {
            Some(window) => window,
            None => self.tail[start - self.tail_start..].first_chunk().unwrap_or(&[0; _]),
        }
    }
}
