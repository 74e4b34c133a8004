//! Seat layouts: `L` is an empty seat, `#` an occupied one and `.` floor.

use std::collections::HashMap;
use std::io::Write;

use super::grid::{self, CellCharacters};
use super::text::{Alphabet, Line, Lines};
use super::{Document, Interpretations, ReadError, Saveable};
use crate::rule::Rule;
use crate::world::{Pattern, Size, SparseCells, SparseLayers};

pub(crate) const ALPHABET: &Alphabet = &Alphabet::new("L#.");
pub(crate) const SEAT: &Alphabet = &Alphabet::new("L#");
const OCCUPIED: &Alphabet = &Alphabet::new("#");
const NEAR_ENOUGH: &Alphabet = &Alphabet::new("Ll#.");
const HINT: &str = "a seat layout may contain only 'L', '#' and '.'";

pub(crate) fn read(lines: &mut Lines<'_>, rule: Option<Rule>) -> Result<Document, ReadError> {
    let mut layout = Layout::default();
    // Skipping a mistyped row would give a wrong answer, so only what is plainly prose is skipped.
    // A word above the grid is an error if it is as long as the rows.
    let mut words_above: HashMap<usize, ReadError> = HashMap::new();
    // The error for text after the grid, which is reported only if more rows follow.
    let mut interruption = None;
    while let Some(line) = lines.next_line()? {
        let width = layout.size.width as usize;
        if line.blanks_before > 0 && width > 0 && interruption.is_none() {
            let blank = Line { number: line.number - line.blanks_before, ..line };
            interruption = Some(layout.width_error(blank, "a blank line inside the layout"));
        }
        let word_length = || (!line.text.contains(' ')).then(|| line.text.chars().count());
        let Some(at) = ALPHABET.first_invalid_byte(line.text) else {
            let above = if width == 0 { words_above.remove(&line.text.len()) } else { None };
            above.or(interruption.take()).map_or(Ok(()), Err)?;
            layout.add(line)?;
            lines.budget().check_memory(layout.cells.bytes() + layout.seats.bytes())?;
            continue;
        };
        if line.is_mostly(NEAR_ENOUGH) || word_length() == Some(width) {
            return Err(interruption.unwrap_or_else(|| line.unexpected(at, HINT)));
        } else if width > 0 {
            interruption.get_or_insert_with(|| line.unexpected(at, HINT));
        } else if let Some(length) = word_length() {
            words_above.entry(length).or_insert_with(|| line.unexpected(at, HINT));
        }
        lines.warn("skipped, because it is not part of the grid");
    }
    layout.finish(rule)
}

#[derive(Default)]
struct Layout {
    size: Size,
    first_line: usize,
    cells: SparseCells,
    seats: SparseCells,
    has_empty_seat: bool,
}

impl Layout {
    fn add(&mut self, row: Line<'_>) -> Result<(), ReadError> {
        if self.size.height == 0 {
            self.first_line = row.number;
        } else if row.text.len() != self.size.width as usize {
            return Err(self.width_error(row, &format!("this row has {} cells", row.text.len())));
        }
        let y = grid::add_row(&mut self.size, 0, row.text.len() as u64, row)?;
        grid::mark(&mut self.cells, y, row, OCCUPIED);
        grid::mark(&mut self.seats, y, row, SEAT);
        self.has_empty_seat = self.has_empty_seat || row.text.contains('L');
        Ok(())
    }

    fn width_error(&self, line: Line<'_>, found: &str) -> ReadError {
        line.error(format!(
            "{found}, but the row on line {} has {}",
            self.first_line, self.size.width
        ))
    }

    fn finish(self, rule: Option<Rule>) -> Result<Document, ReadError> {
        let Self { size, cells, seats, has_empty_seat, .. } = self;
        let document = |cells, seats| Document {
            is_board: true,
            ..Pattern::new(SparseLayers::two_state(cells, seats), size, None).into()
        };
        let as_seats = |cells| Document { rule: Some(Rule::SEATS), ..document(cells, Some(seats)) };
        match rule {
            _ if size.height == 0 => Err(ReadError::Empty),
            _ if has_empty_seat || rule.is_some_and(Rule::is_seats) => Ok(as_seats(cells)),
            Some(_) => Ok(document(cells, None)),
            None => Err(ReadError::Ambiguous(
                Interpretations {
                    as_cells: document(cells.clone(), None),
                    as_seats: as_seats(cells),
                }
                .into(),
            )),
        }
    }
}

pub(crate) fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    let region = world.saved_region()?;
    grid::write(world, region, &CellCharacters { floor: b'.', dead: b'L', alive: b'#' }, out)
}
