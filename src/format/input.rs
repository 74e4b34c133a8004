//! A file's bytes, unpacked if they are gzip, and the limits on how far a small file may expand.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use super::ReadError;

/// How many times its stored length a file may grow to, as text or as cells in memory.
pub const MOST_EXPANSION: u64 = 200;
/// Any file may unpack to this much text, which is read in well under a second.
const FREE_TEXT: u64 = 32 << 20;
/// Any file's cells may take this much memory.
const FREE_MEMORY: u64 = 128 << 20;

/// Enough of a file to tell whether it is text.
const OPENING: u64 = 4096;

pub struct Input<'a> {
    opening: io::Cursor<Vec<u8>>,
    rest: Box<dyn Read + 'a>,
    stored: Stored,
}

impl<'a> Input<'a> {
    pub fn new(file: impl Read + 'a) -> io::Result<Self> {
        let stored = Stored::default();
        let input = Self::peek(Counted { file, stored: stored.clone() }, stored.clone())?;
        if !input.opening().starts_with(&[0x1f, 0x8b]) {
            return Ok(input);
        }
        let decoder = MultiGzDecoder::new(input);
        Self::peek(Gunzip { decoder, unpacked: 0, stored: stored.clone() }, stored)
    }

    fn peek(mut rest: impl Read + 'a, stored: Stored) -> io::Result<Self> {
        let mut opening = Vec::new();
        rest.by_ref().take(OPENING).read_to_end(&mut opening)?;
        Ok(Self { opening: io::Cursor::new(opening), rest: Box::new(rest), stored })
    }

    /// The first bytes, whether or not they have been read.
    pub fn opening(&self) -> &[u8] {
        self.opening.get_ref()
    }

    pub fn stored(&self) -> Stored {
        self.stored.clone()
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.opening.read(buffer)? {
            0 => self.rest.read(buffer),
            length => Ok(length),
        }
    }
}

fn too_much_expansion(free: u64) -> String {
    format!(
        "this gzip file expands past the limit of {} MiB and {MOST_EXPANSION} times its length; \
         if it is meant to, unpack it first",
        free >> 20
    )
}

/// The bytes that have been taken from the file as it is stored.
#[derive(Clone, Default)]
pub struct Stored(Rc<Cell<u64>>);

impl Stored {
    /// Refuses to spend far more memory than the file so far can account for.
    pub fn afford(&self, bytes: usize) -> Result<(), ReadError> {
        if self.allows(bytes as u64, FREE_MEMORY) {
            return Ok(());
        }
        Err(io::Error::other(too_much_expansion(FREE_MEMORY)).into())
    }

    fn allows(&self, bytes: u64, free: u64) -> bool {
        bytes <= free.max(self.0.get().saturating_mul(MOST_EXPANSION))
    }
}

struct Counted<R> {
    file: R,
    stored: Stored,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.stored.0.update(|stored| stored + length as u64);
        Ok(length)
    }
}

struct Gunzip<R> {
    decoder: MultiGzDecoder<R>,
    unpacked: u64,
    stored: Stored,
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer).map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            io::ErrorKind::UnexpectedEof => io::Error::other("this gzip file is truncated"),
            _ => io::Error::other(format!("this gzip file is damaged ({error})")),
        })?;
        self.unpacked += length as u64;
        if !self.stored.allows(self.unpacked, FREE_TEXT) {
            return Err(io::Error::other(too_much_expansion(FREE_TEXT)));
        }
        Ok(length)
    }
}
