//! Engines hold a world and advance it. All of them give the same cells.

mod auto;
mod backend;
mod cpu;
mod gpu;
mod in_memory;
mod measure;
mod memo;
mod reference;
mod sleep;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use auto::fastest;
pub use backend::{Backend, Room};
pub use cpu::{Cpu, SimdLevel, logic_ceiling};
pub use gpu::{Shape, Tuned, remember_shape, step_wgsl, trial_sizes};
pub use measure::{Measure, Tally};
pub use reference::{Lattice, Reference, next_state};
pub use sleep::Skipping;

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
    #[error("lines of sight take only rules of two states that count their neighbours")]
    UnsupportedRule,
    #[error("only worlds of one size on one engine can be compared")]
    Incomparable,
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

/// How much of the world a digest reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coverage {
    Whole,
    /// Some rows, always the same ones: enough to tell the generations of a busy world apart.
    Part,
}

impl Coverage {
    fn row_step(self) -> u32 {
        if self == Self::Part { 32 } else { 1 }
    }
}

/// Where an engine keeps its present state, for another of its kind to compare with.
pub enum Storage<'a> {
    InMemory(&'a [Bitmap]),
    OnGpu(&'a Gpu, &'a gpu::Plane),
}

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

/// A new engine's layers are all clear. Between calls it always shows one whole generation.
pub trait Engine: Send {
    fn spec(&self) -> Spec;

    fn storage(&self) -> Storage<'_>;

    /// Changes how the world goes on, and keeps its cells. The number of states stays the same.
    fn set_laws(&mut self, rule: Rule, edges: Edges);

    fn set_skipping(&mut self, skipping: Skipping);

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()>;

    /// Replaces whole rows, from row `top` down. By the next pass, every cell must be in one of
    /// the rule's states, and dead if it is floor.
    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()>;

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap>;

    /// Works for a moment towards `limit` more generations, and says how many it finished. That may
    /// be none: the next call carries on from where this one stopped.
    fn advance(&mut self, limit: u64) -> Result<u64>;

    /// The generations that one pass over the world takes at full speed.
    fn pass_length(&self) -> u64;

    /// The cells that are not dead.
    fn population(&mut self) -> Result<u64>;

    /// The cells whose state changed in the last generation. That is known when the last pass was
    /// one generation long, and nothing has been started or written since.
    fn changed_cells(&mut self) -> Result<Option<u64>>;

    /// The cells whose state differs in `other`, which has the same size and backend.
    fn differing_cells(&mut self, other: &dyn Engine) -> Result<u64>;

    /// A hash of the cells. Only digests from one engine, asked alike, can be compared.
    fn digest(&mut self, salt: u32, coverage: Coverage) -> Result<u64>;

    fn save(&mut self, slot: Slot) -> Result<()>;

    fn restore(&mut self, slot: Slot) -> Result<()>;

    /// Compares cell by cell.
    fn equals(&mut self, slot: Slot) -> Result<bool>;

    fn drop_saved(&mut self);

    fn tally(&mut self, measure: Measure, blocks: Blocks) -> Result<Tally>;

    /// Counts the cells that are not dead both here and in `other`, which has the same size and
    /// backend.
    fn tally_shared(&mut self, other: &dyn Engine, blocks: Blocks) -> Result<Tally>;

    /// Cells just past a cut in the engine's storage, where mistakes are likeliest.
    fn seams(&self) -> Vec<Cell> {
        Vec::new()
    }

    /// Advances with no pause, for work that is known to be short.
    fn advance_fully(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -= self.advance(generations)?;
        }
        Ok(())
    }

    /// Cell updates a second, from running the world on for a few hundredths of a second.
    fn quick_rate(&mut self) -> Result<f64> {
        const LONG_ENOUGH: Duration = Duration::from_millis(8);
        let (mut generations, mut best) = (2 * self.pass_length(), 0.0f64);
        loop {
            let began = Instant::now();
            self.advance_fully(generations)?;
            let elapsed = began.elapsed();
            best = best
                .max(self.spec().size.area() as f64 * generations as f64 / elapsed.as_secs_f64());
            if elapsed >= LONG_ENOUGH {
                return Ok(best);
            }
            generations *= 2;
        }
    }
}
