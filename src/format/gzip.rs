//! gzip compression.

use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

pub(crate) const SIGNATURE: &[u8] = &[0x1f, 0x8b];

/// Compresses whatever `content` writes.
pub(crate) fn write<E: From<io::Error>>(
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    // A fast level, because a soup can be hundreds of megabytes of text.
    let mut encoder = BufWriter::new(GzEncoder::new(out, Compression::new(3)));
    content(&mut encoder)?;
    encoder.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    Ok(())
}
