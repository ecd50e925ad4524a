//! Gemma takes some HTML tags as one token each, before it merges the rest.

use crate::bpe::Bpe;

pub(super) fn count(bpe: &Bpe, text: &str, limit: u64) -> Option<u64> {
    let mut tags = memchr::memchr_iter(b'<', text.as_bytes())
        .filter_map(|start| Some(start..start + tag_length(&text.as_bytes()[start..])?));
    bpe.count_around(text, &mut tags, limit)
}

/// The length of the tag that `text` starts with. The build script writes the `match`.
fn tag_length(text: &[u8]) -> Option<usize> {
    include!(concat!(env!("OUT_DIR"), "/gemma_tags.rs"))
}
