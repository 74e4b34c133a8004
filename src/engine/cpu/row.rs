//! Reading a row at any place, across the world's edges.

use std::ops::Range;

use super::SimdLevel;
use super::prefetch::prefetch;
use crate::world::{Axis, Bitmap, Spec, Topology};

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
    /// For the tile that starts in row `top`, and has the `kept` words with `halo` more on either side.
    pub fn new(spec: Spec, top: i64, kept: Range<usize>, halo: usize) -> Self {
        let Topology { across, down, .. } = spec.topology();
        let plain =
            kept.start.saturating_sub(halo)..(kept.end + halo).min(across.length as usize / 32);
        let plain_at = halo.saturating_sub(kept.start);
        let pieced = (0..plain_at).chain(plain_at + plain.len()..kept.len() + 2 * halo);
        let pieced = pieced.map(|in_tile| PiecedWord {
            in_tile,
            x: across.normalise(32 * ((kept.start + in_tile) as i64 - halo as i64)),
        });
        Self { across, down, top, pieced: pieced.collect(), plain, plain_at }
    }

    /// A tile's rows are taken far apart, in an order that the processor cannot foresee.
    #[inline(always)]
    pub fn prefetch(&self, level: SimdLevel, bitmap: &Bitmap, row_in_tile: usize) {
        let y = (self.top + row_in_tile as i64).clamp(0, i64::from(self.down.length) - 1);
        prefetch(level, &bitmap.row(y as u32)[self.plain.clone()]);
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
}
