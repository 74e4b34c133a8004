//! Plaintext pictures: `O` is alive, `.` is dead, and `!` starts a comment.

use std::io::Write;

use super::grid::{self, Marks};
use super::text::{Alphabet, Lines};
use super::{Document, ReadError, Saveable};
use crate::rule::Rule;
use crate::world::{Pattern, Size, SparseCells, SparseLayers};

pub const ALPHABET: &Alphabet = &Alphabet::new(".Oo*");
pub const ALIVE: &Alphabet = &Alphabet::new("Oo*");

pub fn read(lines: &mut Lines<'_>, _: Option<Rule>) -> Result<Document, ReadError> {
    let (mut cells, mut size, mut blanks) = (SparseCells::default(), Size::default(), 0);
    let (mut first_indent, mut uneven_row) = (None, None);
    let (mut is_ragged, mut has_dots) = (false, false);
    while let Some(row) = lines.next_line()? {
        blanks += if first_indent.is_some() { row.blanks_before } else { 0 };
        if row.text.starts_with('!') {
            continue;
        }
        row.expect_only(ALPHABET, "a .cells picture has only 'O', 'o', '*' and '.'")?;
        is_ragged |= size.height > 0 && row.text.len() != size.width as usize;
        has_dots = has_dots || row.text.contains('.');
        if *first_indent.get_or_insert(row.indent) != row.indent && uneven_row.is_none() {
            uneven_row =
                Some(row.error("this row is indented unlike the first; write dead cells as '.'"));
        }
        let y = grid::add_row(&mut size, std::mem::take(&mut blanks), row)?;
        grid::mark(&mut cells, y, row, ALIVE);
        lines.afford(cells.bytes())?;
    }
    match uneven_row {
        // Such rows were probably drawn with spaces for dead cells.
        Some(error) if is_ragged || !has_dots => Err(error),
        _ if size.height == 0 => Err(ReadError::Empty),
        _ => Ok(Pattern::new(SparseLayers::two_state(cells, None), size, None).into()),
    }
}

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    if world.spec().rule.is_seats() && world.live_bounds()?.is_none() {
        // Under a seat rule, nothing but dots would otherwise read back as floor.
        out.write_all(b"!Every cell is a seat\n")?;
    }
    grid::write(world, &Marks { floor: b'.', dead: b'.', alive: b'O' }, out)
}
