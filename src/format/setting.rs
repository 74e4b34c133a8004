//! What Golly's formats say about the world around a pattern: rule, grid and generation.

use super::text::quoted;
use super::{Document, MAX_GENERATION};
use crate::rule::Rule;
use crate::world::{Edges, Pattern, Size};

pub const B0_WARNING: &str =
    "Golly stores B0 worlds inverted in some generations, so it reads this file differently";

#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// The user's rule. With one, the file's own need not be understood.
    chosen_rule: Option<Rule>,
    rule: Option<Rule>,
    grid: Option<Grid>,
    generation: u64,
    rules_read: u32,
}

/// The world that follows a rule's colon.
#[derive(Clone, Copy)]
struct Grid {
    size: Size,
    edges: Edges,
}

impl Setting {
    pub fn new(chosen_rule: Option<Rule>) -> Self {
        Self { chosen_rule, ..Self::default() }
    }

    /// Reads `B3/S23:T10,8` and the like.
    pub fn read_rule(&mut self, spelling: &str) -> Result<(), String> {
        // A rule is slow to read for its length, so a file of nothing else could take minutes.
        self.rules_read += 1;
        if self.rules_read > 100 {
            return Err("the file names a rule more than the limit of 100 times".to_owned());
        }
        let (rule, grid) = match spelling.rsplit_once(':') {
            Some((rule, grid)) if grid.trim_start().starts_with(char::is_alphabetic) => {
                (rule, Some(grid.trim()))
            }
            _ => (spelling, None),
        };
        self.grid = grid.map(read_grid).transpose()?.flatten();
        self.rule = match (rule.parse(), self.chosen_rule) {
            (Err(error), None) => return Err(format!("{error}")),
            (rule, _) => rule.ok(),
        };
        Ok(())
    }

    pub fn read_generation(&mut self, name: &str, digits: &str) -> Result<(), String> {
        let generation = digits.trim().replace(',', "").parse().ok();
        self.generation =
            generation.filter(|&number| number <= MAX_GENERATION).ok_or_else(|| {
                format!("{name} must be from 0 to {MAX_GENERATION}, not {}", quoted(digits.trim()))
            })?;
        Ok(())
    }

    /// The rule that the cells will run under.
    pub fn rule_in_force(&self) -> Rule {
        self.chosen_rule.or(self.rule).unwrap_or(Rule::LIFE)
    }

    /// What is wrong with a state that is written as `text` and that the rule does not have.
    pub fn lacking_state(&self, text: &str) -> String {
        let rule = self.rule_in_force();
        let last = rule.states() - 1;
        format!("'{text}' stands for a state that the rule lacks; {rule} has only 0 to {last}")
    }

    pub fn around(self, pattern: Pattern) -> Document {
        let is_inverted = self.rule.is_some_and(Rule::fills_empty_space);
        Document {
            rule: self.rule,
            size: self.grid.map(|grid| grid.size),
            edges: self.grid.map(|grid| grid.edges),
            generation: self.generation,
            warnings: Vec::from_iter(is_inverted.then(|| B0_WARNING.to_owned())),
            ..pattern.into()
        }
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
