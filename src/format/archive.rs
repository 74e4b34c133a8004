//! Zip archives that hold patterns and their rule tables. Entries are decompressed as they are
//! parsed, under the same limits as gzip.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::path::ZipFilePath;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::budget::ReadBudget;
use super::extensions::{extension_of, has_readable_extension};
use super::input::{CountingReader, Decompressed, Input};
use super::source::read_archived;
use super::{Document, ReadError, RuleName, TableText};
use crate::rule::Rule;

/// The signatures of an archive's first entry and of an empty archive.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const MAX_ENTRIES: usize = 100_000;
/// The limits on the tables that are kept with a pattern besides the one that it names.
const MAX_OTHER_TABLES: usize = 32;
const MAX_OTHER_TABLE_BYTES: u64 = 16 << 20;

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    SIGNATURES.iter().any(|signature| bytes.starts_with(signature))
}

/// A pattern file in a zip archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ZippedPattern {
    /// The archive's path followed by the entry's name. [`super::Tables::open`] accepts it.
    pub path: PathBuf,
    /// The uncompressed length.
    pub bytes: u64,
}

/// The pattern files in the archive at `path`, sorted by name.
pub(crate) fn patterns_in_zip(path: &Path) -> Result<Vec<ZippedPattern>, ReadError> {
    let archive = Archive::new(Box::new(File::open(path)?))?;
    let listed =
        |entry: &Entry| ZippedPattern { path: path.join(&entry.name), bytes: entry.bytes() };
    Ok(archive.patterns().into_iter().map(listed).collect())
}

/// If `path` leads into an archive, as `all.zip/guns/p30.rle` does, opens that archive and returns
/// it with the entry's name.
pub(super) fn containing(path: &Path) -> Option<(File, &Path)> {
    let outer = path.ancestors().skip(1).find(|it| it.is_file())?;
    let (mut file, mut signature) = (File::open(outer).ok()?, [0; 4]);
    file.read_exact(&mut signature).ok().filter(|()| has_signature(&signature))?;
    Some((file, path.strip_prefix(outer).ok()?))
}

/// Reads the entry `name`, or else the archive's only pattern, together with the rule tables.
pub(super) fn read(
    file: impl Read + Seek + 'static,
    name: Option<&Path>,
    rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let archive = Archive::new(Box::new(file))?;
    let entry = match name {
        Some(name) => (archive.entries.iter().find(|entry| entry.path() == name))
            .ok_or_else(|| ReadError::Archive("has no file of that name".to_owned()))?,
        None => archive.only_pattern()?,
    };
    let document = read_archived(|| archive.input(entry), rule).map_err(|error| match error {
        ReadError::Ambiguous(_) => error,
        error if name.is_some() => error,
        error => error.in_file(entry.path()),
    });
    let mut document = document?.named(entry.path());
    let tables =
        archive.tables_for(entry, document.named_rule.as_ref().map(|it| it.name.as_str()))?;
    document.tables.extend(tables);
    Ok(document)
}

trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// The bytes of an archive. The type is erased, so that the zip reader is compiled only once.
struct Source(RefCell<Box<dyn Seekable>>);

impl ReaderAt for Source {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut file = self.0.borrow_mut();
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

struct Archive {
    zip: ZipArchive<Source>,
    /// The files, without folders and hidden files, sorted by name.
    entries: Vec<Entry>,
}

struct Entry {
    /// A relative path, with `/` between its parts and no control characters.
    name: String,
    location: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// How strongly a file's name suggests a pattern, in decreasing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    PatternFormat,
    Text,
    Image,
}

impl Entry {
    fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    fn bytes(&self) -> u64 {
        self.location.uncompressed_size_hint()
    }

    fn has_stem(&self, stem: &str) -> bool {
        self.path().file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem))
    }

    fn likelihood(&self) -> Option<Likelihood> {
        match extension_of(self.path()).as_deref() {
            _ if ["readme", "license", "licence"].iter().any(|stem| self.has_stem(stem)) => None,
            None | Some("txt" | "csv" | "tsv") => Some(Likelihood::Text),
            Some("png" | "bmp" | "gif" | "pbm" | "pgm" | "ppm") => Some(Likelihood::Image),
            Some("zip") => None,
            Some(_) => has_readable_extension(self.path()).then_some(Likelihood::PatternFormat),
        }
    }
}

fn damaged(error: rawzip::Error) -> ReadError {
    ReadError::Archive(format!("is truncated or damaged ({error})"))
}

