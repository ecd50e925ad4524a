//! The key-value header of a GGUF file.

use std::{
    collections::HashMap,
    io::{self, ErrorKind, Read, Take},
};

/// A value, in as few kinds as willfit needs. Every number and flag that it reads fits an `f64`.
enum Value {
    Number(f64),
    Text(String),
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

pub(super) struct Metadata(HashMap<String, Value>);

impl Metadata {
    /// Reads the header and nothing after it. Past `limit` bytes the error is `FileTooLarge`.
    pub(super) fn read(source: impl Read, limit: u64) -> io::Result<Self> {
        let mut reader = Reader(source.take(limit));
        if reader.bytes().ok() != Some(*b"GGUF") {
            return Err(invalid("not a GGUF file"));
        }
        let version = u32::from_le_bytes(reader.bytes()?);
        if !matches!(version, 2 | 3) {
            return Err(invalid(format!("GGUF version {version} is not little-endian 2 or 3")));
        }
        let _tensors: [u8; 8] = reader.bytes()?;
        let entries = (0..reader.length()?).map(|_| Ok((reader.text()?, reader.value()?)));
        entries.collect::<io::Result<_>>().map(Self)
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        if let Value::Number(number) = self.0.get(key)? { Some(*number) } else { None }
    }

    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        self.number(key).map(|number| number != 0.0)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.0.get(key)? { Some(text) } else { None }
    }

    pub(super) fn numbers(&self, key: &str) -> &[f64] {
        if let Some(Value::Numbers(numbers)) = self.0.get(key) { numbers } else { &[] }
    }

    pub(super) fn texts(&self, key: &str) -> &[String] {
        if let Some(Value::Texts(texts)) = self.0.get(key) { texts } else { &[] }
    }
}

struct Reader<R>(Take<R>);

const TEXT: u32 = 8;
const ARRAY: u32 = 9;

impl<R: Read> Reader<R> {
    fn value(&mut self) -> io::Result<Value> {
        Ok(match u32::from_le_bytes(self.bytes()?) {
            TEXT => Value::Text(self.text()?),
            ARRAY => {
                let (kind, items) = (u32::from_le_bytes(self.bytes()?), 0..self.length()?);
                match kind {
                    TEXT => Value::Texts(items.map(|_| self.text()).collect::<Result<_, _>>()?),
                    _ => {
                        Value::Numbers(items.map(|_| self.number(kind)).collect::<Result<_, _>>()?)
                    }
                }
            }
            kind => Value::Number(self.number(kind)?),
        })
    }

    fn number(&mut self, kind: u32) -> io::Result<f64> {
        Ok(match kind {
            0 | 7 => u8::from_le_bytes(self.bytes()?).into(),
            1 => i8::from_le_bytes(self.bytes()?).into(),
            2 => u16::from_le_bytes(self.bytes()?).into(),
            3 => i16::from_le_bytes(self.bytes()?).into(),
            4 => u32::from_le_bytes(self.bytes()?).into(),
            5 => i32::from_le_bytes(self.bytes()?).into(),
            6 => f32::from_le_bytes(self.bytes()?).into(),
            10 => u64::from_le_bytes(self.bytes()?) as f64,
            11 => i64::from_le_bytes(self.bytes()?) as f64,
            12 => f64::from_le_bytes(self.bytes()?),
            _ => {
                return Err(invalid(format!("the GGUF header is damaged: a value of type {kind}")));
            }
        })
    }

    fn text(&mut self) -> io::Result<String> {
        let mut bytes = vec![0; self.length()?];
        self.fill(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A number of things that follow, each of which takes at least a byte.
    fn length(&mut self) -> io::Result<usize> {
        let length = u64::from_le_bytes(self.bytes()?);
        self.has_room(length).map(|()| length as usize)
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn fill(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.has_room(bytes.len() as u64)?;
        self.0.read_exact(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => invalid("the GGUF file is cut short; download it again"),
            _ => error,
        })
    }

    fn has_room(&self, bytes: u64) -> io::Result<()> {
        if bytes > self.0.limit() { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause.into())
}
