//! Writes gzip that the readers will take back, however repetitive its content.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::input::MOST_EXPANSION;

/// Text that may be packed as tightly as it will go. The readers allow far more.
const SLACK: u64 = 4 << 20;

pub fn write<E: From<io::Error>>(
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    // A low level, because a soup can be hundreds of megabytes of text.
    let encoder = GzEncoder::new(Counted { out, written: 0 }, Compression::new(3));
    let mut packer = io::BufWriter::new(Packer { encoder, taken: 0 });
    content(&mut packer)?;
    packer.into_inner().map_err(io::IntoInnerError::into_error)?.encoder.finish()?;
    Ok(())
}

struct Packer<'a> {
    encoder: GzEncoder<Counted<'a>>,
    taken: u64,
}

impl Packer<'_> {
    /// A flush costs at least seven bytes, so one after each piece keeps the expansion in bounds.
    const PIECE: usize = 3 * MOST_EXPANSION as usize;
}

impl Write for Packer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.encoder.write(&bytes[..bytes.len().min(Self::PIECE)])?;
        self.taken += length as u64;
        if self.taken > SLACK + self.encoder.get_ref().written * MOST_EXPANSION / 2 {
            self.encoder.flush()?;
        }
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder.flush()
    }
}

struct Counted<'a> {
    out: &'a mut dyn Write,
    written: u64,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.out.write(bytes)?;
        self.written += length as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
