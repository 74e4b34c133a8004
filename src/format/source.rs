//! Opens a file or a pipe, and hands it to the reader of its format.
//!
//! Text is read twice: a prefix to detect the format, and then all of it by that format's reader.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::input::Input;
use super::raster::{self, ImageFormat};
use super::tables::folder_of;
use super::text::Lines;
use super::{Document, ReadError, Snapshot, Tables, apgcode, archive, detect, npy, snapshot};
use crate::rule::Rule;

/// The buffered copy of a pipe is moved to disk above this length.
const MAX_BYTES_IN_MEMORY: usize = 4 << 20;

impl Tables {
    /// Reads a file, a file within a zip archive, standard input for `-`, or an apgcode that is not
    /// the name of a file. The user's `rule` determines what `#` and `.` mean, and which states
    /// there are.
    pub(crate) fn open(&self, path: &Path, rule: Option<Rule>) -> Result<Document, ReadError> {
        let mut document = read_path(path, rule)?.named(path);
        document.folder = folder_of(path).map(Path::to_owned);
        self.complete(&mut document).map(|()| document)
    }

    /// As [`Self::open`], for text that has no file, such as the clipboard's.
    pub(crate) fn read_text(&self, text: &str, rule: Option<Rule>) -> Result<Document, ReadError> {
        let mut document = read_pipe(text.as_bytes(), rule)?;
        self.complete(&mut document).map(|()| document)
    }
}

/// As [`Tables::open`], for bytes whose rule table, if they need one, is embedded or built in.
pub(crate) fn read(pipe: impl Read, rule: Option<Rule>) -> Result<Document, ReadError> {
    let mut document = read_pipe(pipe, rule)?;
    Tables::default().complete(&mut document).map(|()| document)
}

fn read_path(path: &Path, rule: Option<Rule>) -> Result<Document, ReadError> {
    if path == Path::new("-") {
        return read_pipe(io::stdin().lock(), rule);
    }
    let mut file = match (File::open(path), path.to_str()) {
        // A long apgcode fails with "name too long" rather than "not found", so any error counts.
        (Err(_), Some(code)) if apgcode::is_code(code) && !code.contains('.') && !path.exists() => {
            return read_pipe(code.as_bytes(), rule);
        }
        (Err(_), _) if let Some((zip, name)) = archive::containing(path) => {
            return archive::read(zip, Some(name), rule);
        }
        (file, _) => file?,
    };
    if !file.metadata()?.is_file() {
        return read_pipe(file, rule);
    }
    let mut signature = Vec::new();
    (&file).take(4).read_to_end(&mut signature)?;
    file.rewind()?;
    if snapshot::has_signature(&signature) {
        return Snapshot::in_file(file)?.try_into();
    } else if archive::has_signature(&signature) {
        return archive::read(file, None, rule);
    }
    let kind = DetectedFormat::of(Input::new(&file)?, rule)?;
    file.rewind()?;
    kind.read(Input::new(file)?, rule, MAX_BYTES_IN_MEMORY)
}

/// Reads a stream that cannot seek. The caller must then call [`Tables::complete`].
pub(super) fn read_pipe(mut pipe: impl Read, rule: Option<Rule>) -> Result<Document, ReadError> {
    let mut seen = SpooledTempFile::new(MAX_BYTES_IN_MEMORY);
    let kind =
        DetectedFormat::of(Input::new(TeeReader { pipe: &mut pipe, copy: &mut seen })?, rule)?;
    seen.rewind()?;
    kind.read(Input::new(seen.chain(pipe))?, rule, MAX_BYTES_IN_MEMORY)
}

/// Reads an archive's entry, which `open` starts afresh on each call. Nothing is written to disk.
pub(super) fn read_archived<'a>(
    open: impl Fn() -> Result<Input<'a>, ReadError>,
    rule: Option<Rule>,
) -> Result<Document, ReadError> {
    match DetectedFormat::of(open()?, rule)? {
        DetectedFormat::Archive => {
            Err(ReadError::Unsupported("a zip archive within a zip archive"))
        }
        kind => kind.read(open()?, rule, usize::MAX),
    }
}

enum DetectedFormat {
    Snapshot,
    Archive,
    Array,
    Image(ImageFormat),
    Text(detect::Reader),
}

impl DetectedFormat {
    fn of(input: Input<'_>, rule: Option<Rule>) -> Result<Self, ReadError> {
        match input.prefix() {
            prefix if snapshot::has_signature(prefix) => Ok(Self::Snapshot),
            prefix if archive::has_signature(prefix) => Ok(Self::Archive),
            prefix if prefix.starts_with(npy::SIGNATURE) => Ok(Self::Array),
            prefix if let Some(format) = ImageFormat::of(prefix) => Ok(Self::Image(format)),
            [0xff, 0xd8, 0xff, ..] => Err(ReadError::Unsupported("a JPEG image; save it as PNG")),
            _ => detect::reader_for(Lines::new(input)?, rule).map(Self::Text),
        }
    }

    /// Snapshots and archives need to seek, so they are copied: to memory up to `max_in_memory`
    /// bytes, and otherwise to a temporary file.
    fn read(
        self,
        mut input: Input<'_>,
        rule: Option<Rule>,
        max_in_memory: usize,
    ) -> Result<Document, ReadError> {
        let mut copy = || {
            let mut copy = SpooledTempFile::new(max_in_memory);
            io::copy(&mut input, &mut copy).map(|_| copy)
        };
        let reader = match self {
            Self::Text(reader) => reader,
            Self::Snapshot => return Snapshot::spooled(copy()?)?.try_into(),
            Self::Archive => return archive::read(copy()?, None, rule),
            Self::Array => return npy::read(input, rule),
            Self::Image(format) => return raster::read(input, format),
        };
        let mut lines = Lines::new(input)?;
        let mut outcome = reader(&mut lines, rule);
        let documents = match &mut outcome {
            Ok(document) => vec![document],
            Err(ReadError::Ambiguous(both)) => vec![&mut both.as_cells, &mut both.as_seats],
            Err(_) => Vec::new(),
        };
        for document in documents {
            document.warnings.splice(0..0, lines.warnings().iter().cloned());
        }
        outcome
    }
}

/// A reader that also writes everything it reads to `copy`.
struct TeeReader<'a, R> {
    pipe: R,
    copy: &'a mut SpooledTempFile,
}

impl<R: Read> Read for TeeReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        self.copy.write_all(&buffer[..length])?;
        Ok(length)
    }
}
