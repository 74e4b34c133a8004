//! The lines of an RLE that come before its cells.

use super::body::{Dialect, RunParser};
use super::{MANY_STATES, TWO_STATES};
use crate::format::setting::{FileSettings, read_position};
use crate::format::text::{self, Line, quoted};
use crate::format::{ReadError, scatter};
use crate::rule::Rule;
use crate::world::{Offset, Size};

#[derive(Default)]
pub(crate) struct RleHeader {
    pub size: Size,
    pub position: Option<Offset>,
    pub setting: FileSettings,
    /// The last rule named, and its line. A later line may override it.
    notation: Option<(String, usize)>,
}

pub(crate) fn is_header(line: Line<'_>) -> bool {
    !line.is_continuation
        && line.text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// The length of the header on `line`. The cells follow it if a web page has joined the lines.
pub(super) fn length_in(line: Line<'_>) -> Result<usize, ReadError> {
    let Some(row_end) = line.text.find(['$', '!']) else { return Ok(line.text.len()) };
    let last_sign = line.text[..row_end].rfind('=').unwrap_or_default();
    // The cells start with the word that ends the first row, or with runs directly before it.
    let is_runs = |word: &str| {
        [TWO_STATES, MANY_STATES].iter().any(|it| it.first_invalid_byte(word).is_none())
            && !word.ends_with(|c: char| c.is_ascii_digit())
    };
    let mut length = None;
    let mut rest = line.text[last_sign + 1..row_end].trim_start();
    while let Some((before, word)) = rest.rsplit_once(char::is_whitespace)
        && (length.is_none() || is_runs(word))
    {
        rest = before.trim_end();
        length = Some(rest.as_ptr().addr() + rest.len() - line.text.as_ptr().addr());
    }
    length.ok_or_else(|| {
        line.error("the header is joined to the cells; put a space or a line break between them")
    })
}

impl RleHeader {
    pub(crate) fn new(chosen_rule: Option<Rule>) -> Self {
        Self { setting: FileSettings::new(chosen_rule), ..Self::default() }
    }

    /// Reads a comment, or the line that starts with `x =`.
    pub(crate) fn read(&mut self, line: Line<'_>) -> Result<(), ReadError> {
        let tag = |tag: &str| line.text.strip_prefix(tag).filter(|_| !line.is_continuation);
        let notation = if let Some(fields) = tag("#CXRLE") {
            self.read_extensions(fields).map(|()| None)
        } else if is_header(line) {
            self.read_fields(line)
        } else if let Some(rule) = tag("#r ") {
            Ok(Some(rule))
        } else {
            // XLife's position lines are not kept as comments.
            if tag("#P ").or(tag("#R ")).and_then(scatter::coordinates).is_none() {
                self.setting.credits.read(line);
            }
            Ok(None)
        };
        if let Some(notation) = notation.map_err(|problem| line.error(problem))? {
            self.notation = Some((notation.to_owned(), line.number));
        }
        Ok(())
    }

    /// Resolves the rule, and returns the parser for the cells that follow.
    pub(crate) fn begin_body(&mut self) -> Result<RunParser, ReadError> {
        // A table above the pattern is its rule, unless the header names another.
        let tables = &self.setting.tables;
        let last_table = tables.last().map(|table| (table.name.clone(), table.first_line));
        if let Some((notation, line)) = self.notation.take().or(last_table) {
            let name = notation.split(':').next().unwrap_or_default().trim();
            let is_above = tables.iter().any(|table| table.name.eq_ignore_ascii_case(name));
            self.setting.announces_table |= is_above;
            self.setting.read_rule(&notation, line)?;
        }
        let states = self.setting.states();
        let has_two_states = states.are_two() || self.setting.names_two_states();
        Ok(RunParser::new(states, Dialect::Rle { has_two_states }))
    }

    fn read_extensions(&mut self, fields: &str) -> Result<(), String> {
        let fields = fields.split_whitespace().collect::<Vec<_>>().join(" ");
        let fields = fields.replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for (key, value) in fields.split(' ').filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("pos") {
                self.position = Some(read_position("Pos", value)?);
            } else if key.eq_ignore_ascii_case("gen") {
                self.setting.read_generation("Gen", value)?;
            } else if key.eq_ignore_ascii_case("table") {
                self.setting.announces_table = true;
            }
        }
        Ok(())
    }

    /// Reads `x = 3, y = 3, rule = ...` and returns the rule.
    fn read_fields<'a>(&mut self, line: Line<'a>) -> Result<Option<&'a str>, String> {
        let malformed = || "the header must have the form x = 3, y = 3, rule = B3/S23".to_owned();
        let side = |value: &str| {
            let (is_negative, digits) = (value.starts_with('-'), value.trim_start_matches('-'));
            match digits.replace([' ', ','], "") {
                digits if digits.is_empty() || !digits.bytes().all(|c| c.is_ascii_digit()) => {
                    Err(malformed())
                }
                _ if is_negative => Ok(0),
                digits => digits
                    .parse()
                    .ok()
                    .filter(|&side| side <= Size::MAX_SIDE)
                    .ok_or_else(text::too_large),
            }
        };
        let (mut width, mut height, mut rule, mut unknown) = (None, None, None, None);
        for Field { key, value } in fields(line.text) {
            match key.to_ascii_lowercase().as_str() {
                "x" => width = Some(side(value)?),
                "y" => height = Some(side(value)?),
                "rule" => rule = Some(value).filter(|rule| !rule.is_empty()),
                "h" | "v" | "gen" => {}
                _ => unknown = unknown.or(Some(key)),
            }
        }
        // An unknown key may be a mistyped `rule`.
        self.setting.warnings.extend(unknown.map(|key| {
            format!("line {}: the header's key {} is ignored", line.number, quoted(key))
        }));
        self.size = Size::new(width.ok_or_else(malformed)?, height.ok_or_else(malformed)?);
        Ok(rule)
    }
}

struct Field<'a> {
    key: &'a str,
    value: &'a str,
}

/// Splits a header at its keys, because a rule may have commas of its own.
fn fields(text: &str) -> Vec<Field<'_>> {
    let is_separator = |c: char| c == ',' || c.is_whitespace();
    let keys = text.match_indices('=').filter_map(|(sign, _)| {
        let up_to_sign = text[..sign].trim_end();
        let before = up_to_sign.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let key = &up_to_sign[before.len()..];
        // A double `=` is the padding of a MAP rule.
        (!key.is_empty() && !text[sign + 1..].starts_with('=')).then_some((before.len(), key, sign))
    });
    let keys: Vec<_> = keys.collect();
    let ends = keys.iter().skip(1).map(|&(start, ..)| start).chain([text.len()]);
    let field = |(&(_, key, sign), end)| Field {
        key,
        value: text[sign + 1..end].trim_matches(is_separator),
    };
    keys.iter().zip(ends).map(field).collect()
}
