//! Worlds of one size that run in lockstep, and can be taken to any of their generations.

mod backfill;
mod changes;
mod comparison;
mod divergences;
mod lookahead;
mod paired;
mod parting;
mod scenario;
mod search;

pub use backfill::Backfill;
pub use comparison::{Comparison, MOST_PANES};
pub use parting::find_divergence;
pub use scenario::Scenario;
pub use search::{Search, Settling};
