//! Counts cells in blocks on the GPU, for pictures.

use bytemuck::{Pod, Zeroable};

use super::layout::{Band, TEXEL_CELLS};
use super::plane::Plane;
use super::shaders;
use crate::device::Resource::{Output, Source};
use crate::device::{Gpu, GpuError, Op};
use crate::world::{Blocks, Size};

/// `Arguments` of `shaders/tally.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Arguments {
    band: Band,
    left: u32,
    right: u32,
    top: u32,
    bottom: u32,
    level: u32,
    start: u32,
    stride: u32,
}

/// Adds the counts of `blocks` to `counts`.
pub fn plan(
    gpu: &Gpu,
    plane: &Plane,
    world: Size,
    blocks: Blocks,
    counts: &wgpu::Buffer,
) -> Result<Vec<Op>, GpuError> {
    let Blocks { level, count, .. } = blocks;
    let item_rows = 1 << level.min(5);
    let mut ops = Vec::new();
    for piece in blocks.pieces(world) {
        for (&band, texture) in plane.bands.iter().zip(&plane.textures) {
            let (top, bottom) =
                (piece.cells.y.max(band.top), piece.cells.bottom().min(band.bottom()));
            if top >= bottom {
                continue;
            }
            let (left, right) = (piece.cells.x, piece.cells.right());
            let start = piece.start + ((top - piece.cells.y) >> level) * count.width;
            let arguments =
                Arguments { band, left, right, top, bottom, level, start, stride: count.width };
            let items = (right.div_ceil(TEXEL_CELLS) - left / TEXEL_CELLS)
                * (bottom - top).div_ceil(item_rows);
            let kernel = gpu.kernel(&shaders::tally(), &[Output(counts), Source(texture)])?;
            ops.push(Op::dispatch(kernel, &arguments, items, item_rows + TEXEL_CELLS / item_rows));
        }
    }
    Ok(ops)
}
