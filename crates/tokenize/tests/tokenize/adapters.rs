//! Other libraries' tokenizers, and their failures.

use willfit_core::Error;
use willfit_tokenize::{PromptTokenizer, Tokenizer};

#[cfg(feature = "huggingface")]
mod huggingface {
    use serde_json::json;
    use willfit_tokenize::HuggingFace;

    use super::*;

    /// A token for each word, cut or padded to four, after `[CLS]`.
    fn words(unknown: &str) -> String {
        let text = json!({"Sequence": {"id": "A", "type_id": 0}});
        let json = json!({
            "version": "1.0",
            "truncation": {"max_length": 4, "strategy": "LongestFirst", "stride": 0},
            "padding": {"strategy": {"Fixed": 4}, "direction": "Right", "pad_id": 0,
                "pad_type_id": 0, "pad_token": "?"},
            "added_tokens": [{"id": 2, "content": "[CLS]", "special": true, "single_word": false,
                "lstrip": false, "rstrip": false, "normalized": false}],
            "pre_tokenizer": {"type": "Whitespace"},
            "post_processor": {"type": "TemplateProcessing",
                "pair": [text, {"Sequence": {"id": "B", "type_id": 1}}],
                "single": [{"SpecialToken": {"id": "[CLS]", "type_id": 0}}, text],
                "special_tokens": {"[CLS]": {"id": "[CLS]", "ids": [2], "tokens": ["[CLS]"]}}},
            "model": {"type": "WordLevel", "vocab": {"?": 0, "a": 1, "[CLS]": 2}, "unk_token": unknown},
        });
        json.to_string()
    }

    #[test]
    fn a_count_is_not_cut_padded_or_framed() {
        let tokenizer = HuggingFace::from_bytes(words("?").as_bytes()).unwrap();
        assert_eq!(["", "a", "a a a a a a"].map(|it| tokenizer.count(it)), [Ok(0), Ok(1), Ok(6)]);
        assert_eq!(tokenizer.framing(), Ok(1));
    }

    #[test]
    fn special_tokens_count_only_in_a_prompt() {
        let tokenizer = HuggingFace::from_bytes(words("?").as_bytes()).unwrap();
        assert_eq!((tokenizer.count("[CLS]"), tokenizer.count_prompt("[CLS]")), (Ok(3), Ok(1)));
    }

    #[test]
    fn a_file_may_start_with_a_byte_order_mark_and_a_bad_one_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("\u{feff}{}", words("?"))).unwrap();
        assert_eq!(HuggingFace::open(&file).unwrap().count("a"), Ok(1));
        std::fs::write(&file, "{}").unwrap();
        assert!(
            matches!(HuggingFace::open(&file), Err(Error::File { path, .. }) if path == file.path())
        );
    }

    #[test]
    fn a_failure_is_an_error_without_the_text() {
        let count =
            HuggingFace::from_bytes(words("absent").as_bytes()).and_then(|it| it.count("secret"));
        assert!(matches!(count, Err(Error::Counter { cause }) if !cause.contains("secret")));
    }
}

#[cfg(feature = "tiktoken")]
#[test]
fn tiktoken_counts_special_tokens_only_in_a_prompt_and_its_panic_is_an_error() {
    let (ranks, special) = ([(b"a".to_vec(), 0), (b"b".to_vec(), 1)], [("ab".to_owned(), 2)]);
    let encoding =
        tiktoken_rs::CoreBPE::new(ranks.into_iter().collect(), special.into_iter().collect(), ".+");
    let tokenizer = willfit_tokenize::Tiktoken::new(encoding.unwrap());
    assert_eq!((tokenizer.count("aab"), tokenizer.count_prompt("aab")), (Ok(3), Ok(2)));
    assert!(matches!(tokenizer.count("xyz"), Err(Error::Counter { .. })));
}
