//! Boards that are drawn with one character for dead cells and another for live cells.

use super::fields::Separator;
use super::headings::SizeLine;
use super::{is_comment, read_marks, read_tabbed_marks};
use crate::format::detect::Reader;
use crate::format::text::{Alphabet, Line, field_text, quoted};

/// The marks that mean a dead cell: `.-_0`, the middle dot, the en dash, and white shapes.
const DEAD: &str = ".-_0\u{b7}\u{2013}\u{25a1}\u{2b1c}\u{25fb}\u{25cb}\u{26aa}\u{2591}\u{2610}";
/// These characters have a meaning in another format, so they are never marks.
const RESERVED: &str = "23456789Ll!$";
/// The marks of plaintext and of seat layouts, which have readers of their own.
const STANDARD: &Alphabet = &Alphabet::new(".Oo*xX#");
/// An invisible character that may follow an emoji.
pub(super) const EMOJI_SELECTOR: char = '\u{fe0f}';

/// The two marks of a board, as far as they have been seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    dead: Option<char>,
    live: Option<char>,
}

impl Marks {
    /// The error is a message for the user.
    pub(super) fn state(&mut self, field: &str) -> Result<u8, String> {
        let mut characters = field_text(field).chars().filter(|&c| c != EMOJI_SELECTOR);
        let Some(mark) = characters.next() else { return Ok(0) };
        if characters.next().is_some() || RESERVED.contains(mark) {
            return Err(format!("{} is not a mark for one cell", quoted(field.trim())));
        }
        let (known, meaning, state) = match DEAD.contains(mark) {
            true => (&mut self.dead, "dead", 0),
            false => (&mut self.live, "live", 1),
        };
        match *known.get_or_insert(mark) {
            known if known.eq_ignore_ascii_case(&mark) => Ok(state),
            known => Err(format!(
                "unexpected {mark:?}; this board already uses {known:?} for {meaning} cells"
            )),
        }
    }
}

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
    has_tabs: bool,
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

    /// The reader for the text, if it is a board of marks that no other reader accepts.
    pub(in crate::format) fn reader(&self) -> Option<Reader> {
        let is_distinctive = self.distinctive_rows > self.standard_rows + self.numeric_rows;
        let is_plaintext_with_size = !self.size_lines.is_empty()
            && !self.has_hashes
            && self.standard_rows > self.numeric_rows;
        let is_board = self.rows > self.other_lines && (is_distinctive || is_plaintext_with_size);
        is_board.then_some(if self.has_tabs { read_tabbed_marks } else { read_marks })
    }
}
