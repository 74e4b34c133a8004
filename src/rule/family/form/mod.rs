//! The forms in which the engines run rules. Every family compiles to one of them.

mod counted;
mod recognition;
mod sums;
mod tree;

pub use counted::{Counted, Test};
pub use sums::{Span, Sums};
pub use tree::{Nodes, Tree};

use super::LifeLike;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Births and survivals on the 3x3 block.
    Block(LifeLike),
    /// Births and survivals by a weighted sum over a neighbourhood of any range.
    Sums(&'static Sums),
    /// Any function of the states in the 3x3 block.
    Tree(&'static Tree),
}
