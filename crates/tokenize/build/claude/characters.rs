//! The properties of each character up to U+FFFF.

use std::iter::once;

use regex_syntax::hir::{Class, HirKind};
use unicode_normalization::{
    IsNormalized,
    char::{canonical_combining_class, is_combining_mark},
    is_nfc_quick,
};

use super::layout::{fold, property::*};
use crate::Result;

const LAST: char = '\u{FFFF}';

/// The first set that holds a character gives its class. The rest are [`PLAIN`].
const CLASSES: [(u8, &str); 12] = [
    (SPACE, r"[\t\n\pZ]"),
    (ARABIC_DIGIT, r"[\u0660-\u0669\u06F0-\u06F9]"),
    (SELECTOR, r"[\uFE00-\uFE0F]"),
    (PUNCTUATION, r"[[:punct:]—»«•°„–−£§€…√→（№†└│།·─═█]"),
    // Runic and Roman numerals, circled letters and Bamum.
    (WORD, r"[\u16EE-\u16F0\u2160-\u2188\u24B6-\u24E9\uA6E6-\uA6EF]"),
    (SYMBOL, r"[\p{Cn}\p{Cf}]"),
    // Han and Hangul, with their repetition marks.
    (PLAIN, r"[\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\uAC00-\uD7A3々〆〱-〵〻〼]"),
    (PLAIN, r"[0-9[\u3001-\u303F&&[\pP\pS]]]"),
    // Marks that are not alphabetic are moved out of this class below.
    (WORD, r"[\pL\pM]"),
    (SYMBOL, r"[\pP\pS]"),
    (DECIMAL, r"\p{Nd}"),
    (NUMERAL, r"\p{No}"),
];

pub(super) fn table() -> Result<Vec<u8>> {
    let mut table = vec![PLAIN; LAST as usize + 1];
    for (class, set) in CLASSES.into_iter().rev() {
        let HirKind::Class(Class::Unicode(set)) = regex_syntax::parse(set)?.into_kind() else {
            return Err(format!("{set} is not a set").into());
        };
        for character in set.iter().flat_map(|range| range.start()..=range.end().min(LAST)) {
            let stands_apart = is_combining_mark(character) && !character.is_alphabetic();
            table[character as usize] = if class == WORD && stands_apart { SYMBOL } else { class };
        }
    }
    for character in '\0'..=LAST {
        table[character as usize] |= flags(character);
    }
    Ok(table)
}

fn flags(character: char) -> u8 {
    let stable = fold(character, true) == Some(character)
        && canonical_combining_class(character) == 0
        && is_nfc_quick(once(character)) == IsNormalized::Yes
        // Thai's nikhahit joins a vowel after it.
        && character != '\u{E4D}';
    let capital = character.is_uppercase()
        && character.to_lowercase().ne(once(character))
        && character != '\u{3F4}';
    (if stable { 0 } else { UNSTABLE }) | if capital { CAPITAL } else { 0 }
}
