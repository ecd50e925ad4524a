//! Files as people save them, to text.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use willfit_core::{Error, Result};
use willfit_wire::MAX_BYTES;

const TOO_LARGE: Error =
    Error::TooLarge { what: "the input", limit: MAX_BYTES as u64, unit: "bytes" };

/// Reads UTF-8 from `input`, which may be UTF-16 with a byte-order mark. The mark is dropped.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// The whole of `input` as text, by way of [`decoded`]. `size` is a hint, to save growing the text.
pub fn read_text(input: impl Read, size: u64) -> Result<String> {
    let limit = MAX_BYTES as u64;
    if size > 2 * limit {
        return Err(TOO_LARGE);
    }
    let mut bytes = Vec::with_capacity(size.min(limit) as usize + 1);
    decoded(input).take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    into_text(bytes)
}

/// `bytes` as text, unless they are too many or not UTF-8.
pub(crate) fn into_text(bytes: Vec<u8>) -> Result<String> {
    if bytes.len() > MAX_BYTES {
        return Err(TOO_LARGE);
    }
    String::from_utf8(bytes).map_err(|error| {
        let place = format!("byte {}", error.utf8_error().valid_up_to());
        Error::invalid(
            place,
            "this is not UTF-8 text; it is a binary file, or must be saved as UTF-8",
        )
    })
}

pub(crate) fn unreadable(error: io::Error) -> Error {
    Error::InvalidRequest { place: None, cause: error.to_string() }
}
