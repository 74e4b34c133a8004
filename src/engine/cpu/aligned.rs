//! Scratch memory aligned to a cache line. Loading or storing a vector that straddles two lines
//! takes twice as long.

use bytemuck::{Pod, Zeroable};

/// The number of 32-bit words in a cache line.
pub(crate) const CACHE_LINE_WORDS: usize = size_of::<CacheLine>() / 4;

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CacheLine([u64; 8]);

/// A reusable buffer that is aligned to 64 bytes and never shrinks.
#[derive(Default)]
pub(crate) struct AlignedBuffer(Vec<CacheLine>);

impl AlignedBuffer {
    /// Returns the first `length` elements, growing the buffer with zeros if necessary. Existing
    /// contents are not cleared.
    pub(crate) fn with_length<T: Pod>(&mut self, length: usize) -> &mut [T] {
        let lines = (length * size_of::<T>()).div_ceil(size_of::<CacheLine>());
        self.0.resize(self.0.len().max(lines), CacheLine::zeroed());
        &mut bytemuck::cast_slice_mut(&mut self.0)[..length]
    }
}
