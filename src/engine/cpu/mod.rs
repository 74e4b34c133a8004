//! The SIMD engine: bit-parallel, threaded, and many generations to a cache tile.

mod ageing;
mod aligned;
mod band;
mod ceiling;
mod changes;
mod circuit;
mod flat;
pub(super) mod gate;
mod general;
mod level;
pub(super) mod logic;
mod lookup;
mod method;
mod mosaic;
mod narrow;
mod network;
mod picked;
pub(super) mod plane;
mod prefetch;
mod row;
mod sight;
mod stepper;
mod team;
mod tile;
mod tiling;
mod transpose;

use std::sync::Arc;
use std::time::Duration;

pub use ceiling::logic_ceiling;
pub use flat::FlatStepper;
pub use level::SimdLevel;
use stepper::Stepper;
use team::Team;

use super::in_memory::InMemory;
use super::{Engine, Result};
use crate::device::Urgency;
use crate::world::Spec;

/// How the SIMD engine is to use this machine.
#[derive(Clone)]
pub struct Cpu {
    pub level: SimdLevel,
    team: Arc<Team>,
    slice_time: Duration,
    /// The most that one thread's tile should take: about half of a small second-level cache.
    tile_bytes: usize,
    /// The shortest side of a world that repays long passes.
    long_pass_side: u32,
    can_sleep: bool,
    /// The share of awake cells up to which leaving out the others pays.
    most_awake: f64,
}

impl Cpu {
    /// With no number of `threads`, there is one for each core.
    pub fn new(level: SimdLevel, threads: Option<usize>, urgency: Urgency) -> Self {
        let threads =
            threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let slice_time = Duration::from_millis(if urgency == Urgency::Batch { 100 } else { 10 });
        Self {
            level,
            team: Arc::new(Team::new(threads)),
            slice_time,
            tile_bytes: 256 << 10,
            long_pass_side: 2048,
            can_sleep: true,
            most_awake: 0.35,
        }
    }

    /// Tiles so small, and slices so short, that small worlds have seams and broken passes.
    /// Tiles sleep whenever they can.
    #[cfg(test)]
    pub fn cramped(self) -> Self {
        Self {
            tile_bytes: 1,
            slice_time: Duration::ZERO,
            team: Arc::new(Team::eager(3)),
            long_pass_side: 0,
            most_awake: 1.0,
            ..self
        }
    }

    #[cfg(test)]
    pub fn sleepless(self) -> Self {
        Self { can_sleep: false, ..self }
    }

    /// The same on one thread.
    pub fn alone(&self) -> Self {
        Self { team: Arc::new(Team::new(1)), ..self.clone() }
    }

    pub fn threads(&self) -> usize {
        self.team.size()
    }

    pub fn engine(&self, spec: Spec) -> Result<impl Engine + use<>> {
        InMemory::with(spec, Stepper::new(self))
    }
}
