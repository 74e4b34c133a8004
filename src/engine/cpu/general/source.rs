//! Row access for the general kernels.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::engine::cpu::SimdLevel;
use crate::engine::cpu::prefetch::prefetch;
pub(super) use crate::engine::cpu::rim::InputRows;
use crate::world::Region;

impl InputRows<'_> {
    /// Prefetches some `words` of the live cells in row `y`, if the world has that row.
    pub(crate) fn prefetch(&self, level: SimdLevel, y: i64, words: Range<usize>) {
        let cells = &self.state[0];
        if (0..cells.size().height.into()).contains(&y) {
            prefetch(level, &cells.row(y as u32)[words]);
        }
    }

    /// Fills `out` with one byte for the state of each cell of row `y`, from word `first` on. `out`
    /// must cover an even number of 32-cell words. `words` is scratch memory.
    pub(crate) fn states(
        &self,
        level: SimdLevel,
        y: i64,
        first: i64,
        words: &mut Vec<u32>,
        out: &mut [u64],
    ) {
        dispatch!(level.level, simd => self.states_with(simd, y, first, words, out));
    }

    #[inline(always)]
    fn states_with<S: Simd>(
        &self,
        simd: S,
        y: i64,
        first: i64,
        words: &mut Vec<u32>,
        out: &mut [u64],
    ) {
        let length = out.len() / 4;
        words.resize(2 * length, 0);
        let (row, not_dead) = words.split_at_mut(length);
        not_dead.fill(0);
        out.fill(0);
        // A state is the value of its dying digits, plus one if the cell is not dead.
        for layer in 0..self.state.len() {
            self.row(layer, y, first, row);
            not_dead.iter_mut().zip(&*row).for_each(|(any, word)| *any |= word);
            if layer > 0 {
                add_bits(simd, row, layer as u32 - 1, out);
            }
        }
        add_bits(simd, not_dead, 0, out);
    }
}

/// Adds `1 << shift` to the byte of each cell that is set.
#[inline(always)]
fn add_bits<S: Simd>(simd: S, words: &[u32], shift: u32, bytes: &mut [u64]) {
    let (lanes, bits) = (S::u8s::LEN, bytemuck::cast_slice::<_, u8>(words));
    for (bytes, bits) in bytemuck::cast_slice_mut::<_, u8>(bytes)
        .chunks_exact_mut(lanes)
        .zip(bits.chunks_exact(lanes / 8))
    {
        let mut word = [0; 8];
        word[..lanes / 8].copy_from_slice(bits);
        let old = S::u8s::from_slice(simd, bytes);
        S::mask8s::from_bitmask(simd, u64::from_le_bytes(word))
            .select(old + (1u8 << shift), old)
            .store_slice(bytes);
    }
}

/// The destination of a band: whole rows of each layer of the next generation, from row `top` down.
pub(crate) struct OutputRows<'a> {
    pub layers: Vec<&'a mut [u32]>,
    pub top: u32,
    pub stride: usize,
}

impl OutputRows<'_> {
    #[inline(always)]
    pub(crate) fn row(&mut self, layer: usize, y: u32, words: Range<usize>) -> &mut [u32] {
        &mut self.layers[layer][(y - self.top) as usize * self.stride..][words]
    }
}

/// The words of a row that `part` covers. `part` must start at a word boundary.
pub(crate) fn words_of(part: Region) -> Range<usize> {
    part.x as usize / 32..part.right().div_ceil(32) as usize
}
