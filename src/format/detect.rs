//! Tells a text's format from its first lines. A file with a mistake in it still goes to the
//! reader that it was meant for, which can say what the mistake is.

use super::text::{Alphabet, Line, Lines};
use super::{Document, ReadError, apgcode, cells, life_105, life_106, macrocell, rle, seats};
use crate::rule::Rule;
use crate::world::Size;

/// Reads a text from its first line. The rule is the user's, which overrides the file's.
pub type Reader = fn(&mut Lines<'_>, Option<Rule>) -> Result<Document, ReadError>;

/// The reader of a format that names itself at the start.
fn announced_by(line: Line<'_>) -> Option<Reader> {
    let starts_with = |name: &str| {
        line.text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
    };
    Some(match () {
        () if starts_with("#Life 1.05") => life_105::read,
        () if starts_with("#Life 1.06") => life_106::read,
        () if starts_with("[M2]") => macrocell::read,
        () if starts_with("!") => cells::read,
        () if apgcode::is_code(line.text) => apgcode::read,
        () => return None,
    })
}

/// The text that is looked at, not counting rows of dots, which say nothing.
const SAMPLE: usize = 1 << 18;
const DOT: &Alphabet = &Alphabet::new(".");
const HINT: &str =
    "this is not a seat layout, RLE, .cells, Life 1.05 or 1.06, macrocell or apgcode";

pub fn reader_for(mut lines: Lines<'_>, rule: Option<Rule>) -> Result<Reader, ReadError> {
    let mut evidence = Evidence::default();
    let (mut is_first, mut has_content, mut is_comment) = (true, false, false);
    while evidence.sampled < SAMPLE
        && let Some(line) = lines.next_piece()?
    {
        if let Some(reader) = announced_by(line).filter(|_| is_first) {
            return Ok(reader);
        }
        is_comment = line.is_comment(is_comment);
        if rle::is_header(line) || (!has_content && !is_comment && rle::could_be_body(line)) {
            return Ok(rle::read);
        }
        (is_first, has_content) = (false, has_content || !is_comment);
        evidence.weigh(line);
    }
    let Evidence { sampled, for_seats, for_cells, has_dots, stranger } = evidence;
    if sampled >= SAMPLE && !has_content && for_seats < sampled / 2 && stranger.is_some() {
        // Only an RLE can have so many comments.
        Ok(rle::read)
    } else if for_seats > for_cells
        || (for_cells == 0 && has_dots && rule.is_some_and(Rule::is_seats))
    {
        Ok(seats::read)
    } else if for_cells > 0 || has_dots {
        Ok(cells::read)
    } else {
        Err(stranger.unwrap_or(ReadError::Empty))
    }
}

/// What speaks for each of the two kinds of grid.
#[derive(Default)]
struct Evidence {
    sampled: usize,
    for_seats: usize,
    for_cells: usize,
    has_dots: bool,
    /// The first thing that is neither.
    stranger: Option<ReadError>,
}

impl Evidence {
    fn weigh(&mut self, line: Line<'_>) {
        if DOT.first_stranger(line.text).is_none() {
            self.has_dots = true;
            // There is no need to see more dots than any world has room for.
            if line.number.max(line.indent) > Size::MAX_SIDE as usize + SAMPLE {
                self.sampled = SAMPLE;
            }
            return;
        }
        self.sampled += line.text.len();
        self.has_dots |= line.is_mostly(DOT);
        if line.is_mostly(seats::ALPHABET) {
            self.for_seats += seats::SEAT.count_in(line.text);
        }
        if line.is_mostly(cells::ALPHABET) {
            self.for_cells += cells::ALIVE.count_in(line.text);
        }
        if self.stranger.is_none() {
            self.stranger = line.expect_only(seats::ALPHABET, HINT).err();
        }
    }
}
