//! UTF-8 and UTF-16, decoded a piece at a time.

use crate::format::ReadError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// Looks only at a file's first bytes, so that something huge and irrelevant is never read.
    pub fn of(opening: &[u8]) -> Result<Self, ReadError> {
        let units = opening.as_chunks::<2>().0;
        let is_wide_ascii = |at: usize| units.len() > 1 && units.iter().all(|unit| unit[at] == 0);
        let encoding = match opening {
            [0xff, 0xfe, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] => Self::Utf16Big,
            _ if is_wide_ascii(1) => Self::Utf16Little,
            _ if is_wide_ascii(0) => Self::Utf16Big,
            _ => Self::Utf8,
        };
        let has_nul =
            if encoding == Self::Utf8 { opening.contains(&0) } else { units.contains(&[0, 0]) };
        if has_nul { Err(ReadError::Binary) } else { Ok(encoding) }
    }

    /// How many of `bytes` can be decoded without knowing what comes next.
    pub fn whole_length(self, bytes: &[u8]) -> usize {
        let even = bytes.len() & !1;
        let starts_pair = |high_byte: u8| high_byte & 0xfc == 0xd8;
        match (self, &bytes[..even]) {
            (Self::Utf8, _) => {
                let lead = bytes.iter().rev().take(3).position(|&byte| byte >= 0xc0);
                bytes.len() - lead.map_or(0, |from_end| from_end + 1)
            }
            (Self::Utf16Little, &[.., _, high]) | (Self::Utf16Big, &[.., high, _])
                if starts_pair(high) =>
            {
                even - 2
            }
            _ => even,
        }
    }

    /// Bytes in other encodings become U+FFFD, which only comments tolerate.
    pub fn decode(self, bytes: &[u8], text: &mut String) {
        let unit = match (self, str::from_utf8(bytes)) {
            (Self::Utf8, Ok(valid)) => return text.push_str(valid),
            (Self::Utf8, Err(_)) => return text.push_str(&String::from_utf8_lossy(bytes)),
            (Self::Utf16Little, _) => u16::from_le_bytes,
            (Self::Utf16Big, _) => u16::from_be_bytes,
        };
        let letters = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        text.extend(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)));
    }
}
