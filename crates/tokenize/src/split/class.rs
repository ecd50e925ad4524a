//! The classes of characters that patterns tell apart, one bit each.
//!
//! The build script compiles this file too, and makes the table from [`DEFINITIONS`].

pub(crate) const UPPER: u8 = 1;
pub(crate) const LOWER: u8 = 1 << 1;
pub(crate) const CASELESS: u8 = 1 << 2;
pub(crate) const MARK: u8 = 1 << 3;
pub(crate) const NUMBER: u8 = 1 << 4;
pub(crate) const SPACE: u8 = 1 << 5;
pub(crate) const PUNCTUATION: u8 = 1 << 6;
pub(crate) const SYMBOL: u8 = 1 << 7;
pub(crate) const LETTER: u8 = UPPER | LOWER | CASELESS;

/// Each class in the syntax of the `regex` crate, whose Unicode version the references share.
#[allow(dead_code, reason = "only the build script reads it")]
pub(crate) const DEFINITIONS: [(u8, &str); 8] = [
    (UPPER, r"[\p{Lu}\p{Lt}]"),
    (LOWER, r"\p{Ll}"),
    (CASELESS, r"[\p{Lm}\p{Lo}]"),
    (MARK, r"\p{M}"),
    (NUMBER, r"\p{N}"),
    (SPACE, r"\s"),
    (PUNCTUATION, r"\p{P}"),
    (SYMBOL, r"\p{S}"),
];
