//! The names that the code under test looks for, taken from its source so that none is missed.

use std::{collections::BTreeSet, fs, path::Path, sync::LazyLock};

const SOURCES: &[&str] = &["catalog", "core", "count", "selection", "tokenize", "willfit", "wire"];

pub(crate) static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    let mut words = BTreeSet::new();
    SOURCES.iter().for_each(|name| gather(&crates.join(name).join("src"), &mut words));
    words.into_iter().collect()
});

fn gather(path: &Path, words: &mut BTreeSet<String>) {
    if let Ok(folder) = fs::read_dir(path) {
        return folder.flatten().for_each(|entry| gather(&entry.path(), words));
    }
    let is_word = |text: &&str| {
        (2..48).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"$_-./".contains(&byte))
    };
    let source = fs::read_to_string(path).unwrap_or_default();
    words.extend(source.split('"').filter(is_word).map(str::to_owned));
}
