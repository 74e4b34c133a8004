//! Working memory that starts on a cache line. A vector that lies across two takes twice as long to
//! load or store.

use bytemuck::{Pod, Zeroable};

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CacheLine([u64; 8]);

#[derive(Default)]
pub struct Aligned(Vec<CacheLine>);

impl Aligned {
    /// Grows, with zeros, to hold at least `length` numbers, and gives that many.
    pub fn with_length<T: Pod>(&mut self, length: usize) -> &mut [T] {
        let lines = (length * size_of::<T>()).div_ceil(size_of::<CacheLine>());
        self.0.resize(self.0.len().max(lines), CacheLine::zeroed());
        &mut bytemuck::cast_slice_mut(&mut self.0)[..length]
    }
}
