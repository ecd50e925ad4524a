//! A model file with no weights: the start of o200k and a chat template.

use std::{collections::HashSet, path::Path};

use anyhow::{Context, Result};
use serde_json::Value;

const TEMPLATE: &str = "{% for message in messages %}<|im_start|>{{ message.role }}\n\
                        {{ message.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n";
const STRING: u32 = 8;
const ARRAY: u32 = 9;

/// The bytes of a GGUF file with at most `size` tokens.
pub(crate) fn with_tokens(data: &Path, size: usize) -> Result<Vec<u8>> {
    let file: Value = serde_json::from_slice(&std::fs::read(data.join("o200k.json"))?)?;
    let vocabulary = file["model"]["vocab"].as_object().context("no vocabulary")?;
    let tokens: Vec<_> = vocabulary.keys().take(size).cloned().collect();
    let known: HashSet<_> = tokens.iter().collect();
    let pairs: Vec<[String; 2]> = serde_json::from_value(file["model"]["merges"].clone())?;
    let is_kept =
        |pair: &&[String; 2]| pair.iter().chain([&pair.concat()]).all(|it| known.contains(it));
    let merges: Vec<_> = pairs.iter().filter(is_kept).map(|pair| pair.join(" ")).collect();
    let entries = [
        entry("tokenizer.ggml.model", STRING, sized("gpt2")),
        entry("tokenizer.ggml.pre", STRING, sized("gpt-4o")),
        entry("tokenizer.chat_template", STRING, sized(TEMPLATE)),
        entry("tokenizer.ggml.tokens", ARRAY, strings(&tokens)),
        entry("tokenizer.ggml.merges", ARRAY, strings(&merges)),
    ];
    let (version, tensors, count) = (3_u32, 0_u64, entries.len() as u64);
    let numbers = [&version.to_le_bytes()[..], &tensors.to_le_bytes(), &count.to_le_bytes()];
    Ok([b"GGUF".to_vec(), numbers.concat(), entries.concat()].concat())
}

fn entry(key: &str, kind: u32, value: Vec<u8>) -> Vec<u8> {
    [sized(key), kind.to_le_bytes().into(), value].concat()
}

fn strings(items: &[String]) -> Vec<u8> {
    let header = STRING.to_le_bytes().into_iter().chain((items.len() as u64).to_le_bytes());
    header.chain(items.iter().flat_map(|item| sized(item))).collect()
}

fn sized(text: &str) -> Vec<u8> {
    [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
}
