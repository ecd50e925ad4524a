//! Runs what the manual shows.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::support::{Home, Run};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join(folder))
        .expect("a folder")
        .map(|entry| entry.expect("an entry").path())
}

/// The fenced blocks of one language in the README and the docs, each with its page.
fn blocks(language: &str) -> Vec<(PathBuf, String)> {
    let mut blocks = Vec::new();
    for page in files("docs").chain([root().join("README.md")]) {
        let text = fs::read_to_string(&page).expect("a page");
        let fenced =
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        blocks
            .extend(fenced.filter(|it| it.0 == language).map(|it| (page.clone(), it.1.to_owned())));
    }
    assert!(!blocks.is_empty());
    blocks
}

fn home_with_examples() -> Home {
    let home = Home::new();
    for example in files("examples") {
        let name = Path::new("examples").join(example.file_name().expect("a name"));
        home.write(&name.to_string_lossy(), fs::read(example).expect("an example"));
    }
    home
}

/// Whether `text` is `pattern`, in which `…` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).filter_map(|at| text.get(at..)).any(|text| matches(rest, text))
        }),
    }
}

#[test]
fn every_console_session_prints_what_it_shows() {
    let programs = Path::new(env!("CARGO_BIN_EXE_willfit")).parent().unwrap();
    for (page, session) in blocks("console") {
        let home = home_with_examples();
        for step in format!("\n{session}").split("\n$ ").skip(1) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("timeout");
            shell.args(["60", "/bin/sh"]);
            shell
                .args(["-c", &format!("exec 2>&1; {line}")])
                .current_dir(home.path(""))
                .env_clear();
            shell
                .env("HOME", home.path(""))
                .env("PATH", format!("{}:/usr/bin:/bin", programs.display()));
            let printed = Run::of(&mut shell, "").stdout;
            assert!(
                matches(shown.trim(), printed.trim()),
                "{}: $ {line}\n{printed}",
                page.display()
            );
        }
    }
}

#[test]
fn every_configuration_is_valid() {
    let home = home_with_examples();
    let is_config = |toml: &str| {
        ["[providers.", "[models.", "[profiles.", "[routing]"].iter().any(|it| toml.contains(it))
    };
    for (page, toml) in blocks("toml").into_iter().filter(|(_, toml)| is_config(toml)) {
        home.write("config.toml", toml);
        let run = home.run("--config config.toml count", "");
        assert!(run.code == 0 && !run.stderr.contains("warning"), "{}: {run:#?}", page.display());
    }
    home.run("--config examples/config.toml config check", "").exits(0);
}
