//! Parses the runs of an RLE.

use std::hint::select_unpredictable as select;
use std::ops::RangeInclusive;

use super::LETTERS;
use crate::format::ReadError;
use crate::format::states::States;
use crate::format::text::{self, Line};
use crate::world::{Run, Size, SparseLayers};

/// Whether the body continues after a line.
#[derive(PartialEq)]
pub(crate) enum Continuation {
    Continues,
    /// The `!` was at this byte.
    EndedAt(usize),
}

/// The variant of the run-length syntax.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// With `has_two_states`, any lowercase letter but `b` is a live cell.
    Rle {
        has_two_states: bool,
    },
    MCell,
}

impl Dialect {
    /// The letters that come before `A` to `X` in the states from 25 on.
    fn prefixes(self) -> RangeInclusive<u8> {
        if self == Self::MCell { b'a'..=b'j' } else { b'p'..=b'y' }
    }

    fn state_of(self, prefix: Option<u8>, letter: u8) -> u32 {
        let rounds = prefix.map_or(0, |prefix| u32::from(prefix - self.prefixes().start()) + 1);
        rounds * u32::from(LETTERS) + u32::from(letter - b'A') + 1
    }
}

/// Sentinel values in `RunParser::marks`, whose other entries are states.
const DIGIT: u8 = 254;
const OTHER: u8 = 255;
/// The maximum number of bytes that `read_plain_runs` parses per call.
const BATCH: usize = 128;

/// An incremental parser for runs, which is given one line at a time.
pub(crate) struct RunParser {
    states: States,
    dialect: Dialect,
    /// Maps each byte to its state, [`DIGIT`] or [`OTHER`].
    marks: [u8; 256],
    layers: SparseLayers,
    batch: [Run; BATCH],
    x: u32,
    y: u32,
    /// The count and prefix of a partly parsed run, which may continue on the next line.
    count: Option<u32>,
    prefix: Option<u8>,
    last_line: usize,
    /// The cached result of [`is_prose`] for the current line.
    is_prose: Option<bool>,
    /// The first line that has a live cell with another letter than `o`.
    pub first_lettered_line: Option<usize>,
}

