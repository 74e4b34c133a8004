//! Boards: text that has one field for each cell, and rows of one length. A field is a state's
//! number, as spreadsheets and numpy write it, or one of two marks such as `-` and `X`.

mod fields;
mod headings;
mod marks;

use fields::{FieldParser, Separator};
use headings::{ColumnLabels, SizeLine};
pub(super) use marks::MarkEvidence;

use super::credits::CreditsBuilder;
use super::states::NumberStates;
use super::text::{Alphabet, Line, Lines};
use super::{Document, ReadError, grid};
use crate::rule::Rule;
use crate::world::{Pattern, Size, SparseLayers};

const NUMERIC: &Alphabet = &Alphabet::new("0123456789,;.\"[]{}eE+-");
const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];

pub(super) fn could_be_numbers(line: Line<'_>) -> bool {
    let start = Line { text: line.text.trim_start_matches(['[', '{', '"', ',', ';']), ..line };
    (line.is_mostly(NUMERIC) && line.text.contains(|c: char| c.is_ascii_digit()))
        || start.starts_with("true")
        || start.starts_with("false")
}

/// Whether a line is a comment. A spreadsheet's errors, such as `#N/A`, are not.
fn is_comment(line: Line<'_>) -> bool {
    let tag = line.text.strip_prefix('#').and_then(|rest| rest.split(char::is_whitespace).next());
    tag.is_some_and(|tag| tag.chars().all(char::is_alphabetic))
}

pub(super) fn read_numbers(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    read(lines, FieldParser::Numbers(NumberStates::new(chosen_rule)))
}

fn read_marks(lines: &mut Lines<'_>, _: Option<Rule>) -> Result<Document, ReadError> {
    read(lines, FieldParser::Marks(Default::default()))
}

/// Reads marks that were copied from a spreadsheet, where a tab at either end of a line is a cell.
fn read_tabbed_marks(lines: &mut Lines<'_>, rule: Option<Rule>) -> Result<Document, ReadError> {
    lines.keep_tabs();
    read_marks(lines, rule)
}

fn read(lines: &mut Lines<'_>, parser: FieldParser) -> Result<Document, ReadError> {
    let (mut board, mut credits) = (Board::new(parser), CreditsBuilder::default());
    while let Some(line) = lines.next_line()? {
        if is_comment(line) && !(parser.has_marks() && marks::could_be_row(line)) {
            credits.read(line);
        } else if line.text.starts_with(OPENING) || line.text.starts_with(CLOSING) {
            // A list of lists may have all its rows on one line.
            let is_padding = |c: char| c == ',' || c.is_whitespace() || OPENING.contains(&c);
            let rows = line.text.split(CLOSING).map(|row| row.trim_matches(is_padding));
            rows.filter(|row| !row.is_empty()).try_for_each(|row| board.add(line, row))?;
        } else if !line.starts_with("sep=") && !board.hold_size_line(line) {
            board.add(line, line.text)?;
        }
        lines.budget().check_memory(board.layers.bytes())?;
    }
    board.finish().map(|document| credits.attach_to(document))
}

/// The layout of the first row or of the column labels, which all other rows must match.
#[derive(Clone, Copy)]
struct Layout {
    line: usize,
    indent: usize,
    separator: Separator,
    field_count: usize,
}

struct Board {
    parser: FieldParser,
    /// The lines above the board that give its size. Until `layout` is set, they may be rows.
    size_lines: Vec<SizeLine>,
    layout: Option<Layout>,
    labels: Option<ColumnLabels>,
    size: Size,
    layers: SparseLayers,
}

impl Board {
    fn new(parser: FieldParser) -> Self {
        let (size, layers) = Default::default();
        Self { parser, size_lines: Vec::new(), layout: None, labels: None, size, layers }
    }

    /// Sets `line` aside if it may give the board's size, and returns whether it did.
    fn hold_size_line(&mut self, line: Line<'_>) -> bool {
        let held = self.layout.is_none().then(|| SizeLine::after(&self.size_lines, line)).flatten();
        held.map(|held| self.size_lines.push(held)).is_some()
    }

    /// Adds `row`, which is a part of `line`.
    fn add(&mut self, line: Line<'_>, row: &str) -> Result<(), ReadError> {
        if self.layout.is_none() {
            // A held line is a row if it is as long as this one and has only valid cells.
            let separator = self.parser.separator_of(row);
            let is_row = |held: &SizeLine| {
                let (fields, mut parser) = (|| separator.split(held.line().text), self.parser);
                fields().count() == separator.split(row).count()
                    && fields().all(|field| parser.state(field).is_ok())
            };
            self.release_rows(
                self.size_lines.iter().rposition(|it| !is_row(it)).map_or(0, |at| at + 1),
            )?;
        }
        self.add_row(line, row)
    }

    /// Adds the held lines from index `first` on as rows.
    fn release_rows(&mut self, first: usize) -> Result<(), ReadError> {
        let rows = self.size_lines.split_off(first);
        rows.iter().map(SizeLine::line).try_for_each(|line| self.add_row(line, line.text))
    }

    fn add_row(&mut self, line: Line<'_>, row: &str) -> Result<(), ReadError> {
        let (is_first, is_whole_line) = (self.layout.is_none(), row.len() == line.text.len());
        let layout = *self.layout.get_or_insert_with(|| {
            let separator = self.parser.separator_of(row);
            let field_count = separator.split(row).count();
            Layout { line: line.number, indent: line.indent, separator, field_count }
        });
        if is_first && is_whole_line {
            self.labels = ColumnLabels::of(line, layout.separator, self.parser)?;
            if let Some(labels) = &self.labels {
                let indent = layout.indent - labels.trimmed_fields;
                let field_count = layout.field_count + labels.trimmed_fields;
                self.layout = Some(Layout { indent, field_count, ..layout });
                return Ok(());
            }
        }
        // Leading tabs may be empty fields, which trimming the line has removed.
        let may_hide_fields =
            matches!(layout.separator, Separator::Mark('\t') | Separator::Nothing);
        if may_hide_fields && is_whole_line && line.indent != layout.indent {
            return Err(line.error(
                "this row is indented differently from the first; write out every dead cell",
            ));
        }
        let mut fields = layout.separator.split(row);
        let index_fields = match &mut self.labels {
            Some(labels) => labels.skip_index(&mut fields).map_err(|why| line.error(why))?,
            None => 0,
        };
        let state = |field: &str| {
            let at = field.as_ptr().addr() - line.text.as_ptr().addr();
            self.parser.state(field).map_err(|why| line.error_at(at, why))
        };
        let states = fields.map(state).collect::<Result<Vec<_>, _>>()?;
        if index_fields + states.len() != layout.field_count {
            return Err(line.error(format!(
                "this row has {} cells, but the row on line {} has {}",
                states.len(),
                layout.line,
                layout.field_count - index_fields
            )));
        }
        let y = grid::add_row(&mut self.size, 0, states.len() as u64, line)?;
        self.layers.push_row(y, states);
        Ok(())
    }

    fn finish(mut self) -> Result<Document, ReadError> {
        if self.layout.is_none() {
            self.release_rows(0)?;
        }
        if self.size.height == 0 {
            return Err(if self.labels.is_some() { ReadError::NoCells } else { ReadError::Empty });
        }
        SizeLine::check(&self.size_lines, self.size)?;
        let warnings = self.labels.iter().map(ColumnLabels::warning).collect();
        Ok(Document {
            is_board: true,
            warnings,
            ..Pattern::new(self.layers, self.size, None).into()
        })
    }
}
