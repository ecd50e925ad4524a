//! Standard output for data, and standard error for all else.

use std::{
    collections::HashSet,
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::{Mutex, OnceLock},
};

use serde::Serialize;
use willfit::{Advice, Error, interface::write_json};

use crate::{
    exit::{Exit, Fault},
    show::{BAD, DOUBT, HINT, paint, plain, steers},
    wording::{WORDING, with_flags},
};

pub(crate) struct Output {
    /// Whether `--json` was given.
    pub(crate) wants_json: bool,
    /// Whether a person reads standard output.
    pub(crate) is_terminal: bool,
    failure: OnceLock<io::Error>,
    said: Mutex<HashSet<String>>,
}

impl Output {
    pub(crate) fn new(wants_json: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        Self { wants_json, is_terminal, failure: OnceLock::new(), said: Mutex::default() }
    }

    /// Prints a line of a report. Its styles show only on a terminal.
    pub(crate) fn line(&self, line: impl Display) {
        self.record(writeln!(anstream::stdout().lock(), "{line}"));
    }

    /// Prints bytes as they are.
    pub(crate) fn raw(&self, bytes: &[u8]) {
        let mut stdout = io::stdout().lock();
        self.record(stdout.write_all(bytes).and_then(|()| stdout.flush()));
    }

    /// Prints what a provider answered as one line of JSON, with none of its text reworded.
    pub(crate) fn reply_json(&self, reply: &impl Serialize) {
        self.raw(&worded_json_line(reply, &[]));
    }

    /// Prints a report as one line of JSON.
    pub(crate) fn json(&self, value: &impl Serialize) {
        self.raw(&json_line(value));
    }

    /// Prints a note, unless the same one was printed before.
    pub(crate) fn note(&self, note: impl Display) {
        self.once(HINT, "note", note);
    }

    pub(crate) fn warn(&self, warning: impl Display) {
        self.once(DOUBT, "warning", warning);
    }

    pub(crate) fn error(&self, error: impl Display) {
        self.status(format_args!("{} {}", paint(BAD, "error:"), plain(with_flags(error))));
    }

    /// Prints a line to standard error as it is.
    pub(crate) fn status(&self, line: impl Display) {
        // With standard error closed, there is nowhere to say so.
        let _ = writeln!(anstream::stderr().lock(), "{line}");
    }

    /// Reports a fault, and gives the exit that it calls for.
    pub(crate) fn fault(&self, fault: &Fault) -> Exit {
        if self.wants_json {
            let mut report = serde_json::json!(fault.error.report());
            report["error"]["message"] = fault.to_string().into();
            if let Some(file) = &fault.file {
                report["error"]["file"] = file.as_str().into();
            }
            self.json(&report);
        }
        self.error(fault);
        Exit::from(&*fault.error)
    }

    /// Whether nobody reads on, so that there is no use in working on.
    pub(crate) fn is_closed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// The exit of the run. A closed pipe is the reader's choice and no error.
    pub(crate) fn finish(&self, exit: Exit) -> Exit {
        match self.failure.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => {
                self.error(format_args!("cannot write the output: {error}"));
                Exit::Error
            }
            None => exit,
        }
    }

    fn once(&self, style: anstyle::Style, label: &str, text: impl Display) {
        let text = plain(with_flags(text));
        if !self.is_closed() && self.said.lock().is_ok_and(|mut said| said.insert(text.clone())) {
            self.status(format_args!("{} {text}", paint(style, format_args!("{label}:"))));
        }
    }

    fn record(&self, written: io::Result<()>) {
        if let Err(error) = written {
            self.failure.get_or_init(|| error);
        }
    }
}

pub(crate) fn json_line(report: &impl Serialize) -> Vec<u8> {
    worded_json_line(report, WORDING)
}

fn worded_json_line(value: &impl Serialize, wording: &[(Advice, &str)]) -> Vec<u8> {
    let mut line = Vec::with_capacity(512);
    let written = write_json(&mut line, value, wording);
    finish_line(line, written)
}

/// The part of [`worded_json_line`] that need not be compiled for each type.
fn finish_line(mut line: Vec<u8>, written: serde_json::Result<()>) -> Vec<u8> {
    if let Err(error) = written {
        line = serde_json::json!(Error::config(error).report()).to_string().into_bytes();
    }
    // serde_json escapes only the controls below a space. The others can stand only in strings.
    if !line.is_ascii() || line.contains(&0x7f) {
        let mut escaped = String::with_capacity(line.len());
        for character in String::from_utf8_lossy(&line).chars() {
            match character > ' ' && steers(character) {
                true => escaped += &format!("\\u{:04x}", u32::from(character)),
                false => escaped.push(character),
            }
        }
        line = escaped.into_bytes();
    }
    line.push(b'\n');
    line
}
