//! Reading results back. Each call waits for the device.

use super::{Gpu, GpuError, extent, texels_at};
use crate::world::Region;

/// Rows of texels as they come back: padded to the alignment that copies need.
pub struct Texels {
    words: Vec<u32>,
    stride: usize,
    length: usize,
}

impl Texels {
    pub fn row(&self, y: u32) -> &[u32] {
        &self.words[y as usize * self.stride..][..self.length]
    }
}

impl Gpu {
    pub fn download_buffer(&self, source: &wgpu::Buffer) -> Result<Vec<u32>, GpuError> {
        self.download(source.size(), |encoder, target| {
            encoder.copy_buffer_to_buffer(source, 0, target, 0, source.size())
        })
    }

    pub fn download_texels(
        &self,
        source: &wgpu::TextureView,
        region: Region,
    ) -> Result<Texels, GpuError> {
        let texture = source.texture();
        let length =
            region.size.width * texture.format().block_copy_size(None).expect("a colour format");
        let stride = length.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let words =
            self.download(u64::from(stride) * u64::from(region.size.height), |encoder, buffer| {
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(stride),
                    rows_per_image: None,
                };
                let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(
                    texels_at(texture, region.corner()),
                    target,
                    extent(region.size),
                );
            })?;
        Ok(Texels { words, stride: stride as usize / 4, length: length as usize / 4 })
    }

    /// Returns the `bytes` that `record` copies into the buffer it is given.
    fn download(
        &self,
        bytes: u64,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u32>, GpuError> {
        let buffer = self.buffer(
            "download",
            bytes,
            wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        )?;
        self.run(|encoder| {
            record(encoder, &buffer);
            // A failure to map shows below, as a range that is not there.
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
        })?;
        let mapped =
            buffer.get_mapped_range(..).map_err(|error| GpuError::Fault(error.to_string()))?;
        Ok(bytemuck::pod_collect_to_vec(&mapped))
    }
}
