//! Measures an upper bound on one core's speed at Life, from its throughput of vector logic.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Simd, SimdBase, dispatch};

use super::SimdLevel;
use super::gate::{Bits, gate};

/// The smallest known numbers of two-input operations, and of three-input gates, that advance one word
/// of Life by a generation.
const LIFE_OPERATIONS: f64 = 19.0;
const LIFE_GATES: f64 = 8.0;
const REGISTERS: usize = 12;
const ROUNDS: usize = 1 << 20;

/// Returns the bound in cell updates per second: the best measured rate of vector operations, times
/// the cells in a vector, divided by the operations that Life needs.
pub(crate) fn logic_ceiling(level: SimdLevel) -> f64 {
    let rate = |_| {
        let began = Instant::now();
        let vectors = dispatch!(level.level, simd => run_logic_loop(simd));
        vectors / began.elapsed().as_secs_f64()
    };
    (0..40).map(rate).fold(0.0, f64::max) * (32 * level.lanes()) as f64
}

/// Runs a fixed number of logic instructions, and returns how many vectors of Life they would update.
/// Each register depends on two others, so the compiler cannot remove any.
#[inline(always)]
fn run_logic_loop<S: Simd>(simd: S) -> f64 {
    let mut registers = black_box([S::u32s::splat(simd, 1); REGISTERS]);
    for _ in 0..black_box(ROUNDS) {
        for index in 0..REGISTERS {
            let (next, after) = ((index + 1) % REGISTERS, (index + 2) % REGISTERS);
            registers[index] = gate!(a = registers[index], b = registers[next], c = registers[after] => a ^ (b & c));
        }
    }
    black_box(registers);
    let gates = (REGISTERS * ROUNDS) as f64;
    if S::u32s::HAS_TERNARY_LOGIC { gates / LIFE_GATES } else { 2.0 * gates / LIFE_OPERATIONS }
}
