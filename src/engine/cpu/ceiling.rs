//! How fast one core could run Life if it did nothing but the logic.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Simd, SimdBase, dispatch};

use super::SimdLevel;

/// The fewest two-input operations known to take a word of Life one generation on.
const OPERATIONS_FOR_LIFE: f64 = 19.0;
const REGISTERS: usize = 12;
const ROUNDS: usize = 1 << 20;

/// Cell updates a second: the best measured rate of vector logic, times the cells in a vector,
/// over the operations that Life needs.
pub fn logic_ceiling(level: SimdLevel) -> f64 {
    let seconds = |_| {
        let began = Instant::now();
        dispatch!(level.level, simd => churn(simd));
        began.elapsed().as_secs_f64()
    };
    let quickest = (0..40).map(seconds).fold(f64::INFINITY, f64::min);
    (2 * REGISTERS * ROUNDS) as f64 / quickest * (32 * level.lanes()) as f64 / OPERATIONS_FOR_LIFE
}

/// Every register depends on two others in a way that no compiler can shorten.
#[inline(always)]
fn churn<S: Simd>(simd: S) {
    let mut registers = black_box([S::u32s::splat(simd, 1); REGISTERS]);
    for _ in 0..black_box(ROUNDS) {
        for index in 0..REGISTERS {
            registers[index] ^=
                registers[(index + 1) % REGISTERS] & registers[(index + 2) % REGISTERS];
        }
    }
    black_box(registers);
}
