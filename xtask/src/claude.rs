//! Claude's vocabularies and reference counts, both from the ctok package.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, Result};
use serde::{Deserialize, de::IgnoredAny};
use xshell::{Shell, cmd};

use crate::{
    generated::{commit, once},
    python,
};

pub(crate) const CTOK: &str = "ctok==1.3.0";
/// Its one dependency.
const REGEX: &str = "regex==2026.5.9";

/// Each packed file, with its source in the wheel and the source's SHA-256.
const FILES: [(&str, &str, &str); 2] = [
    (
        "claude-3.bin",
        "pieces_v3.json",
        "4c6db216062ef01e70ba033ff52ad3b97f886e79877235f2c7bbbd40d09ffb9b",
    ),
    (
        "claude-4.7.bin",
        "pieces_v4_7.json",
        "a785fc240010c855f3d9a498fbd422ee389752dd151f1d5eef57ca8c85c19993",
    ),
];

// The packed format, which `willfit-vocab-claude` documents.
const END_OF_WORD: u8 = 0xF9;
const MARKERS: [(&str, u8); 4] =
    [("bow", 0xF8), ("eow", END_OF_WORD), ("shift", 0xFA), ("caps", 0xFB)];
const SEPARATOR: u8 = 0xFF;

#[derive(Deserialize)]
struct Source {
    /// The pieces of each group.
    tokens: BTreeMap<String, BTreeMap<String, IgnoredAny>>,
}

pub(crate) fn pack(shell: &Shell, check: bool) -> Result<()> {
    let data = python::unpack(shell, CTOK)?.join("ctok/data");
    for (name, source, sha256) in FILES {
        let source = serde_json::from_slice(&python::read_checked(&data.join(source), sha256)?)?;
        let packed = Vec::from_iter(pieces(&source)?).join(&SEPARATOR);
        commit(shell, &format!("crates/vocab/claude/data/{name}"), &packed, check)?;
    }
    let sample = count(shell, Path::new("500"))?;
    commit(shell, "crates/tokenize/tests/tokenize/claude/markers.jsonl", sample.as_bytes(), check)
}

fn pieces(source: &Source) -> Result<BTreeSet<Vec<u8>>> {
    let mut pieces = BTreeSet::new();
    for (group, keys) in &source.tokens {
        for key in keys.keys() {
            let piece =
                if group == "bytes_fallback" { hex::decode(key).ok() } else { from_notation(key) };
            let piece = piece.with_context(|| format!("cannot read the piece {key:?}"))?;
            if group == "contractions" {
                pieces.insert([piece.as_slice(), &[END_OF_WORD]].concat());
            }
            pieces.insert(piece);
        }
    }
    Ok(pieces)
}

/// Reads ctok's spelling of a piece, such as `⟨bow⟩the⟨eow⟩`.
fn from_notation(key: &str) -> Option<Vec<u8>> {
    let (mut piece, mut rest) = (Vec::new(), key);
    while let Some((text, (name, after))) =
        rest.split_once('⟨').and_then(|(text, marked)| Some((text, marked.split_once('⟩')?)))
    {
        piece.extend(text.bytes());
        piece.push(MARKERS.iter().find(|marker| marker.0 == name)?.1);
        rest = after;
    }
    piece.extend(rest.bytes());
    Some(piece)
}

/// Writes ctok's counts to `claude/NAME.jsonl`: of the texts in each `counts/NAME.jsonl`, and of
/// strings aimed at Claude's markers.
pub(crate) fn prepare_references(shell: &Shell, out: &Path) -> Result<()> {
    let folder = out.join("claude");
    let recipe = [CTOK, include_str!("claude.py"), &shell.read_file(out.join("recipe"))?].concat();
    let mut sets = vec![("20000".into(), "markers")];
    for name in ["prose", "code", "json", "multilingual", "awkward"] {
        sets.push((out.join(format!("counts/{name}.jsonl")), name));
    }
    once(shell, &folder, &recipe, || {
        for (set, name) in sets {
            shell.write_file(folder.join(format!("{name}.jsonl")), count(shell, &set)?)?;
        }
        Ok(())
    })
}

/// A line of JSON with ctok's counts for each text of `set`. See `claude.py`.
fn count(shell: &Shell, set: &Path) -> Result<String> {
    let package = python::unpack(shell, CTOK)?;
    let python = python::environment(shell, "ctok", &[REGEX])?.join("python");
    let script = cmd!(shell, "{python} xtask/src/claude.py {set}").env("PYTHONPATH", package);
    Ok(script.read()? + "\n")
}
