//! A file's bytes, decompressed if they are gzip.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::budget::ReadBudget;
use super::gzip;

/// The bytes at the start of a file that are examined to identify it.
pub(crate) const PREFIX_BYTES: usize = 4096;

/// A stream whose first bytes can be examined without consuming them.
pub(crate) struct Input<'a> {
    prefix: io::Cursor<Vec<u8>>,
    rest: Box<dyn Read + 'a>,
    budget: ReadBudget,
}

impl<'a> Input<'a> {
    pub(crate) fn new(file: impl Read + 'a) -> io::Result<Self> {
        let budget = ReadBudget::default();
        Self::with_budget(CountingReader::new(file, budget.clone()), budget)
    }

    /// As [`Self::new`], for a stream whose source already reports its length to `budget`.
    pub(super) fn with_budget(bytes: impl Read + 'a, budget: ReadBudget) -> io::Result<Self> {
        let input = Self::peek(Box::new(bytes), budget.clone())?;
        if !input.prefix().starts_with(gzip::SIGNATURE) {
            return Ok(input);
        }
        let content = Decompressed::new(MultiGzDecoder::new(input), "gzip file", budget.clone());
        Self::peek(Box::new(content), budget)
    }

    fn peek(mut rest: Box<dyn Read + 'a>, budget: ReadBudget) -> io::Result<Self> {
        let mut prefix = Vec::new();
        rest.by_ref().take(PREFIX_BYTES as u64).read_to_end(&mut prefix)?;
        Ok(Self { prefix: io::Cursor::new(prefix), rest, budget })
    }

    /// Up to [`PREFIX_BYTES`] from the start, whether or not they have been read.
    pub(crate) fn prefix(&self) -> &[u8] {
        self.prefix.get_ref()
    }

    pub(crate) fn budget(&self) -> ReadBudget {
        self.budget.clone()
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.prefix.read(buffer)? {
            0 => self.rest.read(buffer),
            length => Ok(length),
        }
    }
}

/// Reports the bytes that are read from a file to its budget.
pub(super) struct CountingReader<R> {
    file: R,
    budget: ReadBudget,
}

impl<R> CountingReader<R> {
    pub(super) fn new(file: R, budget: ReadBudget) -> Self {
        Self { file, budget }
    }
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.budget.add_file_bytes(length);
        Ok(length)
    }
}

/// The output of a decompressor, which fails once it exceeds the [`ReadBudget`].
pub(super) struct Decompressed<R> {
    decoder: R,
    /// The kind of file, for error messages.
    container: &'static str,
    output_bytes: u64,
    budget: ReadBudget,
}

impl<R> Decompressed<R> {
    pub(super) fn new(decoder: R, container: &'static str, budget: ReadBudget) -> Self {
        Self { decoder, container, output_bytes: 0, budget }
    }
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let container = self.container;
        let length = self.decoder.read(buffer).map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            io::ErrorKind::UnexpectedEof => {
                io::Error::other(format!("this {container} is truncated"))
            }
            _ => io::Error::other(format!("this {container} is damaged ({error})")),
        })?;
        self.output_bytes += length as u64;
        self.budget.check_decompressed(self.output_bytes)?;
        Ok(length)
    }
}
