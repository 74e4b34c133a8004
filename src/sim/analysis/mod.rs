//! Questions about a world: where it settles, whether its engine is right, and what its cells see.

pub(super) mod check;
pub(super) mod crowding;
mod excerpt;
pub(super) mod probe;
mod sample;
mod schedule;
pub(super) mod stable;
