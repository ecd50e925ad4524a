//! The rows of `data/counting`, as the build script compiles them.

use fast_glob::glob_match;
use willfit_core::{Evidence, Family, NaiveDate, Rule, RuleValue, Span, StatedRule, Vocabulary};

/// One entry for each file, in the order of their names.
pub(super) static FAMILIES: &[FamilyRows] = include!(concat!(env!("OUT_DIR"), "/counting.rs"));

pub(super) struct FamilyRows {
    /// `None` for the variants that hold for every model.
    pub(super) family: Option<Family>,
    /// The row of a model that is declared to be of this family, and that no row matches.
    pub(super) fallback: &'static str,
    /// The first that matches a name is the model's.
    pub(super) models: &'static [Row],
    /// Each whose conditions hold is laid over the model's row, in order.
    pub(super) variants: &'static [Row],
}

/// A condition that is empty always holds, but a model's row needs a pattern that matches.
pub(super) struct Row {
    pub(super) name: &'static str,
    /// Patterns for the maker's name.
    pub(super) matches: &'static [Pattern],
    /// Patterns for names that take this row with its vocabulary only assumed.
    pub(super) resembles: &'static [Pattern],
    /// Patterns for the id on the wire, in lower case.
    pub(super) ids: &'static [Pattern],
    pub(super) hosts: &'static [&'static str],
    pub(super) except_hosts: &'static [&'static str],
    /// The models' rows that a variant is for.
    pub(super) rows: &'static [&'static str],
    /// The values that rules must have so far.
    pub(super) when: &'static [(Rule, RuleValue)],
    pub(super) vocabulary: Option<Vocabulary>,
    /// With those of the row that it builds on.
    pub(super) rules: &'static [StatedRule],
}

pub(super) struct Pattern {
    /// The [`letters`] that every match has, the text that it starts with, and more that it holds.
    /// Each is far quicker to look for than the next.
    letters: u64,
    start: &'static str,
    part: &'static str,
    glob: &'static str,
    /// Whether it was written with a `!`, and so takes names out of its list.
    excludes: bool,
}

impl Row {
    pub(super) fn is_for(&self, host: &str) -> bool {
        (self.hosts.is_empty() || self.hosts.contains(&host)) && !self.except_hosts.contains(&host)
    }
}

/// A name that is held against many patterns.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    text: &'a str,
    letters: u64,
}

impl<'a> Name<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, letters: letters(text) }
    }

    /// Whether the first of `patterns` that matches this name includes it.
    #[inline]
    pub(super) fn is_in(self, patterns: &[Pattern]) -> bool {
        let mut likely = patterns.iter().filter(|it| it.letters & !self.letters == 0);
        likely.find(|it| self.matches(it)).is_some_and(|it| !it.excludes)
    }

    fn matches(self, Pattern { start, part, glob, .. }: &Pattern) -> bool {
        self.text.starts_with(start) && self.text.contains(part) && glob_match(glob, self.text)
    }
}

/// A bit for each byte in `text`. Some bytes share one.
const fn letters(text: &str) -> u64 {
    let (mut bits, mut rest) = (0, text.as_bytes());
    while let [byte, more @ ..] = rest {
        (bits, rest) = (bits | 1 << (*byte % 61), more);
    }
    bits
}

const fn number([low, tokens, high]: [u64; 3]) -> RuleValue {
    RuleValue::Number(Span { low, tokens, high })
}

const fn day(year: i32, month: u32, day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(year, month, day).expect("TOML has checked the date")
}

const fn position(names: &[&str], name: &str) -> usize {
    let mut at = 0;
    while !names[at].eq_ignore_ascii_case(name) {
        at += 1;
        assert!(at < names.len(), "a row names a family or a vocabulary that does not exist");
    }
    at
}
