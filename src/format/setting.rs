//! What Golly's formats say about the world around a pattern: rule, grid, generation and credits.

use super::credits::Collector;
use super::states::{Meaning, States};
use super::tables::{NamedInFile, Spelling, TableText, any_table};
use super::text::quoted;
use super::{Document, Grid, MAX_GENERATION, ReadError};
use crate::rule::Rule;
use crate::world::{Edges, Pattern};

pub const B0_WARNING: &str =
    "Golly stores B0 worlds inverted in some generations, so it reads this file differently";

pub fn is_stored_inverted(rule: Rule) -> bool {
    rule.fills_empty_space() && rule.table_text().is_none()
}

#[derive(Default)]
pub struct Setting {
    /// The user's rule. With one, the file's own need not be understood.
    chosen_rule: Option<Rule>,
    rule: Option<Rule>,
    named_rule: Option<NamedInFile>,
    pub tables: Vec<TableText>,
    pub grid: Option<Grid>,
    pub credits: Collector,
    pub warnings: Vec<String>,
    generation: u64,
    rules_read: u32,
}

impl Setting {
    pub fn new(chosen_rule: Option<Rule>) -> Self {
        Self { chosen_rule, ..Self::default() }
    }

    /// Reads `B3/S23:T10,8` and the like.
    pub fn read_rule(&mut self, spelling: &str, line: usize) -> Result<(), ReadError> {
        let error = |problem: String| ReadError::OnLine { line, problem };
        // A rule is slow to read for its length, so a file of nothing else could take minutes.
        self.rules_read += 1;
        if self.rules_read > 100 {
            return Err(error("the file names a rule more than the limit of 100 times".to_owned()));
        }
        let (name, grid) = Grid::split_off(spelling).map_err(error)?;
        self.grid = grid.filter(|grid| grid.edges != Edges::Plane);
        let mut name = name.trim().to_owned();
        self.rule = match Spelling::of(&name) {
            Ok(Spelling::Known(rule)) => Some(rule),
            Err(cause) if self.chosen_rule.is_none() => return Err(error(cause.to_string())),
            Ok(Spelling::Table(table)) => {
                name = table;
                None
            }
            _ => None,
        };
        self.named_rule = self.chosen_rule.is_none().then_some(NamedInFile { name, line });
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
        let unknown = if self.named_rule.is_some() { any_table() } else { Rule::LIFE };
        self.chosen_rule.or(self.rule).unwrap_or(unknown)
    }

    pub fn states(&self) -> States {
        self.states_meaning(if self.rule.is_some_and(Rule::has_odd_states_alive) {
            Meaning::OddIsAlive
        } else {
            Meaning::AsWritten
        })
    }

    pub fn states_meaning(&self, meaning: Meaning) -> States {
        States::new(self.rule_in_force(), meaning)
    }

    pub fn around(mut self, pattern: Pattern) -> Document {
        if self.rule.is_some_and(is_stored_inverted) {
            self.warnings.push(B0_WARNING.to_owned());
        }
        let has_table = !self.tables.is_empty();
        let mut document = self.credits.attach_to(Document {
            rule: self.rule,
            size: self.grid.map(|grid| grid.size_or(pattern.natural_world())),
            edges: self.grid.map(|grid| grid.edges),
            generation: self.generation,
            warnings: self.warnings,
            tables: self.tables,
            named_rule: self.named_rule,
            ..pattern.into()
        });
        document.credits.has_table = has_table;
        document
    }
}
