//! The estimate's range against the counts that it stands in for.

use willfit_core::{Span, Vocabulary};
use willfit_tokenize::{builtin, estimate};

use crate::noise;

/// The least and the most that a built-in vocabulary counts, both of which the range must hold.
#[track_caller]
pub(crate) fn check(text: &str) -> Option<[u64; 2]> {
    let Span { low, high, .. } = estimate(text);
    let counts = Vocabulary::ALL.iter().filter_map(|&it| builtin(it)?.count(text).ok());
    let ends = [counts.clone().min()?, counts.max()?];
    let start: String = text.chars().take(80).collect();
    assert!(low <= ends[0] && ends[1] <= high, "{low}..={high} misses {ends:?} for {start:?}");
    Some(ends)
}

#[test]
fn the_range_holds_japanese_where_a_quarter_of_the_length_does_not() {
    let Span { low, high, .. } = estimate(&"明日の会議は午後三時からです。".repeat(100));
    assert!((450..=900).contains(&low) && (1400..=2400).contains(&high), "{low}..={high}");
}

#[test]
fn the_range_holds_every_vocabulary_at_every_length() {
    let sentences = [
        "The committee will meet on Thursday to review what the auditors found. ",
        "Der Ausschuss trifft sich am Donnerstag, um die Prüfberichte zu besprechen. ",
        "Комитет соберётся в четверг, чтобы обсудить выводы проверки. ",
        "委员会将于星期四开会，审议审计结果。",
        "위원회는 목요일에 감사 결과를 검토합니다. ",
        "ستجتمع اللجنة يوم الخميس لمراجعة نتائج التدقيق. ",
        "समिति गुरुवार को जाँच के नतीजों पर विचार करेगी। ",
        "{\"id\": 4211, \"tags\": [\"red\", \"new\"], \"price\": 19.99},\n",
    ];
    let base64: String = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    let others =
        [include_str!("gguf.rs").into(), noise("0123456789abcdef", 6000), noise(&base64, 6000)];
    for text in sentences.map(|it| it.repeat(100)).into_iter().chain(others) {
        for length in [1, 5, 40, 300, 6000] {
            check(&text[..text.ceil_char_boundary(length)]);
        }
    }
}

#[test]
fn only_an_empty_text_has_no_tokens() {
    assert_eq!(estimate(""), Span::exact(0));
    assert_eq!(estimate(" ").low, 1);
}
