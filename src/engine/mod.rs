//! Engines hold a world and advance it. All of them give the same cells.

mod auto;
mod backend;
mod cpu;
mod gpu;
mod in_memory;
mod interface;
mod measure;
mod memo;
mod reference;
mod sleep;
#[cfg(test)]
mod tests;

pub use auto::fastest;
pub use backend::{Backend, Room};
pub use cpu::{Cpu, SimdLevel, logic_ceiling};
pub use gpu::{Shape, Tuned, remember_shape, step_wgsl, trial_sizes};
pub use interface::{Cells, Coverage, Engine, Queries, Saved, StateRef, Stepping};
pub use measure::{Measure, Tally};
pub use reference::{Lattice, Reference, next_state};
pub use sleep::Skipping;

use crate::device::{Bytes, GpuError};
use crate::world::{Bitmap, Layer, Region, Size, Spec};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "a {size} world needs {needed} of memory and about {available} is available; \
         the largest that fits is about {largest_side}x{largest_side}"
    )]
    TooLarge { size: Size, needed: Bytes, available: Bytes, largest_side: u32 },
    #[error("a {size} world is past this adapter's limit of {limit} texels a side for {purpose}")]
    PastTextureLimit { size: Size, limit: u32, purpose: &'static str },
    #[error(
        "this needs a copy of the world, which takes {needed}, and about {available} is available"
    )]
    NoRoomForCopy { needed: Bytes, available: Bytes },
    #[error("lines of sight take only rules of two states that count their neighbours")]
    UnsupportedRule,
    #[error("only worlds of one size on one engine can be compared")]
    Incomparable,
    #[error("the memory for this world could not be had")]
    OutOfMemory,
}

pub type Result<T> = std::result::Result<T, EngineError>;

/// The memory for one generation of a world, packed.
pub fn state_bytes(spec: Spec) -> Bytes {
    Bytes(Bitmap::bytes_for(spec.size) * spec.state_layers().len() as u64)
}

/// A layer's place among [`Spec::state_layers`]. The seats have none.
fn state_index(layer: Layer) -> Option<usize> {
    match layer {
        Layer::Seats => None,
        Layer::Cells => Some(0),
        Layer::Dying(digit) => Some(1 + usize::from(digit)),
    }
}

/// What a layer reads as in a world that does not store it.
fn absent_layer(spec: Spec, layer: Layer, region: Region) -> Option<Bitmap> {
    let implied = if layer == Layer::Seats { Bitmap::filled } else { Bitmap::new };
    (!spec.layers().contains(&layer)).then(|| implied(region.size))
}
