//! Selects the fastest kernel for a rule on the 3x3 block.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::SimdLevel;
use super::compiled::NamedCircuit;
use super::logic::{Bits, Life, Seats, TotalisticTable};
use super::lookup::Lookup;
use super::picked::RuntimeGates;
use super::plane::{Columns, Hexagonal, Moore, VonNeumann};
use crate::rule::{Neighbourhood, Rule};

/// The code that applies a rule's two-state table to a plane.
pub(crate) enum BlockKernel {
    Life,
    Seats,
    Moore(MooreKernel),
    VonNeumann(TotalisticTable),
    Hexagonal(TotalisticTable),
    Shapes(Box<Lookup>),
}

impl BlockKernel {
    pub(crate) fn of(rule: Rule) -> Self {
        match rule.with_states(2) {
            Rule::LIFE => Self::Life,
            Rule::SEATS => Self::Seats,
            _ if rule.is_totalistic() => match rule.neighbourhood() {
                // In a world without floor, the first visible seat is the adjacent one.
                Neighbourhood::Moore | Neighbourhood::Sight => Self::Moore(MooreKernel {
                    circuit: NamedCircuit::of(rule),
                    gates: RuntimeGates::of(rule),
                    table: TotalisticTable::of(rule),
                }),
                Neighbourhood::VonNeumann => Self::VonNeumann(TotalisticTable::of(rule)),
                Neighbourhood::Hexagonal => Self::Hexagonal(TotalisticTable::of(rule)),
            },
            _ => Self::Shapes(Box::new(Lookup::of(rule.table().map()))),
        }
    }

    /// Applies the rule's table to one plane, and writes the result to `out`.
    pub(crate) fn step(&self, level: SimdLevel, old: &Columns<'_>, out: &mut [u32]) {
        macro_rules! counted {
            ($counting:expr, $transition:expr) => {
                dispatch!(level.level, simd => old.step(simd, $counting, $transition, out))
            };
        }
        match *self {
            Self::Life => counted!(Moore, Life),
            Self::Seats => counted!(Moore, Seats::<4>),
            Self::Moore(ref kernel) => dispatch!(level.level, simd => kernel.step(simd, old, out)),
            Self::VonNeumann(table) => counted!(VonNeumann, table),
            Self::Hexagonal(table) => counted!(Hexagonal, table),
            Self::Shapes(ref lookup) => dispatch!(level.level, simd => lookup.step(simd, old, out)),
        }
    }
}

/// The forms of a totalistic rule on the Moore neighbourhood. The instruction set decides which is
/// used.
#[derive(Clone, Copy)]
pub(crate) struct MooreKernel {
    circuit: Option<NamedCircuit>,
    gates: RuntimeGates,
    pub table: TotalisticTable,
}

impl MooreKernel {
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, old: &Columns<'_>, out: &mut [u32]) {
        // A loop for each rule is slow to compile, so the 128-bit instruction sets of x86 have none.
        if const { S::u32s::LEN > 4 || cfg!(target_arch = "aarch64") }
            && let Some(circuit) = self.circuit
        {
            circuit.step(simd, old, out);
        } else if const { S::u32s::HAS_TERNARY_LOGIC } {
            // Without AVX-512, the register pressure of these gates outweighs what they save.
            old.step(simd, Moore, self.gates, out);
        } else {
            old.step(simd, Moore, self.table, out);
        }
    }
}
