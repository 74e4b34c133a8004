//! When each part of a world on the GPU was last marked dirty. The stamps never leave it.

use std::ops::Range;

use crate::device::{Bytes, Gpu, GpuError, Op};
use crate::engine::route::Route;
use crate::engine::sleep::{Stamp, reach};
use crate::engine::textures::layout::{STRIP_ROWS, TEXEL_CELLS};
use crate::world::{Size, Spec};

/// A stamp stands for this many rows of one column of texels. No such run spans two bands.
pub const STAMP_ROWS: u32 = STRIP_ROWS;
/// So many stamps side by side have one more in common, which lets a search pass over them all.
pub const STAMP_RUN: u32 = 16;

pub struct Stamps {
    pub each: wgpu::Buffer,
    pub runs: wgpu::Buffer,
    world: Size,
}

/// The stamps across and down a world.
fn grid(world: Size) -> Size {
    Size::new(world.width.div_ceil(TEXEL_CELLS), world.height.div_ceil(STAMP_ROWS))
}

impl Stamps {
    pub fn new(gpu: &Gpu, world: Size) -> Result<Self, GpuError> {
        let Size { width, height } = grid(world);
        let buffer = |across| gpu.storage_buffer("stamps", 4 * Size::new(across, height).area());
        Ok(Self { each: buffer(width)?, runs: buffer(width.div_ceil(STAMP_RUN))?, world })
    }

    /// With the lists of tiles, which are no longer than the stamps.
    pub fn footprint(world: Size) -> Bytes {
        Bytes(2 * 4 * grid(world).area())
    }

    pub fn clear(&self) -> [Op; 2] {
        [&self.each, &self.runs].map(Op::clear)
    }

    /// Stamps everything within reach of some whole rows.
    pub fn mark_rows_dirty(
        &self,
        gpu: &Gpu,
        spec: Spec,
        rows: Range<u32>,
        stamp: Stamp,
    ) -> Result<(), GpuError> {
        let dirty: Vec<u32> = spec
            .topology()
            .down
            .tiles_near(rows, reach(spec, Route::on_gpu(spec)), STAMP_ROWS)
            .collect();
        let columns = grid(self.world).width;
        gpu.upload(|queue| {
            for (buffer, across) in
                [(&self.each, columns), (&self.runs, columns.div_ceil(STAMP_RUN))]
            {
                for rows in dirty.chunk_by(|&above, &below| above + 1 == below) {
                    let stamps = vec![stamp; rows.len() * across as usize];
                    let offset = 4 * u64::from(rows[0]) * u64::from(across);
                    queue.write_buffer(buffer, offset, bytemuck::cast_slice(&stamps));
                }
            }
        })
    }
}
