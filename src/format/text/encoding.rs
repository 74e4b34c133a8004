//! Tells UTF-8 from UTF-16, and turns either into UTF-8.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::format::ReadError;
use crate::format::input::Input;

pub type Decoded<'a> = DecodeReaderBytes<Input<'a>, Vec<u8>>;

/// Looks only at a file's first bytes, so that something huge and irrelevant is never read. Bytes
/// in other encodings become U+FFFD, which only comments tolerate.
pub fn decoded(input: Input<'_>) -> Result<Decoded<'_>, ReadError> {
    let opening = input.opening();
    let units = opening.as_chunks::<2>().0;
    let is_wide_ascii = |at: usize| units.len() > 1 && units.iter().all(|unit| unit[at] == 0);
    let encoding = match opening {
        [0xff, 0xfe, ..] => UTF_16LE,
        [0xfe, 0xff, ..] => UTF_16BE,
        _ if is_wide_ascii(1) => UTF_16LE,
        _ if is_wide_ascii(0) => UTF_16BE,
        _ => UTF_8,
    };
    if if encoding == UTF_8 { opening.contains(&0) } else { units.contains(&[0, 0]) } {
        return Err(ReadError::Binary);
    }
    Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input))
}
