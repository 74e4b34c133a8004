//! A rule of few states as a table over the outcomes of a few two-state rules.

use crate::rule::family::LifeLike;

/// Whether a two-state rule would make the cell alive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    /// The states that count as alive, at the centre too.
    pub states: Vec<u8>,
    pub rule: LifeLike,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Counted {
    /// The list is empty if the neighbours never matter.
    pub tests: Vec<Test>,
    /// The index is the cell's own state, plus the number of states times the outcomes of the
    /// tests as a binary number with the first test lowest.
    pub next: Vec<u8>,
}

impl Counted {
    pub const MAX_STATES: u32 = 8;
    pub const MAX_TESTS: usize = 3;
}
