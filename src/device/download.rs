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

/// A buffer that a submission copies into, and that can be read once that has finished.
pub(super) struct Download(wgpu::Buffer);

impl Download {
    pub fn new(gpu: &Gpu, bytes: u64) -> Result<Self, GpuError> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        gpu.buffer("download", bytes, usage).map(Self)
    }

    pub fn of_buffer(&self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(source, 0, &self.0, 0, source.size());
        self.map(encoder);
    }

    /// A failure shows later, as a range that is not there.
    fn map(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.map_buffer_on_submit(&self.0, wgpu::MapMode::Read, .., |_| {});
    }

    pub fn words(self) -> Result<Vec<u32>, GpuError> {
        let mapped = self.0.get_mapped_range(..);
        Ok(bytemuck::pod_collect_to_vec(
            &mapped.map_err(|error| GpuError::Fault(error.to_string()))?,
        ))
    }
}

impl Gpu {
    pub fn download_buffer(&self, source: &wgpu::Buffer) -> Result<Vec<u32>, GpuError> {
        let download = Download::new(self, source.size())?;
        self.run(|encoder| download.of_buffer(encoder, source))?;
        download.words()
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
        let download = Download::new(self, u64::from(stride) * u64::from(region.size.height))?;
        self.run(|encoder| {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(stride),
                rows_per_image: None,
            };
            let target = wgpu::TexelCopyBufferInfo { buffer: &download.0, layout };
            let source = texels_at(texture, region.corner());
            encoder.copy_texture_to_buffer(source, target, extent(region.size));
            download.map(encoder);
        })?;
        let words = download.words()?;
        Ok(Texels { words, stride: stride as usize / 4, length: length as usize / 4 })
    }
}
