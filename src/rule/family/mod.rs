//! The families of rules. Each one defines itself for a single cell, which is what the reference runs.

mod life_like;
mod seats;

use std::fmt;

pub use life_like::{Counts, LifeLike};
pub use seats::Seats;

use super::{Neighbourhood, Neighbours};

/// What a rule may ask about the world around one cell. x runs right and y down.
pub trait Surroundings {
    fn own_state(&mut self) -> u8;

    /// Whether the cell that is `x` right and `y` down from this one is in state 1.
    fn is_alive(&mut self, x: i64, y: i64) -> bool;

    /// The same for the first seat that is met by taking that step again and again.
    fn is_first_seat_alive(&mut self, x: i64, y: i64) -> bool;
}

/// A family's `Display` is the canonical spelling.
pub trait Family: fmt::Display {
    /// How many cells a change can travel in one generation, unless it looks across floor.
    fn range(&self) -> u32;

    fn states(&self) -> u32;

    fn state_name(&self, state: u8) -> &'static str;

    /// The state of one cell in the next generation. This is the definition of the rule.
    fn next_state(&self, cell: &mut impl Surroundings) -> u8;
}

/// The live cells among all eight. The steps are listed again here, so that the definitions share no
/// table of directions with the engines that they check.
#[inline(always)]
fn live_neighbours(cell: &mut impl Surroundings, neighbourhood: Neighbourhood) -> Neighbours {
    const STEPS: [[i64; 2]; 8] =
        [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
    let mut bits = 0;
    if neighbourhood == Neighbourhood::Sight {
        for [x, y] in STEPS {
            bits = bits << 1 | u8::from(cell.is_first_seat_alive(x, y));
        }
    } else {
        for [x, y] in STEPS {
            bits = bits << 1 | u8::from(cell.is_alive(x, y));
        }
    }
    Neighbours(bits)
}
