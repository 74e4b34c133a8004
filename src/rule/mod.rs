//! Rules: their families, notations and compiled forms.

mod background;
mod circuit;
mod family;
mod hensel;
mod labels;
mod map;
mod named;
mod neighbours;
mod parse;
#[cfg(test)]
mod tests;
mod variation;
mod wolfram;

use std::fmt;

pub(crate) use background::StepRules;
pub(crate) use circuit::{
    Circuit, Formula, Gate, Input, LutGoal, LutNetwork, Node, Operator, Signal, Wire,
    three_input_gates,
};
pub use family::TableError;
pub(crate) use family::{
    CompiledRule, Counted, Counts, LargerError, LargerParts, LargerShape, LifeLike,
    MAX_TABLE_BYTES, Notation, Span, SubRule, Suffix, Sums, Surroundings, TableErrorKind, Tree,
};
use family::{Family, Larger, Marked, Seats, Table};
pub(crate) use hensel::{letter_of, shapes_of};
pub(crate) use labels::Labels;
pub(crate) use map::Map;
pub(crate) use named::{NAMED_RULES, NamedRule};
pub(crate) use neighbours::{Direction, Neighbourhood, Neighbours};
pub use parse::RuleError;
pub(crate) use variation::{FourNumbers, Half};

/// A cellular automaton's rule.
///
/// It parses from a name such as `highlife`, or from any notation that `--rule` takes, such as
/// `B36/S23`, `B2-a/S12` or `R5,C0,M1,S34..58,B34..45,NM`. It displays in its canonical notation.
///
/// The definition of each distinct Larger than Life rule, History rule or rule table is kept until
/// the process ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Totalistic, Hensel and MAP rules on the 3x3 block, and their Generations variants.
    LifeLike(LifeLike),
    /// The seat rules of Advent of Code 2020 day 11.
    Seats(Seats),
    /// Larger than Life and HROT.
    Larger(Larger),
    /// History, Super and Investigator.
    Marked(Marked),
    /// A rule table in Golly's format.
    Table(Table),
}

