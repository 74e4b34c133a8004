//! Rules that are a table of births and survivals on the 3x3 block, with or without dying states.

use std::fmt;

use super::{Family, Surroundings, generations_state_name, live_neighbours};
use crate::rule::{Map, Neighbourhood, Neighbours, hensel};

/// A set of neighbour counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Counts(pub(in crate::rule) u16);

impl Counts {
    pub(crate) fn contains(self, count: u32) -> bool {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Conditions {
    Counts {
        birth: Counts,
        survival: Counts,
    },
    /// Used only for non-totalistic rules, so that equal rules compare equal.
    Map(Map),
}

/// A Life-like or Generations rule. State 0 is dead, 1 is alive, and any others are dying.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LifeLike {
    pub(in crate::rule) neighbourhood: Neighbourhood,
    table: Conditions,
    states: u16,
}

impl LifeLike {
    pub(crate) const MAX_STATES: u32 = 256;

    pub(crate) const fn counting(
        neighbourhood: Neighbourhood,
        birth: Counts,
        survival: Counts,
    ) -> Self {
        Self { neighbourhood, table: Conditions::Counts { birth, survival }, states: 2 }
    }

    /// `map` must not depend on cells outside the neighbourhood.
    pub(crate) fn from_map(neighbourhood: Neighbourhood, map: Map) -> Self {
        let [birth, survival] = [false, true].map(|alive| {
            let living = Neighbours::all().filter(|&around| map.lives(alive, around));
            living.map(|around| around.count_in(neighbourhood)).collect()
        });
        let counting = Self::counting(neighbourhood, birth, survival);
        if counting.map() == map {
            counting
        } else {
            Self { table: Conditions::Map(map), ..counting }
        }
    }

    pub(crate) fn with_states(self, states: u32) -> Self {
        Self { states: states.clamp(2, Self::MAX_STATES) as u16, ..self }
    }

    /// Whether only the number of live neighbours matters, and not where they are.
    pub(crate) fn is_totalistic(&self) -> bool {
        matches!(self.table, Conditions::Counts { .. })
    }

    /// Whether the rule can be written in B/S notation, with Hensel's letters if needed.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.halves().iter().all(Option::is_some)
    }

    /// The birth and survival conditions in Hensel notation, each `None` if it has no such form.
    fn halves(&self) -> [Option<String>; 2] {
        match self.table {
            Conditions::Counts { birth, survival } => {
                [birth, survival].map(|set| Some(set.to_string()))
            }
            Conditions::Map(map) if self.neighbourhood == Neighbourhood::Moore => {
                [false, true].map(|alive| hensel::to_notation(|around| map.lives(alive, around)))
            }
            Conditions::Map(_) => [None, None],
        }
    }

    /// As [`Self::lives`], for totalistic tables only.
    pub(crate) fn lives_with(&self, alive: bool, live_neighbours: u32) -> bool {
        let Conditions::Counts { birth, survival } = self.table else {
            panic!("{self} depends on more than the count")
        };
        if alive { survival } else { birth }.contains(live_neighbours)
    }

    /// Whether a live cell survives, or a dead one is born.
    #[inline]
    pub(crate) fn lives(&self, alive: bool, neighbours: Neighbours) -> bool {
        match &self.table {
            Conditions::Counts { .. } => {
                self.lives_with(alive, neighbours.count_in(self.neighbourhood))
            }
            Conditions::Map(map) => map.lives(alive, neighbours),
        }
    }

    /// The state that follows `state`. Only cells in state 1 count as `neighbours`.
    #[inline]
    pub(crate) fn successor(&self, state: u8, neighbours: Neighbours) -> u8 {
        match state {
            0 | 1 if self.lives(state == 1, neighbours) => 1,
            0 => 0,
            _ if u16::from(state) + 1 >= self.states => 0,
            _ => state + 1,
        }
    }

    pub(in crate::rule) fn wolfram_number(&self) -> Option<u8> {
        match (&self.table, self.neighbourhood, self.states) {
            (Conditions::Map(map), Neighbourhood::Moore, 2) => map.wolfram_number(),
            _ => None,
        }
    }

    pub(crate) fn map(&self) -> Map {
        Map::from_fn(|alive, neighbours| self.lives(alive, neighbours))
    }
}

impl Family for LifeLike {
    fn range(&self) -> u32 {
        1
    }

    fn states(&self) -> u32 {
        self.states.into()
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    fn state_name(&self, state: u8) -> &'static str {
        generations_state_name(state)
    }

    fn fills_empty_space(&self) -> bool {
        self.lives(false, Neighbours::NONE)
    }

    #[inline]
    fn next_state(&self, cell: &mut impl Surroundings) -> u8 {
        self.successor(cell.own_state(), live_neighbours(cell, self.neighbourhood))
    }
}

/// Uses totalistic notation if possible, then Hensel or Wolfram notation, and otherwise MAP.
impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { neighbourhood, states, .. } = *self;
        let suffix = match neighbourhood {
            Neighbourhood::VonNeumann => "V",
            Neighbourhood::Hexagonal => "H",
            Neighbourhood::Moore | Neighbourhood::Sight => "",
        };
        match (self.halves(), states) {
            ([Some(birth), Some(survival)], 2) => write!(f, "B{birth}/S{survival}{suffix}"),
            ([Some(birth), Some(survival)], _) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            _ if let Some(number) = self.wolfram_number() => write!(f, "W{number}"),
            (_, 2) => write!(f, "MAP{}", self.map().encode(neighbourhood)),
            _ => write!(f, "MAP{}/{states}", self.map().encode(neighbourhood)),
        }
    }
}
