//! One bit for every cell of a world, in a texture for each band.

use std::sync::Arc;

use super::layout::{Band, MARGIN, TEXEL_BYTES, TEXEL_CELLS};
use crate::device::{Gpu, GpuError, Op, extent, texels_at};
use crate::world::{Bitmap, Cell, Region, Size};

pub struct Plane {
    pub bands: Arc<[Band]>,
    pub textures: Vec<wgpu::TextureView>,
}

impl Plane {
    pub fn new(gpu: &Gpu, bands: &Arc<[Band]>) -> Result<Self, GpuError> {
        let textures = bands
            .iter()
            .map(|band| texel_texture(gpu, band.texture_size()))
            .collect::<Result<_, _>>()?;
        Ok(Self { bands: bands.clone(), textures })
    }

    pub fn copy_to(&self, other: &Self) -> Vec<Op> {
        let pairs = self.textures.iter().zip(&other.textures);
        (self.bands.iter().zip(pairs))
            .map(|(band, (source, destination))| {
                Op::copy(source, band.texture_size().region(), destination, Cell { x: 0, y: 0 })
            })
            .collect()
    }

    /// Copies the rows next to each band into its margins, round the torus. Kernels ignore the
    /// rows that lie past a bounded edge.
    pub fn refresh_margins(&self) -> Vec<Op> {
        let mut ops = Vec::new();
        for (index, upper) in self.bands.iter().enumerate().filter(|(_, band)| band.margin > 0) {
            let below = (index + 1) % self.bands.len();
            let lower = self.bands[below];
            let mut copy = |source: usize, from: Region, destination: usize, to: Region| {
                ops.push(Op::copy(
                    &self.textures[source],
                    from,
                    &self.textures[destination],
                    Cell { x: to.x, y: to.y },
                ));
            };
            let last_rows = upper.rows..upper.rows + MARGIN;
            let bottom_margin = last_rows.end..last_rows.end + MARGIN;
            for (from, to) in upper.stored(last_rows).zip(lower.stored(0..MARGIN)) {
                copy(index, from, below, to);
            }
            for (from, to) in lower.stored(MARGIN..2 * MARGIN).zip(upper.stored(bottom_margin)) {
                copy(below, from, index, to);
            }
        }
        ops
    }

    pub fn write_rows(&self, gpu: &Gpu, top: u32, rows: &Bitmap) -> Result<(), GpuError> {
        let row_bytes = rows.size().width.div_ceil(TEXEL_CELLS) * TEXEL_BYTES;
        gpu.run(|_| {
            for (band, texture) in self.bands.iter().zip(&self.textures) {
                for patch in band.patches(Region { x: 0, y: top, size: rows.size() }) {
                    let skipped = u64::from(patch.in_world.y - top) * u64::from(row_bytes);
                    let offset = skipped + u64::from(patch.in_world.x * TEXEL_BYTES);
                    gpu.queue.write_texture(
                        texels_at(texture.texture(), patch.in_texture.corner()),
                        bytemuck::cast_slice(rows.words()),
                        wgpu::TexelCopyBufferLayout {
                            offset,
                            bytes_per_row: Some(row_bytes),
                            rows_per_image: None,
                        },
                        extent(patch.in_texture.size),
                    );
                }
            }
        })?;
        Ok(())
    }

    pub fn read(&self, gpu: &Gpu, region: Region) -> Result<Bitmap, GpuError> {
        let first_column = region.x / TEXEL_CELLS;
        // The texels at the world's right edge have clean padding. Others are taken whole, and cropped.
        let right = region.right().next_multiple_of(TEXEL_CELLS).min(self.bands[0].world_width);
        let whole_texels = Size::new(right - first_column * TEXEL_CELLS, region.size.height);
        let mut bitmap = Bitmap::new(whole_texels);
        for strip in whole_texels.strips() {
            let cells = Region {
                x: region.x,
                y: region.y + strip.y,
                size: Size::new(region.size.width, strip.size.height),
            };
            for (band, texture) in self.bands.iter().zip(&self.textures) {
                for patch in band.patches(cells) {
                    let texels = gpu.download_texels(texture, patch.in_texture)?;
                    let start = 4 * (patch.in_world.x - first_column) as usize;
                    for y in 0..patch.in_texture.size.height {
                        let row = texels.row(y);
                        bitmap.row_mut(patch.in_world.y - region.y + y)[start..][..row.len()]
                            .copy_from_slice(row);
                    }
                }
            }
        }
        let wanted = Region { x: region.x % TEXEL_CELLS, y: 0, size: region.size };
        Ok(if whole_texels == region.size { bitmap } else { bitmap.crop(wanted) })
    }
}

/// A cleared `rgba32uint` texture.
pub fn texel_texture(gpu: &Gpu, size: Size) -> Result<wgpu::TextureView, GpuError> {
    let view = gpu.storage_texture("cells", size, wgpu::TextureFormat::Rgba32Uint)?;
    // wgpu clears a texture on first use. Touching it now keeps that out of the first pass.
    gpu.run(|_| {
        let texel = [0; TEXEL_BYTES as usize];
        gpu.queue.write_texture(
            view.texture().as_image_copy(),
            &texel,
            Default::default(),
            extent(Size::new(1, 1)),
        );
    })?;
    Ok(view)
}
