//! Questions about a world: where it settles, what is in it, whether its engine is right, and what its cells see.

pub mod census;
pub(super) mod check;
pub(super) mod crowding;
mod excerpt;
pub(super) mod outlook;
pub(super) mod probe;
mod sample;
pub(super) mod schedule;
pub(super) mod stable;
