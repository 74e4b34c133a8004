//! Lists of tiles. A pass works through one, and any stretch of it can be submitted alone.

use bytemuck::{Pod, Zeroable};

use crate::device::{Gpu, GpuError, Op, Resource, Shader};
use crate::engine::textures::layout::Band;
use crate::world::Size;

/// An entry has its column in this many low bits, and its row of tiles above them.
pub const COLUMN_BITS: u32 = 17;

/// Room for every tile of a band. A shorter band uses the start of the same list.
pub struct TileList {
    /// The length, and then the entries.
    pub buffer: wgpu::Buffer,
    /// Texels across, and rows down.
    pub tile: Size,
}

/// What every kernel that works on tiles is told.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Arguments {
    band: Band,
    tile_rows: u32,
    extra: [u32; 5],
}

impl Arguments {
    /// `extra` is the fields that follow `tile_rows` in the kernel's arguments.
    pub fn new(band: Band, tile_rows: u32, extra: &[u32]) -> Self {
        let mut arguments = Self { band, tile_rows, extra: [0; _] };
        arguments.extra[..extra.len()].copy_from_slice(extra);
        arguments
    }
}

/// A kernel to run on each tile of a band.
pub struct TileWork<'a> {
    pub shader: &'a Shader,
    /// From binding 1 on.
    pub resources: &'a [Resource<'a>],
    /// As for [`Arguments::new`].
    pub extra: &'a [u32],
    /// What one row of one texel of a tile costs.
    pub row_cost: u32,
}

pub fn tiles_in(band: Band, tile: Size) -> u32 {
    band.columns.div_ceil(tile.width) * band.rows.div_ceil(tile.height)
}

impl TileList {
    /// Every tile, in reading order.
    pub fn new(gpu: &Gpu, bands: &[Band], tile: Size) -> Result<Self, GpuError> {
        let tallest = *bands.iter().max_by_key(|band| band.rows).expect("a world has a band");
        let columns = (0..tallest.columns).step_by(tile.width as usize);
        let entries = (0..tallest.rows.div_ceil(tile.height))
            .flat_map(|row| columns.clone().map(move |column| row << COLUMN_BITS | column));
        let words: Vec<u32> = [tiles_in(tallest, tile)].into_iter().chain(entries).collect();
        Ok(Self { buffer: gpu.buffer_of("tile list", &words)?, tile })
    }

    /// For a kernel to fill with up to `capacity` tiles.
    pub fn empty(gpu: &Gpu, capacity: u32, tile: Size) -> Result<Self, GpuError> {
        Ok(Self { buffer: gpu.storage_buffer("tile list", 4 + 4 * u64::from(capacity))?, tile })
    }

    /// The most tiles that any band has.
    pub fn capacity(&self) -> u32 {
        (self.buffer.size() / 4) as u32 - 1
    }

    pub fn op(&self, gpu: &Gpu, band: Band, work: &TileWork<'_>) -> Result<Op, GpuError> {
        let kernel =
            gpu.kernel(work.shader, &[&[Resource::Input(&self.buffer)], work.resources].concat())?;
        let arguments = Arguments::new(band, self.tile.height, work.extra);
        let cost = work.row_cost * self.tile.width * self.tile.height.min(band.rows);
        Ok(Op::dispatch(kernel, &arguments, tiles_in(band, self.tile), cost))
    }
}
