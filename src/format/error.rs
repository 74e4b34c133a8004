//! Errors from reading and writing files.

use std::io;
use std::path::{Path, PathBuf};

use super::Document;
use crate::rule::RuleError;
use crate::world::{Clip, Size};

const MAX_LISTED_NAMES: usize = 50;

/// The two things that a file of `#` and `.` can mean.
#[derive(Clone, Debug)]
pub struct Interpretations {
    pub(crate) as_cells: Document,
    pub(crate) as_seats: Document,
}

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}, column {column}: {problem}")]
    At { line: usize, column: usize, problem: String },
    #[error("line {line}: {problem}")]
    OnLine { line: usize, problem: String },
    #[error("line {line}: {problem}")]
    Rule { line: usize, problem: String },
    #[error("the file is empty")]
    Empty,
    #[error(
        "this is not a text file (it contains NUL bytes) or a supported binary format; if it is \
         UTF-16 without a byte-order mark, save it with one or as UTF-8"
    )]
    Binary,
    #[error("cannot open {0}")]
    Unsupported(&'static str),
    #[error("this .npy array {0}")]
    Array(String),
    #[error("the pattern has cells in state {state}, but {rule} has only states 0 to {last}")]
    LackingState { state: u32, rule: String, last: u32 },
    #[error("this is a rule table and not a pattern; use it with --rule")]
    LoneTable,
    /// The rule is not valid notation, for the reason in `notation`, and no table has its name.
    #[error(
        "{}{}; no rule table {name}.rule was found{}",
        line.map(|line| format!("line {line}: ")).unwrap_or_default(),
        match notation {
            RuleError::NoTable(name) => RuleError::Unknown(name.clone()).to_string(),
            error => error.to_string(),
        },
        if folders.is_empty() { String::new() } else { format!(" in {}", folders.join(" or ")) }
    )]
    NoTable { name: String, line: Option<usize>, folders: Vec<String>, notation: RuleError },
    /// An error in a rule table's own file, or in a file within an archive.
    #[error("{}: {error}", path.display())]
    InFile { path: PathBuf, error: Box<Self> },
    #[error("this zip archive {0}")]
    Archive(String),
    #[error(
        "this zip archive has {} patterns; to open one, append its name to the archive's path, as \
         in ARCHIVE.zip/NAME: {}{}",
        names.len(),
        names[..names.len().min(MAX_LISTED_NAMES)].join(", "),
        if names.len() > MAX_LISTED_NAMES { ", ..." } else { "" }
    )]
    SeveralPatterns { names: Vec<String> },
    #[error("this image {0}")]
    Image(String),
    #[error(
        "a {0} pattern is larger than any finite world, so it can be opened only in an unbounded \
         world"
    )]
    TooWide(String),
    #[error("the pattern has no cells")]
    NoCells,
    #[error(
        "a {0} pattern exceeds the limit of {most} cells for pasting; open it as a file",
        most = Clip::MAX_CELLS
    )]
    TooLargeToPaste(Size),
    #[error(
        "a file of only '#' and '.' is ambiguous: '#' could be a live cell or an occupied seat; \
         choose with --rule (for example --rule life or --rule seats)"
    )]
    Ambiguous(Box<Interpretations>),
    #[error("the file was changed while it was in use")]
    Changed,
    #[error("cannot make a temporary copy in {folder}: {0}", folder = std::env::temp_dir().display())]
    NoCopy(io::Error),
    #[error("this .world snapshot is truncated")]
    Truncated,
    #[error("this .world snapshot is damaged ({0})")]
    Damaged(String),
    #[error(
        "this .world snapshot is from a newer cellscope (format {found}; this version reads up to \
         {known})"
    )]
    Newer { found: u32, known: u32 },
    #[error("this .world snapshot is from a newer cellscope ({0})")]
    NewerContent(String),
}

impl ReadError {
    /// The name of the rule table that was not found, if that is the cause.
    pub fn missing_table(&self) -> Option<&str> {
        match self {
            Self::NoTable { notation: RuleError::UnsupportedFamily(_), .. } => None,
            Self::NoTable { name, .. } => Some(name),
            _ => None,
        }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self::InFile { path: path.to_owned(), error: self.into() }
    }
}

/// Why a world cannot be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the extension must be .world, .rle, .rle.gz, .mc, .mc.gz, .cells, .txt, .npy or .png")]
    UnknownExtension,
    #[error(
        "a pattern of {population} cells in a {bounds} box is too large for a .{extension} file; \
         .mc or .world can hold it"
    )]
    TooLarge { extension: &'static str, bounds: String, population: u64 },
    #[error("a .{extension} file cannot hold {lost}; {able} can")]
    CannotHold { extension: &'static str, lost: &'static str, able: String },
}
