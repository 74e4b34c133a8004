//! What Golly's formats say about the world around a pattern: rule, grid, generation and credits.

use super::credits::Collector;
use super::states::{Meaning, States};
use super::text::quoted;
use super::{Document, MAX_GENERATION};
use crate::rule::Rule;
use crate::world::{Edges, Pattern, Size};

pub const B0_WARNING: &str =
    "Golly stores B0 worlds inverted in some generations, so it reads this file differently";

#[derive(Default)]
pub struct Setting {
    /// The user's rule. With one, the file's own need not be understood.
    chosen_rule: Option<Rule>,
    rule: Option<Rule>,
    /// Whether the file's rule is a History or Super rule.
    is_annotated: bool,
    pub grid: Option<Grid>,
    pub credits: Collector,
    pub warnings: Vec<String>,
    generation: u64,
    rules_read: u32,
}

/// The world that follows a rule's colon.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: Size,
    pub edges: Edges,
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
        let rule = rule.parse::<Rule>();
        self.is_annotated = rule.as_ref().is_ok_and(|rule| rule.suffix().is_some())
            && self.chosen_rule.is_some_and(|chosen| chosen.states() == 2);
        self.rule = match (rule, self.chosen_rule) {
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

    /// Whether the file names a rule with two states, whatever the user has chosen.
    pub fn names_two_states(&self) -> bool {
        self.rule.is_some_and(|rule| rule.states() == 2)
    }

    /// The rule that the cells will run under.
    pub fn rule_in_force(&self) -> Rule {
        self.chosen_rule.or(self.rule).unwrap_or(Rule::LIFE)
    }

    pub fn states(&self) -> States {
        self.states_meaning(if self.is_annotated {
            Meaning::OddIsAlive
        } else {
            Meaning::AsWritten
        })
    }

    pub fn states_meaning(&self, meaning: Meaning) -> States {
        States::new(self.rule_in_force(), meaning)
    }

    pub fn around(mut self, pattern: Pattern) -> Document {
        if self.rule.is_some_and(Rule::fills_empty_space) {
            self.warnings.push(B0_WARNING.to_owned());
        }
        self.credits.attach_to(Document {
            rule: self.rule,
            size: self.grid.map(|grid| grid.size),
            edges: self.grid.map(|grid| grid.edges),
            generation: self.generation,
            warnings: self.warnings,
            ..pattern.into()
        })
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
