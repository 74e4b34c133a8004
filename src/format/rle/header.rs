//! The lines of an RLE that come before its cells.

use crate::format::text::{self, Line};
use crate::format::{MAX_GENERATION, ReadError};
use crate::rule::Rule;
use crate::world::{Edges, Offset, Size};

#[derive(Default)]
pub struct Header {
    pub size: Size,
    pub position: Option<Offset>,
    pub generation: u64,
    pub rule: Option<Rule>,
    pub grid: Option<Grid>,
}

/// The world that follows a rule's colon.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: Size,
    pub edges: Edges,
}

pub fn is_header(line: Line<'_>) -> bool {
    line.text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

pub fn read(lines: &[Line<'_>], chosen_rule: Option<Rule>) -> Result<Header, ReadError> {
    let mut header = Header::default();
    let mut spelling = None;
    for &line in lines {
        if let Some(fields) = line.text.strip_prefix("#CXRLE") {
            header.read_extensions(fields).map_err(|problem| line.error(problem))?;
        } else if let Some(rule) = line.text.strip_prefix("#r ") {
            spelling = Some((line, rule));
        } else if is_header(line) {
            let rule = header.read_fields(line.text).map_err(|problem| line.error(problem))?;
            spelling = rule.map(|rule| (line, rule)).or(spelling);
        }
    }
    if let Some((line, spelling)) = spelling {
        let (rule, grid) = match spelling.rsplit_once(':') {
            Some((rule, grid)) if grid.trim_start().starts_with(char::is_alphabetic) => {
                (rule, Some(grid.trim()))
            }
            _ => (spelling, None),
        };
        header.grid =
            grid.map(read_grid).transpose().map_err(|problem| line.error(problem))?.flatten();
        header.rule = match (rule.parse(), chosen_rule) {
            (Err(error), None) => return Err(line.error(error)),
            (rule, _) => rule.ok(),
        };
    }
    Ok(header)
}

impl Header {
    fn read_extensions(&mut self, fields: &str) -> Result<(), String> {
        let fields = fields.split_whitespace().collect::<Vec<_>>().join(" ");
        let fields = fields.replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for (key, value) in fields.split(' ').filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("pos") {
                let position = value
                    .split_once(',')
                    .and_then(|(x, y)| Some(Offset { x: x.parse().ok()?, y: y.parse().ok()? }));
                self.position =
                    Some(position.ok_or(format!("Pos must be two whole numbers, not {value:?}"))?);
            } else if key.eq_ignore_ascii_case("gen") {
                let generation = value
                    .replace(',', "")
                    .parse()
                    .ok()
                    .filter(|&generation| generation <= MAX_GENERATION);
                self.generation = generation
                    .ok_or(format!("Gen must be from 0 to {MAX_GENERATION}, not {value:?}"))?;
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

/// Reads `T10,8` and the like. An unbounded grid gives `None`.
fn read_grid(text: &str) -> Result<Option<Grid>, String> {
    let unsupported = |what| Err(format!("{what} (:{text}) is not supported; only :T and :P are"));
    let mut letters = text.chars();
    let edges = match letters.next().map(|letter| letter.to_ascii_uppercase()) {
        Some('T') => Edges::Torus,
        Some('P') => Edges::Bounded,
        Some('K') => return unsupported("a Klein bottle"),
        Some('C') => return unsupported("a cross-surface"),
        Some('S') => return unsupported("a sphere"),
        _ => return unsupported("this kind of grid"),
    };
    let sides = letters.as_str().trim();
    if sides.contains(['+', '-']) {
        return Err(format!("a torus with shifted edges (:{text}) is not supported"));
    }
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    match [width, height].map(|side| side.trim().trim_start_matches('0').is_empty()) {
        [true, true] => Ok(None),
        [false, false] => match format!("{width}x{height}").parse() {
            Ok(size) => Ok(Some(Grid { size, edges })),
            Err(_) => Err(format!(
                "the sides in :{text} must be whole numbers from 1 to {}",
                Size::MAX_SIDE
            )),
        },
        _ => Err(format!("a grid with one infinite side (:{text}) is not supported")),
    }
}
