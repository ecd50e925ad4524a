//! A reader that remembers earlier bodies against one that does not.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::json;
use willfit_wire::{Hint, Reader};

use crate::support::{PNG, try_read};

/// The body after `turns` turns. Its long strings have escapes, have none, or are media.
fn body(turns: usize) -> String {
    let url = format!("data:image/png;base64,{}{PNG}", "AAAA".repeat(100));
    let message = |turn: usize| match turn % 3 {
        0 => json!({"role": "user", "content": format!("turn {turn} \"é\"\n").repeat(200)}),
        1 => json!({"role": "assistant", "content": format!("turn {turn} ").repeat(200)}),
        _ => json!({"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}),
    };
    let tool = json!({"function": {"name": "f", "description": "after\tthe turns ".repeat(40)}});
    json!({"messages": (0..turns).map(message).collect::<Vec<_>>(), "tools": [tool]}).to_string()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_was_read_before_changes_no_request_and_no_error(
        edits in prop::collection::vec(any::<Option<(Index, Index, bool)>>(), 8),
    ) {
        let reader = Reader::default();
        for (turn, edit) in edits.into_iter().enumerate() {
            let mut body = body(6 + turn);
            if let Some((place, text, replaces)) = edit {
                let start = body.floor_char_boundary(place.index(body.len()));
                let end = if replaces { body.ceil_char_boundary(start + 1) } else { start };
                let texts = ["x", "y", "", "\"", "\\", "\\n", "\n", "\\ud800"];
                body.replace_range(start..end, text.get::<&str>(&texts));
            }
            prop_assert_eq!(reader.read(&*body, None, |_| Hint::default()), try_read(body));
        }
    }
}
