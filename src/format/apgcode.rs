//! apgcodes, the names that censuses give to objects: `xq4_153` is a glider.

use super::setting::Setting;
use super::text::{Line, Lines};
use super::{Document, ReadError};
use crate::rule::Rule;
use crate::world::{Pattern, Size, SparseCells, SparseLayers};

/// Rows in a strip, one for each bit of a base-32 digit.
const STRIP: usize = 5;

pub fn is_code(text: &str) -> bool {
    cells_start(text).is_some()
}

/// The byte that follows a prefix such as `xp15_`.
fn cells_start(text: &str) -> Option<usize> {
    let number = text.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < number.len() && rest.starts_with('_')).then(|| text.len() - rest.len() + 1)
}

pub fn read(lines: &mut Lines<'_>, chosen_rule: Option<Rule>) -> Result<Document, ReadError> {
    let line = lines.next_line()?.ok_or(ReadError::Empty)?;
    let mut setting = Setting::new(chosen_rule);
    // A census writes the rule after the code.
    let (code, rule) = line.text.split_once('/').unwrap_or((line.text, ""));
    if !rule.is_empty() {
        setting.read_rule(rule).map_err(|problem| line.error(problem))?;
    }
    let cells = decode(Line { text: code, ..line })?;
    if let Some(line) = lines.next_line()? {
        return Err(line.error("an apgcode stands alone, and this follows one"));
    }
    Ok(setting.around(Pattern::new(SparseLayers::two_state(cells, None), Size::default(), None)))
}

fn decode(line: Line<'_>) -> Result<SparseCells, ReadError> {
    const HINT: &str = "the cells of a two-state apgcode are digits and small letters";
    /// Keeps the object within the largest world, and its cells in little memory.
    const LONGEST: usize = 1 << 18;
    if line.text.len() > LONGEST {
        return Err(line.error(format!("an apgcode is limited to {LONGEST} characters")));
    }
    let start = cells_start(line.text).unwrap_or_default();
    let mut digits = line.text.bytes().enumerate().skip(start).map(|(at, mark)| match mark {
        b'0'..=b'9' => Ok(u32::from(mark - b'0')),
        b'a'..=b'z' => Ok(u32::from(mark - b'a') + 10),
        _ => Err(line.unexpected(at, HINT)),
    });
    let (mut live, mut x, mut top) = (Vec::new(), 0, 0);
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            column @ 0..32 => {
                live.extend(
                    (0..STRIP).filter(|row| column >> row & 1 == 1).map(|row| (top + row, x)),
                );
                x += 1;
            }
            32 => x += 2,
            33 => x += 3,
            34 => {
                let unfinished = || line.error("the apgcode ends in 'y', which needs a count");
                x += 4 + digits.next().ok_or_else(unfinished)??;
            }
            _ => (x, top) = (0, top + STRIP),
        }
    }
    if live.is_empty() {
        return Err(line.error("the apgcode has no live cell"));
    }
    live.sort_unstable();
    let mut cells = SparseCells::default();
    live.into_iter().for_each(|(y, x)| cells.push(y as u32, x..x + 1));
    Ok(cells)
}
