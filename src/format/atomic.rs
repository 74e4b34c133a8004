//! Replaces files so that nothing ever sees half of one.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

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

/// A file that takes the place of `path` when it is committed, and vanishes if it is not.
pub fn start_replacing(path: &Path) -> io::Result<AtomicWriteFile> {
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
