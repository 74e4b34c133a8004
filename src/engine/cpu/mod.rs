//! The SIMD engine. It is bit-parallel and multithreaded, and advances each cache-sized tile by
//! many generations at a time.

mod ageing;
mod aligned;
mod band;
mod ceiling;
mod changes;
mod circuit;
mod compiled;
mod extent;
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
mod rim;
mod row;
mod sight;
mod squares;
mod stepper;
mod team;
mod tile;
mod tiling;
mod transpose;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use ceiling::logic_ceiling;
pub(crate) use flat::FlatStepper;
pub(crate) use level::SimdLevel;
pub(super) use squares::SquareStepper;
use stepper::CpuStepper;
use team::WorkerPool;
pub(super) use tiling::MAX_PASS_LENGTH;

use super::in_memory::InMemory;
use super::{Automaton, Result};
use crate::device::Urgency;
use crate::world::Spec;
pub(super) use prefetch::prefetch_word;

/// The SIMD engine's settings and thread pool. Clones share the pool.
#[derive(Clone)]
pub(crate) struct Cpu {
    pub level: SimdLevel,
    workers: Arc<WorkerPool>,
    pub(super) slice_time: Duration,
    /// The maximum size of a tile with a halo. Each thread's tile should fit in the L3 cache.
    tile_bytes: usize,
    /// The target size of one plane of a tile. Four of them should fit in the L1 cache.
    plane_bytes: usize,
    /// The minimum side of a world that uses long passes.
    long_pass_side: u32,
    can_sleep: bool,
    /// The fraction of awake cells above which skipping the others is slower than computing them.
    max_awake_fraction: f64,
}

impl Cpu {
    /// If `threads` is `None`, there is one thread for each core.
    pub(crate) fn new(level: SimdLevel, threads: Option<usize>, urgency: Urgency) -> Self {
        let threads =
            threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let slice_time = Duration::from_millis(if urgency == Urgency::Batch { 100 } else { 10 });
        Self {
            level,
            workers: Arc::new(WorkerPool::new(threads)),
            slice_time,
            tile_bytes: 1280 << 10,
            plane_bytes: 8 << 10,
            long_pass_side: 2048,
            can_sleep: true,
            max_awake_fraction: 0.35,
        }
    }

    /// Makes tiles and slices so small that small worlds have seams and interrupted passes, and
    /// skips sleeping tiles whenever possible.
    #[cfg(test)]
    pub(crate) fn with_tiny_limits(self) -> Self {
        Self {
            tile_bytes: 1,
            plane_bytes: 1,
            slice_time: Duration::ZERO,
            workers: Arc::new(WorkerPool::eager(3)),
            long_pass_side: 0,
            max_awake_fraction: 1.0,
            ..self
        }
    }

    /// Divides tiles of the usual size into as many slabs as possible.
    #[cfg(test)]
    pub(crate) fn with_narrow_slabs(self) -> Self {
        Self { plane_bytes: 1, ..self }
    }

    #[cfg(test)]
    pub(crate) fn without_skipping(self) -> Self {
        Self { can_sleep: false, ..self }
    }

    /// Returns the same settings with a single thread.
    pub(crate) fn single_threaded(&self) -> Self {
        Self { workers: Arc::new(WorkerPool::new(1)), ..self.clone() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.workers.size()
    }

    /// Calls `work` on every item, in parallel on up to [`Self::threads`] threads, including the caller's.
    pub(crate) fn for_each<I: ExactSizeIterator + Send>(
        &self,
        items: I,
        work: impl Fn(I::Item) + Sync,
    ) {
        self.workers.distribute(items, u64::MAX, None, |_, item| work(item));
    }

    pub(crate) fn engine(&self, spec: Spec) -> Result<impl Automaton + use<>> {
        InMemory::with(spec, CpuStepper::new(self))
    }
}
