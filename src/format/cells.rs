//! Plaintext pictures: `O` is alive, `.` is dead, and `!` starts a comment.

use std::io::Write;

use super::text::{self, Line, Marks};
use super::{Document, ReadError, Saveable};
use crate::world::Pattern;

pub const ALPHABET: &str = ".Oo*";

pub fn read(lines: &[Line<'_>]) -> Result<Document, ReadError> {
    let uncommented = lines.iter().copied().filter(|line| !line.text.starts_with('!'));
    let mut rows: Vec<Line<'_>> = uncommented.skip_while(|line| line.text.is_empty()).collect();
    while rows.pop_if(|line| line.text.is_empty()).is_some() {}
    for row in &rows {
        row.expect_only(ALPHABET, "a .cells picture has only 'O', 'o', '*' and '.'")?;
    }
    refuse_spaces_as_cells(&rows)?;
    let pattern = Pattern {
        size: text::picture_size(&rows)?,
        cells: text::marked_cells(&rows, b"Oo*"),
        ..Pattern::default()
    };
    Ok(Document { body: pattern.into(), ..Document::default() })
}

/// Ragged rows with uneven indentation were probably drawn with spaces for dead cells.
fn refuse_spaces_as_cells(rows: &[Line<'_>]) -> Result<(), ReadError> {
    let filled = || rows.iter().filter(|row| !row.text.is_empty());
    let is_full_grid = filled().all(|row| row.text.len() == rows[0].text.len())
        && filled().any(|row| row.text.contains('.'));
    match filled().find(|row| row.indent != rows[0].indent) {
        Some(row) if !is_full_grid => {
            Err(row.error("this row is indented unlike the first; write dead cells as '.'"))
        }
        _ => Ok(()),
    }
}

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    if world.spec().rule.is_seats() && world.live_bounds()?.is_none() {
        // Under a seat rule, nothing but dots would otherwise read back as floor.
        out.write_all(b"!Every cell is a seat\n")?;
    }
    text::write_picture(world, &Marks { floor: b'.', dead: b'.', alive: b'O' }, out)
}
