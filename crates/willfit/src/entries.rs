//! The entries of a batch or a log: its lines, or the items of a JSON list.

use std::{
    io::{self, BufRead, BufReader, Read},
    ops::Range,
};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Deserializer, value::RawValue};
use willfit_core::{Error, Result};
use willfit_wire::MAX_BYTES;

use crate::{
    sse,
    text::{into_text, unreadable},
};

/// The entries that are in memory at once for each thread, and their bytes.
const CHUNK_ENTRIES: usize = 1024;
const CHUNK_BYTES: usize = 1 << 20;
/// JSON Lines whose first line is cut short stop being JSON by their third.
const LINES_TO_DETECT: usize = 3;
/// How far into a line the field `requests` is looked for, so that other lines are parsed once.
const HEAD: usize = 128;
/// How gzip, Zstandard and zip files begin. Rotated logs are often among them.
const ARCHIVES: [&[u8]; 3] = [b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"PK\x03\x04"];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One request, batch line or log line, and the line of the input on which it starts.
#[derive(Debug)]
pub struct Entry {
    /// The line, from 1.
    pub line: usize,
    /// Where the entry is in the text of its chunk.
    pub span: Range<usize>,
}

/// Reads JSON Lines as they come. JSON that spans lines is read whole. The status lines and headers
/// that `curl -i` saves are passed over.
#[derive(Debug)]
pub struct Entries<R> {
    reader: BufReader<R>,
    text: Vec<u8>,
    /// The entries in `text` that are not handed out yet.
    waiting: std::vec::IntoIter<Entry>,
    lines_read: usize,
    threads: usize,
    /// Whether the last line was an HTTP status line or a header.
    in_headers: bool,
}

impl<R: Read> Entries<R> {
    /// Reads `input` in chunks that keep `threads` busy.
    pub fn new(input: R, threads: usize) -> Self {
        let reader = BufReader::with_capacity(1 << 16, input);
        let (text, waiting) = Default::default();
        Self { reader, text, waiting, lines_read: 0, threads, in_headers: false }
    }

    /// The next entries, with the text that they lie in; none at the end.
    pub fn next_chunk(&mut self) -> Result<(Vec<Entry>, &[u8])> {
        while self.waiting.len() == 0 {
            let is_first = self.lines_read == 0;
            self.text.clear();
            let lines = if is_first { self.first_lines() } else { self.more_lines() };
            let lines = lines.map_err(unreadable)?;
            if self.text.is_empty() {
                break;
            }
            if is_first && ARCHIVES.iter().any(|mark| self.text.starts_with(mark)) {
                let cause = "this file is compressed; unpack it first".to_owned();
                return Err(Error::InvalidRequest { place: None, cause });
            }
            if is_first && self.is_wrapped(&lines) {
                let cause = "remove the code fence or comment before the JSON";
                return Err(Error::invalid(format_args!("line {}", lines[0].line), cause));
            }
            let values = if is_first && self.spans_lines(&lines) { self.rest()? } else { lines };
            let items = values.into_iter().flat_map(|value| items(&self.text, value, is_first));
            self.waiting = items.collect::<Vec<_>>().into_iter();
        }
        let most = self.threads * CHUNK_ENTRIES;
        Ok((self.waiting.by_ref().take(most).collect(), &self.text))
    }

    /// Reads until it is clear whether the first value ends on its line.
    fn first_lines(&mut self) -> io::Result<Vec<Entry>> {
        let (mut lines, mut judged) = (Vec::new(), 0);
        while self.read_line(&mut lines)? {
            let is_open =
                || serde_json::from_slice::<IgnoredAny>(&self.text).is_err_and(|it| it.is_eof());
            if lines.len() > judged
                && !(lines.len() < CHUNK_ENTRIES && lines.iter().all(|it| self.is_remark(it)))
                && (lines.len() >= LINES_TO_DETECT || !is_open())
            {
                break;
            }
            judged = lines.len();
        }
        Ok(lines)
    }

    /// Ends early where the input pauses after a line, so that a program that writes a line and
    /// waits gets its answer.
    fn more_lines(&mut self) -> io::Result<Vec<Entry>> {
        let (mut lines, threads) = (Vec::new(), self.threads);
        while lines.len() < threads * CHUNK_ENTRIES
            && self.text.len() < threads * CHUNK_BYTES
            && self.read_line(&mut lines)?
            && !self.reader.buffer().is_empty()
        {}
        Ok(lines)
    }

    /// Adds the next line to `lines`, unless it is blank. Returns false at the end of the input.
    fn read_line(&mut self, lines: &mut Vec<Entry>) -> io::Result<bool> {
        let start = self.text.len();
        // `read_until` looks for the end a word at a time, which is a tenth of a long line's cost.
        loop {
            let buffer = self.reader.fill_buf()?;
            let end = memchr::memchr(b'\n', buffer).map(|at| at + 1);
            let (taken, room) =
                (end.unwrap_or(buffer.len()), start + MAX_BYTES + 1 - self.text.len());
            self.text.extend_from_slice(&buffer[..taken.min(room)]);
            self.reader.consume(taken);
            if end.is_some() || taken == 0 {
                break;
            }
        }
        self.lines_read += 1;
        // Files that were joined with `cat` have one in the middle.
        if self.text[start..].starts_with(BYTE_ORDER_MARK) {
            self.text.drain(start..start + BYTE_ORDER_MARK.len());
        }
        let line = &self.text[start..];
        self.in_headers = line.starts_with(b"HTTP/") || self.in_headers && is_header(line);
        if self.in_headers {
            self.text.truncate(start);
            self.text.push(b'\n');
        }
        if !self.text[start..].trim_ascii().is_empty() {
            lines.push(Entry { line: self.lines_read, span: start..self.text.len() });
        }
        Ok(self.text.len() > start)
    }

