//! Life 1.05: blocks of `.` and `*`, each at the position that its `#P` line gives.

use super::scatter::{self, Scatter};
use super::setting::FileSettings;
use super::text::{Lines, quoted};
use super::{Document, ReadError, cells};
use crate::rule::Rule;
use crate::world::Offset;

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let (mut setting, mut cells) = (FileSettings::new(chosen_rule), Scatter::default());
    let mut next_row = Offset::default();
    while let Some(line) = lines.next_line()? {
        let (tag, value) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
        match tag {
            // With more on the line, it is a pattern's name, as in an RLE.
            "#N" if value.is_empty() => setting.read_rule("B3/S23", line.number).map(Ok)?,
            "#R" | "#r" => setting.read_rule(value, line.number).map(Ok)?,
            "#P" if value.is_empty() => Ok(()),
            _ if let Some(place) = line.text.strip_prefix("#P") => scatter::coordinates(place)
                .map(|place| next_row = place)
                .ok_or_else(|| format!("#P takes two whole numbers, not {}", quoted(place.trim()))),
            _ if tag.eq_ignore_ascii_case("#Life") => Ok(()),
            _ if tag.starts_with('#') => {
                setting.credits.read(line);
                Ok(())
            }
            _ => {
                line.expect_only(
                    cells::ALPHABET,
                    "a Life 1.05 block may contain only '.' and '*'",
                )?;
                let Offset { x: left, y } = next_row;
                next_row.y = y.saturating_add(1);
                let mut live = line.text.bytes().zip(0..).filter(|&(mark, _)| mark != b'.');
                live.try_for_each(|(_, x)| cells.set(left.saturating_add(x), y))
            }
        }
        .map_err(|problem| line.error(problem))?;
        lines.budget().check_memory(cells.bytes())?;
    }
    Ok(setting.into_document(cells.into_pattern()))
}
