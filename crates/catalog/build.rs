//! Compiles the rows of `data/counting` into static tables, so that nothing is parsed at run time.
//! `docs/counting.md` describes the format.

use std::{collections::BTreeMap, env, fs, path::Path};

use toml::{Table, Value};

const FOLDER: &str = "data/counting";

/// The keys of a row that are not rules.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "like", "match", "resembles", "ids", "hosts", "except_hosts", "rows", "when",
    "vocabulary", "checked", "evidence",
];

/// What a row passes on to those that are `like` it.
#[derive(Clone, Default)]
struct Inherited {
    vocabulary: Option<String>,
    /// The code of each rule's value and of its evidence, by the rule's name.
    rules: BTreeMap<String, (String, String)>,
}

fn main() {
    println!("cargo::rerun-if-changed={FOLDER}");
    let entries = fs::read_dir(FOLDER).expect("the folder of counting rules");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a file").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    let files: Vec<_> = paths.iter().map(|path| file(path)).collect();
    let out = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("counting.rs");
    fs::write(out, format!("&[{}]", files.join(",\n"))).expect("a writable folder");
}

fn file(path: &Path) -> String {
    let text = fs::read_to_string(path).expect("a readable file");
    let file: Table = text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let rows = |key| file.get(key).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let all: Vec<_> = rows("model").iter().chain(rows("variant")).collect();
    let [models, variants] = ["model", "variant"]
        .map(|key| rows(key).iter().map(|it| row(it, &all)).collect::<Vec<_>>().join(",\n"));
    let family = file.get("family").map(|it| format!("Family::ALL[position(Family::NAMES, {it})]"));
    format!(
        "FamilyRows {{ family: {}, fallback: {:?}, models: &[{models}], variants: &[{variants}] }}",
        optional(family),
        file.get("fallback").and_then(Value::as_str).unwrap_or_default(),
    )
}

fn row(row: &Value, all: &[&Value]) -> String {
    let Inherited { vocabulary, rules } = inherited(row, all, 0);
    let rules = rules.iter().map(|(name, (value, evidence))| {
        format!("StatedRule::new({}, {value}, Some(&{evidence}))", rule(name))
    });
    let when = row.get("when").and_then(Value::as_table).into_iter().flatten();
    let when = when.map(|(name, it)| format!("({}, {})", rule(name), value(it)));
    let [matches, resembles, ids] =
        ["match", "resembles", "ids"].map(|key| list(words(row, key).into_iter().map(pattern)));
    let [hosts, except_hosts, rows] = ["hosts", "except_hosts", "rows"].map(|key| words(row, key));
    let vocabulary =
        vocabulary.map(|it| format!("Vocabulary::ALL[position(Vocabulary::NAMES, {it})]"));
    format!(
        "Row {{ name: {:?}, matches: {matches}, resembles: {resembles}, ids: {ids}, \
         hosts: &{hosts:?}, except_hosts: &{except_hosts:?}, rows: &{rows:?}, when: {}, \
         vocabulary: {}, rules: {} }}",
        name(row),
        list(when),
        optional(vocabulary),
        list(rules),
    )
}

fn inherited(row: &Value, all: &[&Value], depth: usize) -> Inherited {
    let own = name(row);
    assert!(depth <= all.len(), "the row {own} is like itself");
    let mut found = row.get("like").map_or_else(Inherited::default, |like| {
        let parent = all.iter().find(|it| it.get("name") == Some(like));
        let parent = parent.unwrap_or_else(|| panic!("{own} is like {like}, which is no row"));
        inherited(parent, all, depth + 1)
    });
    found.vocabulary = row.get("vocabulary").map(Value::to_string).or(found.vocabulary);
    let stated = row.as_table().into_iter().flatten();
    for (key, it) in stated.filter(|(key, _)| !KEYS.contains(&key.as_str())) {
        found.rules.insert(key.clone(), (value(it), evidence(row, &"guess".into())));
    }
    for (key, it) in row.get("evidence").and_then(Value::as_table).into_iter().flatten() {
        let rule = found.rules.get_mut(key);
        rule.unwrap_or_else(|| panic!("{own} has evidence for {key}, but no value")).1 =
            evidence(row, it);
    }
    found
}

fn evidence(row: &Value, evidence: &Value) -> String {
    let own = name(row);
    let checked = row.get("checked").and_then(|it| it.as_datetime()?.date);
    let day = checked.unwrap_or_else(|| panic!("{own} needs the day on which it was `checked`"));
    let page = evidence.get("page").and_then(Value::as_str);
    let recordings = evidence.as_table().into_iter().flatten().filter(|(key, _)| *key != "page");
    format!(
        "Evidence::new({own:?}, {page:?}, {}, day({}, {}, {}))",
        list(recordings.map(|(id, project)| format!("({id:?}, {project})"))),
        day.year,
        day.month,
        day.day,
    )
}

fn value(value: &Value) -> String {
    match value {
        Value::Boolean(flag) => format!("RuleValue::Flag({flag})"),
        Value::String(word) => format!("RuleValue::Word({word:?})"),
        Value::Integer(number) => format!("number([{number}; 3])"),
        range => format!("number({range})"),
    }
}

/// A glob, with the literal text that spares most names the cost of matching it.
fn pattern(written: &str) -> String {
    let glob = written.trim_start_matches('!');
    let (mut literals, mut depth) = (vec![String::new()], 0);
    for character in glob.chars() {
        depth += i32::from("{[".contains(character)) - i32::from("}]".contains(character));
        match literals.last_mut() {
            Some(last) if depth == 0 && !"*?}]/".contains(character) => last.push(character),
            _ => literals.push(String::new()),
        }
    }
    let part = literals[1..].iter().max_by_key(|it| it.len()).map_or("", String::as_str);
    let (start, excludes) = (&literals[0], glob != written);
    format!(
        "Pattern {{ letters: letters({:?}), start: {start:?}, part: {part:?}, glob: {glob:?}, \
         excludes: {excludes} }}",
        literals.concat()
    )
}

fn rule(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    format!("Rule::{}", name.split('_').map(capitalised).collect::<String>())
}

fn name(row: &Value) -> &str {
    row.get("name").and_then(Value::as_str).unwrap_or_else(|| panic!("{row} has no name"))
}

fn words<'v>(row: &'v Value, key: &str) -> Vec<&'v str> {
    let read = |list: &'v Value| list.as_array()?.iter().map(Value::as_str).collect();
    let words = row.get(key).map_or(Some(Vec::new()), read);
    words.unwrap_or_else(|| panic!("`{key}` of {} is not a list of strings", name(row)))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}

fn optional(code: Option<String>) -> String {
    code.map_or_else(|| "None".into(), |code| format!("Some({code})"))
}
