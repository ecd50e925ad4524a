//! Qwen composes text (NFC) before it splits it.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::bpe::Bpe;

/// Text is composed about this much at a time, so that a count with a limit can stop early.
const CHUNK: usize = 16 << 10;

pub(super) fn count(bpe: &Bpe, mut text: &str, limit: u64) -> Option<u64> {
    let mut total = 0;
    while !text.is_empty() {
        let chunk;
        (chunk, text) = text.split_at(chunk_end(text));
        total += if chunk.is_ascii() || is_nfc_quick(chunk.chars()) == IsNormalized::Yes {
            bpe.count(chunk, limit - total)?
        } else {
            bpe.count(&chunk.nfc().collect::<String>(), limit - total)?
        };
    }
    Some(total)
}

/// The first place past [`CHUNK`] that neither composing nor a piece can cross.
fn chunk_end(text: &str) -> usize {
    let from = text.floor_char_boundary(CHUNK);
    let mut previous = ' ';
    let found = text[from..].find(|next: char| match std::mem::replace(&mut previous, next) {
        '\n' => !next.is_whitespace(),
        previous => previous.is_ascii_alphanumeric() && next == ' ',
    });
    found.map_or(text.len(), |at| from + at)
}
