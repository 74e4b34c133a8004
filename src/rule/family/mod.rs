//! The families of rules. Each one defines itself for a single cell, which is what the reference runs.

mod form;
mod interned;
mod larger;
mod life_like;
mod marked;
mod seats;
mod table;
#[cfg(test)]
mod testing;

use std::fmt;
use std::sync::LazyLock;

use form::Nodes;
pub use form::{Counted, Form, Span, Sums, Test, Tree};
use interned::{Interned, Pool};
pub use larger::{Larger, LargerError, LargerParts, Notation, Shape};
pub use life_like::{Counts, LifeLike};
pub use marked::{Marked, Suffix};
pub use seats::Seats;
pub use table::{MAX_TABLE_BYTES, Table, TableError, TableFault};

use super::{Neighbourhood, Neighbours};

/// What a rule may ask about the world around one cell. x runs right and y down.
pub trait Surroundings {
    fn own_state(&mut self) -> u8;

    /// Whether the cell that is `x` right and `y` down from this one is in state 1.
    fn is_alive(&mut self, x: i64, y: i64) -> bool;

    /// The same for the first seat that is met by taking that step again and again.
    fn is_first_seat_alive(&mut self, x: i64, y: i64) -> bool;

    /// The state of the cell that is `x` right and `y` down, which is 0 past a dead edge.
    fn state(&mut self, x: i64, y: i64) -> u8;

    /// Whether this cell's column and row add up to an odd number, counting from 0 at the top left
    /// of the world. On a triangular grid such cells point the other way.
    fn is_odd_cell(&self) -> bool;
}

/// A family's `Display` is the canonical spelling.
pub trait Family: fmt::Display {
    /// How many cells a change can travel in one generation, unless it looks across floor.
    fn range(&self) -> u32;

    fn states(&self) -> u32;

    fn neighbourhood(&self) -> Neighbourhood;

    fn state_name(&self, state: u8) -> &'static str;

    /// A colour for each state, unless the family takes its colours from the palette.
    fn colours(&self) -> Option<&'static [[u8; 3]]> {
        None
    }

    /// Whether a cell in state 0 leaves that state when all around it are in it too.
    fn fills_empty_space(&self) -> bool;

    /// The state of one cell in the next generation. This is the definition of the rule.
    fn next_state(&self, cell: &mut impl Surroundings) -> u8;
}

/// The name of a state in the families whose states past 1 are the stages of dying.
fn stage_name(state: u8) -> &'static str {
    match state {
        0 => "dead",
        1 => "alive",
        _ => "dying",
    }
}

/// The name of a state that has no other.
fn numbered_name(state: u8) -> &'static str {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| (0..=u8::MAX).map(|state| format!("state {state}")).collect());
    &NAMES[usize::from(state)]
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
