//! Lists of tiles. A pass works through one, and any stretch of it can be submitted alone.

use bytemuck::{Pod, Zeroable};

use super::layout::Band;
use crate::device::{Gpu, GpuError, Op, Resource, Shader};

/// An entry has its column in this many low bits, and its row of tiles above them.
pub const COLUMN_BITS: u32 = 17;

/// Every tile of a band, in reading order. A shorter band uses the start of the same list.
pub struct TileList {
    entries: wgpu::Buffer,
    tile_rows: u32,
}

/// What every kernel that includes `shaders/shared/tiles.wgsl` is told.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Arguments {
    band: Band,
    tile_rows: u32,
    extra: [u32; 4],
}

/// A kernel to run on each tile of a band.
pub struct TileWork<'a> {
    pub shader: &'a Shader,
    /// From binding 1 on.
    pub resources: &'a [Resource<'a>],
    /// The fields that follow `tile_rows` in the kernel's arguments.
    pub extra: [u32; 4],
    /// Texels touched for each row of a tile.
    pub row_cost: u32,
}

impl TileList {
    pub fn new(gpu: &Gpu, bands: &[Band], tile_rows: u32) -> Result<Self, GpuError> {
        let tallest = bands.iter().max_by_key(|band| band.rows).expect("a world has a band");
        let entries: Vec<u32> = (0..tallest.rows.div_ceil(tile_rows))
            .flat_map(|row| (0..tallest.columns).map(move |column| row << COLUMN_BITS | column))
            .collect();
        Ok(Self { entries: gpu.buffer_of("tile list", &entries)?, tile_rows })
    }

    pub fn op(&self, gpu: &Gpu, band: Band, work: &TileWork<'_>) -> Result<Op, GpuError> {
        let kernel =
            gpu.kernel(work.shader, &[&[Resource::Input(&self.entries)], work.resources].concat())?;
        let arguments = Arguments { band, tile_rows: self.tile_rows, extra: work.extra };
        let tiles = band.columns * band.rows.div_ceil(self.tile_rows);
        Ok(Op::dispatch(kernel, &arguments, tiles, work.row_cost * self.tile_rows.min(band.rows)))
    }
}
