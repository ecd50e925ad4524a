//! The pieces of Claude's two vocabularies, as measured by the ctok project.
//!
//! A piece is UTF-8 text, or the first bytes of a character, with four markers that UTF-8 never
//! uses: `0xF8` opens a word, `0xF9` closes one, `0xFA` capitalises the next word and `0xFB` puts
//! it in capitals.
//!
//! ```
//! assert!(willfit_vocab_claude::claude_3().any(|piece| piece == b"\xF8hello\xF9"));
//! ```

/// The pieces of Claude 3 to 4.6, in byte order.
pub fn claude_3() -> impl Iterator<Item = &'static [u8]> {
    pieces(include_bytes!("../data/claude-3.bin"))
}

/// The pieces of Claude 4.7 and later, in byte order.
pub fn claude_4_7() -> impl Iterator<Item = &'static [u8]> {
    pieces(include_bytes!("../data/claude-4.7.bin"))
}

fn pieces(packed: &[u8]) -> impl Iterator<Item = &[u8]> {
    packed.split(|&byte| byte == 0xFF)
}
