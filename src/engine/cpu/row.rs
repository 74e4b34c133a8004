//! Reads the rows of a tile from the world, across its edges.

use std::ops::Range;

use super::SimdLevel;
use super::prefetch::prefetch;
use crate::world::{Axis, Bitmap, Offset, Spec, Topology};

/// The mapping from a tile's rows and words to the world's.
pub(crate) struct RowSource {
    across: Axis,
    down: Axis,
    top: i64,
    /// The words of a world row that are copied directly, and their offset in the tile's row.
    plain: Range<usize>,
    plain_at: usize,
    /// The words that lie on or beyond an edge, and are assembled one at a time.
    edge_words: Vec<EdgeWord>,
}

struct EdgeWord {
    in_tile: usize,
    x: i64,
}

impl RowSource {
    /// Creates the mapping for the first `words` of each row of a tile whose top left cell is at
    /// `corner`, which must be on a word boundary.
    pub(crate) fn new(spec: Spec, corner: Offset, words: usize) -> Self {
        let Topology { across, down, .. } = spec.topology();
        let (first, top) = (corner.x / 32, corner.y);
        let plain = first.max(0) as usize
            ..((first + words as i64) as usize).min(across.length as usize / 32);
        let plain_at = (-first).max(0) as usize;
        let edge_words = (0..plain_at).chain(plain_at + plain.len()..words);
        let edge_words = edge_words.map(|in_tile| EdgeWord {
            in_tile,
            x: across.normalise(corner.x + 32 * in_tile as i64),
        });
        Self { across, down, top, edge_words: edge_words.collect(), plain, plain_at }
    }

    /// Prefetches a row. Rows are read with a large stride, which the hardware prefetcher does not
    /// predict.
    #[inline(always)]
    pub(crate) fn prefetch(&self, level: SimdLevel, bitmap: &Bitmap, row_in_tile: usize) {
        let y = (self.top + row_in_tile as i64).clamp(0, i64::from(self.down.length) - 1);
        prefetch(level, &bitmap.row(y as u32)[self.plain.clone()]);
    }

    #[inline(always)]
    pub(crate) fn fetch(&self, bitmap: &Bitmap, row_in_tile: usize, out: &mut [u32]) {
        let Some(y) = self.down.resolve(self.top + row_in_tile as i64) else { return out.fill(0) };
        let row = bitmap.row(y);
        out[self.plain_at..][..self.plain.len()].copy_from_slice(&row[self.plain.clone()]);
        for word in &self.edge_words {
            out[word.in_tile] = self.across.read(bytemuck::cast_slice(row), word.x) as u32;
        }
    }
}
