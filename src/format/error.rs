//! What can be wrong with a file.

use std::io;

use super::Document;

/// The two things that a file of `#` and `.` can mean.
#[derive(Clone, Debug)]
pub struct Readings {
    pub as_cells: Document,
    pub as_seats: Document,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}, column {column}: {problem}")]
    At { line: usize, column: usize, problem: String },
    #[error("line {line}: {problem}")]
    OnLine { line: usize, problem: String },
    #[error("the file is empty")]
    Empty,
    #[error("this is not a text file, nor a .world snapshot")]
    Binary,
    #[error("{0}")]
    Unsupported(&'static str),
    #[error(
        "a file of only '#' and '.' can be read both ways, as live cells or as occupied seats; \
         --rule decides (for example --rule life or --rule seats)"
    )]
    Ambiguous(Box<Readings>),
    #[error("this .world snapshot is truncated")]
    Truncated,
    #[error("this .world snapshot is damaged ({0})")]
    Damaged(String),
    #[error(
        "this .world snapshot is from a newer cellscope (format {found}; this one reads up to {known})"
    )]
    Newer { found: u32, known: u32 },
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the extension must be .world, .rle, .cells or .txt")]
    UnknownExtension,
    #[error("a .{extension} file cannot hold {lost}; .txt or .world can")]
    CannotHold { extension: &'static str, lost: &'static str },
}
