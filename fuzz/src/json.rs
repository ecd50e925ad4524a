//! Mutations that keep an input JSON, so that most of them get past the parser.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

use crate::words::WORDS;

/// Makes a target mutate and cross its inputs as JSON, where they are JSON.
#[macro_export]
macro_rules! mutate_as_json {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::json::mutate(data, size, most, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|one: &[u8], other: &[u8], out: &mut [u8], seed: u32| {
            $crate::json::cross(one, other, out, seed)
        });
    };
}

/// Changes one value of `data[..size]`, or now and then its bytes, and gives the new size.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let parsed = serde_json::from_slice(&data[..size]).ok().filter(|_| rng.u8(..8) > 0);
    let written = parsed.and_then(|mut root: Value| {
        let at = place(&root, rng);
        match root.pointer_mut(&at)? {
            Value::String(text) if rng.u8(..8) < 3 => mutate_text(text),
            _ => change_at(&mut root, &at, rng)?,
        }
        write(&root, &mut data[..most])
    });
    written.unwrap_or_else(|| fuzzer_mutate(data, size, most))
}

/// Changes one value of `root`. Only `rng` decides how, so a target that calls this replays.
pub fn alter(root: &mut Value, rng: &mut Rng) {
    change_at(root, &place(root, rng), rng);
}

fn change_at(root: &mut Value, at: &str, rng: &mut Rng) -> Option<()> {
    let from = place(root, rng);
    let graft = match rng.u8(..6) {
        0 => root.pointer(&from)?.clone(),
        1 => json!({"$ref": format!("#{from}")}),
        2 | 3 => word(rng).into(),
        _ => odd(rng),
    };
    change(root.pointer_mut(at)?, graft, rng);
    Some(())
}

fn mutate_text(text: &mut String) {
    let (size, mut bytes) = (text.len(), std::mem::take(text).into_bytes());
    bytes.resize(size + 32, 0);
    let size = fuzzer_mutate(&mut bytes, size, size + 32);
    *text = String::from_utf8_lossy(&bytes[..size]).into_owned();
}

/// The items of a JSON array, of which a string stands for its text, or else the input's lines. So
/// a log or a stream is mutated as one tree.
pub fn lines(input: &[u8]) -> Vec<String> {
    match serde_json::from_slice::<Vec<Value>>(input) {
        Ok(all) => all.iter().map(|it| it.as_str().map_or(it.to_string(), Into::into)).collect(),
        Err(_) => String::from_utf8_lossy(input).lines().map(str::to_owned).collect(),
    }
}

/// Grafts a value of `other` into `one`, where it is likely to mean something.
pub fn cross(one: &[u8], other: &[u8], out: &mut [u8], seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let mut crossed = || {
        let mut root: Value = serde_json::from_slice(one).ok()?;
        let donor: Value = serde_json::from_slice(other).ok()?;
        let from = place(&donor, rng);
        let (parent, key) = from.rsplit_once('/')?;
        let is_shared = root.pointer(parent).is_some() && rng.u8(..4) > 0;
        let at = if is_shared { parent.to_owned() } else { place(&root, rng) };
        insert(root.pointer_mut(&at)?, key.to_owned(), donor.pointer(&from)?.clone(), rng);
        write(&root, out)
    };
    crossed().unwrap_or(0)
}

fn change(value: &mut Value, graft: Value, rng: &mut Rng) {
    match (rng.u8(..8), &mut *value) {
        (0..3, Value::Array(items)) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match rng.bool() {
                true => drop(items.remove(at)),
                false => items.extend_from_within(at..),
            }
        }
        (0..3, Value::Object(fields)) if !fields.is_empty() => {
            let key = rng.choice(fields.keys()).cloned().unwrap_or_default();
            let removed = fields.shift_remove(&key).filter(|_| rng.bool());
            fields.extend(removed.map(|field| (word(rng), field)));
        }
        (0..3, Value::String(text)) => {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.ceil_char_boundary(at + 1);
            text.replace_range(at..end, &rng.alphanumeric().to_string());
        }
        (3, _) => *value = graft,
        (4, _) if rng.bool() => *value = json!([value.take()]),
        (4, _) => *value = json!({word(rng): value.take()}),
        _ => insert(value, word(rng), graft, rng),
    }
}

fn insert(value: &mut Value, key: String, graft: Value, rng: &mut Rng) {
    match value {
        Value::Array(items) => items.insert(rng.usize(..=items.len()), graft),
        Value::Object(fields) => drop(fields.insert(key, graft)),
        _ => *value = graft,
    }
}

/// A pointer to some value, found by a random walk from the root.
fn place(mut value: &Value, rng: &mut Rng) -> String {
    let mut pointer = String::new();
    while rng.u8(..6) > 0 {
        let step = match value {
            Value::Array(items) => {
                rng.choice(items.iter().enumerate()).map(|(at, item)| (at.to_string(), item))
            }
            Value::Object(fields) => rng
                .choice(fields)
                .map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field)),
            _ => None,
        };
        let Some((key, next)) = step else { break };
        (pointer, value) = (format!("{pointer}/{key}"), next);
    }
    pointer
}

fn word(rng: &mut Rng) -> String {
    rng.choice(WORDS.iter()).cloned().unwrap_or_default()
}

fn odd(rng: &mut Rng) -> Value {
    let numbers = json!([0, 1, 2, -1, 0.5, 1e3, 1e300, u32::MAX, i64::MIN, i64::MAX, u64::MAX]);
    let others = json!([null, true, false, "", " ", "\n", "é語🙂", "{}", [], [[]], {}, [{}]]);
    let choices = if rng.bool() { numbers } else { others };
    choices.as_array().and_then(|all| rng.choice(all)).cloned().unwrap_or_default()
}

fn write(value: &Value, out: &mut [u8]) -> Option<usize> {
    let text = value.to_string();
    out.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    Some(text.len())
}
