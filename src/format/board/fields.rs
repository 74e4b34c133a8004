//! Splits a row of a board into fields, and converts each field to a state.

use super::marks::{EMOJI_SELECTOR, Marks};
use crate::format::states::NumberStates;
use crate::format::text::{field_text, quoted};

/// The separator between the fields of a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Mark(char),
    Spaces,
    /// Each character is a field.
    Nothing,
}

impl Separator {
    /// `is_packed` says whether a row without a delimiter has one cell for each character.
    pub(super) fn of(row: &str, is_packed: impl FnOnce() -> bool) -> Self {
        // A comma is tried last, because it may also be a decimal point.
        match [';', '\t', ','].into_iter().find(|&mark| row.contains(mark)) {
            Some(mark) => Self::Mark(mark),
            None if is_packed() => Self::Nothing,
            None => Self::Spaces,
        }
    }

    pub(super) fn between_marks(row: &str) -> Self {
        Self::of(row, || !row.contains(char::is_whitespace))
    }

    pub(super) fn split(self, row: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Mark(mark) => Box::new(row.split(mark)),
            Self::Spaces => Box::new(row.split_whitespace()),
            Self::Nothing => {
                Box::new(row.split_inclusive(|_| true).filter(|it| !it.starts_with(EMOJI_SELECTOR)))
            }
        }
    }
}

/// Converts fields to states, and checks that all of a board's fields use one notation.
#[derive(Clone, Copy)]
pub(super) enum FieldParser {
    Numbers(NumberStates),
    Marks(Marks),
}

impl FieldParser {
    pub(super) fn has_marks(self) -> bool {
        matches!(self, Self::Marks(_))
    }

    pub(super) fn separator_of(self, row: &str) -> Separator {
        match self {
            Self::Numbers(_) => Separator::of(row, || row.bytes().all(|c| c.is_ascii_digit())),
            Self::Marks(_) => Separator::between_marks(row),
        }
    }

    /// An empty field is a dead cell. The error is a message for the user.
    pub(super) fn state(&mut self, field: &str) -> Result<u8, String> {
        match self {
            Self::Marks(marks) => marks.state(field),
            Self::Numbers(states) => states.get(number_in(field).ok_or_else(|| {
                format!("a grid of states may contain only numbers, not {}", quoted(field.trim()))
            })?),
        }
    }
}

pub(super) fn number_in(field: &str) -> Option<f64> {
    match field_text(field) {
        "" | "0" => Some(0.0),
        "1" => Some(1.0),
        word if word.eq_ignore_ascii_case("false") => Some(0.0),
        word if word.eq_ignore_ascii_case("true") => Some(1.0),
        number => number.replace(',', ".").parse().ok(),
    }
}
