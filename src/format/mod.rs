//! Files. The format is told from the content when reading, and from the extension when writing.

mod cells;
mod detect;
mod error;
mod rle;
mod seats;
mod snapshot;
#[cfg(test)]
mod tests;
mod text;

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
pub use error::{ReadError, Readings, WriteError};
pub use snapshot::{Rows, Snapshot};

use crate::rule::Rule;
use crate::world::{Edges, Pattern, Size, Spec, WorldReader};

/// What a file says. Whatever it leaves out is up to the reader.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub body: Body,
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub generation: u64,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Body {
    Pattern(std::sync::Arc<Pattern>),
    Snapshot(Snapshot),
}

impl Default for Body {
    fn default() -> Self {
        Pattern::default().into()
    }
}

impl From<Pattern> for Body {
    fn from(pattern: Pattern) -> Self {
        Self::Pattern(pattern.into())
    }
}

/// A world as the writers take it.
pub trait Saveable: WorldReader<Error: From<io::Error>> {
    fn generation(&self) -> u64;
}

/// The last generation that a file may name, which leaves room to count on from it.
pub const MAX_GENERATION: u64 = i64::MAX as u64;

/// Reads a file, or standard input for `-`. The user's `rule` settles what `#` and `.` mean.
pub fn open(path: &Path, rule: Option<Rule>) -> Result<Document, ReadError> {
    if path == Path::new("-") {
        return read(io::stdin().lock(), rule);
    }
    let mut file = File::open(path)?;
    if file.metadata()?.is_file() {
        let is_snapshot = snapshot::has_signature(&read_opening(&mut file)?);
        file.rewind()?;
        if is_snapshot {
            return Ok(Snapshot::open(file)?.into());
        }
    }
    read(file, rule)
}

pub fn read(mut input: impl Read, rule: Option<Rule>) -> Result<Document, ReadError> {
    let mut bytes = read_opening(&mut input)?;
    if snapshot::has_signature(&bytes) {
        // A snapshot is read again on every reset, which a pipe does not allow.
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut bytes.as_slice().chain(input), &mut copy)?;
        copy.rewind()?;
        return Ok(Snapshot::open(copy)?.into());
    }
    detect::refuse_binary(&bytes)?;
    input.read_to_end(&mut bytes)?;
    detect::parse(&text::decode(bytes), rule)
}

/// Saves a world in a file that has no name and goes away when its last reader does.
pub fn stash<W>(world: &mut W) -> Result<Snapshot, W::Error>
where
    W: Saveable<Error: From<ReadError>>,
{
    let mut file = tempfile::tempfile()?;
    snapshot::write(world, &mut file)?;
    file.rewind()?;
    Ok(Snapshot::open(file)?)
}

/// Enough of a file to tell whether it is text.
fn read_opening(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(4096).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Seats,
    Cells,
    Rle,
    Snapshot,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Snapshot, Self::Rle, Self::Cells, Self::Seats];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Seats => "txt",
            Self::Cells => "cells",
            Self::Rle => "rle",
            Self::Snapshot => "world",
        }
    }

    pub fn of(path: &Path) -> Result<Self, WriteError> {
        let extension = path.extension().unwrap_or_default();
        Self::ALL
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
            .ok_or(WriteError::UnknownExtension)
    }

    /// Refuses a world that this format would lose something of.
    pub fn admit(self, spec: Spec) -> Result<(), WriteError> {
        let lost = match self {
            Self::Rle if spec.rule.is_seats() => "a seat rule",
            Self::Rle | Self::Cells if spec.has_floor => "floor",
            _ => return Ok(()),
        };
        Err(WriteError::CannotHold { extension: self.extension(), lost })
    }

    pub fn write<W: Saveable>(self, world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
        match self {
            Self::Seats => seats::write(world, out),
            Self::Cells => cells::write(world, out),
            Self::Rle => rle::write(world, out),
            Self::Snapshot => snapshot::write(world, out),
        }
    }
}

/// A place to save a world, checked before any work is spent on that world.
#[derive(Clone, Debug)]
pub struct Target {
    path: PathBuf,
    format: Format,
    pub warning: Option<&'static str>,
}

impl Target {
    pub fn new(path: &Path, format: Format, spec: Spec) -> Result<Self, WriteError> {
        format.admit(spec)?;
        check_writable(path)?;
        let warning = match format {
            Format::Rle if spec.rule.fills_empty_space() => Some(rle::B0_WARNING),
            Format::Seats if !spec.rule.is_seats() => {
                Some("a .txt file does not keep the rule, and opens as a seat layout")
            }
            _ => None,
        };
        Ok(Self { path: path.to_owned(), format, warning })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save<W: Saveable>(&self, world: &mut W) -> Result<(), W::Error> {
        replace(&self.path, |out| self.format.write(world, out))
    }
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    start_replacing(path)?.discard()
}

/// Writes a file so that `path` holds either all of it or what it held before.
pub fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut out = BufWriter::with_capacity(1 << 16, start_replacing(path)?);
    write(&mut out)?;
    Ok(out.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?)
}

fn start_replacing(path: &Path) -> io::Result<AtomicWriteFile> {
    // A link stays a link: it is the file behind it that is replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match path.metadata() {
        Ok(existing) if !existing.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(existing) if existing.permissions().readonly() => {
            Err(io::Error::other("it is read-only"))
        }
        _ => AtomicWriteFile::open(path),
    }
}
