//! Engines hold a world and advance it. All of them produce identical cells.

mod auto;
mod backend;
pub(crate) mod batch;
mod cpu;
mod general;
mod gpu;
mod hashlife;
mod in_memory;
mod interface;
mod leaf_history;
mod measure;
mod memo;
mod options;
mod reference;
mod route;
mod selftest;
mod sleep;
#[cfg(test)]
mod tests;
mod textures;
mod tuning;

pub(crate) use auto::fastest;
pub(crate) use backend::{Backend, HashLifeUse, MemoryBudget, Workload};
pub(crate) use cpu::{Cpu, FlatStepper, SimdLevel, logic_ceiling};
pub(crate) use gpu::{KernelShape, step_wgsl};
pub(crate) use hashlife::HashLife;
pub(crate) use interface::{Automaton, Cells, Coverage, Queries, Saved, StateRef, Stepping};
pub(crate) use leaf_history::{LeafHistory, LeafList};
pub(crate) use measure::{Measure, Tally};
pub use options::{Engine, EngineOptions};
pub(crate) use reference::{CellLookup, Reference, next_state};
pub(crate) use route::check_edges;
pub(crate) use selftest::{SelftestReport, selftest};
pub(crate) use sleep::Skipping;
pub(crate) use tuning::{
    TimedShape, TuningGuard, finish_tuning, is_finishing_trial, pause_tuning, record_best_shape,
    trial_sizes, tune_fully,
};

use crate::device::{ByteSize, GpuError};
use crate::world::{Bitmap, Edges, Layer, Region, Size, Spec};

/// Why an engine cannot create, step or query a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EngineError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "a {size} world needs {needed} of memory and about {available} is available; \
         the largest that fits is about {largest_side}x{largest_side}"
    )]
    TooLarge { size: Size, needed: ByteSize, available: ByteSize, largest_side: u32 },
    #[error("a {size} world exceeds this adapter's limit of {limit} texels per side for {purpose}")]
    PastTextureLimit { size: Size, limit: u32, purpose: &'static str },
    #[error(
        "this needs a copy of the world, which uses {needed}, and about {available} is available"
    )]
    NoRoomForCopy { needed: ByteSize, available: ByteSize },
    #[error("lines of sight are supported only for two-state totalistic rules")]
    UnsupportedRule,
    #[error("lines of sight need a torus or bounded edges, and cannot cross those of a {0}")]
    SightAcrossEdges(Edges),
    #[error("a sphere must be square, and {0} is not")]
    OblongSphere(Size),
    #[error(
        "this neighbourhood has too many separate runs of cells for the GPU, so use --engine cpu"
    )]
    NeighbourhoodTooIntricate,
    #[error("only worlds of one size on one engine can be compared")]
    Incomparable,
    #[error(
        "{count} worlds of {size} need {needed} of memory together, and about {available} is available"
    )]
    TooLargeTogether { count: usize, size: Size, needed: ByteSize, available: ByteSize },
    #[error("the shape {0} gives wrong cells on this adapter")]
    WrongCells(String),
    #[error("no kernel works on this adapter, so try --engine cpu; the first error was: {0}")]
    NoKernel(String),
    #[error("{0}")]
    Overflow(String),
    #[error(
        "HashLife needs {needed} of memory for this pattern, and about {available} is available"
    )]
    CacheTooSmall { needed: ByteSize, available: ByteSize },
    #[error(
        "hashlife supports only unbounded worlds (--edges plane, strip or tube), under any rule except Larger than Life"
    )]
    NotForHashLife,
    #[error("the memory for this world could not be allocated")]
    OutOfMemory,
}

pub(crate) type Result<T> = std::result::Result<T, EngineError>;

/// The size of one generation of a world, at one bit per cell per layer.
pub(crate) fn state_bytes(spec: Spec) -> ByteSize {
    ByteSize(Bitmap::bytes_for(spec.size) * spec.state_layers().len() as u64)
}

/// Returns the implied contents of a layer that the world does not store, or `None` if it is
/// stored.
fn absent_layer(spec: Spec, layer: Layer, region: Region) -> Option<Bitmap> {
    let implied = if layer == Layer::Seats { Bitmap::filled } else { Bitmap::new };
    (!spec.layers().contains(&layer)).then(|| implied(region.size))
}
