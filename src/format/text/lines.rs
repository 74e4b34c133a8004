//! Splits a stream into lines, holding only the present one in memory.

use std::io::Read;
use std::ops::Range;

use super::encoding::{Decoded, decoded};
use super::{Line, too_large};
use crate::format::ReadError;
use crate::format::input::{Input, Stored};
use crate::world::Size;

const CHUNK: usize = 1 << 16;
/// A row of the widest world, with room for space around it.
const LONGEST_LINE: usize = Size::MAX_SIDE as usize + CHUNK;
const MOST_WARNINGS: usize = 20;

pub struct Lines<'a> {
    input: Decoded<'a>,
    stored: Stored,
    /// UTF-8 that has been read, but ends in the middle of a character.
    unfinished: Vec<u8>,
    has_ended: bool,
    text: String,
    /// The part of `text` that has been handed out.
    taken: usize,
    number: usize,
    /// The characters handed out of a line that is not finished.
    column: Option<usize>,
    warnings: Vec<String>,
}

/// A [`Line`] that does not borrow its text.
struct Place {
    blanks_before: usize,
    indent: usize,
    text: Range<usize>,
    goes_on_from_before: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: Input<'a>) -> Result<Self, ReadError> {
        Ok(Self {
            stored: input.stored(),
            input: decoded(input)?,
            unfinished: Vec::new(),
            has_ended: false,
            text: String::new(),
            taken: 0,
            number: 0,
            column: None,
            warnings: Vec::new(),
        })
    }

    /// The next line that is neither blank nor a code fence.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let place = self.next_place(LONGEST_LINE)?;
        if self.column.is_some() {
            return Err(ReadError::OnLine { line: self.number, problem: too_large() });
        }
        Ok(place.map(|place| self.line_at(place)))
    }

    /// The same, but a long line comes in several pieces.
    pub fn next_piece(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        Ok(self.next_place(CHUNK)?.map(|place| self.line_at(place)))
    }

    /// See [`Stored::afford`].
    pub fn afford(&self, bytes: usize) -> Result<(), ReadError> {
        self.stored.afford(bytes)
    }

    /// Notes something about the line that was handed out last.
    pub fn warn(&mut self, warning: &str) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(format!("line {}: {warning}", self.number));
        } else if self.warnings.len() == MOST_WARNINGS {
            self.warnings.push(format!("line {}: further warnings are left out", self.number));
        }
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn line_at(&self, place: Place) -> Line<'_> {
        let Place { blanks_before, indent, text, goes_on_from_before } = place;
        let text = &self.text[text];
        Line { number: self.number, blanks_before, indent, text, goes_on_from_before }
    }

    fn next_place(&mut self, longest: usize) -> Result<Option<Place>, ReadError> {
        // Byte-order marks, zero-width spaces and DOS's end-of-file mark are as invisible as spaces.
        let invisible = |c: char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
        let blank = |c: char| c.is_whitespace() || invisible(c);
        let mut blanks_before = 0;
        loop {
            let column = self.column;
            let Some(raw) = self.split_off(longest)? else { return Ok(None) };
            let unindented = self.text[raw.clone()].trim_start_matches(blank);
            let (start, text) = (raw.end - unindented.len(), unindented.trim_end_matches(blank));
            if column.is_none() && (text.starts_with("```") || text.starts_with("~~~")) {
                self.warn("skipped a code fence");
            } else if text.is_empty() {
                blanks_before += 1;
            } else {
                let indent = self.text[raw.start..start].chars().filter(|&c| !invisible(c)).count();
                return Ok(Some(Place {
                    blanks_before,
                    indent: column.unwrap_or(0) + indent,
                    text: start..start + text.len(),
                    goes_on_from_before: column.is_some(),
                }));
            }
        }
    }

    /// Takes a line without its end, or `longest` bytes of it.
    fn split_off(&mut self, longest: usize) -> Result<Option<Range<usize>>, ReadError> {
        let mut searched = 0;
        loop {
            let rest = &self.text.as_bytes()[self.taken..];
            let within = &rest[..rest.len().min(longest + 1)];
            let found = match within.get(searched) {
                Some(b'\n' | b'\r') => Some(0),
                _ => memchr::memchr2(b'\n', b'\r', &within[searched..]),
            };
            searched = found.map_or(within.len(), |at| searched + at);
            // A file that has been through a conversion twice ends its lines with CR CR LF.
            let end = match rest[searched..] {
                _ if searched > longest => None,
                [b'\n', ..] => Some(1),
                [b'\r', b'\n', ..] => Some(2),
                [b'\r', b'\r', b'\n', ..] => Some(3),
                [] | [b'\r'] | [b'\r', b'\r'] if !self.has_ended => {
                    self.refill()?;
                    continue;
                }
                [] if searched == 0 => return Ok(None),
                [] => Some(0),
                _ => Some(1),
            };
            let length = if end.is_some() { searched } else { longest };
            let line = self.taken..self.text.floor_char_boundary(self.taken + length);
            self.number += usize::from(self.column.is_none());
            self.column = end
                .is_none()
                .then(|| self.column.unwrap_or(0) + self.text[line.clone()].chars().count());
            self.taken = line.end + end.unwrap_or(0);
            return Ok(Some(line));
        }
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        self.text.drain(..std::mem::take(&mut self.taken));
        let length = self.input.by_ref().take(CHUNK as u64).read_to_end(&mut self.unfinished)?;
        self.has_ended = length < CHUNK;
        let whole = match str::from_utf8(&self.unfinished) {
            Ok(all) => all,
            Err(_) => self.unfinished.utf8_chunks().next().map_or("", |chunk| chunk.valid()),
        };
        self.text.push_str(whole);
        self.unfinished.drain(..whole.len());
        Ok(())
    }
}
