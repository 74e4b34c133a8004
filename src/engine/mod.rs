//! Engines hold a world and advance it. All of them give the same cells.

mod gpu;
mod reference;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use gpu::{GpuEngine, largest_square};
pub use reference::{Lattice, Reference, next_state};

use crate::device::{Bytes, Gpu, GpuError};
use crate::rule::Rule;
use crate::world::{Bitmap, Blocks, Cell, Edges, Layer, Region, Size, Soup, Spec};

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
    #[error("the memory for this world could not be had")]
    OutOfMemory,
}

pub type Result<T> = std::result::Result<T, EngineError>;

/// A spare copy of the cells, kept where the engine keeps the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    First,
    Second,
}

/// The number of set cells in each of some [`Blocks`], in reading order.
pub enum Tally {
    OnGpu(wgpu::Buffer),
    OnCpu(Vec<u32>),
}

/// A new engine's layers are all clear. Between calls it always shows one whole generation.
pub trait Engine: Send {
    fn spec(&self) -> Spec;

    /// Changes how the world goes on, and keeps its cells.
    fn set_laws(&mut self, rule: Rule, edges: Edges);

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()>;

    /// Replaces whole rows, from row `top` down. No live cell may end up on floor.
    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()>;

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap>;

    /// Works for a moment towards `limit` more generations, and says how many it finished. That may
    /// be none: the next call carries on from where this one stopped.
    fn advance(&mut self, limit: u64) -> Result<u64>;

    /// The generations that one pass over the world takes at full speed.
    fn pass_length(&self) -> u64;

    fn population(&mut self) -> Result<u64>;

    /// A hash of the cells. Only digests from one engine with one salt can be compared.
    fn digest(&mut self, salt: u32) -> Result<u64>;

    fn save(&mut self, slot: Slot) -> Result<()>;

    fn restore(&mut self, slot: Slot) -> Result<()>;

    /// Compares cell by cell.
    fn equals(&mut self, slot: Slot) -> Result<bool>;

    fn drop_saved(&mut self);

    fn tally(&mut self, layer: Layer, blocks: Blocks) -> Result<Tally>;

    /// Cells just past a cut in the engine's storage, where mistakes are likeliest.
    fn seams(&self) -> Vec<Cell> {
        Vec::new()
    }
}

/// Where worlds run.
#[derive(Clone)]
pub enum Backend {
    Gpu(Arc<Gpu>),
    Reference,
}

impl Backend {
    /// Refuses a world that would not fit together with `saved_copies` of its cells.
    pub fn admit(&self, spec: Spec, saved_copies: u32) -> Result<()> {
        let (needed, available) = match self {
            Self::Gpu(gpu) => {
                (gpu::footprint(spec, saved_copies, gpu.adapter.capacity())?, gpu.adapter.memory())
            }
            Self::Reference => {
                (Reference::footprint(spec, saved_copies), crate::device::available_system_memory())
            }
        };
        if needed <= available {
            return Ok(());
        }
        let largest_side = largest_side_within(available, |size| {
            let spec = Spec { size, ..spec };
            match self {
                Self::Gpu(gpu) => gpu::footprint(spec, saved_copies, gpu.adapter.capacity()).ok(),
                Self::Reference => Some(Reference::footprint(spec, saved_copies)),
            }
        });
        Err(EngineError::TooLarge { size: spec.size, needed, available, largest_side })
    }

    /// Refuses to make a copy of a loaded world's cells if there is no memory left for one.
    pub fn admit_copy(&self, spec: Spec) -> Result<()> {
        let needed = Bytes(Bitmap::bytes_for(spec.size));
        let available = self
            .gpu()
            .map_or_else(crate::device::available_system_memory, |gpu| gpu.adapter.memory());
        if needed <= available {
            Ok(())
        } else {
            Err(EngineError::NoRoomForCopy { needed, available })
        }
    }

    pub fn create(&self, spec: Spec) -> Result<Box<dyn Engine>> {
        self.admit(spec, 0)?;
        Ok(match self {
            Self::Gpu(gpu) => Box::new(GpuEngine::new(gpu.clone(), spec)?),
            Self::Reference => Box::new(Reference::new(spec)?),
        })
    }

    pub fn gpu(&self) -> Option<&Arc<Gpu>> {
        match self {
            Self::Gpu(gpu) => Some(gpu),
            Self::Reference => None,
        }
    }

    /// Time spent compiling shaders so far.
    pub fn compile_time(&self) -> Duration {
        self.gpu().map_or(Duration::ZERO, |gpu| gpu.compile_time())
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gpu(_) => "gpu",
            Self::Reference => "reference",
        })
    }
}

/// The side, a round number, of the largest square world whose `footprint` fits in `available`.
fn largest_side_within(available: Bytes, footprint: impl Fn(Size) -> Option<Bytes>) -> u32 {
    const STEP: u32 = 1024;
    let sides: Vec<u32> = (STEP..=Size::MAX_SIDE).step_by(STEP as usize).collect();
    let fits =
        |&side: &u32| footprint(Size::new(side, side)).is_some_and(|needed| needed <= available);
    sides.partition_point(fits) as u32 * STEP
}
