//! What a rule is: a neighbourhood, and the counts at which a cell is born or survives.

mod circuit;
mod named;
mod parse;

use std::fmt;

pub use circuit::{Formula, Input};
pub use named::{NAMED_RULES, NamedRule};

/// Which cells count as a cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    VonNeumann,
    /// Moore without north-east and south-west.
    Hexagonal,
    /// The first seat in each of the eight directions, at any distance.
    Sight,
}

impl Neighbourhood {
    pub const fn size(self) -> u32 {
        match self {
            Self::Moore | Self::Sight => 8,
            Self::Hexagonal => 6,
            Self::VonNeumann => 4,
        }
    }
}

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
pub struct Rule {
    family: Family,
    neighbourhood: Neighbourhood,
    birth: Counts,
    survival: Counts,
}

impl Rule {
    pub const LIFE: Self = Self::life_like(Neighbourhood::Moore, Counts(0b1000), Counts(0b1100));
    pub const SEATS: Self = Self::seats(Neighbourhood::Moore, 4);
    pub const SEATS_VISIBLE: Self = Self::seats(Neighbourhood::Sight, 5);

    /// At this tolerance nobody ever leaves, so a higher one would mean the same.
    pub const MAX_TOLERANCE: u32 = 9;

    pub const fn life_like(neighbourhood: Neighbourhood, birth: Counts, survival: Counts) -> Self {
        Self { family: Family::LifeLike, neighbourhood, birth, survival }
    }

    /// A seat fills when no neighbour is occupied, and empties when `tolerance` or more are.
    pub const fn seats(neighbourhood: Neighbourhood, tolerance: u32) -> Self {
        let survival = Counts((1 << tolerance) - 1);
        Self { family: Family::Seats, neighbourhood, birth: Counts(1), survival }
    }

    pub fn neighbourhood(self) -> Neighbourhood {
        self.neighbourhood
    }

    pub fn is_seats(self) -> bool {
        self.family == Family::Seats
    }

    /// Whether empty space comes alive (B0), which can flash the whole world every generation.
    pub fn fills_empty_space(self) -> bool {
        self.birth.contains(0)
    }

    pub fn next_state(self, alive: bool, live_neighbours: u32) -> bool {
        if alive { self.survival } else { self.birth }.contains(live_neighbours)
    }
}

/// The canonical spelling.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { birth, survival, .. } = self;
        let tolerance = survival.0.count_ones();
        match (self.family, self.neighbourhood) {
            (Family::Seats, Neighbourhood::Sight) => write!(f, "seats-visible:{tolerance}"),
            (Family::Seats, _) => write!(f, "seats:{tolerance}"),
            (_, Neighbourhood::VonNeumann) => write!(f, "B{birth}/S{survival}V"),
            (_, Neighbourhood::Hexagonal) => write!(f, "B{birth}/S{survival}H"),
            _ => write!(f, "B{birth}/S{survival}"),
        }
    }
}
