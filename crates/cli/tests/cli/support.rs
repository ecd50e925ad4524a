//! Runs the real binary in a home folder of its own, with none of the caller's variables.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Home(TempDir);

impl Home {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    /// A home whose usual configuration file holds `config`.
    pub(crate) fn with_config(config: &str) -> Self {
        let home = Self::new();
        home.write(".config/willfit/config.toml", config);
        home
    }

    /// The path of `name`. Commands run in the home folder, so `name` itself works for them too.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder can be made");
        fs::write(path, content).expect("a file can be written");
    }

    /// `willfit` with `args`, which are split at spaces.
    pub(crate) fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_willfit"));
        command.args(args.split_whitespace()).current_dir(&self.0);
        command.env_clear().env("HOME", self.0.path());
        command
    }

    pub(crate) fn run(&self, args: &str, stdin: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), stdin)
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command, stdin: impl AsRef<[u8]>) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the command starts");
        let (mut pipe, input) = (child.stdin.take().expect("a pipe"), stdin.as_ref());
        let output = thread::scope(|scope| {
            // The command may end without reading it all.
            scope.spawn(move || pipe.write_all(input).is_ok());
            child.wait_with_output().expect("the command ends")
        });
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        let code = output.status.code().expect("it is not killed");
        Self { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Asserts that standard error holds each of `words`.
    #[track_caller]
    pub(crate) fn says(self, words: &[&str]) -> Self {
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {self:#?}");
        }
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).expect("a line of JSON"))
            .collect()
    }
}

/// Two invented models that count as GPT-4o does: a token a word, 4 a message and 3 more.
pub(crate) const ACME: &str = r#"
[models."acme/m"]
base_model = "openai/gpt-4o"
context_window = 1000
max_output = 800
input_price = 2.0
output_price = 10.0

[models."acme/n"]
base_model = "openai/gpt-4o"
context_window = 500
input_price = 1.0
output_price = 1.0
capabilities = { tools = false }
"#;

pub(crate) fn words(count: usize) -> String {
    " word".repeat(count)
}

/// A body for `acme/m` that is billed `tokens`.
pub(crate) fn chat(tokens: usize) -> Value {
    serde_json::json!({"model": "acme/m", "messages": [{"role": "user", "content": words(tokens - 7)}]})
}