    /// Whether a code fence or a comment comes before JSON that spans lines. Before JSON Lines it
    /// is only a bad line.
    fn is_wrapped(&self, first_lines: &[Entry]) -> bool {
        let [first, .., last] = first_lines else { return false };
        self.is_remark(first) && matches!(self.line(last), b"[" | b"{")
    }

    fn is_remark(&self, line: &Entry) -> bool {
        ["```", "~~~", "//", "#"].iter().any(|mark| self.line(line).starts_with(mark.as_bytes()))
    }

    fn line(&self, line: &Entry) -> &[u8] {
        self.text[line.span.clone()].trim_ascii()
    }

    /// Whether `first_lines` open JSON that spans lines, and are not a bad line before good ones.
    fn spans_lines(&self, first_lines: &[Entry]) -> bool {
        let [first, .., last] = first_lines else { return false };
        if self.is_remark(first) {
            return false;
        }
        let first_value = Deserializer::from_slice(&self.text).into_iter::<IgnoredAny>().next();
        let is_broken = first_value.is_some_and(|it| it.is_err_and(|error| !error.is_eof()));
        let is_whole = serde_json::from_slice::<IgnoredAny>(self.line(last)).is_ok();
        !(is_whole
            && (is_broken || first_lines.len() < LINES_TO_DETECT)
            && self.line(first) != b"[")
    }

    /// Reads all that is left, and gives the values of the whole input.
    fn rest(&mut self) -> Result<Vec<Entry>> {
        let mut lines = Vec::new();
        while self.text.len() <= MAX_BYTES && self.read_line(&mut lines).map_err(unreadable)? {
            lines.clear();
        }
        let text = into_text(std::mem::take(&mut self.text))?;
        let values: Result<Vec<&RawValue>, _> = Deserializer::from_str(&text).into_iter().collect();
        let values = values.map_err(|error| Error::InvalidRequest {
            place: None,
            cause: format!("this is neither JSON Lines nor valid JSON: {error}"),
        })?;
        let entries = place(text.as_bytes(), &values, Entry { line: 1, span: 0..text.len() });
        self.text = text.into_bytes();
        Ok(entries)
    }
}

/// Whether `line` is an HTTP header. The blank line after the last one may have been removed.
fn is_header(line: &[u8]) -> bool {
    let name = line.iter().take_while(|it| it.is_ascii_alphanumeric() || b"-_.".contains(it));
    let is_event = || str::from_utf8(line).ok().and_then(sse::read).is_some();
    line.get(name.count()) == Some(&b':') && !is_event()
}

/// The items of `value`, if it is a list of requests or Anthropic's `{"requests": […]}`, and else
/// `value` itself. A list of messages is one request, and so is a batch of Gemini's embeddings.
fn items(text: &[u8], value: Entry, is_first: bool) -> Vec<Entry> {
    #[derive(Deserialize)]
    struct Batch<'a> {
        #[serde(borrow)]
        requests: Vec<&'a RawValue>,
    }
    #[derive(Deserialize)]
    struct Item {
        role: Option<IgnoredAny>,
        content: Option<IgnoredAny>,
    }
    let json = text[value.span.clone()].trim_ascii();
    let names_requests =
        || json[..json.len().min(HEAD)].windows(10).any(|it| it == b"\"requests\"");
    let list = match json.first() {
        Some(b'[') => serde_json::from_slice(json).ok(),
        _ if is_first || names_requests() => {
            serde_json::from_slice(json).ok().map(|it: Batch| it.requests)
        }
        _ => None,
    };
    let is_part = |item: &&RawValue| {
        let fields = item.get().starts_with('{').then(|| serde_json::from_str(item.get()).ok());
        fields.flatten().is_some_and(|it: Item| it.role.or(it.content).is_some())
    };
    let is_scalar = |item: &&RawValue| !item.get().starts_with(['{', '[']);
    let is_data = |list: &[&RawValue]| !list.is_empty() && list.iter().all(is_scalar);
    match list.filter(|list| !list.iter().any(is_part) && !is_data(list)) {
        Some(list) => place(text, &list, value),
        None => vec![value],
    }
}

/// Where in `text` each of `values` is. They lie inside `outer`, in order.
fn place(text: &[u8], values: &[&RawValue], outer: Entry) -> Vec<Entry> {
    let (mut line, mut counted) = (outer.line, outer.span.start);
    let entry = |value: &&RawValue| {
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        Entry { line, span: start..start + value.get().len() }
    };
    values.iter().map(entry).collect()
}
