//! What a batch is asked, and what it answers.

use crate::rule::Rule;
use crate::world::Soup;

/// How far each world runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Steps(u64),
    /// To the first generation whose state comes back, or else to `max_steps`.
    UntilStable {
        max_steps: u64,
    },
}

impl Length {
    /// The last generation that a world can end on.
    pub fn limit(self) -> u64 {
        match self {
            Self::Steps(limit) | Self::UntilStable { max_steps: limit } => limit,
        }
    }

    pub fn seeks_repeat(self) -> bool {
        matches!(self, Self::UntilStable { .. })
    }

    /// A guess at the generations that one world takes, for sharing out work.
    pub fn likely_steps(self) -> u64 {
        match self {
            Self::Steps(steps) => steps.max(1),
            Self::UntilStable { max_steps } => max_steps.clamp(1, 500),
        }
    }
}

/// A rule that counts neighbours, as a polynomial over GF(2) in the binary digits of the count.
///
/// Bit `n` is the coefficient of the product of the digits that are set in `n`, and bit `9 + n`
/// is that of the same product times the cell's own state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(pub(super) u32);

impl Polynomial {
    pub(super) const TERMS: usize = 18;

    /// A rule that does more than count has no terms. Its table is part of its [`super::Kind`].
    pub fn of(rule: Rule) -> Self {
        let table = rule.table();
        if !table.is_totalistic() {
            return Self::default();
        }
        let [dead, alive] = [false, true].map(|alive| {
            let mut terms: u32 =
                (0..=8).map(|count| u32::from(table.lives_with(alive, count)) << count).sum();
            // Each coefficient is the parity of the outcomes whose digits are among its own.
            for (without_digit, digit) in [(0x55, 1), (0x33, 2), (0x0f, 4), (0x01, 8)] {
                terms ^= (terms & without_digit) << digit;
            }
            terms
        });
        Self(dead | (dead ^ alive) << 9)
    }
}

/// What sets one world apart from the others of its batch.
#[derive(Clone, Copy, Debug)]
pub struct World {
    pub rule: Polynomial,
    /// The seats if the world has a floor, and otherwise the live cells.
    pub soup: Soup,
}

/// Life has a circuit of its own, which takes half as many operations as a polynomial.
pub(super) fn all_run_life(worlds: &[World]) -> bool {
    let life = Polynomial::of(Rule::LIFE);
    worlds.iter().all(|world| world.rule == life)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The cells that are not dead.
    pub population: u32,
    /// The cells whose state differs from the generation before. Generation 0 has none.
    pub changed: u32,
}

/// The first generation whose state comes back, and how soon it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub generation: u32,
    pub period: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// These are of the repeat's generation, or else of the limit's.
    pub counts: Counts,
    /// A search finds the repeat if neither its generation nor its period exceeds the limit.
    pub repeat: Option<Repeat>,
}

pub trait Listener {
    /// `world` is a place in the batch's list.
    fn finished(&mut self, world: usize, outcome: Outcome);

    /// Is asked many times a second whether the batch should go on, until it says no.
    fn goes_on(&mut self) -> bool;
}

/// Collects a whole batch, in a slot for each world.
impl Listener for Vec<Option<Outcome>> {
    fn finished(&mut self, world: usize, outcome: Outcome) {
        self[world] = Some(outcome);
    }

    fn goes_on(&mut self) -> bool {
        true
    }
}
