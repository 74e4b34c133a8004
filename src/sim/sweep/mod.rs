//! Runs every combination of some rules, sizes, densities and seeds, and gives a row for each.

mod chunk;
mod list;
mod plan;
mod row;
mod rules;
mod single;
mod spread;
#[cfg(test)]
mod tests;
mod workers;

pub use list::List;
pub use plan::Sweep;
pub use row::{Quantity, Row};
pub use rules::LifeLikeIndex;
pub use spread::Spread;

pub use crate::engine::batch::Length;
