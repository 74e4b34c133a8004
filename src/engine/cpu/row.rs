//! Reading a row at any place, across the world's edges.

use std::ops::Range;

use crate::world::{Axis, Bitmap, Offset, Spec, Topology};

/// Where a tile's rows come from in the world.
pub struct RowSource {
    across: Axis,
    down: Axis,
    top: i64,
    /// The world's words that are copied as they are, and where in the tile's row they go.
    plain: Range<usize>,
    plain_at: usize,
    /// The other words that matter.
    pieced: Vec<PiecedWord>,
}

struct PiecedWord {
    in_tile: usize,
    x: i64,
}

impl RowSource {
    /// For the tile at `corner`, which has the `kept` words and one of halo on either side.
    pub fn new(spec: Spec, corner: Offset, kept: Range<usize>) -> Self {
        let Topology { across, down, .. } = spec.topology();
        let plain = kept.start.saturating_sub(1)..(kept.end + 1).min(across.length as usize / 32);
        let plain_at = usize::from(kept.start == 0);
        let pieced = (0..plain_at).chain(plain_at + plain.len()..kept.len() + 2);
        let pieced = pieced.map(|in_tile| PiecedWord {
            in_tile,
            x: across.normalise(corner.x + 32 * in_tile as i64),
        });
        Self { across, down, top: corner.y, pieced: pieced.collect(), plain, plain_at }
    }

    #[inline(always)]
    pub fn fetch(&self, bitmap: &Bitmap, row_in_tile: usize, out: &mut [u32]) {
        let Some(y) = self.down.resolve(self.top + row_in_tile as i64) else { return out.fill(0) };
        let row = bitmap.row(y);
        out[self.plain_at..][..self.plain.len()].copy_from_slice(&row[self.plain.clone()]);
        for word in &self.pieced {
            out[word.in_tile] = self.across.read(bytemuck::cast_slice(row), word.x) as u32;
        }
    }

    /// Reads a word from each cache line of a row that is needed next, so that the misses overlap.
    #[inline(always)]
    pub fn touch(&self, bitmap: &Bitmap, row_in_tile: usize) -> u32 {
        let y = (self.top + row_in_tile as i64).clamp(0, i64::from(self.down.length) - 1);
        bitmap.row(y as u32)[self.plain.clone()].iter().step_by(16).fold(0, |all, word| all | word)
    }
}
