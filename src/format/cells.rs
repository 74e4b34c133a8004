//! Plaintext pictures: `O` or `x` is alive, `.` is dead, and `!` starts a comment. David Bell's
//! dblife format is the same with counts, as in `2.O7.3O`.

use std::io::Write;

use super::credits::CreditField;
use super::grid::{self, CellCharacters};
use super::setting::{FileSettings, embedded_table, position_of, read_position};
use super::text::{self, Alphabet, Line, Lines};
use super::{Document, GridSuffix, ReadError, Saveable, TableText};
use crate::rule::Rule;
use crate::world::{Offset, Pattern, Region, Size, SparseCells, SparseLayers, Spec};

pub(crate) const ALPHABET: &Alphabet = &Alphabet::new(".Oo*");
const ALIVE: &Alphabet = &Alphabet::new("Oo*xX");
const CROSSES: &Alphabet = &Alphabet::new(".xX");
const COUNTED: &Alphabet = &Alphabet::new(".Oo*0123456789");
const NAME: &str = "!Name:";
const AUTHOR: &str = "!Author:";
const RULE: &str = "!Rule:";
const POSITION: &str = "!Position:";
const GENERATION: &str = "!Generation:";
/// Comes before each line of a rule table.
const TABLE: &str = "!Table:";

/// The number of live cells if the line looks like a row of a picture, and otherwise 0.
pub(crate) fn marks_in(line: Line<'_>) -> usize {
    let is_row = line.is_mostly(ALPHABET) || line.is_mostly(CROSSES) || has_counts(line);
    if is_row { ALIVE.count_in(line.text) } else { 0 }
}

/// Whether a line is one of dblife's commands, such as `2k3h@!`, which only move its cursor.
pub(crate) fn is_command(line: Line<'_>) -> bool {
    const MOVES: &Alphabet = &Alphabet::new("0123456789hjklyubn");
    let moves = line.text.strip_suffix("@!").or(line.text.strip_suffix('@'));
    moves.is_some_and(|moves| MOVES.first_invalid_byte(moves).is_none())
}

fn has_counts(row: Line<'_>) -> bool {
    COUNTED.first_invalid_byte(row.text).is_none()
        && ALPHABET.first_invalid_byte(row.text).is_some()
}

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let (mut cells, mut size, mut blanks) = (SparseCells::default(), Size::default(), 0);
    let (mut first_indent, mut uneven_row) = (None, None);
    let (mut is_ragged, mut has_dots) = (false, false);
    let (mut is_of_crosses, mut is_board) = (None, true);
    let mut header =
        CellsHeader { setting: FileSettings::new(chosen_rule), position: None, rule: None };
    while let Some(row) = lines.next_line()? {
        blanks += if first_indent.is_some() { row.blanks_before } else { 0 };
        if row.text.starts_with('!') {
            is_board = false;
            header.read(row)?;
            continue;
        } else if first_indent.is_none() && is_command(row) {
            is_board = false;
            continue;
        }
        // The first live cell selects the alphabet, so that mixed alphabets are an error.
        is_of_crosses = is_of_crosses.or_else(|| {
            row.text.bytes().find(|&mark| ALIVE.has(mark)).map(|mark| CROSSES.has(mark))
        });
        let (width, blanks) = (size.width, std::mem::take(&mut blanks));
        let y = grid::add_row(&mut size, blanks, 1, row)?;
        let (alphabet, hint) = match is_of_crosses {
            Some(true) => {
                (CROSSES, "a plaintext pattern drawn with 'x' may contain only 'x' and '.'")
            }
            _ => (ALPHABET, "a plaintext pattern may contain only 'O', 'o', '*' and '.'"),
        };
        let length = match alphabet.first_invalid_byte(row.text) {
            None => {
                grid::mark(&mut cells, y, row, ALIVE);
                row.text.len() as u32
            }
            Some(_) if is_of_crosses != Some(true) && has_counts(row) => {
                is_board = false;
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
                Some(row.error(
                    "this row is indented differently from the first; write dead cells as '.'",
                ));
        }
        lines.budget().check_memory(cells.bytes())?;
    }
    match uneven_row {
        // Such rows were probably drawn with spaces for dead cells.
        Some(error) if is_ragged || !has_dots => Err(error),
        _ if size.height == 0 => Err(ReadError::Empty),
        _ => {
            let CellsHeader { mut setting, position, rule } = header;
            rule.map_or(Ok(()), |(notation, line)| setting.read_rule(&notation, line))?;
            let pattern = Pattern::new(SparseLayers::two_state(cells, None), size, position);
            Ok(Document { is_board: is_board && !is_ragged, ..setting.into_document(pattern) })
        }
    }
}

