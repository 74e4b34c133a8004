//! Picks the quickest way to step a tile's planes under a rule.

use fearless_simd::dispatch;

use super::SimdLevel;
use super::logic::{Life, Seats, Table};
use super::lookup::Lookup;
use super::plane::{Columns, Hexagonal, Moore, VonNeumann};
use crate::rule::{Neighbourhood, Rule};

pub enum Method {
    Life,
    Seats,
    Counts(Neighbourhood, Table),
    Shapes(Box<Lookup>),
}

impl Method {
    pub fn of(rule: Rule) -> Self {
        match rule.with_states(2) {
            Rule::LIFE => Self::Life,
            Rule::SEATS => Self::Seats,
            _ if rule.is_totalistic() => Self::Counts(rule.neighbourhood(), Table::of(rule)),
            _ => Self::Shapes(Box::new(Lookup::of(rule.table().map()))),
        }
    }

    /// Writes to `out` which cells of one plane the rule's table lets live.
    pub fn step(
        &self,
        level: SimdLevel,
        old: &Columns<'_>,
        seats: Option<&[u32]>,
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
            Self::Shapes(ref lookup) => {
                dispatch!(level.level, simd => lookup.step(simd, old, seats, out))
            }
        }
    }
}
