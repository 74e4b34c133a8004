//! apgcodes, the names that censuses give to objects: `xq4_153` is a glider.
//!
//! Under a Generations rule further layers follow, each after an underscore: the dying cells, and
//! then the binary digits of each one's number of remaining dying states.

use std::collections::BTreeMap;

use super::setting::FileSettings;
use super::text::{Line, Lines};
use super::{Document, ReadError};
use crate::rule::Rule;
use crate::world::{Offset, Pattern, Run, Size, SparseLayers};

/// Rows in a strip, one for each bit of a base-32 digit.
const STRIP: usize = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The digit value that represents an underscore, which separates layers.
const NEXT_LAYER: usize = DIGITS.len();

pub(crate) fn is_code(text: &str) -> bool {
    cells_start(text).is_some()
}

/// The byte offset just after a prefix such as `xp15_`.
fn cells_start(text: &str) -> Option<usize> {
    let number = text.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < number.len() && rest.starts_with('_')).then(|| text.len() - rest.len() + 1)
}

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let line = lines.next_line()?.ok_or(ReadError::Empty)?;
    let mut setting = FileSettings::new(chosen_rule);
    // A census writes the rule after the code.
    let (code, rule) = line.text.split_once('/').unwrap_or((line.text, ""));
    if !rule.is_empty() {
        setting.read_rule(rule, line.number)?;
    }
    let cells = decode(Line { text: code, ..line }, setting.effective_rule())?;
    if let Some(line) = lines.next_line()? {
        return Err(line.error("unexpected text after the apgcode; a file can hold only one"));
    }
    Ok(setting.into_document(Pattern::new(cells, Size::default(), None)))
}

/// The bit mask of the layers in which a cell is set, under a rule with `states` states.
fn layers_of(state: u8, states: u32) -> u32 {
    if state == 1 { 1 } else { 2 | (states - 1 - u32::from(state)) << 2 }
}

fn decode(line: Line<'_>, rule: Rule) -> Result<SparseLayers, ReadError> {
    const HINT: &str = "an apgcode's cells are written with digits and lowercase letters";
    /// Keeps the object within the maximum world size, and bounds its memory use.
    const MAX_CODE_LENGTH: usize = 1 << 18;
    if line.text.len() > MAX_CODE_LENGTH {
        return Err(line.error(format!("an apgcode is limited to {MAX_CODE_LENGTH} characters")));
    }
    let start = cells_start(line.text).unwrap_or_default();
    let mut digits = line.text.bytes().enumerate().skip(start).map(|(at, mark)| match mark {
        b'_' => Ok(NEXT_LAYER),
        _ => {
            DIGITS.iter().position(|&digit| digit == mark).ok_or_else(|| line.unexpected(at, HINT))
        }
    });
    let (mut cells, mut layer, mut x, mut top) = (BTreeMap::<_, u32>::new(), 0, 0, 0);
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            column @ 0..32 => {
                for row in (0..STRIP).filter(|row| column >> row & 1 == 1) {
                    *cells.entry([top + row, x]).or_default() |= 1 << layer.min(31);
                }
                x += 1;
            }
            32 => x += 2,
            33 => x += 3,
            34 => {
                let count = digits.next().transpose()?.filter(|&count| count != NEXT_LAYER);
                x += 4 + count
                    .ok_or_else(|| line.error("the apgcode ends in 'y', which needs a count"))?;
            }
            NEXT_LAYER => (layer, x, top) = (layer + 1, 0, 0),
            _ => (x, top) = (0, top + STRIP),
        }
    }
    if cells.is_empty() {
        return Err(line.error("the apgcode has no live cell"));
    }
    let mut layers = SparseLayers::default();
    for ([y, x], set) in cells {
        let mut states = (1..rule.states()).map(|state| state as u8);
        let state =
            states.find(|&state| layers_of(state, rule.states()) == set).ok_or_else(|| {
                line.error(format!(
                    "the apgcode's layers put cell {x},{y} in a state that {rule} does not have; \
                     specify the Generations rule that the code belongs to"
                ))
            })?;
        layers.push(y as u32, &[Run { start: x as u32, end: x as u32 + 1, state }]);
    }
    Ok(layers)
}

/// Encodes (position, state) pairs in their given orientation, without the apgcode's prefix.
pub(crate) fn encode(cells: impl Iterator<Item = (Offset, u8)> + Clone, states: u32) -> String {
    let corner = cells.clone().map(|(place, _)| place).reduce(Offset::min).unwrap_or_default();
    let used = cells.clone().fold(1, |all, (_, state)| all | layers_of(state, states));
    let encode_layer = |layer: u32| {
        let set = cells.clone().filter(|&(_, state)| layers_of(state, states) >> layer & 1 == 1);
        encode_layer(set.map(|(place, _)| place - corner))
    };
    (0..=used.ilog2()).map(encode_layer).collect::<Vec<_>>().join("_")
}

fn encode_layer(places: impl Iterator<Item = Offset>) -> String {
    /// The maximum number of blank columns that one 'y' and its count encode.
    const MAX_GAP: usize = 39;
    // One integer for the strip, the column and the row sorts much faster than three.
    let key = |Offset { x, y }| {
        (y as u64 / STRIP as u64) << 32 | (x as u64) << 3 | (y as u64 % STRIP as u64)
    };
    let mut cells: Vec<u64> = places.map(key).collect();
    cells.sort_unstable();
    let (mut text, mut last_strip, mut next_x) = (String::new(), 0, 0);
    for column in cells.chunk_by(|a, b| a >> 3 == b >> 3) {
        let [strip, x] = [column[0] >> 32, u64::from(column[0] as u32 >> 3)].map(|it| it as usize);
        if strip > last_strip {
            text.extend(std::iter::repeat_n('z', strip - last_strip));
            next_x = 0;
        }
        let mut gap = x - next_x;
        while gap > 0 {
            let blanks = gap.min(MAX_GAP);
            match blanks {
                1 => text.push('0'),
                2 => text.push('w'),
                3 => text.push('x'),
                _ => text.extend(['y', DIGITS[blanks - 4].into()]),
            }
            gap -= blanks;
        }
        text.push(DIGITS[column.iter().map(|cell| 1 << (cell & 7)).sum::<usize>()].into());
        (last_strip, next_x) = (strip, x + 1);
    }
    if text.is_empty() { "0".to_owned() } else { text }
}