impl Archive {
    fn new(mut file: Box<dyn Seekable>) -> Result<Self, ReadError> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let length = file.seek(SeekFrom::End(0))?;
        let zip = ZipLocator::new().locate_in_reader(Source(file.into()), &mut buffer, length);
        let zip = zip.map_err(|(_, error)| damaged(error))?;
        let (mut records, mut entries) = (zip.entries(&mut buffer), Vec::new());
        while let Some(record) = records.next_entry().map_err(damaged)? {
            let name = String::from_utf8_lossy(record.file_path().as_bytes());
            let name = String::from(ZipFilePath::from_str(&name.replace(char::is_control, "?")));
            if name == "[Content_Types].xml" || name == "mimetype" {
                return Err(ReadError::Unsupported(
                    "an office document; save a spreadsheet as CSV",
                ));
            } else if entries.len() == MAX_ENTRIES {
                return Err(ReadError::Archive(format!(
                    "has more than the limit of {MAX_ENTRIES} files"
                )));
            }
            let is_hidden = name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
            if !record.is_dir() && !is_hidden && !name.is_empty() {
                let (location, method) = (record.wayfinder(), record.compression_method());
                entries.push(Entry {
                    name,
                    location,
                    method,
                    is_encrypted: record.flags().is_encrypted(),
                });
            }
        }
        entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
        Ok(Self { zip, entries })
    }

    /// Text files and images usually document the patterns beside them, so only the likeliest kind
    /// of file in the archive is listed.
    fn patterns(&self) -> Vec<&Entry> {
        let best = self.entries.iter().filter_map(Entry::likelihood).min();
        self.entries.iter().filter(|entry| best.is_some() && entry.likelihood() == best).collect()
    }

    fn only_pattern(&self) -> Result<&Entry, ReadError> {
        match self.patterns()[..] {
            [entry] => Ok(entry),
            [] => Err(ReadError::Archive("has no pattern file".to_owned())),
            ref all => Err(ReadError::SeveralPatterns {
                names: all.iter().map(|entry| entry.name.clone()).collect(),
            }),
        }
    }

    /// The entry's content. Its length and checksum are verified when the end is reached.
    fn input(&self, entry: &Entry) -> Result<Input<'_>, ReadError> {
        if entry.is_encrypted {
            return Err(ReadError::Archive("is encrypted".to_owned()));
        }
        let (data, budget) =
            (self.zip.get_entry(entry.location).map_err(damaged)?, ReadBudget::default());
        let stored = CountingReader::new(data.reader(), budget.clone());
        let content: Box<dyn Read> = match entry.method {
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored)),
            method => Err(io::Error::other(format!(
                "this zip archive uses compression method {method}; only deflate is supported"
            )))?,
        };
        let content =
            Decompressed::new(data.verifying_reader(content), "zip archive", budget.clone());
        Ok(Input::with_budget(content, budget)?)
    }

    /// The tables for `pattern`: first the one that it names, and then others for a rule that the
    /// user chooses. Of several with one name, the nearest to the pattern comes first.
    fn tables_for(
        &self,
        pattern: &Entry,
        named: Option<&str>,
    ) -> Result<Vec<TableText>, ReadError> {
        let is_named = |entry: &Entry| named.is_some_and(|name| entry.has_stem(name));
        let shared_folders = |entry: &Entry| {
            entry.path().iter().zip(pattern.path()).take_while(|(own, other)| own == other).count()
        };
        let mut candidates: Vec<&Entry> =
            self.entries.iter().filter(|entry| RuleName::of_file(entry.path()).is_some()).collect();
        candidates.sort_by_key(|entry| std::cmp::Reverse((is_named(entry), shared_folders(entry))));
        let read = |entry: &Entry| {
            let table = self.input(entry).and_then(|input| TableText::read(input, entry.path()));
            table.map_err(|error| error.in_file(entry.path()))
        };
        let (mut tables, mut bytes) = (Vec::new(), 0u64);
        for (rank, entry) in candidates.into_iter().enumerate().take(1 + MAX_OTHER_TABLES) {
            bytes = bytes.saturating_add(entry.bytes());
            if rank == 0 && is_named(entry) {
                tables.push(read(entry)?);
            } else if bytes <= MAX_OTHER_TABLE_BYTES {
                // A damaged table that the pattern does not use is no reason to refuse the pattern.
                tables.extend(read(entry));
            }
        }
        Ok(tables)
    }
}
