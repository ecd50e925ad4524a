//! A GGUF header and the tokenizer built from it. A JSON object stands for the header with its
//! keys and values; any other input is the file itself.

#![no_main]

use std::{env, fs, process};

use libfuzzer_sys::fuzz_target;
use serde_json::{Map, Value};
use willfit_fuzz::{assert_stops_at_limit, mutate_as_json};
use willfit_tokenize::{Gguf, PromptTokenizer};

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let path = env::temp_dir().join(format!("willfit-fuzz-{}.gguf", process::id()));
    fs::write(&path, serde_json::from_slice(input).map_or(input.to_vec(), header)).unwrap();
    let opened = Gguf::open(&path);
    fs::remove_file(path).unwrap();
    let Ok(gguf) = opened else { return };
    let _ = (gguf.bos(), gguf.eos(), gguf.adds_bos(), gguf.adds_eos());
    let Ok(Some(tokenizer)) = gguf.tokenizer() else { return };
    // The input spells the tokens, so it exercises their merges. A long piece takes another path.
    let whole = String::from_utf8_lossy(input).replace(['▁', 'Ġ'], " ");
    let run: String = whole.chars().filter(|it| it.is_alphabetic()).collect();
    for text in [&whole, &run, gguf.chat_template().unwrap_or_default()] {
        // Each stretch may get a space, which without a token of its own is three bytes.
        let most = 4 * text.len() as u64;
        assert!(assert_stops_at_limit(&tokenizer, text) <= most);
        assert!(tokenizer.count_prompt(text).unwrap() <= most);
        let _ = tokenizer.doubt(text);
    }
});

fn header(entries: Map<String, Value>) -> Vec<u8> {
    let mut bytes = [&b"GGUF\x03\0\0\0"[..], &[0; 8], &length(entries.len())].concat();
    for (key, value) in entries {
        bytes.extend([encoded(&key.into()), kind(&value).into(), encoded(&value)].concat());
    }
    bytes
}

fn kind(value: &Value) -> [u8; 4] {
    u32::to_le_bytes(match value {
        Value::String(_) => 8,
        Value::Array(_) => 9,
        _ => 12,
    })
}

fn encoded(value: &Value) -> Vec<u8> {
    match value {
        Value::String(text) => [&length(text.len()), text.as_bytes()].concat(),
        Value::Array(items) => {
            let first = kind(&value[0]);
            let alike: Vec<_> = items.iter().filter(|it| kind(it) == first).map(encoded).collect();
            [&first[..], &length(alike.len()), &alike.concat()].concat()
        }
        _ => value.as_f64().unwrap_or_default().to_le_bytes().into(),
    }
}

fn length(length: usize) -> [u8; 8] {
    (length as u64).to_le_bytes()
}
