//! The settings that a file gives with its pattern: rule, grid, generation and credits.

use super::credits::CreditsBuilder;
use super::states::{StateMapping, States};
use super::tables::{NamedInFile, RuleRef, any_table};
use super::text::quoted;
use super::{Body, Document, GridSuffix, MAX_GENERATION, ReadError, TableText};
use crate::rule::Rule;
use crate::world::{Edges, Offset, Region, Spec, WorldReader};

/// A warning if Golly would invert a finite world's cells under a B0 rule. cellscope stores the
/// true states, whereas Golly stores their inverse under S8 or in odd generations.
pub(crate) fn b0_warning(rule: Rule, edges: Edges, generation: u64) -> Option<&'static str> {
    let is_inverted_in_golly = || {
        rule.step_rules().is_some()
            && (!rule.has_alternating_background() || !generation.is_multiple_of(2))
    };
    (rule.fills_empty_space() && !edges.is_endless() && is_inverted_in_golly())
        .then_some("under this B0 rule, Golly reads this file with live and dead cells swapped")
}

/// A warning if Golly cannot open a Larger than Life world as it is.
pub(crate) fn larger_than_life_warning(spec: Spec) -> Option<&'static str> {
    const GOLLY_MAX_CELLS: u64 = 1_000_000_000;
    let Spec { rule, size, edges, .. } = spec;
    match edges {
        _ if !matches!(rule, Rule::Larger(_)) => None,
        Edges::Plane => None,
        Edges::Torus | Edges::Bounded if size.area() > GOLLY_MAX_CELLS => {
            Some("Golly cannot open a Larger than Life grid of more than 1,000,000,000 cells")
        }
        Edges::Torus | Edges::Bounded => (size.width.min(size.height) < 2 * rule.range())
            .then_some("Golly enlarges a Larger than Life grid to twice the range on each side"),
        _ => Some("Golly cannot open a Larger than Life world with these edges"),
    }
}

/// The text of the rule's table, unless the rule's name alone gives the same rule.
pub(crate) fn embedded_table(rule: Rule) -> Option<&'static str> {
    rule.table_text().filter(|_| rule.to_string().parse() != Ok(rule))
}

/// The position of the top left cell of `bounds` in Golly's coordinates.
pub(crate) fn position_of(world: &impl WorldReader, bounds: Region) -> Offset {
    let spec = world.spec();
    let corner = if spec.is_on_plane() { world.origin() } else { -spec.size.centre() };
    corner + bounds.corner().into()
}

/// Reads `x,y`. `name` is the field's name, for the error message.
pub(crate) fn read_position(name: &str, text: &str) -> Result<Offset, String> {
    let number = |digits: &str| digits.trim().parse().ok();
    let position =
        text.split_once(',').and_then(|(x, y)| Some(Offset { x: number(x)?, y: number(y)? }));
    position.ok_or_else(|| format!("{name} must be two whole numbers, not {}", quoted(text.trim())))
}

#[derive(Default)]
pub(crate) struct FileSettings {
    /// The user's rule. If there is one, the file's rule need not be valid.
    chosen_rule: Option<Rule>,
    rule: Option<Rule>,
    named_rule: Option<NamedInFile>,
    /// Whether the file says that its rule is a table further down, whatever the rule's name.
    pub announces_table: bool,
    pub tables: Vec<TableText>,
    pub grid: Option<GridSuffix>,
    pub credits: CreditsBuilder,
    pub warnings: Vec<String>,
    generation: u64,
    rules_read: u32,
}

impl FileSettings {
    pub(crate) fn new(chosen_rule: Option<Rule>) -> Self {
        Self { chosen_rule, ..Self::default() }
    }

    /// Reads `B3/S23:T10,8` and the like.
    pub(crate) fn read_rule(&mut self, notation: &str, line: usize) -> Result<(), ReadError> {
        let error = |problem: String| ReadError::Rule { line, problem };
        // Parsing a rule is slow, so a file that consists of rule lines could take minutes.
        self.rules_read += 1;
        if self.rules_read > 100 {
            return Err(error("the file exceeds the limit of 100 rule lines".to_owned()));
        }
        let (name, grid) = GridSuffix::split_off(notation).map_err(error)?;
        self.grid = grid.filter(|grid| grid.edges != Edges::Plane);
        let mut name = name.trim().to_owned();
        self.rule = match RuleRef::of(&name) {
            _ if self.announces_table => None,
            Ok(RuleRef::Known(rule)) => Some(rule),
            // A table may have a name that resembles a mistyped rule.
            Err(_) if Rule::is_table_name(&name) => None,
            Err(cause) if self.chosen_rule.is_none() => return Err(error(cause.to_string())),
            Ok(RuleRef::Table(table)) => {
                name = table;
                None
            }
            _ => None,
        };
        self.named_rule = self.chosen_rule.is_none().then_some(NamedInFile { name, line });
        Ok(())
    }

    pub(crate) fn read_generation(&mut self, name: &str, digits: &str) -> Result<(), String> {
        let generation = digits.trim().replace(',', "").parse().ok();
        self.generation =
            generation.filter(|&number| number <= MAX_GENERATION).ok_or_else(|| {
                format!("{name} must be from 0 to {MAX_GENERATION}, not {}", quoted(digits.trim()))
            })?;
        Ok(())
    }

    /// Whether the file names a rule with two states, whatever the user has chosen.
    pub(crate) fn names_two_states(&self) -> bool {
        self.rule.is_some_and(|rule| rule.states() == 2)
    }

    /// The rule that the cells will run under.
    pub(crate) fn effective_rule(&self) -> Rule {
        let unknown = if self.named_rule.is_some() { any_table() } else { Rule::LIFE };
        self.chosen_rule.or(self.rule).unwrap_or(unknown)
    }

    pub(crate) fn states(&self) -> States {
        self.states_meaning(if self.rule.is_some_and(Rule::has_odd_states_alive) {
            StateMapping::OddIsAlive
        } else {
            StateMapping::AsWritten
        })
    }

    pub(crate) fn states_meaning(&self, meaning: StateMapping) -> States {
        States::new(self.effective_rule(), meaning)
    }

    /// Combines these settings with `body` into a document.
    pub(crate) fn into_document(self, body: impl Into<Body>) -> Document {
        let body = body.into();
        self.credits.attach_to(Document {
            rule: self.rule,
            size: self.grid.map(|grid| grid.size_or(body.natural_world())),
            edges: self.grid.map(|grid| grid.edges),
            generation: self.generation,
            warnings: self.warnings,
            tables: self.tables,
            named_rule: self.named_rule,
            ..body.into()
        })
    }
}
