//! Detects a text file's format from its first lines. Detection tolerates syntax errors, so that
//! the reader of the intended format can report them.

use super::board::{self, MarkEvidence};
use super::text::{Alphabet, Line, Lines};
use super::{
    Document, ReadError, apgcode, cells, life_105, life_106, macrocell, mcell, points, rle, seats,
};
use crate::rule::Rule;
use crate::world::Size;

/// Reads a text from its first line. The rule is the user's, which overrides the file's.
pub(crate) type Reader = fn(&mut Lines<'_>, Option<Rule>) -> Result<Document, ReadError>;

/// The reader for a format that is identified by its first line.
fn announced_by(line: Line<'_>) -> Option<Reader> {
    Some(match () {
        () if line.starts_with("#Life 1.05") => life_105::read,
        () if line.starts_with("#Life 1.06") => life_106::read,
        () if line.starts_with("#MCell") || line.text.starts_with("#GAME ") => mcell::read,
        () if line.starts_with("[M2]") => macrocell::read,
        () if line.starts_with("!") || cells::is_command(line) => cells::read,
        () if apgcode::is_code(line.text) => apgcode::read,
        () if line.starts_with("3D version") => {
            |_, _| Err(ReadError::Unsupported("a three-dimensional pattern"))
        }
        () => return None,
    })
}

/// The number of bytes examined. Rows of only dots suit several formats and are not counted.
const SAMPLE_BYTES: usize = 1 << 18;
const DOT: &Alphabet = &Alphabet::new(".");
const HINT: &str = "this is not a seat layout, RLE, plaintext, board, x,y list, Life 1.05 or 1.06, \
                    MCell, macrocell or apgcode";

pub(crate) fn reader_for(mut lines: Lines<'_>, rule: Option<Rule>) -> Result<Reader, ReadError> {
    let mut evidence = Evidence::default();
    let (mut is_first, mut content_lines, mut is_comment) = (true, 0, false);
    while evidence.sampled < SAMPLE_BYTES
        && let Some(line) = lines.next_piece()?
    {
        if let Some(reader) = announced_by(line).filter(|_| is_first) {
            return Ok(reader);
        }
        is_comment = line.is_comment(is_comment);
        let is_first_content = content_lines == 0 && !is_comment;
        if rle::is_header(line)
            || line.text.starts_with("@RULE")
            || (is_first_content && rle::could_be_body(line))
        {
            return Ok(rle::read);
        } else if is_first_content && points::is_header(line) {
            return Ok(points::read);
        } else if line.starts_with("sep=") && std::mem::take(&mut is_first) {
            continue;
        }
        (is_first, content_lines) = (false, content_lines + usize::from(!is_comment));
        evidence.add_line(line);
    }
    let Evidence {
        sampled,
        for_seats,
        for_cells,
        for_numbers,
        for_marks,
        has_dots,
        has_life_tag,
        first_error,
    } = evidence;
    let is_numbers = for_numbers > for_seats.max(for_cells)
        && 2 * for_numbers >= content_lines
        && (for_numbers > 1 || !has_dots);
    let has_content = content_lines > 0;
    if has_life_tag && has_content && for_seats <= for_cells.max(for_numbers) {
        Ok(if is_numbers { life_106::read } else { life_105::read })
    } else if let Some(reader) = for_marks.reader().filter(|_| !rule.is_some_and(Rule::is_seats)) {
        Ok(reader)
    } else if is_numbers {
        Ok(board::read_numbers)
    } else if sampled >= SAMPLE_BYTES
        && !has_content
        && for_seats < sampled / 2
        && first_error.is_some()
    {
        // Only an RLE can have so many comments.
        Ok(rle::read)
    } else if for_seats > for_cells
        || (for_cells == 0 && has_dots && rule.is_some_and(Rule::is_seats))
    {
        Ok(seats::read)
    } else if for_cells > 0 || has_dots {
        Ok(cells::read)
    } else {
        Err(first_error.unwrap_or(ReadError::Empty))
    }
}

/// Scores for each grid format, accumulated over the sampled lines.
#[derive(Default)]
struct Evidence {
    sampled: usize,
    for_seats: usize,
    for_cells: usize,
    for_numbers: usize,
    for_marks: MarkEvidence,
    has_dots: bool,
    /// Whether a line starts a block of Life 1.05, or names the format without its version.
    has_life_tag: bool,
    /// The error for the first character outside the seat alphabet, used if no format matches.
    first_error: Option<ReadError>,
}

impl Evidence {
    fn add_line(&mut self, line: Line<'_>) {
        if DOT.first_invalid_byte(line.text).is_none() {
            self.has_dots = true;
            // Stop sampling once the dots exceed the maximum world size.
            if line.number.max(line.indent) > Size::MAX_SIDE as usize + SAMPLE_BYTES {
                self.sampled = SAMPLE_BYTES;
            }
            return;
        }
        self.sampled += line.text.len();
        self.for_marks.add_line(line);
        self.has_dots |= line.is_mostly(DOT);
        if line.is_mostly(seats::ALPHABET) {
            self.for_seats += seats::SEAT.count_in(line.text);
        }
        match cells::marks_in(line) {
            0 if board::could_be_numbers(line) => self.for_numbers += 1,
            marks => self.for_cells += marks,
        }
        let tag = line.text.split_whitespace().next().unwrap_or_default();
        self.has_life_tag |= tag == "#P" || tag.eq_ignore_ascii_case("#Life");
        if self.first_error.is_none() {
            self.first_error = line.expect_only(seats::ALPHABET, HINT).err();
        }
    }
}
