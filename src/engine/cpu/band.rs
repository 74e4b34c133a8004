//! Runs a band of whole rows through a tile, piece by piece from left to right.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::mosaic::around;
use super::row::RowSource;
use super::tile::{Extent, Recipe, Tile};
use super::tiling::Tiling;
use crate::engine::in_memory::Layers;
use crate::engine::in_memory::stamps::TILE;
use crate::world::{Bitmap, Offset, Region};

pub struct Band<'a> {
    pub recipe: Recipe<'a>,
    pub now: &'a Layers,
    pub tiling: Tiling,
    pub top: u32,
}

impl Band<'_> {
    /// Writes the band's rows of each state layer, `tiling.generations` on, to `out`.
    pub fn run(&self, out: &mut [&mut [u32]], scratch: &mut Vec<u64>) {
        let Recipe { level, spec, .. } = self.recipe;
        let mut tile = Tile::new(self.recipe, self.tiling.extent, scratch);
        let (world_words, most) = (spec.size.width.div_ceil(32) as usize, self.tiling.kept_words());
        for left in (0..world_words).step_by(most) {
            let kept = left..world_words.min(left + most);
            dispatch!(level.level, simd => self.load(simd, &kept, &mut tile));
            for _ in 0..self.tiling.generations {
                tile.step();
                if spec.topology().has_walls() && !spec.has_floor {
                    tile.clear_walls(self.corner(&kept), spec.size);
                }
            }
            dispatch!(level.level, simd => self.store(simd, &kept, &mut tile, out));
        }
    }

    /// Regions around the cells in which `out` differs from the present. Whole rows are quick to
    /// compare, so this tells only in which half of a tile's height a change lies.
    pub fn changes(&self, out: &[&mut [u32]]) -> Vec<Region> {
        const ROWS: usize = TILE.height as usize / 2;
        let stride = Bitmap::words_per_row(self.recipe.spec.size.width);
        let (mut changes, mut columns) = (Vec::new(), vec![0; stride]);
        let rows = self.top as usize..self.top as usize + out[0].len() / stride;
        for half in rows.start / ROWS..rows.end.div_ceil(ROWS) {
            let half = rows.start.max(half * ROWS)..rows.end.min((half + 1) * ROWS);
            columns.fill(0);
            for (before, after) in self.now.state.iter().zip(out) {
                for y in half.clone() {
                    let pairs =
                        before.row(y as u32).iter().zip(&after[(y - rows.start) * stride..]);
                    columns.iter_mut().zip(pairs).for_each(|(all, (old, new))| *all |= old ^ new);
                }
            }
            for (words, tile) in columns.chunks(TILE.width as usize / 32).zip(0..) {
                let columns = words.iter().rfold(0, |all, &word| all << 32 | u128::from(word));
                let rows = (1 << half.len()) - 1;
                changes.extend(around(tile * TILE.width, half.start as u32, columns, rows));
            }
        }
        changes
    }

    /// The world's place of the first cell of the tile that keeps these words.
    fn corner(&self, kept: &Range<usize>) -> Offset {
        Offset {
            x: 32 * kept.start as i64 - 32,
            y: i64::from(self.top) - i64::from(self.tiling.generations),
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, kept: &Range<usize>, tile: &mut Tile<'_>) {
        let (spec, Extent { words, depth }) = (self.recipe.spec, self.tiling.extent);
        let source = RowSource::new(spec, self.corner(kept), kept.clone());
        for &layer in spec.layers() {
            let bitmap = &self.now[layer];
            for r in 0..depth {
                std::hint::black_box(
                    (0..32).fold(0, |all, j| all | source.touch(bitmap, j * depth + r)),
                );
                for (j, row) in tile.rows.chunks_exact_mut(words).enumerate() {
                    source.fetch(bitmap, j * depth + r, row);
                }
                tile.take_rows(simd, layer, r);
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(
        &self,
        simd: S,
        kept: &Range<usize>,
        tile: &mut Tile<'_>,
        out: &mut [&mut [u32]],
    ) {
        let (spec, Extent { words, depth }) = (self.recipe.spec, self.tiling.extent);
        let stride = Bitmap::words_per_row(spec.size.width);
        let overhang = (32 * kept.end as u32).saturating_sub(spec.size.width);
        for (&layer, out) in spec.state_layers().iter().zip(out) {
            for r in 0..depth {
                tile.give_rows(simd, layer, r);
                for (j, row) in tile.rows.chunks_exact_mut(words).enumerate() {
                    if let Some(y) = (j * depth + r)
                        .checked_sub(self.tiling.generations as usize)
                        .filter(|y| y * stride < out.len())
                    {
                        row[kept.len()] &= !0 >> overhang;
                        out[y * stride..][kept.clone()].copy_from_slice(&row[1..=kept.len()]);
                    }
                }
            }
        }
    }
}
