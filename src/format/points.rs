//! A CSV file with the columns `x` and `y`, which lists the live cells.

use super::credits::CreditsBuilder;
use super::scatter::Scatter;
use super::text::{Line, Lines, field_text, quoted};
use super::{Document, ReadError};
use crate::rule::Rule;

/// Splits a line at its delimiter or, if it has none, at its spaces.
fn fields(line: Line<'_>) -> impl Iterator<Item = &str> {
    let delimiter = [';', '\t', ','].into_iter().find(|&mark| line.text.contains(mark));
    let fields = line.text.split(delimiter.unwrap_or(' ')).map(field_text);
    fields.filter(move |field| delimiter.is_some() || !field.is_empty())
}

/// The index of the column with this name.
fn column(header: Line<'_>, name: &str) -> Option<usize> {
    fields(header).position(|field| field.eq_ignore_ascii_case(name))
}

pub(super) fn is_header(line: Line<'_>) -> bool {
    let is_name = |field: &str| field.chars().all(|c| c.is_alphanumeric() || "_ ".contains(c));
    // Prose can contain the words x and y, so a header without a delimiter has no other column.
    column(line, "x").and(column(line, "y")).is_some()
        && fields(line).all(is_name)
        && (fields(line).count() == 2 || line.text.contains([';', '\t', ',']))
}

/// Where the coordinates are in each row.
#[derive(Clone, Copy)]
struct Columns {
    x: usize,
    y: usize,
    count: usize,
}

impl Columns {
    /// A column without a name, such as the index that pandas writes, is ignored. Any other is
    /// refused, because it might say which of the listed cells are alive.
    fn of(header: Line<'_>) -> Result<Self, ReadError> {
        let (Some(x), Some(y)) = (column(header, "x"), column(header, "y")) else {
            return Err(header.error("a list of cells starts with the header x,y"));
        };
        match fields(header).enumerate().find(|&(at, name)| at != x && at != y && !name.is_empty())
        {
            Some((_, name)) => Err(header.error(format!(
                "a list of live cells has only the columns x and y; remove the column {}",
                quoted(name)
            ))),
            None => {
                // The tab after an unnamed first column is trimmed as indentation.
                let is_tabbed = header.text.contains('\t');
                let trimmed = if is_tabbed { header.indent } else { 0 };
                Ok(Self { x: x + trimmed, y: y + trimmed, count: fields(header).count() + trimmed })
            }
        }
    }

    fn add(self, row: Line<'_>, cells: &mut Scatter) -> Result<(), String> {
        let indent = if row.text.contains('\t') { row.indent } else { 0 };
        let row: Vec<&str> = std::iter::repeat_n("", indent).chain(fields(row)).collect();
        if row.iter().skip(self.count).any(|field| !field.is_empty()) {
            return Err(format!(
                "this row has {} fields, but the header has {}",
                row.len(),
                self.count
            ));
        }
        let coordinate = |name: &str, column: usize| {
            let field = row.get(column).copied().unwrap_or_default();
            // A floating-point column has `3.0` or `3,0`. `3,000` could be three thousand.
            let whole =
                field.split_once(['.', ',']).filter(|(_, it)| it.bytes().all(|c| c == b'0'));
            let whole =
                whole.filter(|(_, zeros)| zeros.len() != 3).map_or(field, |(whole, _)| whole);
            whole
                .parse()
                .map_err(|_| format!("{name} must be a whole number, not {}", quoted(field)))
        };
        cells.set(coordinate("x", self.x)?, coordinate("y", self.y)?)
    }
}

pub(super) fn read(lines: &mut Lines<'_>, _: Option<Rule>) -> Result<Document, ReadError> {
    let (mut cells, mut credits) = (Scatter::default(), CreditsBuilder::default());
    let mut columns = None;
    while let Some(line) = lines.next_line()? {
        match columns {
            _ if line.text.starts_with("# ") => credits.read(line),
            None if line.text.starts_with('#') => credits.read(line),
            _ if line.starts_with("sep=") || fields(line).all(str::is_empty) => {}
            None => columns = Some(Columns::of(line)?),
            Some(columns) => columns.add(line, &mut cells).map_err(|why| line.error(why))?,
        }
        lines.budget().check_memory(cells.bytes())?;
    }
    Ok(credits.attach_to(cells.into_pattern().into()))
}
