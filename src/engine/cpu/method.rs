//! Picks the quickest way to step a tile's planes under a rule.

use fearless_simd::{Simd, dispatch};

use super::SimdLevel;
use super::logic::{Bits, Life, Seats, Table};
use super::lookup::Lookup;
use super::picked::PickedGates;
use super::plane::{Columns, Hexagonal, Moore, VonNeumann};
use crate::rule::{Neighbourhood, Rule};

pub enum Method {
    Life,
    Seats,
    Moore(PickedGates, Table),
    VonNeumann(Table),
    Hexagonal(Table),
    Shapes(Box<Lookup>),
}

impl Method {
    pub fn of(rule: Rule) -> Self {
        match rule.with_states(2) {
            Rule::LIFE => Self::Life,
            Rule::SEATS => Self::Seats,
            _ if rule.is_totalistic() => match rule.neighbourhood() {
                // With no floor to look across, the first seat in sight is the adjacent one.
                Neighbourhood::Moore | Neighbourhood::Sight => {
                    Self::Moore(PickedGates::of(rule), Table::of(rule))
                }
                Neighbourhood::VonNeumann => Self::VonNeumann(Table::of(rule)),
                Neighbourhood::Hexagonal => Self::Hexagonal(Table::of(rule)),
            },
            _ => Self::Shapes(Box::new(Lookup::of(rule.table().map()))),
        }
    }

    /// Writes to `out` which cells of one plane the rule's table lets live.
    pub fn step(&self, level: SimdLevel, old: &Columns<'_>, out: &mut [u32]) {
        macro_rules! counted {
            ($counting:expr, $decide:expr) => {
                dispatch!(level.level, simd => old.step(simd, $counting, $decide, out))
            };
        }
        match *self {
            Self::Life => counted!(Moore, Life),
            Self::Seats => counted!(Moore, Seats::<4>),
            Self::Moore(gates, table) => {
                dispatch!(level.level, simd => step_moore(simd, old, gates, table, out))
            }
            Self::VonNeumann(table) => counted!(VonNeumann, table),
            Self::Hexagonal(table) => counted!(Hexagonal, table),
            Self::Shapes(ref lookup) => dispatch!(level.level, simd => lookup.step(simd, old, out)),
        }
    }
}

/// Without gates in hardware, picking them costs more in registers than it saves in operations.
#[inline(always)]
fn step_moore<S: Simd>(
    simd: S,
    old: &Columns<'_>,
    gates: PickedGates,
    table: Table,
    out: &mut [u32],
) {
    if const { S::u32s::HAS_GATES } {
        old.step(simd, Moore, gates, out)
    } else {
        old.step(simd, Moore, table, out)
    }
}
