//! MCell's files: settings on lines of their own, and runs on `#L` lines.

use super::rle::{Dialect, RunParser};
use super::setting::FileSettings;
use super::states::StateMapping;
use super::text::{Line, Lines, quoted};
use super::{Document, GridSuffix, ReadError};
use crate::rule::Rule;
use crate::world::{Edges, Offset, Pattern, Size};

/// A setting's value, and its line.
struct Entry {
    value: String,
    line: usize,
}

/// The lines that decide the rule. `#GOLLY` overrides the other two.
#[derive(Default)]
struct RuleLines {
    game: Option<Entry>,
    rule: Option<Entry>,
    golly: Option<Entry>,
}

/// The start of the `#RULE` line that defines HistoricalLife in the game "Rules table". The extended
/// form, which has further states, continues with a comma.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
/// Life, in the same game.
const LIFE_AS_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

impl RuleLines {
    /// Resolves the rule, and returns the parser for the cells.
    fn begin_body(
        &self,
        setting: &mut FileSettings,
        chosen: Option<Rule>,
    ) -> Result<RunParser, ReadError> {
        if let (None, Some(Entry { value, line })) = (&self.golly, &self.rule) {
            let meaning = match value.strip_prefix(HISTORICAL_LIFE) {
                Some("") => Some(("LifeHistory", StateMapping::OddIsAlive)),
                Some(_) => Some(("LifeHistory", StateMapping::ExtendedHistoricalLife)),
                None => (value == LIFE_AS_TABLE).then_some(("Life", StateMapping::AnyIsAlive)),
            };
            if let Some((rule, meaning)) = meaning {
                setting.read_rule(rule, *line)?;
                return Ok(RunParser::new(setting.states_meaning(meaning), Dialect::MCell));
            }
        }
        let is_known = |game: &&Entry| {
            ["life", "generations", "larger than life"]
                .contains(&game.value.to_ascii_lowercase().as_str())
        };
        let named = match (&self.golly, self.game.as_ref().filter(|game| !is_known(game))) {
            (Some(golly), _) => Some(golly),
            (None, None) => self.rule.as_ref(),
            (None, Some(_)) if chosen.is_some() => None,
            (None, Some(Entry { value, line })) => {
                let problem = format!(
                    "MCell's {} rules are not supported; the rule must be Life, Generations, \
                     Larger than Life, HistoricalLife, or a rule table named by #GOLLY or --rule",
                    quoted(value)
                );
                return Err(ReadError::OnLine { line: *line, problem });
            }
        };
        if let Some(&Entry { ref value, line }) = named {
            setting.read_rule(value, line)?;
        }
        let states = match setting.names_two_states() {
            true => setting.states_meaning(StateMapping::AnyIsAlive),
            false => setting.states(),
        };
        Ok(RunParser::new(states, Dialect::MCell))
    }
}

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let (mut setting, mut rule_lines) = (FileSettings::new(chosen_rule), RuleLines::default());
    let (mut body, mut board, mut edges) = (None, None, Edges::Bounded);
    while let Some(line) = lines.next_line()? {
        let (tag, value) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
        let entry = || Some(Entry { value: value.trim().to_owned(), line: line.number });
        match tag.to_ascii_uppercase().as_str() {
            "#L" => {
                let body = match &mut body {
                    Some(body) => body,
                    None => body.insert(rule_lines.begin_body(&mut setting, chosen_rule)?),
                };
                body.read(line.after(tag.len()))?;
                lines.budget().check_memory(body.bytes())?;
            }
            "#GAME" | "#RULE" | "#GOLLY" if body.is_some() => {
                return Err(line.error("the rule must come before the cells"));
            }
            "#GAME" => rule_lines.game = entry(),
            // Only unsupported rules are long enough to continue on a second line.
            "#RULE" => rule_lines.rule = rule_lines.rule.or_else(entry),
            "#GOLLY" => rule_lines.golly = entry(),
            "#BOARD" => board = read_board(line, value)?,
            "#WRAP" => {
                edges = match value.trim() {
                    "0" => Edges::Bounded,
                    "1" => Edges::Torus,
                    other => {
                        return Err(
                            line.error(format!("#WRAP must be 0 or 1, not {}", quoted(other)))
                        );
                    }
                };
            }
            "#D" | "#C" | "#N" | "#O" => setting.credits.read(line),
            "#DIV" if value.contains("act=1") => {
                lines.warn("MCell's diversity settings (#DIV) are ignored")
            }
            _ if tag.starts_with('#') => {}
            _ => return Err(line.unexpected(0, "every line of an MCell file must start with '#'")),
        }
    }
    let body = body.map_or_else(|| rule_lines.begin_body(&mut setting, chosen_rule), Ok)?;
    let mut pattern = Pattern::new(body.finish()?, Size::default(), None);
    if let Some(size) = board {
        setting.grid = Some(GridSuffix::new(size, edges));
        pattern.outline.position = pattern.outline.content.map(|cells| position(cells.size, size));
    }
    Ok(setting.into_document(pattern))
}

/// A board of 0x0 is unbounded.
fn read_board(line: Line<'_>, value: &str) -> Result<Option<Size>, ReadError> {
    let board = (value.trim() != "0x0").then(|| value.parse());
    board.transpose().map_err(|error| line.error(format!("#BOARD: {error}")))
}

/// MCell centres a pattern on its board, and leaves any odd cell of margin on the left and on top.
fn position(pattern: Size, board: Size) -> Offset {
    let along =
        |own: u32, side: u32| i64::from(side.saturating_sub(own).div_ceil(2)) - i64::from(side / 2);
    Offset { x: along(pattern.width, board.width), y: along(pattern.height, board.height) }
}
