//! The runs of an RLE.

use std::hint::select_unpredictable as select;

use super::LETTERS;
use crate::format::ReadError;
use crate::format::setting::Setting;
use crate::format::text::{self, Line};
use crate::world::{Run, Size, SparseLayers};

#[derive(PartialEq)]
pub enum Continuation {
    GoesOn,
    Ended,
}

/// In the table of marks, beside the states that have one letter.
const DIGIT: u8 = 254;
const OTHER: u8 = 255;
/// Bytes that are read at a time.
const BATCH: usize = 128;

pub struct Body {
    setting: Setting,
    marks: [u8; 256],
    layers: SparseLayers,
    batch: [Run; BATCH],
    x: u32,
    y: u32,
    /// What has been read of the next run, which may go on in the next line.
    count: Option<u32>,
    prefix: Option<u8>,
    last_line: usize,
}

impl Body {
    pub fn new(setting: Setting) -> Self {
        let states = setting.rule_in_force().states();
        let marks = std::array::from_fn(|mark| match mark as u8 {
            b'0'..=b'9' => DIGIT,
            b'b' | b'.' => 0,
            b'o' => 1,
            letter @ b'A'..=b'X' if state_of(None, letter) < states => state_of(None, letter) as u8,
            _ => OTHER,
        });
        let (layers, batch) = (SparseLayers::default(), [Run::default(); BATCH]);
        Self { setting, marks, layers, batch, x: 0, y: 0, count: None, prefix: None, last_line: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.layers.bytes()
    }

    pub fn read(&mut self, line: Line<'_>) -> Result<Continuation, ReadError> {
        self.last_line = line.number;
        let (bytes, mut at) = (line.text.as_bytes(), 0);
        while at < bytes.len() {
            if self.prefix.is_none() && self.marks[usize::from(bytes[at])] != OTHER {
                let length = self.read_plain_runs(&bytes[at..]);
                at += length.map_err(|length| line.error_at(at + length, text::too_large()))?;
            } else if self.read_other(line, at)? == Continuation::Ended {
                return Ok(Continuation::Ended);
            } else {
                at += 1;
            }
        }
        Ok(Continuation::GoesOn)
    }

    pub fn finish(self) -> Result<SparseLayers, ReadError> {
        if self.count.is_some() || self.prefix.is_some() {
            let problem = "the file ends in the middle of a run".to_owned();
            return Err(ReadError::OnLine { line: self.last_line, problem });
        }
        Ok(self.layers)
    }

    /// Takes counts and one-letter states, and says how many bytes those were, or how many came
    /// before the limit was passed. In a soup no byte can be foreseen, so none is branched on.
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
        let states = self.setting.rule_in_force().states();
        match (self.prefix.take(), line.text.as_bytes()[at]) {
            (None, b'$') if self.count == Some(0) => {
                return Err(line.error_at(at, "a count of 0 rows means nothing"));
            }
            (None, b'$') => {
                (self.x, self.y) = (0, within_limit(self.y + self.count.take().unwrap_or(1))?);
            }
            (None, b'!') => {
                self.count = None;
                return Ok(Continuation::Ended);
            }
            (None, prefix @ b'p'..=b'y') if states > 2 => self.prefix = Some(prefix),
            (prefix, letter @ b'A'..=b'X') if state_of(prefix, letter) < states => {
                within_limit(self.y + 1)?;
                let end = within_limit(self.x + self.count.take().unwrap_or(1))?;
                let run = Run { start: self.x, end, state: state_of(prefix, letter) as u8 };
                self.layers.push(self.y, &[run]);
                self.x = end;
            }
            (None, _) if is_space(line, at) => {}
            (prefix, _) => return Err(self.mistake(line, at, prefix)),
        }
        Ok(Continuation::GoesOn)
    }

    fn mistake(&self, line: Line<'_>, at: usize, prefix: Option<u8>) -> ReadError {
        let is_prose = line.text.contains([' ', '=']);
        match (prefix.map(char::from), char::from(line.text.as_bytes()[at])) {
            (Some(prefix), letter @ 'A'..='X') => {
                line.error_at(at, self.setting.lacking_state(&format!("{prefix}{letter}")))
            }
            (Some(prefix), _) => {
                line.unexpected(at, &format!("{prefix:?} must be followed by one of 'A' to 'X'"))
            }
            (None, letter @ ('B'..='X' | 'p'..='y')) if !is_prose => {
                line.error_at(at, self.setting.lacking_state(&letter.to_string()))
            }
            _ if self.setting.rule_in_force().states() > 2 => {
                line.unexpected(at, "an RLE body has counts, '.', states from 'A' on, '$' and '!'")
            }
            _ => line.unexpected(at, "an RLE body has counts, 'b', 'o', '$' and '!'"),
        }
    }
}

fn state_of(prefix: Option<u8>, letter: u8) -> u32 {
    let rounds = prefix.map_or(0, |prefix| u32::from(prefix - b'p') + 1);
    rounds * u32::from(LETTERS) + u32::from(letter - b'A') + 1
}

/// Whether byte `at` is part of a space. Any other character is refused at its first byte.
fn is_space(line: Line<'_>, at: usize) -> bool {
    line.text.get(at..).is_none_or(|rest| rest.starts_with(char::is_whitespace))
}
