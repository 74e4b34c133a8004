//! Wolfram's elementary cellular automata, run in two dimensions as Golly runs them.
//!
//! A live cell stays alive, and a dead cell is born if the rule gives 1 for the three cells above
//! it. Starting from one row, each generation therefore adds the next row of the space-time diagram.

use super::{Map, Neighbourhood, Rule};

/// The bit of a [`Map`] index that holds the cell itself. The top three bits hold the row above.
const CENTRE: usize = 1 << 4;
const ROW_ABOVE_SHIFT: usize = 6;

impl Map {
    fn wolfram(number: u8) -> Self {
        Self::from_index_fn(|index| {
            index & CENTRE != 0 || number >> (index >> ROW_ABOVE_SHIFT) & 1 == 1
        })
    }

    /// The number of the elementary rule that this table runs. Odd rules have no such notation,
    /// because they fill the empty plane.
    pub(super) fn wolfram_number(&self) -> Option<u8> {
        let bits = (0..8).map(|above| u8::from(self.entry(above << ROW_ABOVE_SHIFT)) << above);
        Some(bits.sum::<u8>()).filter(|&number| number % 2 == 0 && *self == Self::wolfram(number))
    }
}

impl Rule {
    pub(super) fn wolfram(number: u8) -> Self {
        Self::from_map(Neighbourhood::Moore, Map::wolfram(number))
    }

    /// The number of this rule, if it is written as `W30` or the like.
    pub(crate) fn wolfram_number(self) -> Option<u8> {
        self.block()?.wolfram_number()
    }
}
