//! Bounds the work on a request's PDFs. A few kilobytes can unpack to gigabytes, and any number of
//! pages or fonts can share them.

use std::time::{Duration, Instant};

use lopdf::{DecompressError, Object, Stream};
use willfit_core::{Error, Result};

/// For page contents and tables. Images are never unpacked.
pub(super) const MOST_BYTES: usize = 256 << 20;
/// For one object, stream of objects or font table, which take far more room once parsed.
pub(super) const MOST_TABLE_BYTES: usize = 16 << 20;
const MOST_STEPS: usize = 20_000_000;
/// The backstop for work inside lopdf that is slower than its size implies.
const TIME: Duration = Duration::from_secs(30);
/// What opening a stream is charged at the least, so that forms that draw forms come to an end.
const STREAM_COST: usize = 256;

/// What the files of one request have taken. They share the limits, or many would multiply them.
#[derive(Clone, Copy, Default)]
pub(in crate::media) struct Effort {
    pub(in crate::media) bytes: usize,
    pub(in crate::media) steps: usize,
    began: Option<Instant>,
}

impl Effort {
    /// Pays for bytes that are unpacked or kept.
    pub(super) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MOST_BYTES {
            return Err(too_large(MOST_BYTES));
        }
        if self.began.get_or_insert_with(Instant::now).elapsed() > TIME {
            let (what, limit) = ("reading the PDF content", TIME.as_secs());
            return Err(Error::TooLarge { what, limit, unit: "seconds" });
        }
        Ok(())
    }

    /// Pays for values, table entries or drawing operations that are parsed.
    pub(super) fn step(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS {
            let (what, limit) = ("the PDF content", MOST_STEPS as u64);
            return Err(Error::TooLarge { what, limit, unit: "values and operations" });
        }
        Ok(())
    }

    /// The content of `stream`, or `None` if it is damaged.
    pub(super) fn unpack(&mut self, stream: &Stream, limit: usize) -> Result<Option<Vec<u8>>> {
        // A later filter can shrink what an earlier one blew up.
        if let Ok(Object::Array(filters)) = stream.dict.get(b"Filter")
            && let [earlier @ .., _] = &filters[..]
            && (1..8).contains(&earlier.len())
        {
            let mut halfway = stream.clone();
            halfway.dict.set("Filter", earlier.to_vec());
            self.unpack(&halfway, limit)?;
        }
        let content = readable(stream.get_plain_content_with_limit(limit), limit)?;
        self.spend(content.as_ref().unwrap_or(&stream.content).len().max(STREAM_COST))?;
        Ok(content)
    }
}

/// Tells data that unpacks to more than `limit`, which is an error, from damaged data.
pub(super) fn readable<T>(outcome: lopdf::Result<T>, limit: usize) -> Result<Option<T>> {
    match outcome {
        Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => {
            Err(too_large(limit))
        }
        outcome => Ok(outcome.ok()),
    }
}

pub(super) fn too_large(limit: usize) -> Error {
    Error::TooLarge { what: "the unpacked PDF content", limit: limit as u64, unit: "bytes" }
}
