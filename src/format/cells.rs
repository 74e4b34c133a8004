//! Plaintext pictures: `O` or `x` is alive, `.` is dead, and `!` starts a comment. David Bell's
//! dblife format is the same with counts, as in `2.O7.3O`.

use std::io::Write;

use super::credits::{Collector, Part};
use super::grid::{self, Marks};
use super::text::{self, Alphabet, Line, Lines};
use super::{Document, ReadError, Saveable};
use crate::rule::Rule;
use crate::world::{Pattern, Size, SparseCells, SparseLayers};

pub const ALPHABET: &Alphabet = &Alphabet::new(".Oo*");
const ALIVE: &Alphabet = &Alphabet::new("Oo*xX");
const CROSSES: &Alphabet = &Alphabet::new(".xX");
const COUNTED: &Alphabet = &Alphabet::new(".Oo*0123456789");
const NAME: &str = "!Name:";
const AUTHOR: &str = "!Author:";
/// Under a seat rule, nothing but dots would otherwise read back as floor.
const ALL_SEATS: &str = "!Every cell is a seat";

/// The live cells of a line that looks like a picture's row, and otherwise none.
pub fn marks_in(line: Line<'_>) -> usize {
    let is_row = line.is_mostly(ALPHABET) || line.is_mostly(CROSSES) || has_counts(line);
    if is_row { ALIVE.count_in(line.text) } else { 0 }
}

/// Whether a line is one of dblife's commands, such as `2k3h@!`, which only move its cursor.
pub fn is_command(line: Line<'_>) -> bool {
    const MOVES: &Alphabet = &Alphabet::new("0123456789hjklyubn");
    let moves = line.text.strip_suffix("@!").or(line.text.strip_suffix('@'));
    moves.is_some_and(|moves| MOVES.first_stranger(moves).is_none())
}

fn has_counts(row: Line<'_>) -> bool {
    COUNTED.first_stranger(row.text).is_none() && ALPHABET.first_stranger(row.text).is_some()
}

pub fn read(lines: &mut Lines<'_>, _: Option<Rule>) -> Result<Document, ReadError> {
    let (mut cells, mut size, mut blanks) = (SparseCells::default(), Size::default(), 0);
    let (mut first_indent, mut uneven_row) = (None, None);
    let (mut is_ragged, mut has_dots) = (false, false);
    let (mut credits, mut is_of_crosses) = (Collector::default(), None);
    while let Some(row) = lines.next_line()? {
        blanks += if first_indent.is_some() { row.blanks_before } else { 0 };
        if row.text.starts_with('!') {
            read_comment(row, &mut credits);
            continue;
        } else if first_indent.is_none() && is_command(row) {
            continue;
        }
        // The first live cell settles the picture's letters, so that a stray one is noticed.
        is_of_crosses = is_of_crosses.or_else(|| {
            row.text.bytes().find(|&mark| ALIVE.has(mark)).map(|mark| CROSSES.has(mark))
        });
        let (width, blanks) = (size.width, std::mem::take(&mut blanks));
        let y = grid::add_row(&mut size, blanks, 1, row)?;
        let (alphabet, hint) = match is_of_crosses {
            Some(true) => (CROSSES, "a picture of crosses has only 'x' and '.'"),
            _ => (ALPHABET, "a .cells picture has only 'O', 'o', '*' and '.'"),
        };
        let length = match alphabet.first_stranger(row.text) {
            None => {
                grid::mark(&mut cells, y, row, ALIVE);
                row.text.len() as u32
            }
            Some(_) if is_of_crosses != Some(true) && has_counts(row) => {
                mark_counted(&mut cells, y, row)?
            }
            Some(at) => return Err(row.unexpected(at, hint)),
        };
        if length > Size::MAX_SIDE {
            return Err(row.error(text::too_large()));
        }
        size.width = width.max(length);
        is_ragged |= y > 0 && length != width;
        has_dots = has_dots || row.text.contains('.');
        if *first_indent.get_or_insert(row.indent) != row.indent && uneven_row.is_none() {
            uneven_row =
                Some(row.error("this row is indented unlike the first; write dead cells as '.'"));
        }
        lines.afford(cells.bytes())?;
    }
    match uneven_row {
        // Such rows were probably drawn with spaces for dead cells.
        Some(error) if is_ragged || !has_dots => Err(error),
        _ if size.height == 0 => Err(ReadError::Empty),
        _ => {
            let pattern = Pattern::new(SparseLayers::two_state(cells, None), size, None);
            Ok(credits.attach_to(pattern.into()))
        }
    }
}

fn read_comment(line: Line<'_>, credits: &mut Collector) {
    if line.starts_with(NAME) {
        credits.add(Part::Name, &line.text[NAME.len()..]);
    } else if line.starts_with(AUTHOR) {
        credits.add(Part::Author, &line.text[AUTHOR.len()..]);
    } else if line.text != ALL_SEATS {
        credits.add_comment(&line.text[1..]);
    }
}

/// Sets the cells of a row that has counts, and gives its length.
fn mark_counted(cells: &mut SparseCells, y: u32, row: Line<'_>) -> Result<u32, ReadError> {
    const HINT: &str = "a count in a picture starts with 1 to 9, and 'O' or '.' follows it";
    let (mut x, mut count) = (0, 0);
    for (at, mark) in row.text.bytes().enumerate() {
        match mark {
            b'0'..=b'9' if (mark, count) == (b'0', 0) || at + 1 == row.text.len() => {
                return Err(row.unexpected(at, HINT));
            }
            b'0'..=b'9' => count = 10 * count + u32::from(mark - b'0'),
            _ => {
                let start = x;
                x += std::mem::take(&mut count).max(1);
                cells.push(y, start..if mark == b'.' { start } else { x });
            }
        }
        if count.max(x) > Size::MAX_SIDE {
            return Err(row.error_at(at, text::too_large()));
        }
    }
    Ok(x)
}

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    world.credits().write(out, |part| match part {
        Part::Name => "!Name: ",
        Part::Author => "!Author: ",
        // The space keeps a comment from being taken for a name or an author.
        Part::Comment => "! ",
    })?;
    if world.spec().rule.is_seats() && world.live_bounds()?.is_none() {
        writeln!(out, "{ALL_SEATS}")?;
    }
    grid::write(world, &Marks { floor: b'.', dead: b'.', alive: b'O' }, out)
}
