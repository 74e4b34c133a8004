//! What all text formats share: encodings, line ends, and positions for error messages.

mod file;
mod lines;

pub(crate) use file::read_lines;
pub(crate) use lines::Lines;

use super::ReadError;
use crate::world::Size;

/// A line with its leading and trailing whitespace trimmed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub number: usize,
    /// The number of blank lines between this one and the last that had text.
    pub blanks_before: usize,
    /// The number of characters before `text` on its line.
    pub indent: usize,
    pub text: &'a str,
    /// Whether this is a later piece of a long line.
    pub is_continuation: bool,
}

impl Line<'_> {
    pub(crate) fn error(self, problem: impl ToString) -> ReadError {
        ReadError::OnLine { line: self.number, problem: problem.to_string() }
    }

    /// An error about the character that starts at byte `at`.
    pub(crate) fn error_at(self, at: usize, problem: impl ToString) -> ReadError {
        let column = self.indent + self.text[..at].chars().count() + 1;
        ReadError::At { line: self.number, column, problem: problem.to_string() }
    }

    /// Fails at the first character that is not in `alphabet`.
    pub(crate) fn expect_only(self, alphabet: &Alphabet, hint: &str) -> Result<(), ReadError> {
        alphabet.first_invalid_byte(self.text).map_or(Ok(()), |at| Err(self.unexpected(at, hint)))
    }

    pub(crate) fn unexpected(self, at: usize, hint: &str) -> ReadError {
        let character = self.text[at..].chars().next().unwrap_or_default();
        self.error_at(at, format!("unexpected {character:?}; {hint}"))
    }

    /// Whether the line starts with `prefix`, ignoring ASCII case.
    pub(crate) fn starts_with(self, prefix: &str) -> bool {
        self.text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    }

    /// The line from byte `at` on.
    pub(crate) fn after(self, at: usize) -> Self {
        let (before, text) = self.text.split_at(at);
        Self { indent: self.indent + before.chars().count(), text, ..self }
    }

    /// Whether the line starts with `#`, given whether the piece before it was part of a comment.
    pub(crate) fn is_comment(self, was_comment: bool) -> bool {
        if self.is_continuation { was_comment } else { self.text.starts_with('#') }
    }

    /// Whether most of what is visible on the line comes from `alphabet`.
    pub(crate) fn is_mostly(self, alphabet: &Alphabet) -> bool {
        let visible = self.text.chars().filter(|c| !c.is_whitespace()).take(1000);
        visible
            .map(|c| if u8::try_from(c).is_ok_and(|byte| alphabet.has(byte)) { 1 } else { -1 })
            .sum::<i32>()
            > 0
    }
}

/// A set of ASCII characters.
pub(crate) struct Alphabet([bool; 256]);

impl Alphabet {
    pub(crate) const fn new(letters: &str) -> Self {
        let (mut table, mut at) = ([false; 256], 0);
        while at < letters.len() {
            table[letters.as_bytes()[at] as usize] = true;
            at += 1;
        }
        Self(table)
    }

    pub(crate) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    pub(crate) fn count_in(&self, text: &str) -> usize {
        text.bytes().filter(|&byte| self.has(byte)).count()
    }

    /// The offset of the first byte of `text` that is not in the alphabet.
    pub(crate) fn first_invalid_byte(&self, text: &str) -> Option<usize> {
        text.bytes().position(|byte| !self.has(byte))
    }

    /// One bit for each character of `text`, set for those in the alphabet, 64 to a word.
    pub(crate) fn words(&self, text: &str) -> impl Iterator<Item = u64> {
        let push = move |bits: u64, &byte: &u8| bits << 1 | u64::from(self.has(byte));
        text.as_bytes().chunks(64).map(move |chunk| chunk.iter().rev().fold(0, push))
    }
}

pub(crate) fn too_large() -> String {
    format!("the pattern is larger than the limit of {} cells per side", Size::MAX_SIDE)
}

/// A CSV field without its spaces and quotes.
pub(crate) fn field_text(field: &str) -> &str {
    field.trim().trim_matches('"')
}

/// The start of a value, short enough to be quoted in a message.
pub(crate) fn quoted(value: &str) -> String {
    let shown = &value[..value.floor_char_boundary(40)];
    format!("{shown:?}{}", if shown.len() < value.len() { "..." } else { "" })
}
