//! The lines of an RLE that come before its cells.

use crate::format::ReadError;
use crate::format::setting::Setting;
use crate::format::text::{self, Line, quoted};
use crate::rule::Rule;
use crate::world::{Offset, Size};

#[derive(Default)]
pub struct Header {
    pub size: Size,
    pub position: Option<Offset>,
    pub setting: Setting,
    /// The last rule named, and its line. Another may yet take its place.
    spelling: Option<(String, usize)>,
}

pub fn is_header(line: Line<'_>) -> bool {
    line.text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

impl Header {
    pub fn new(chosen_rule: Option<Rule>) -> Self {
        Self { setting: Setting::new(chosen_rule), ..Self::default() }
    }

    /// Reads a comment, or the line that starts with `x =`.
    pub fn read(&mut self, line: Line<'_>) -> Result<(), ReadError> {
        let spelling = if let Some(fields) = line.text.strip_prefix("#CXRLE") {
            self.read_extensions(fields).map(|()| None)
        } else if is_header(line) {
            self.read_fields(line.text)
        } else {
            Ok(line.text.strip_prefix("#r "))
        };
        if let Some(spelling) = spelling.map_err(|problem| line.error(problem))? {
            self.spelling = Some((spelling.to_owned(), line.number));
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), ReadError> {
        let Some((spelling, line)) = self.spelling.take() else { return Ok(()) };
        self.setting.read_rule(&spelling).map_err(|problem| ReadError::OnLine { line, problem })
    }

    fn read_extensions(&mut self, fields: &str) -> Result<(), String> {
        let fields = fields.split_whitespace().collect::<Vec<_>>().join(" ");
        let fields = fields.replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for (key, value) in fields.split(' ').filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("pos") {
                let position = value
                    .split_once(',')
                    .and_then(|(x, y)| Some(Offset { x: x.parse().ok()?, y: y.parse().ok()? }));
                let malformed = || format!("Pos must be two whole numbers, not {}", quoted(value));
                self.position = Some(position.ok_or_else(malformed)?);
            } else if key.eq_ignore_ascii_case("gen") {
                self.setting.read_generation("Gen", value)?;
            }
        }
        Ok(())
    }

    /// Reads `x = 3, y = 3, rule = ...` and returns the rule, which may have commas of its own.
    fn read_fields<'a>(&mut self, text: &'a str) -> Result<Option<&'a str>, String> {
        let malformed = || "the header's form is x = 3, y = 3, rule = B3/S23".to_owned();
        let (sides, rule) = match text.to_ascii_lowercase().find("rule") {
            Some(at) => (
                &text[..at],
                Some(text[at + 4..].trim_start().strip_prefix('=').ok_or_else(malformed)?),
            ),
            None => (text, None),
        };
        let sides = sides.to_ascii_lowercase().replace(|c: char| c.is_whitespace() || c == ',', "");
        let (width, height) = sides
            .strip_prefix("x=")
            .and_then(|rest| rest.split_once("y="))
            .ok_or_else(malformed)?;
        let side = |digits: &str| match digits.parse() {
            Ok(side @ 0..=Size::MAX_SIDE) => Ok(side),
            _ if !digits.is_empty() && digits.bytes().all(|c| c.is_ascii_digit()) => {
                Err(text::too_large())
            }
            _ => Err(malformed()),
        };
        self.size = Size::new(side(width)?, side(height)?);
        Ok(rule.map(str::trim).filter(|rule| !rule.is_empty()))
    }
}
