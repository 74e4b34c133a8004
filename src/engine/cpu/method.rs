//! Picks the quickest way to step a tile's planes under a rule.

use fearless_simd::dispatch;

use super::SimdLevel;
use super::logic::{Life, Seats, Table};
use super::plane::{Columns, Hexagonal, Moore, UNROLLED_ROWS, VonNeumann};
use super::program::{BLOCK_ROWS, Program};
use crate::rule::{Circuit, Neighbourhood, Rule};

pub enum Method {
    Life,
    Seats,
    Counts(Neighbourhood, Table),
    Circuit(Program),
}

impl Method {
    pub fn of(rule: Rule) -> Self {
        match rule.with_states(2) {
            Rule::LIFE => Self::Life,
            Rule::SEATS => Self::Seats,
            _ if rule.is_totalistic() => Self::Counts(rule.neighbourhood(), Table::of(rule)),
            _ => Self::Circuit(Program::of(&Circuit::of(rule.map()))),
        }
    }

    /// The depths that a tile may have, from the first that is at least `least`.
    pub fn depths(&self, least: usize) -> impl Iterator<Item = usize> + use<> {
        match self {
            Self::Circuit(_) => (least.next_multiple_of(BLOCK_ROWS)..).step_by(BLOCK_ROWS),
            _ => ((least - 1).next_multiple_of(UNROLLED_ROWS) + 1..).step_by(UNROLLED_ROWS),
        }
    }

    /// The vectors of working memory that [`Self::step`] needs.
    pub fn workspace(&self) -> usize {
        if let Self::Circuit(program) = self { program.workspace } else { 0 }
    }

    /// Writes to `out` which cells of one plane the rule's table lets live.
    pub fn step(
        &self,
        level: SimdLevel,
        old: &Columns<'_>,
        seats: Option<&[u32]>,
        workspace: &mut [u32],
        out: &mut [u32],
    ) {
        macro_rules! counted {
            ($counting:expr, $decide:expr) => {
                match seats {
                    Some(seats) => dispatch!(level.level, simd => old.step(simd, $counting, $decide, Some(seats), out)),
                    None => dispatch!(level.level, simd => old.step(simd, $counting, $decide, None, out)),
                }
            };
        }
        match *self {
            Self::Life => counted!(Moore, Life),
            Self::Seats => counted!(Moore, Seats::<4>),
            // With no floor to look across, the first seat in sight is the adjacent one.
            Self::Counts(Neighbourhood::Moore | Neighbourhood::Sight, table) => {
                counted!(Moore, table)
            }
            Self::Counts(Neighbourhood::VonNeumann, table) => counted!(VonNeumann, table),
            Self::Counts(Neighbourhood::Hexagonal, table) => counted!(Hexagonal, table),
            Self::Circuit(ref program) => {
                dispatch!(level.level, simd => program.step(simd, old, seats, workspace, out))
            }
        }
    }
}
