//! Gemma takes some HTML tags as one token each, before it merges the rest.

use crate::bpe::Bpe;

/// In order.
static TAGS: &[&[u8]] = &include!(concat!(env!("OUT_DIR"), "/gemma_tags.rs"));

/// The length of `</blockquote>`.
const LONGEST_TAG: usize = 13;

pub(super) fn count(bpe: &Bpe, text: &str, limit: u64) -> Option<u64> {
    let tags = memchr::memchr_iter(b'<', text.as_bytes()).filter_map(|start| {
        let rest = &text.as_bytes()[start..];
        let length = rest.iter().take(LONGEST_TAG).position(|&byte| byte == b'>')? + 1;
        TAGS.binary_search(&&rest[..length]).ok().map(|_| start..start + length)
    });
    bpe.count(&mut crate::bpe::between(text, tags), limit)
}