/// The settings read from lines that start with `!`.
struct CellsHeader {
    setting: FileSettings,
    position: Option<Offset>,
    /// The last rule named, and its line.
    rule: Option<(String, usize)>,
}

impl CellsHeader {
    fn read(&mut self, line: Line<'_>) -> Result<(), ReadError> {
        let field = |tag: &str| line.starts_with(tag).then(|| line.text[tag.len()..].trim_start());
        let setting = &mut self.setting;
        if let Some(name) = field(NAME) {
            setting.credits.add(CreditField::Name, name);
        } else if let Some(author) = field(AUTHOR) {
            setting.credits.add(CreditField::Author, author);
        } else if let Some(notation) = field(RULE) {
            self.rule = Some((notation.to_owned(), line.number));
        } else if let Some(text) = field(POSITION) {
            self.position = Some(read_position(POSITION, text).map_err(|why| line.error(why))?);
        } else if let Some(digits) = field(GENERATION) {
            setting.read_generation(GENERATION, digits).map_err(|why| line.error(why))?;
        } else if let Some((text, (notation, _))) = field(TABLE).zip(self.rule.as_ref()) {
            if setting.tables.is_empty() {
                let name = notation.split(':').next().unwrap_or_default();
                setting.tables.push(TableText::new(name, line.number));
                setting.announces_table = true;
            }
            setting.tables[0].add_line(line.number, text)?;
        } else {
            setting.credits.add_comment(&line.text[1..]);
        }
        Ok(())
    }
}

/// Sets the cells of a row that has counts, and returns its length.
fn mark_counted(cells: &mut SparseCells, y: u32, row: Line<'_>) -> Result<u32, ReadError> {
    const HINT: &str = "a run count must start with 1 to 9 and be followed by 'O' or '.'";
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

pub(crate) fn write<W: Saveable>(world: &mut W, out: &mut dyn Write) -> Result<(), W::Error> {
    world.credits().write(out, |part| match part {
        CreditField::Name => "!Name: ",
        CreditField::Author => "!Author: ",
        // The space keeps a comment from being taken for one of the other fields.
        CreditField::Comment => "! ",
    })?;
    let Spec { rule, size, edges, .. } = world.spec();
    writeln!(out, "{RULE} {rule}{}", GridSuffix::new(size, edges))?;
    let mut region = size.region();
    if edges.is_endless() {
        let middle = Region { x: size.width / 2, y: size.height / 2, size: Size::square(1) };
        region = world.live_bounds()?.unwrap_or(middle);
        let Offset { x, y } = position_of(world, region);
        writeln!(out, "{POSITION} {x},{y}")?;
        // The generation affects the evolution only if the background alternates.
        if rule.has_alternating_background() {
            writeln!(out, "{GENERATION} {}", world.generation())?;
        }
    }
    for line in embedded_table(rule).unwrap_or_default().lines() {
        writeln!(out, "{}", format!("{TABLE} {line}").trim_end())?;
    }
    grid::write(world, region, &CellCharacters { floor: b'.', dead: b'.', alive: b'O' }, out)
}
