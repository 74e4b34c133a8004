//! Life 1.06: the coordinates of one live cell on each line.

use super::scatter::{self, Scatter};
use super::setting::FileSettings;
use super::text::{Lines, quoted};
use super::{Document, ReadError};
use crate::rule::Rule;

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let (mut setting, mut cells) = (FileSettings::new(chosen_rule), Scatter::default());
    while let Some(line) = lines.next_line()? {
        match scatter::coordinates(line.text) {
            Some(place) => cells.set(place.x, place.y),
            None if let Some(rule) = line.text.strip_prefix("#R ") => {
                setting.read_rule(rule, line.number).map(Ok)?
            }
            None if line.starts_with("#Life") => Ok(()),
            None if line.text.starts_with('#') => {
                setting.credits.read(line);
                Ok(())
            }
            None => Err(format!(
                "a Life 1.06 line must be two whole numbers, as in -3 7, not {}",
                quoted(line.text)
            )),
        }
        .map_err(|problem| line.error(problem))?;
        lines.budget().check_memory(cells.bytes())?;
    }
    Ok(setting.into_document(cells.into_pattern()))
}
