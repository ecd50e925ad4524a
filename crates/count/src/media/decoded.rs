//! Base64 text as a file that can be read anywhere, decoding only the blocks that are read.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

const BLOCK_SYMBOLS: usize = 4096;
const BLOCK_BYTES: u64 = BLOCK_SYMBOLS as u64 / 4 * 3;
const ENGINE: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// Takes both alphabets, with or without padding, and skips line breaks and spaces.
pub(super) struct Decoded<'a> {
    text: &'a [u8],
    /// Where each block begins in the text. Line breaks keep this from being a multiplication.
    starts: Vec<usize>,
    len: u64,
    position: u64,
    /// Which block `bytes` holds.
    block: Option<usize>,
    bytes: Vec<u8>,
}

impl<'a> Decoded<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let text = text.trim().trim_end_matches(['=', '\r', '\n']).as_bytes();
        let (mut starts, mut symbols, mut line) = (Vec::new(), 0, 0);
        for end in memchr::memchr3_iter(b'\n', b'\r', b' ', text).chain([text.len()]) {
            let first = line + (starts.len() * BLOCK_SYMBOLS - symbols);
            starts.extend((first..end).step_by(BLOCK_SYMBOLS));
            symbols += end - line;
            line = end + 1;
        }
        let len = symbols as u64 * 3 / 4;
        Self { text, starts, len, position: 0, block: None, bytes: Vec::new() }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn read_all(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.len as usize);
        self.rewind()?;
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn decode(&mut self, block: usize) -> io::Result<()> {
        let end = self.starts.get(block + 1).copied().unwrap_or(self.text.len());
        let written = &self.text[self.starts[block]..end];
        self.block = None;
        self.bytes.clear();
        if ENGINE.decode_vec(written, &mut self.bytes).is_err() {
            self.bytes.clear();
            let standard = written.iter().filter_map(|&symbol| match symbol {
                b'\n' | b'\r' | b' ' => None,
                b'-' => Some(b'+'),
                b'_' => Some(b'/'),
                other => Some(other),
            });
            let symbols: Vec<_> = standard.collect();
            ENGINE.decode_vec(symbols, &mut self.bytes).map_err(|_| ErrorKind::InvalidData)?;
        }
        self.block = Some(block);
        Ok(())
    }
}

impl BufRead for Decoded<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position >= self.len {
            return Ok(&[]);
        }
        let block = (self.position / BLOCK_BYTES) as usize;
        if self.block != Some(block) {
            self.decode(block)?;
        }
        Ok(self.bytes.get((self.position % BLOCK_BYTES) as usize..).unwrap_or_default())
    }

    fn consume(&mut self, bytes: usize) {
        self.position += bytes as u64;
    }
}

impl Read for Decoded<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let bytes = self.fill_buf()?.read(into)?;
        self.consume(bytes);
        Ok(bytes)
    }
}

impl Seek for Decoded<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

    use super::*;

    #[test]
    fn every_spelling_reads_the_same_from_any_position() {
        for len in [0_u32, 1, 2, 3071, 3072, 3073, 10_000] {
            let bytes: Vec<u8> = (0..len).map(|at| (at * 251 % 257) as u8).collect();
            let padded = STANDARD.encode(&bytes);
            let wrapped = |width| {
                let lines = padded.as_bytes().chunks(width).map(String::from_utf8_lossy);
                lines.map(|line| line + "\r\n").collect::<String>()
            };
            let url_safe = URL_SAFE_NO_PAD.encode(&bytes);
            for text in [&padded, &url_safe, &wrapped(76), &wrapped(64), &wrapped(1)] {
                let mut file = Decoded::new(text);
                assert_eq!(file.len(), u64::from(len));
                let mut tail = Vec::new();
                file.seek(SeekFrom::End(-i64::from(len / 3))).unwrap();
                file.read_to_end(&mut tail).unwrap();
                assert_eq!(tail, bytes[(len - len / 3) as usize..]);
                assert_eq!(file.read_all().unwrap(), bytes);
            }
        }
    }
}
