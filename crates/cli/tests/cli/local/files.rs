//! Model files small enough to count by on paper.

use serde_json::{Value, json};

/// One token for each word between spaces, and for `<s>`, `</s>` and `<|end|>` anywhere. A text
/// without a template gets `<s>` before it.
pub(super) fn tokenizer_json() -> String {
    let special = |(id, content)| {
        json!({"id": id, "content": content, "special": true, "normalized": false,
            "single_word": false, "lstrip": false, "rstrip": false})
    };
    let (start, text) = (
        json!({"SpecialToken": {"id": "<s>", "type_id": 0}}),
        json!({"Sequence": {"id": "A", "type_id": 0}}),
    );
    json!({
        "version": "1.0",
        "added_tokens": Value::from_iter([(1, "<s>"), (2, "</s>"), (3, "<|end|>")].map(special)),
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "post_processor": {"type": "TemplateProcessing", "single": [start, text],
            "pair": [start, text, {"Sequence": {"id": "B", "type_id": 1}}],
            "special_tokens": {"<s>": {"id": "<s>", "ids": [1], "tokens": ["<s>"]}}},
        "model": {"type": "WordLevel", "unk_token": "?",
            "vocab": {"?": 0, "<s>": 1, "</s>": 2, "<|end|>": 3}},
    })
    .to_string()
}

/// One token for each printable ASCII character and space, and for `ab`, `<s>` and `</s>`. A server
/// puts `<s>` before every prompt.
pub(crate) fn gguf(pre_tokenizer: &str, template: &str) -> Vec<u8> {
    let sized = |text: &str| [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat();
    let typed = |kind: u32, value: &[u8]| [&kind.to_le_bytes(), value].concat();
    let array = |kind, items: Vec<Vec<u8>>| {
        typed(9, &typed(kind, &[&(items.len() as u64).to_le_bytes()[..], &items.concat()].concat()))
    };
    let mut tokens = ["<s>", "</s>", "ab", "Ġ"].map(str::to_owned).to_vec();
    tokens.extend(('!'..='~').map(String::from));
    let kinds = (0..tokens.len()).map(|id| if id < 2 { 3_i32 } else { 1 }.to_le_bytes().to_vec());
    let entries = [
        ("ggml.model", typed(8, &sized("gpt2"))),
        ("ggml.pre", typed(8, &sized(pre_tokenizer))),
        ("ggml.tokens", array(8, tokens.iter().map(|it| sized(it)).collect())),
        ("ggml.token_type", array(5, kinds.collect())),
        ("ggml.merges", array(8, vec![sized("a b")])),
        ("ggml.bos_token_id", typed(4, &0_u32.to_le_bytes())),
        ("ggml.eos_token_id", typed(4, &1_u32.to_le_bytes())),
        ("ggml.add_bos_token", typed(7, &[1])),
        ("chat_template", typed(8, &sized(template))),
    ];
    let mut file =
        [&b"GGUF\x03\0\0\0"[..], &[0; 8], &(entries.len() as u64).to_le_bytes()].concat();
    for (key, value) in entries {
        file.extend(sized(&format!("tokenizer.{key}")).into_iter().chain(value));
    }
    file
}
