//! Lists of tiles. A pass works through one, and any stretch of it can be submitted alone.

use bytemuck::{Pod, Zeroable};

use super::layout::Band;
use crate::device::{Gpu, GpuError, Op, Resource, Shader};

/// An entry has its column in this many low bits, and its row of tiles above them.
pub const COLUMN_BITS: u32 = 17;

/// Room for every tile of a band. A shorter band uses the start of the same list.
pub struct TileList {
    pub entries: wgpu::Buffer,
    pub tile_rows: u32,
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
    /// Texels touched for each row of a tile.
    pub row_cost: u32,
}

impl TileList {
    /// Every tile, in reading order.
    pub fn new(gpu: &Gpu, bands: &[Band], tile_rows: u32) -> Result<Self, GpuError> {
        let tallest = bands.iter().max_by_key(|band| band.rows).expect("a world has a band");
        let entries: Vec<u32> = (0..tallest.rows.div_ceil(tile_rows))
            .flat_map(|row| (0..tallest.columns).map(move |column| row << COLUMN_BITS | column))
            .collect();
        Ok(Self { entries: gpu.buffer_of("tile list", &entries)?, tile_rows })
    }

    /// For a kernel to fill.
    pub fn empty(gpu: &Gpu, band: Band, tile_rows: u32) -> Result<Self, GpuError> {
        let tiles = u64::from(band.columns * band.rows.div_ceil(tile_rows));
        Ok(Self { entries: gpu.storage_buffer("tile list", 4 * tiles)?, tile_rows })
    }

    /// The most tiles that any band has.
    pub fn len(&self) -> u32 {
        (self.entries.size() / 4) as u32
    }

    pub fn tiles_in(&self, band: Band) -> u32 {
        band.columns * band.rows.div_ceil(self.tile_rows)
    }

    pub fn op(&self, gpu: &Gpu, band: Band, work: &TileWork<'_>) -> Result<Op, GpuError> {
        let kernel =
            gpu.kernel(work.shader, &[&[Resource::Input(&self.entries)], work.resources].concat())?;
        let arguments = Arguments::new(band, self.tile_rows, work.extra);
        let cost = work.row_cost * self.tile_rows.min(band.rows);
        Ok(Op::dispatch(kernel, &arguments, self.tiles_in(band), cost))
    }
}
