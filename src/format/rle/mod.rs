//! Run-length encoded patterns, with Golly's extensions for position, generation and edges.

mod header;
mod write;

pub use header::is_header;
pub use write::write;

use super::text::{self, Line};
use super::{Document, ReadError};
use crate::rule::Rule;
use crate::world::{Pattern, Size, SparseCells};

pub const B0_WARNING: &str =
    "Golly stores B0 worlds inverted in some generations, so it reads this RLE differently";

/// Whether a line looks like the cells of an RLE that has no header.
pub fn could_be_body(line: Line<'_>) -> bool {
    let (cells, end) =
        line.text.split_once('!').map_or((line.text, false), |(cells, _)| (cells, true));
    let has_runs = end
        || cells.contains(['$', 'b'])
        || (cells.contains('o') && cells.contains(char::is_numeric));
    has_runs && Line { text: cells, ..line }.is_mostly("0123456789bo$.A")
}

/// With a `chosen_rule`, the file's own is not needed and so need not be understood.
pub fn read(lines: &[Line<'_>], chosen_rule: Option<Rule>) -> Result<Document, ReadError> {
    let is_content = |line: &Line<'_>| !line.text.is_empty() && !line.text.starts_with('#');
    let body_start = match lines.iter().position(is_content) {
        Some(first) => first + usize::from(is_header(lines[first])),
        None => lines.len(),
    };
    let header = header::read(&lines[..body_start], chosen_rule)?;

    let mut body = Body::default();
    for &line in lines[body_start..].iter().filter(|line| is_content(line)) {
        if body.read_line(line)? == Reading::Ended {
            break;
        }
        if body.count.is_some()
            && lines
                .iter()
                .rfind(|line| is_content(line))
                .is_some_and(|last| last.number == line.number)
        {
            return Err(line.error("the file ends in the middle of a run"));
        }
    }

    let extent = body
        .cells
        .bounds()
        .map_or(Size::default(), |bounds| Size::new(bounds.right(), bounds.bottom()));
    let size = if header.size.holds(extent) { header.size } else { extent };
    let mut warnings = Vec::new();
    if header.rule.is_some_and(Rule::fills_empty_space) {
        warnings.push(B0_WARNING.to_owned());
    }
    Ok(Document {
        body: Pattern { size, position: header.position, cells: body.cells, seats: None }.into(),
        rule: header.rule,
        size: header.grid.map(|grid| grid.size),
        edges: header.grid.map(|grid| grid.edges),
        generation: header.generation,
        warnings,
    })
}

#[derive(PartialEq)]
enum Reading {
    GoesOn,
    Ended,
}

#[derive(Default)]
struct Body {
    cells: SparseCells,
    x: u32,
    y: u32,
    /// The digits so far, which may go on in the next line.
    count: Option<u32>,
}

impl Body {
    fn read_line(&mut self, line: Line<'_>) -> Result<Reading, ReadError> {
        for (at, mark) in line.text.char_indices() {
            let within_limit = |extent: u32| match extent {
                0..=Size::MAX_SIDE => Ok(extent),
                _ => Err(line.error_at(at, text::too_large())),
            };
            if let Some(digit) = mark.to_digit(10) {
                self.count = Some(within_limit(self.count.unwrap_or(0) * 10 + digit)?);
                continue;
            }
            if mark.is_whitespace() {
                continue;
            }
            let count = self.count.take().unwrap_or(1);
            match mark {
                'b' | '.' => self.x = within_limit(self.x + count)?,
                'o' | 'A' => {
                    within_limit(self.y + 1)?;
                    self.cells.push(self.y, self.x..within_limit(self.x + count)?);
                    self.x += count;
                }
                '$' if count == 0 => {
                    return Err(line.error_at(at, "a count of 0 rows means nothing"));
                }
                '$' => (self.x, self.y) = (0, within_limit(self.y + count)?),
                '!' => return Ok(Reading::Ended),
                'B'..='X' | 'p'..='y' if !line.text.contains([' ', '=']) => {
                    return Err(line.error_at(at, format!("{mark:?} stands for a state that the rule lacks; it has only 'b' and 'o'")));
                }
                _ => {
                    return Err(line.error_at(
                        at,
                        format!(
                            "unexpected {mark:?}; an RLE body has counts, 'b', 'o', '$' and '!'"
                        ),
                    ));
                }
            }
        }
        Ok(Reading::GoesOn)
    }
}
