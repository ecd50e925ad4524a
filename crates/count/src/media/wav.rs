//! The duration of a WAV file.
//!
//! Audio libraries believe the stated length of the data. Streaming encoders cannot know it and
//! write 0 or a huge number there, so here the bytes that are present have the last word.

use std::io::{Read, Seek, SeekFrom};

use super::decoded::Decoded;

/// In bytes a second. The thinnest codec that WAV carries, GSM, takes 1,625.
const LEAST_RATE: u32 = 1000;

pub(super) fn seconds(file: &mut Decoded) -> Option<f64> {
    let (mut chunk, mut rate) = (12, None);
    loop {
        let size = u64::from(u32::from_le_bytes(four_bytes(file, chunk + 4)?));
        let body = chunk + 8;
        match &four_bytes(file, chunk)? {
            b"fmt " => rate = Some(u32::from_le_bytes(four_bytes(file, body + 8)?)),
            b"data" => {
                let present = file.len() - body;
                let bytes = if size == 0 { present } else { size.min(present) };
                let rate = rate.filter(|&rate| rate >= LEAST_RATE)?;
                return (bytes > 0).then(|| bytes as f64 / f64::from(rate));
            }
            _ => {}
        }
        chunk = body + size.next_multiple_of(2);
    }
}

fn four_bytes(file: &mut Decoded, at: u64) -> Option<[u8; 4]> {
    let mut bytes = [0; 4];
    file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes)
}