impl RunParser {
    pub(crate) fn new(states: States, dialect: Dialect) -> Self {
        let marks = std::array::from_fn(|mark| match mark as u8 {
            b'0'..=b'9' => DIGIT,
            b'.' => 0,
            b'b' if dialect != Dialect::MCell => 0,
            b'o' if dialect != Dialect::MCell => 1,
            letter @ b'A'..=b'X' => states.get(dialect.state_of(None, letter)).unwrap_or(OTHER),
            _ => OTHER,
        });
        Self {
            states,
            dialect,
            marks,
            layers: SparseLayers::default(),
            batch: [Run::default(); BATCH],
            x: 0,
            y: 0,
            count: None,
            prefix: None,
            last_line: 0,
            is_prose: None,
            first_lettered_line: None,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.layers.bytes()
    }

    pub(crate) fn read(&mut self, line: Line<'_>) -> Result<Continuation, ReadError> {
        (self.last_line, self.is_prose) = (line.number, None);
        let (bytes, mut at) = (line.text.as_bytes(), 0);
        while at < bytes.len() {
            if self.prefix.is_none() && self.marks[usize::from(bytes[at])] != OTHER {
                let length = self.read_plain_runs(&bytes[at..]);
                at += length.map_err(|length| line.error_at(at + length, text::too_large()))?;
            } else if let end @ Continuation::EndedAt(_) = self.read_other(line, at)? {
                return Ok(end);
            } else {
                at += 1;
            }
        }
        Ok(Continuation::Continues)
    }

    pub(crate) fn finish(self) -> Result<SparseLayers, ReadError> {
        if self.count.is_some() || self.prefix.is_some() {
            let problem = "the file ends in the middle of a run".to_owned();
            return Err(ReadError::OnLine { line: self.last_line, problem });
        }
        Ok(self.layers)
    }

    /// Parses counts and one-letter states, and returns the number of bytes consumed. The error is
    /// the offset at which the size limit was exceeded. Digits and states are handled without
    /// branching, because in a soup such a branch is unpredictable.
    fn read_plain_runs(&mut self, bytes: &[u8]) -> Result<usize, usize> {
        let (mut count, mut has_count) = (self.count.unwrap_or(0), self.count.is_some());
        let (mut x, mut runs, mut length) = (self.x, 0, 0);
        for &byte in bytes.iter().take(BATCH) {
            let mark = self.marks[usize::from(byte)];
            if mark == OTHER {
                break;
            }
            let is_digit = mark == DIGIT;
            let end = x + select(is_digit, 0, count + u32::from(!has_count));
            self.batch[runs] = Run { start: x, end, state: mark };
            runs += usize::from((end > x) & (mark != 0));
            count = select(is_digit, count * 10 + u32::from(byte & 15), 0);
            (x, has_count) = (end, is_digit);
            if count.max(x) > Size::MAX_SIDE {
                return Err(length);
            }
            length += 1;
        }
        if runs > 0 && self.y == Size::MAX_SIDE {
            return Err(0);
        }
        self.layers.push(self.y, &self.batch[..runs]);
        (self.x, self.count) = (x, has_count.then_some(count));
        Ok(length)
    }

    fn read_other(&mut self, line: Line<'_>, at: usize) -> Result<Continuation, ReadError> {
        let within_limit = |extent: u32| match extent {
            0..=Size::MAX_SIDE => Ok(extent),
            _ => Err(line.error_at(at, text::too_large())),
        };
        let state = match (self.prefix.take(), line.text.as_bytes()[at]) {
            (None, b'$') if self.count == Some(0) => {
                return Err(line.error_at(at, "the count before '$' cannot be 0"));
            }
            (None, b'$') => {
                (self.x, self.y) = (0, within_limit(self.y + self.count.take().unwrap_or(1))?);
                None
            }
            (None, b'!') => {
                self.count = None;
                return Ok(Continuation::EndedAt(at));
            }
            (None, b'a'..=b'z') if self.is_live_letter(line, at) => {
                self.first_lettered_line.get_or_insert(line.number);
                Some(1)
            }
            (None, prefix)
                if self.dialect.prefixes().contains(&prefix) && !self.states.are_two() =>
            {
                self.prefix = Some(prefix);
                None
            }
            (prefix, letter @ b'A'..=b'X')
                if let Some(state) = self.states.get(self.dialect.state_of(prefix, letter)) =>
            {
                Some(state)
            }
            (None, _) if is_space(line, at) => None,
            (prefix, _) => return Err(self.syntax_error(line, at, prefix)),
        };
        if let Some(state) = state {
            within_limit(self.y + 1)?;
            let end = within_limit(self.x + self.count.take().unwrap_or(1))?;
            self.layers.push(self.y, &[Run { start: self.x, end, state }]);
            self.x = end;
        }
        Ok(Continuation::Continues)
    }

    /// Whether a lowercase letter is a live cell, rather than a state's prefix or part of a word.
    fn is_live_letter(&mut self, line: Line<'_>, at: usize) -> bool {
        let is_prefix = matches!(line.text.as_bytes()[at..], [b'p'..=b'y', b'A'..=b'X', ..]);
        self.dialect == Dialect::Rle { has_two_states: true }
            && !is_prefix
            && !*self.is_prose.get_or_insert_with(|| is_prose(line))
    }

    fn syntax_error(&self, line: Line<'_>, at: usize, prefix: Option<u8>) -> ReadError {
        match (prefix.map(char::from), char::from(line.text.as_bytes()[at])) {
            (Some(prefix), letter @ 'A'..='X') => {
                line.error_at(at, self.states.lacking(&format!("{prefix}{letter}")))
            }
            (Some(prefix), _) => {
                line.unexpected(at, &format!("{prefix:?} must be followed by one of 'A' to 'X'"))
            }
            (None, letter @ ('B'..='X' | 'p'..='y')) if !is_prose(line) => {
                line.error_at(at, self.states.lacking(&letter.to_string()))
            }
            _ if self.dialect == Dialect::MCell => line.unexpected(
                at,
                "an #L line may contain only counts, '.', states from 'A' on and '$'",
            ),
            _ if self.states.are_two() => {
                line.unexpected(at, "an RLE body may contain only counts, 'b', 'o', '$' and '!'")
            }
            _ => line.unexpected(
                at,
                "an RLE body may contain only counts, '.', states from 'A' on, '$' and '!'",
            ),
        }
    }
}

/// Whether the text before any `!` looks like prose or a setting.
fn is_prose(line: Line<'_>) -> bool {
    let cells = line.text.split('!').next().unwrap_or_default();
    cells.contains('=') || (cells.contains(' ') && !cells.contains('$'))
}

/// Whether byte `at` is part of a space. Any other character is refused at its first byte.
fn is_space(line: Line<'_>, at: usize) -> bool {
    line.text.get(at..).is_none_or(|rest| rest.starts_with(char::is_whitespace))
}
