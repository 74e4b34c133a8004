//! Walks a decision tree for each cell, a level at a time along a row.

use fearless_simd::{Simd, SimdBase, SimdMask, dispatch};

use super::source::{Source, Target, words_of};
use crate::engine::cpu::SimdLevel;
use crate::engine::general::WideTree;
use crate::world::Region;

#[derive(Default)]
pub struct Scratch {
    /// Three rows of states, a byte a cell, with a word of halo on either side.
    rows: [Vec<u64>; 3],
    words: Vec<u32>,
    /// Where each cell of the row has got to in the tree.
    places: Vec<u32>,
    /// Which entry of its node each cell takes.
    indices: Vec<u16>,
}

pub fn step(
    level: SimdLevel,
    tree: &WideTree,
    source: &Source<'_>,
    part: Region,
    target: &mut Target<'_>,
    scratch: &mut Scratch,
) {
    dispatch!(level.level, simd => step_with(simd, tree, source, part, target, scratch));
}

#[inline(always)]
fn step_with<S: Simd>(
    simd: S,
    tree: &WideTree,
    source: &Source<'_>,
    part: Region,
    target: &mut Target<'_>,
    scratch: &mut Scratch,
) {
    let (own, Scratch { rows, words, places, indices }) = (words_of(part), scratch);
    let (cells, first) = (32 * own.len(), own.start as i64 - 1);
    places.resize(cells, 0);
    indices.resize(cells, 0);
    for (row, y) in rows.iter_mut().zip(i64::from(part.y) - 2..) {
        row.resize(4 * (own.len() + 2).next_multiple_of(2), 0);
        source.states(simd, y, first, words, row);
    }
    for y in part.y..part.bottom() {
        rows.rotate_left(1);
        source.states(simd, i64::from(y) + 1, first, words, &mut rows[2]);
        for (level, inputs) in tree.levels.iter().enumerate() {
            // An index is made in narrow lanes, which are quicker.
            indices.fill(0);
            for &[right, down] in inputs {
                let states: &[u8] = bytemuck::cast_slice(&rows[(down + 1) as usize]);
                for (index, &state) in
                    indices.iter_mut().zip(&states[(32 + right) as usize..][..cells])
                {
                    *index = index.wrapping_mul(tree.states as u16) + u16::from(state);
                }
            }
            let (entries, kept) = (&tree.entries[..], if level == 0 { 0 } else { !0 });
            for (places, indices) in
                places.as_chunks_mut::<8>().0.iter_mut().zip(indices.as_chunks::<8>().0)
            {
                for (place, &index) in places.iter_mut().zip(indices) {
                    *place = entries[(*place & kept) as usize + usize::from(index)];
                }
            }
        }
        for layer in 0..source.state.len() {
            for (word, places) in
                target.row(layer, y, own.clone()).iter_mut().zip(places.chunks_exact(32))
            {
                *word = 0;
                for (index, lanes) in places.chunks_exact(S::u32s::LEN).enumerate() {
                    let bits = S::u32s::from_slice(simd, lanes) & (1 << layer);
                    *word |= (bits.simd_gt(0).to_bitmask() as u32) << (index * S::u32s::LEN);
                }
            }
        }
    }
}
