//! Detects a board of marks.

use super::fields::Separator;
use super::headings::SizeLine;
use super::is_comment;
use super::marks::Marks;
use crate::format::text::{Alphabet, Line};

/// The marks of plaintext and of seat layouts, which have readers of their own.
const STANDARD: &Alphabet = &Alphabet::new(".Oo*xX#");

/// The marks on a line, if it is a valid row.
fn marks_in(line: Line<'_>) -> Option<Marks> {
    let mut marks = Marks::default();
    let mut fields = Separator::between_marks(line.text).split(line.text);
    fields.all(|field| marks.state(field).is_ok()).then_some(marks)
}

pub(super) fn could_be_row(line: Line<'_>) -> bool {
    marks_in(line).is_some()
}

/// Counts the lines that suggest a board of marks, for format detection.
#[derive(Default)]
pub(in crate::format) struct MarkEvidence {
    size_lines: Vec<SizeLine>,
    rows: usize,
    other_lines: usize,
    /// The rows that no other format accepts.
    distinctive_rows: usize,
    /// The rows that are also valid as plaintext or as a seat layout, and those valid as numbers.
    standard_rows: usize,
    numeric_rows: usize,
    has_hashes: bool,
    /// Whether tabs separate the marks.
    pub has_tabs: bool,
}

impl MarkEvidence {
    pub(in crate::format) fn add_line(&mut self, line: Line<'_>) {
        let is_first = self.rows + self.other_lines == 0;
        if let Some(size) = is_first.then(|| SizeLine::after(&self.size_lines, line)).flatten() {
            return self.size_lines.push(size);
        }
        let Some(Marks { dead, live }) = marks_in(line) else {
            self.other_lines += usize::from(!is_comment(line) && !line.starts_with("sep="));
            return;
        };
        let separator = Separator::between_marks(line.text);
        self.rows += 1;
        self.has_tabs |= separator == Separator::Mark('\t');
        self.has_hashes |= live == Some('#');
        if [dead, live].iter().flatten().all(char::is_ascii_digit) {
            self.numeric_rows += usize::from(live.is_some());
        } else if STANDARD.first_invalid_byte(line.text).is_none() {
            self.standard_rows += usize::from(dead.is_some());
        } else if dead.is_some() || matches!(separator, Separator::Mark(_)) {
            self.distinctive_rows += 1;
        }
    }

    /// Whether the text is a board of marks that no other reader accepts.
    pub(in crate::format) fn is_board(&self) -> bool {
        let is_distinctive = self.distinctive_rows > self.standard_rows + self.numeric_rows;
        let is_plaintext_with_size = !self.size_lines.is_empty()
            && !self.has_hashes
            && self.standard_rows > self.numeric_rows;
        self.rows > self.other_lines && (is_distinctive || is_plaintext_with_size)
    }
}