/// Evaluates `$work` with `$family` bound to the value inside whichever variant `$rule` is.
macro_rules! in_family {
    ($rule:expr, $family:ident => $work:expr) => {
        match $rule {
            Rule::LifeLike($family) => $work,
            Rule::Seats($family) => $work,
            Rule::Larger($family) => $work,
            Rule::Marked($family) => $work,
            Rule::Table($family) => $work,
        }
    };
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::life_like(Neighbourhood::Moore, Counts(0b1000), Counts(0b1100));
    /// Part 1 of the seat puzzle, which counts adjacent seats.
    pub const SEATS: Self = Self::seats(Neighbourhood::Moore, 4);
    /// Part 2 of the seat puzzle, which counts the first seat in each direction.
    pub const SEATS_VISIBLE: Self = Self::seats(Neighbourhood::Sight, 5);

    /// At this tolerance a seat never empties, so higher values are equivalent.
    pub(crate) const MAX_TOLERANCE: u32 = 9;
    pub(crate) const MAX_STATES: u32 = LifeLike::MAX_STATES;

    pub(crate) const fn life_like(
        neighbourhood: Neighbourhood,
        birth: Counts,
        survival: Counts,
    ) -> Self {
        Self::LifeLike(LifeLike::counting(neighbourhood, birth, survival))
    }

    pub(crate) const fn seats(neighbourhood: Neighbourhood, tolerance: u32) -> Self {
        Self::Seats(Seats { neighbourhood, tolerance })
    }

    /// `map` must not depend on cells outside the neighbourhood.
    pub(crate) fn from_map(neighbourhood: Neighbourhood, map: Map) -> Self {
        Self::LifeLike(LifeLike::from_map(neighbourhood, map))
    }

    /// Reads a `.rule` file, or a bare `.table` or `.tree`. `fallback_name` is for one that has no
    /// `@RULE` line. The same text always gives the same rule.
    pub fn from_table_text(text: &str, fallback_name: &str) -> Result<Self, TableError> {
        Table::read(text, fallback_name).map(Self::Table)
    }

    /// Whether a rule table could have this name.
    pub(crate) fn is_table_name(name: &str) -> bool {
        Table::is_name(name)
    }

    /// A rule table as a whole `.rule` file, which reads back as the same rule.
    pub fn table_text(self) -> Option<&'static str> {
        match self {
            Self::Table(table) => Some(table.text()),
            _ => None,
        }
    }

    /// The furthest that a change can travel in one generation, ignoring line-of-sight neighbours.
    pub(crate) fn range(self) -> u32 {
        in_family!(self, family => family.range())
    }

    /// The number of cells in the square within range of a cell, including the cell itself.
    pub(crate) fn block_area(self) -> u32 {
        (2 * self.range() + 1).pow(2)
    }

    /// The number of states. State 0 is dead, or an empty seat.
    pub fn states(self) -> u32 {
        in_family!(self, family => family.states())
    }

    pub(crate) fn state_name(self, state: u8) -> &'static str {
        in_family!(self, family => family.state_name(state))
    }

    /// A colour for each state, unless the rule takes its colours from the palette.
    pub(crate) fn colours(self) -> Option<&'static [[u8; 3]]> {
        in_family!(self, family => family.colours())
    }

    /// The state of one cell in the next generation, by the family's own definition.
    #[inline]
    pub(crate) fn next_state(&self, cell: &mut impl Surroundings) -> u8 {
        in_family!(self, family => family.next_state(cell))
    }

    /// The compiled form that the engines run.
    pub(crate) fn form(self) -> CompiledRule {
        match self {
            Self::LifeLike(_) | Self::Seats(_) => CompiledRule::Block(self.table()),
            Self::Larger(larger) => CompiledRule::Sums(larger.sums()),
            Self::Marked(marked) => CompiledRule::Tree(marked.tree()),
            Self::Table(table) => CompiledRule::Tree(table.tree()),
        }
    }

    /// The rule as births and survivals on the 3x3 block, if its form is [`CompiledRule::Block`].
    pub(crate) fn block(self) -> Option<LifeLike> {
        match self {
            Self::LifeLike(table) => Some(table),
            Self::Seats(seats) => Some(seats.table()),
            Self::Larger(_) | Self::Marked(_) | Self::Table(_) => None,
        }
    }

    /// As [`Self::block`], but panics if the rule has another form.
    pub(crate) fn table(self) -> LifeLike {
        self.block().unwrap_or_else(|| panic!("{self} is not a table of the 3x3 block"))
    }

    /// The same births and survivals with this many states. Families without dying states stay as
    /// they are.
    pub(crate) fn with_states(self, states: u32) -> Self {
        match self {
            Self::LifeLike(table) => Self::LifeLike(table.with_states(states)),
            Self::Larger(larger) => Self::Larger(larger.with_states(states)),
            Self::Seats(_) | Self::Marked(_) | Self::Table(_) => self,
        }
    }

    /// For Larger than Life this gives only the grid: `Hexagonal`, or `Moore` for any other.
    pub(crate) fn neighbourhood(self) -> Neighbourhood {
        in_family!(self, family => family.neighbourhood())
    }

    /// The number of bits needed to store the highest state minus one. It is 0 for two states.
    pub(crate) fn state_bits(self) -> u32 {
        u32::BITS - (self.states() - 2).leading_zeros()
    }

    /// Whether the odd states are the ones that the two-state base rule treats as alive.
    pub(crate) fn has_odd_states_alive(self) -> bool {
        matches!(self.suffix(), Some(Suffix::History | Suffix::Super))
    }

    /// Whether the cells are triangles that point alternately up and down.
    pub(crate) fn is_triangular(self) -> bool {
        matches!(self, Self::Larger(larger) if larger.sums().spans[0] != larger.sums().spans[1])
    }

    pub(crate) fn is_seats(self) -> bool {
        matches!(self, Self::Seats(_))
    }

    /// Whether only the number of live neighbours matters, and not where they are.
    pub(crate) fn is_totalistic(self) -> bool {
        self.block().is_some_and(|table| table.is_totalistic())
    }

    /// Whether the rule can be written in B/S notation, with Hensel's letters if needed.
    pub(crate) fn is_isotropic(self) -> bool {
        self.block().is_some_and(|table| table.is_isotropic())
    }

    /// Whether empty space comes alive (B0), which can flash the whole world every generation.
    pub(crate) fn fills_empty_space(self) -> bool {
        in_family!(self, family => family.fills_empty_space())
    }

    /// Whether much of a world may flip in every generation. That is so under B0, and where the
    /// mean-field approximation makes a sparse soup's density swing widely up and down.
    pub(crate) fn can_flash(self) -> bool {
        const MIN_SWING: f64 = 0.25;
        let Some(table) = self.block().filter(|_| self.states() == 2 && !self.fills_empty_space())
        else {
            return self.fills_empty_space();
        };
        let next = |density: f64| {
            let chance =
                |live: u32| density.powi(live as i32) * (1.0 - density).powi(9 - live as i32);
            let blocks = Neighbours::all().flat_map(|around| [(false, around), (true, around)]);
            let living = blocks.filter(|&(alive, around)| table.lives(alive, around));
            living.map(|(alive, around)| chance(around.0.count_ones() + u32::from(alive))).sum()
        };
        let densities: Vec<f64> =
            std::iter::successors(Some(0.2), |&it| Some(next(it))).take(4).collect();
        let swings: Vec<f64> = densities.windows(2).map(|pair| pair[1] - pair[0]).collect();
        swings.iter().all(|swing| swing.abs() >= MIN_SWING)
            && swings.windows(2).all(|pair| pair[0] * pair[1] < 0.0)
    }
}

/// Formats the canonical rulestring.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        in_family!(self, family => family.fmt(f))
    }
}
