//! A chat template and, after a NUL byte, the body that it is given. Without one it gets a chat
//! that has a little of everything.

#![no_main]

use std::{env, fs, path::PathBuf, sync::LazyLock};

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use willfit::{Counter, Error, Host, Model, TokenCounter};
use willfit_fuzz::{ENGINE, allow_foreign_panics, assert_sound, json, pick};

const MODEL: &str = "acme/unheard-of";
const HOSTS: [Host; 4] = [Host::LlamaCpp, Host::OpenAiCompatible, Host::Ollama, Host::Groq];

/// A word of the prompt, which no message may show.
const SECRET: &str = "q9private";
const CHAT: &str = r#"{"messages": [
    {"role": "system", "content": "Be q9private"},
    {"role": "user", "content": [{"type": "text", "text": "q9private <s> é語"}]},
    {"role": "assistant", "reasoning_content": "q9private", "tool_calls": [
        {"id": "call12345", "function": {"name": "f", "arguments": "{\"a\": [1, \"q9private\"]}"}}]},
    {"role": "tool", "tool_call_id": "call12345", "content": "q9private"}],
  "tools": [{"type": "function", "function": {"name": "f", "description": "q9private", "parameters":
    {"type": "object", "properties": {"a": {"type": "array", "description": "a"}}}}}]}"#;

/// A token for each word.
static TOKENIZER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = env::temp_dir().join("willfit-fuzz-template");
    let tokenizer = r#"{"version": "1.0", "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0}}}"#;
    let specials = r#"{"bos_token": "<s>", "eos_token": "</s>"}"#;
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer).unwrap();
    fs::write(folder.join("tokenizer_config.json"), specials).unwrap();
    folder
});

fuzz_target!(init: allow_foreign_panics(), |input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    let (template, body) = text.split_once('\0').unwrap_or((text, CHAT));
    let Ok(request) = ENGINE.read(body, MODEL) else { return };
    let mut model = Model::clone(&ENGINE.model(MODEL).unwrap());
    model.host = *pick(&HOSTS, input);
    model.facts.counting.chat_template = Some(template.into());
    model.facts.counting.tokenizer_path = pick(&[true, true, false], input).then(|| TOKENIZER.clone());

    let shown = match Counter::new().count(&request, &model) {
        Ok(count) => {
            assert_sound(&count, model.host.as_str());
            count.notes.concat()
        }
        Err(error @ (Error::Counter { .. } | Error::TooLarge { .. })) => error.to_string(),
        Err(error) => panic!("{error}"),
    };
    assert!(body != CHAT || template.contains(SECRET) || !shown.contains(SECRET), "{shown}");
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let rng = &mut Rng::with_seed(seed.into());
    match data[..size].iter().position(|&byte| byte == 0) {
        Some(end) if size <= most && rng.bool() => {
            end + 1 + json::mutate(&mut data[end + 1..], size - end - 1, most - end - 1, seed)
        }
        _ if rng.bool() => {
            extend(data, size, most, rng).unwrap_or_else(|| fuzzer_mutate(data, size, most))
        }
        _ => fuzzer_mutate(data, size, most),
    }
});

/// Applies one more filter, method or operator at the end of a tag, which keeps it well formed.
fn extend(data: &mut [u8], size: usize, most: usize, rng: &mut Rng) -> Option<usize> {
    let text = str::from_utf8(&data[..size]).ok()?;
    let ends = text.match_indices(" }}").chain(text.match_indices(" %}"));
    let (before, after) = text.split_at(rng.choice(ends.collect::<Vec<_>>())?.0);
    let arguments: Vec<_> = (0..rng.u8(..4)).map(|_| word(VALUES, rng)).collect();
    let step = match rng.u8(..4) {
        0 | 1 => format!("|{}({})", word(FILTERS, rng), arguments.join(",")),
        2 => format!(".{}({})", word(METHODS, rng), arguments.join(",")),
        _ => format!(" {} {}", word(OPERATORS, rng), word(VALUES, rng)),
    };
    let changed = [before, &step, after].concat();
    data[..most].get_mut(..changed.len())?.copy_from_slice(changed.as_bytes());
    Some(changed.len())
}

fn word(words: &'static str, rng: &mut Rng) -> &'static str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap_or_default()
}

const FILTERS: &str = "abs attr batch bool capitalize chain default dictsort escape first float \
    format groupby indent int items join last length lines list lower map max min reject \
    rejectattr replace reverse round safe select selectattr slice sort split string sum title \
    tojson trim unique upper zip";
const METHODS: &str = "capitalize changed count cycle endswith find format get items join keys \
    lower lstrip replace rfind rstrip split splitlines startswith strip title upper values";
const OPERATORS: &str = "+ - * / // % ** ~ == < in and or if";
const VALUES: &str = "0 1 -1 2 999 99999 999999999 9223372036854775807 1e308 true none '' 'a' '語' \
    '%s' '%999999999d' '{0}' '{:999999999}' '%Y' 'content' 'string' 'tojson' 'format' 'in' [] [1,2] \
    {} messages tools messages[0].content messages[1:] messages[::-1] range(9999) ('ab'*99999) \
    loop ns namespace(a=1) dict(a=tools) strftime_now('%c') indent=2 attribute='role'";
