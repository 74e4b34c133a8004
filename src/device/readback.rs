//! What a submission copies back to the host, and the buffers that it comes in.

use parking_lot::Mutex;

use super::{GpuError, extent, texels_at};
use crate::world::Region;

/// What is to come back after a submission's work.
#[derive(Clone, Copy)]
pub enum Readback<'a> {
    Nothing,
    Buffer(&'a wgpu::Buffer),
    /// Row by row, each padded to the alignment that copies need.
    Texels(&'a wgpu::Texture, Region),
}

impl Readback<'_> {
    pub(super) fn bytes(self) -> u64 {
        match self {
            Self::Nothing => 0,
            Self::Buffer(buffer) => buffer.size(),
            Self::Texels(texture, region) => {
                u64::from(padded(row_bytes(texture, region))) * u64::from(region.size.height)
            }
        }
    }

    pub(super) fn encode(self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer, offset: u64) {
        match self {
            Self::Nothing => {}
            Self::Buffer(source) => {
                encoder.copy_buffer_to_buffer(source, 0, to, offset, source.size());
            }
            Self::Texels(texture, region) => {
                let bytes_per_row = Some(padded(row_bytes(texture, region)));
                let layout =
                    wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
                encoder.copy_texture_to_buffer(
                    texels_at(texture, region.corner()),
                    wgpu::TexelCopyBufferInfo { buffer: to, layout },
                    extent(region.size),
                );
            }
        }
    }
}

fn row_bytes(texture: &wgpu::Texture, region: Region) -> u32 {
    region.size.width * texture.format().block_copy_size(None).expect("a colour format")
}

fn padded(row_bytes: u32) -> u32 {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// The words of a [`Readback::Texels`].
pub struct Texels {
    words: Vec<u32>,
    row_bytes: u32,
}

impl Texels {
    pub(super) fn new(words: Vec<u32>, texture: &wgpu::Texture, region: Region) -> Self {
        Self { words, row_bytes: row_bytes(texture, region) }
    }

    pub fn row(&self, y: u32) -> &[u32] {
        let stride = padded(self.row_bytes) as usize / 4;
        &self.words[y as usize * stride..][..self.row_bytes as usize / 4]
    }
}

/// Unmapped buffers that no submission is using. Making one costs a card's driver far more than a
/// small copy does.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<wgpu::Buffer>>);

impl Pool {
    const SMALLEST: u64 = 8 << 10;
    const MOST_KEPT: u64 = 16 << 20;

    pub fn take(
        &self,
        bytes: u64,
        create: impl FnOnce(u64) -> Result<wgpu::Buffer, GpuError>,
    ) -> Result<wgpu::Buffer, GpuError> {
        let size = if bytes > Self::MOST_KEPT { bytes } else { bytes.next_power_of_two() };
        let size = size.max(Self::SMALLEST);
        let kept = self.0.lock().extract_if(.., |buffer| buffer.size() == size).next();
        kept.map_or_else(|| create(size), Ok)
    }

    pub fn give_back(&self, buffer: wgpu::Buffer) {
        let mut kept = self.0.lock();
        kept.push(buffer);
        while kept.iter().map(wgpu::Buffer::size).sum::<u64>() > Self::MOST_KEPT {
            kept.remove(0);
        }
    }
}
