//! What all text formats share: encodings, line ends, and places for error messages.

use std::io::Write;

use super::{ReadError, Saveable};
use crate::world::{Cell, Layer, Size, SparseCells};

pub fn has_utf16_mark(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Bytes in other encodings become U+FFFD, which only comments tolerate.
pub fn decode(bytes: Vec<u8>) -> String {
    let text = if has_utf16_mark(&bytes) {
        let unit = if bytes[0] == 0xff { u16::from_le_bytes } else { u16::from_be_bytes };
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    } else {
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    };
    if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

/// A line without the space around it.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    /// Characters of space that came before `text`.
    pub indent: usize,
    pub text: &'a str,
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    // Byte-order marks, zero-width spaces and DOS's end-of-file mark are as invisible as spaces.
    let invisible = |c: char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let blank = |c: char| c.is_whitespace() || invisible(c);
    let line = |(raw, number): (_, usize)| {
        let text = str::trim_start_matches(raw, blank);
        let indent = str::chars(raw).take_while(|&c| blank(c)).filter(|&c| !invisible(c)).count();
        Line { number, indent, text: text.trim_end_matches(blank) }
    };
    text.lines().zip(1..).map(line).collect()
}

impl Line<'_> {
    pub fn error(self, problem: impl ToString) -> ReadError {
        ReadError::OnLine { line: self.number, problem: problem.to_string() }
    }

    /// An error about the character that starts at byte `at`.
    pub fn error_at(self, at: usize, problem: impl ToString) -> ReadError {
        let column = self.indent + self.text[..at].chars().count() + 1;
        ReadError::At { line: self.number, column, problem: problem.to_string() }
    }

    /// Refuses the first character that is not in `alphabet`.
    pub fn expect_only(self, alphabet: &str, hint: &str) -> Result<(), ReadError> {
        match self.text.char_indices().find(|&(_, c)| !alphabet.contains(c)) {
            Some((at, c)) => Err(self.error_at(at, format!("unexpected {c:?}; {hint}"))),
            None => Ok(()),
        }
    }

    /// Whether most of what is visible on the line comes from `alphabet`.
    pub fn is_mostly(self, alphabet: &str) -> bool {
        let visible = self.text.chars().filter(|c| !c.is_whitespace()).take(1000);
        visible.map(|c| if alphabet.contains(c) { 1 } else { -1 }).sum::<i32>() > 0
    }

    pub fn is_code_fence(self) -> bool {
        self.text.starts_with("```") || self.text.starts_with("~~~")
    }
}

pub fn too_large() -> String {
    format!("the pattern is larger than the limit of {} cells a side", Size::MAX_SIDE)
}

/// The box around rows that have one ASCII character for each cell.
pub fn picture_size(rows: &[Line<'_>]) -> Result<Size, ReadError> {
    let widest = rows.iter().max_by_key(|row| row.text.len()).ok_or(ReadError::Empty)?;
    Size::checked(widest.text.len() as u64, rows.len() as u64)
        .map_err(|_| widest.error(too_large()))
}

/// The cells of such rows that show one of `marks`.
pub fn marked_cells(rows: &[Line<'_>], marks: &[u8]) -> SparseCells {
    let mut cells = SparseCells::default();
    for (row, y) in rows.iter().zip(0..) {
        row.text
            .bytes()
            .zip(0..)
            .filter(|(mark, _)| marks.contains(mark))
            .for_each(|(_, x)| cells.push(y, x..x + 1));
    }
    cells
}

/// How a format draws the three things a cell can be.
pub struct Marks {
    pub floor: u8,
    pub dead: u8,
    pub alive: u8,
}

/// Writes every row in full.
pub fn write_picture<W: Saveable>(
    world: &mut W,
    marks: &Marks,
    out: &mut dyn Write,
) -> Result<(), W::Error> {
    let mut line = Vec::new();
    for strip in world.spec().size.strips() {
        let (cells, seats) = (world.read(Layer::Cells, strip)?, world.read(Layer::Seats, strip)?);
        for y in 0..strip.size.height {
            line.clear();
            line.extend((0..strip.size.width).map(|x| match (Cell { x, y }) {
                cell if cells.get(cell) => marks.alive,
                cell if seats.get(cell) => marks.dead,
                _ => marks.floor,
            }));
            line.push(b'\n');
            out.write_all(&line)?;
        }
    }
    Ok(())
}
