//! Seat layouts: `L` is an empty seat, `#` an occupied one and `.` floor.

use std::io::Write;

use super::text::{self, Line, Marks};
use super::{Document, ReadError, Readings, Saveable};
use crate::rule::Rule;
use crate::world::Pattern;

pub const ALPHABET: &str = "L#.";

pub fn read(lines: &[Line<'_>], rule: Option<Rule>) -> Result<Document, ReadError> {
    let width = lines.iter().find(|line| line.is_mostly(ALPHABET)).map(|row| row.text.len());
    // Skipping a mistyped row would give a wrong answer, so only what is plainly prose is skipped.
    let could_be_row = |line: &Line<'_>| {
        line.is_mostly("Ll#.")
            || (Some(line.text.chars().count()) == width && !line.text.contains(' '))
    };
    let first = lines.iter().position(could_be_row).ok_or(ReadError::Empty)?;
    let last = lines.iter().rposition(could_be_row).unwrap_or(first);
    let rows = &lines[first..=last];
    for row in rows {
        row.expect_only(ALPHABET, "a seat layout has only 'L', '#' and '.'")?;
        let (length, expected) = (row.text.len(), rows[0].text.len());
        if length != expected {
            let found = if length == 0 {
                "a blank line inside the layout".to_owned()
            } else {
                format!("this row has {length} cells")
            };
            return Err(row
                .error(format!("{found}, but the row on line {} has {expected}", rows[0].number)));
        }
    }

    let size = text::picture_size(rows)?;
    let skipped =
        || lines[..first].iter().chain(&lines[last + 1..]).filter(|line| !line.text.is_empty());
    let document = |seats, rule| Document {
        body: Pattern { size, position: None, cells: text::marked_cells(rows, b"#"), seats }.into(),
        rule,
        warnings: skipped()
            .map(|line| format!("line {}: skipped, as it is not part of the grid", line.number))
            .collect(),
        ..Document::default()
    };
    let as_seats = || document(Some(text::marked_cells(rows, b"L#")), Some(Rule::SEATS));
    match rule {
        _ if rows.iter().any(|row| row.text.contains('L')) => Ok(as_seats()),
        Some(rule) if rule.is_seats() => Ok(as_seats()),
        Some(_) => Ok(document(None, None)),
        None => Err(ReadError::Ambiguous(
            Readings { as_cells: document(None, None), as_seats: as_seats() }.into(),
        )),
    }
}

pub fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    text::write_picture(world, &Marks { floor: b'.', dead: b'L', alive: b'#' }, out)
}
