//! What a rule is: a neighbourhood, a table of when a cell lives, and a number of states.

mod circuit;
mod hensel;
mod map;
mod named;
mod neighbours;
mod parse;
#[cfg(test)]
mod tests;
mod variation;

use std::fmt;

pub use circuit::{Circuit, Formula, Gate, Input, Operator, Wire};
pub use hensel::letter_of;
pub use map::Map;
pub use named::{NAMED_RULES, NamedRule};
pub use neighbours::{Direction, Neighbourhood, Neighbours};
pub use variation::{FourNumbers, Half};

/// A set of neighbour counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(u16);

impl Counts {
    pub fn contains(self, count: u32) -> bool {
        self.0 >> count & 1 == 1
    }
}

impl FromIterator<u32> for Counts {
    fn from_iter<I: IntoIterator<Item = u32>>(counts: I) -> Self {
        Self(counts.into_iter().fold(0, |set, count| set | 1 << count))
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..=8).filter(|&count| self.contains(count)).try_for_each(|count| write!(f, "{count}"))
    }
}

/// Seat rules run on the same tables as Life's relatives, but are spelt and started differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Family {
    LifeLike,
    Seats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Table {
    Counts {
        birth: Counts,
        survival: Counts,
    },
    /// Only for what counts cannot say, so that equal rules compare equal.
    Map(Map),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    family: Family,
    neighbourhood: Neighbourhood,
    table: Table,
    states: u16,
}

impl Rule {
    pub const LIFE: Self = Self::life_like(Neighbourhood::Moore, Counts(0b1000), Counts(0b1100));
    pub const SEATS: Self = Self::seats(Neighbourhood::Moore, 4);
    pub const SEATS_VISIBLE: Self = Self::seats(Neighbourhood::Sight, 5);

    /// At this tolerance nobody ever leaves, so a higher one would mean the same.
    pub const MAX_TOLERANCE: u32 = 9;
    pub const MAX_STATES: u32 = 256;

    pub const fn life_like(neighbourhood: Neighbourhood, birth: Counts, survival: Counts) -> Self {
        let table = Table::Counts { birth, survival };
        Self { family: Family::LifeLike, neighbourhood, table, states: 2 }
    }

    /// A seat fills when no neighbour is occupied, and empties when `tolerance` or more are.
    pub const fn seats(neighbourhood: Neighbourhood, tolerance: u32) -> Self {
        let survival = Counts((1 << tolerance) - 1);
        Self { family: Family::Seats, ..Self::life_like(neighbourhood, Counts(1), survival) }
    }

    /// `map` must not depend on cells outside the neighbourhood.
    pub fn from_map(neighbourhood: Neighbourhood, map: Map) -> Self {
        let [birth, survival] = [false, true].map(|alive| {
            let living = Neighbours::all().filter(|&around| map.lives(alive, around));
            living.map(|around| around.count_in(neighbourhood)).collect()
        });
        let counting = Self::life_like(neighbourhood, birth, survival);
        if counting.map() == map { counting } else { Self { table: Table::Map(map), ..counting } }
    }

    /// The Generations rule with this table. Seat rules have no such form, and stay as they are.
    pub fn with_states(self, states: u32) -> Self {
        let most = if self.is_seats() { 2 } else { Self::MAX_STATES };
        Self { states: states.clamp(2, most) as u16, ..self }
    }

    pub fn neighbourhood(self) -> Neighbourhood {
        self.neighbourhood
    }

    /// State 0 is dead and state 1 alive. Any others are the stages of dying.
    pub fn states(self) -> u32 {
        self.states.into()
    }

    /// The binary digits of the highest state less one, or none if no cell is ever dying.
    pub fn dying_digits(self) -> u32 {
        u32::BITS - (self.states() - 2).leading_zeros()
    }

    pub fn is_seats(self) -> bool {
        self.family == Family::Seats
    }

    /// Whether only the number of live neighbours matters, and not where they are.
    pub fn is_totalistic(self) -> bool {
        matches!(self.table, Table::Counts { .. })
    }

    /// Whether counts, with Hensel's letters if need be, can spell it.
    pub fn is_isotropic(self) -> bool {
        self.halves().iter().all(Option::is_some)
    }

    /// The counts and letters for birth, and for survival.
    fn halves(self) -> [Option<String>; 2] {
        match self.table {
            Table::Counts { birth, survival } => [birth, survival].map(|set| Some(set.to_string())),
            Table::Map(map) if self.neighbourhood == Neighbourhood::Moore => {
                [false, true].map(|alive| hensel::spell(|around| map.lives(alive, around)))
            }
            Table::Map(_) => [None, None],
        }
    }

    /// Whether empty space comes alive (B0), which can flash the whole world every generation.
    pub fn fills_empty_space(self) -> bool {
        self.lives(false, Neighbours::NONE)
    }

    /// As [`Self::lives`], for totalistic rules only.
    pub fn next_state(self, alive: bool, live_neighbours: u32) -> bool {
        let Table::Counts { birth, survival } = self.table else {
            panic!("{self} depends on more than the count")
        };
        if alive { survival } else { birth }.contains(live_neighbours)
    }

    /// Whether a live cell survives, or a dead one is born.
    #[inline]
    pub fn lives(&self, alive: bool, neighbours: Neighbours) -> bool {
        match &self.table {
            Table::Counts { birth, survival } => {
                let counts = if alive { survival } else { birth };
                counts.contains(neighbours.count_in(self.neighbourhood))
            }
            Table::Map(map) => map.lives(alive, neighbours),
        }
    }

    /// The state that follows `state`. Only cells in state 1 count as `neighbours`.
    #[inline]
    pub fn successor(&self, state: u8, neighbours: Neighbours) -> u8 {
        match state {
            0 | 1 if self.lives(state == 1, neighbours) => 1,
            0 => 0,
            _ if u16::from(state) + 1 >= self.states => 0,
            _ => state + 1,
        }
    }

    pub fn map(self) -> Map {
        Map::from_fn(|alive, neighbours| self.lives(alive, neighbours))
    }
}

/// The canonical spelling: by counts if it can be, else by Hensel's letters, else as a MAP.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neighbourhood, states, .. } = *self;
        if let Some(tolerance) = self.tolerance() {
            let sight = if neighbourhood == Neighbourhood::Sight { "-visible" } else { "" };
            return write!(f, "seats{sight}:{tolerance}");
        }
        let suffix = match neighbourhood {
            Neighbourhood::VonNeumann => "V",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::Moore | Neighbourhood::Sight => "",
        };
        match (self.halves(), states) {
            ([Some(birth), Some(survival)], 2) => write!(f, "B{birth}/S{survival}{suffix}"),
            ([Some(birth), Some(survival)], _) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            (_, 2) => write!(f, "MAP{}", self.map().encode(neighbourhood)),
            _ => write!(f, "MAP{}/{states}", self.map().encode(neighbourhood)),
        }
    }
}
