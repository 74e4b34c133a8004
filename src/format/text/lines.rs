//! Splits a stream into lines, holding only the current one in memory.

use std::io::Read;
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{Line, too_large};
use crate::format::ReadError;
use crate::format::budget::ReadBudget;
use crate::format::input::{Input, PREFIX_BYTES};
use crate::world::Size;

const CHUNK: usize = 1 << 16;
/// The length of a row of the widest world, plus an allowance for whitespace.
const MAX_LINE_LENGTH: usize = Size::MAX_SIDE as usize + CHUNK;
const MAX_WARNINGS: usize = 20;

pub(crate) struct Lines<'a> {
    input: DecodeReaderBytes<Input<'a>, Vec<u8>>,
    budget: ReadBudget,
    /// UTF-8 that has been read, but ends in the middle of a character.
    unfinished: Vec<u8>,
    has_ended: bool,
    text: String,
    /// The number of bytes of `text` that have been consumed.
    taken: usize,
    number: usize,
    /// The number of characters returned so far from a line that is being read in pieces.
    column: Option<usize>,
    keeps_tabs: bool,
    warnings: Vec<String>,
}

/// A [`Line`] that does not borrow its text.
struct LineSpan {
    blanks_before: usize,
    indent: usize,
    text: Range<usize>,
    is_continuation: bool,
}

impl<'a> Lines<'a> {
    /// The text is UTF-8, unless a byte-order mark says UTF-16. Invalid bytes become U+FFFD, which
    /// only comments accept. A NUL near the start marks a binary file, which is read no further.
    pub(crate) fn new(input: Input<'a>) -> Result<Self, ReadError> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
        let mut lines = Self {
            budget: input.budget(),
            input: decoder.build(input),
            unfinished: Vec::new(),
            has_ended: false,
            text: String::new(),
            taken: 0,
            number: 0,
            column: None,
            keeps_tabs: false,
            warnings: Vec::new(),
        };
        lines.refill()?;
        if lines.text.bytes().take(PREFIX_BYTES).any(|byte| byte == 0) {
            return Err(ReadError::Binary);
        }
        Ok(lines)
    }

    /// The next line that is neither blank nor a code fence.
    pub(crate) fn next_line(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let span = self.next_span(MAX_LINE_LENGTH)?;
        if self.column.is_some() {
            return Err(ReadError::OnLine { line: self.number, problem: too_large() });
        }
        Ok(span.map(|span| self.line_at(span)))
    }

    /// As [`Self::next_line`], but returns a long line in several pieces.
    pub(crate) fn next_piece(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        Ok(self.next_span(CHUNK)?.map(|span| self.line_at(span)))
    }

    /// Stops trimming tabs from the ends of lines.
    pub(crate) fn keep_tabs(&mut self) {
        self.keeps_tabs = true;
    }

    pub(crate) fn budget(&self) -> &ReadBudget {
        &self.budget
    }

    /// Adds a warning about the line that was returned last.
    pub(crate) fn warn(&mut self, warning: &str) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(format!("line {}: {warning}", self.number));
        } else if self.warnings.len() == MAX_WARNINGS {
            self.warnings.push(format!("line {}: further warnings are omitted", self.number));
        }
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn line_at(&self, span: LineSpan) -> Line<'_> {
        let LineSpan { blanks_before, indent, text, is_continuation } = span;
        let text = &self.text[text];
        Line { number: self.number, blanks_before, indent, text, is_continuation }
    }

    fn next_span(&mut self, max_length: usize) -> Result<Option<LineSpan>, ReadError> {
        // Byte-order marks, zero-width spaces and DOS's end-of-file mark are trimmed like spaces.
        let invisible = |c: char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
        let keeps_tabs = self.keeps_tabs;
        let blank = |c: char| (c.is_whitespace() && !(keeps_tabs && c == '\t')) || invisible(c);
        let mut blanks_before = 0;
        loop {
            let column = self.column;
            let Some(raw) = self.split_off(max_length)? else { return Ok(None) };
            let unindented = self.text[raw.clone()].trim_start_matches(blank);
            // A forum's code tags may share a line with the text that they enclose.
            let unindented = unindented.strip_prefix("[code]").unwrap_or(unindented);
            let (start, text) = (raw.end - unindented.len(), unindented.trim_end_matches(blank));
            let text = text.strip_suffix("[/code]").unwrap_or(text);
            if column.is_none() && (text.starts_with("```") || text.starts_with("~~~")) {
                self.warn("skipped a code fence");
            } else if text.is_empty() {
                blanks_before += 1;
            } else {
                let indent = self.text[raw.start..start].chars().filter(|&c| !invisible(c)).count();
                return Ok(Some(LineSpan {
                    blanks_before,
                    indent: column.unwrap_or(0) + indent,
                    text: start..start + text.len(),
                    is_continuation: column.is_some(),
                }));
            }
        }
    }

    /// Consumes a line, or `max_length` bytes of it, and returns its range without the line ending.
    fn split_off(&mut self, max_length: usize) -> Result<Option<Range<usize>>, ReadError> {
        let mut searched = 0;
        loop {
            let rest = &self.text.as_bytes()[self.taken..];
            let within = &rest[..rest.len().min(max_length + 1)];
            let found = match within.get(searched) {
                Some(b'\n' | b'\r') => Some(0),
                _ => memchr::memchr2(b'\n', b'\r', &within[searched..]),
            };
            searched = found.map_or(within.len(), |at| searched + at);
            // A file that was converted to CR LF twice ends its lines with CR CR LF.
            let end = match rest[searched..] {
                _ if searched > max_length => None,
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
            let length = if end.is_some() { searched } else { max_length };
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
