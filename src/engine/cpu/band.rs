//! Steps a band of whole rows, one tile at a time.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use parking_lot::Mutex;

use super::aligned::AlignedBuffer;
use super::changes::list_changes;
use super::extent::TileExtent;
use super::prefetch::prefetch;
use super::row::RowSource;
use super::tile::{Tile, TileConfig};
use super::tiling::Tiling;
use crate::engine::in_memory::Layers;
use crate::world::{Bitmap, Offset, Region, Size};

/// A horizontal band of the world, one tile high, and the destination of its next state.
pub(crate) struct TileBand<'a> {
    pub config: TileConfig<'a>,
    pub now: &'a Layers,
    pub tiling: Tiling,
    pub top: u32,
    /// The band's rows of each state layer. Several threads may work on one band.
    pub out: Mutex<Vec<&'a mut [u32]>>,
}

impl TileBand<'_> {
    /// Advances one tile and writes it to `out`. Tiles are numbered from the left.
    ///
    /// It steps until `is_done` returns true for the number of generations so far, and returns that
    /// number. It must be `tiling.generations` unless the tile is the whole world.
    pub(crate) fn run(
        &self,
        piece: usize,
        scratch: &mut AlignedBuffer,
        is_done: &dyn Fn(u32) -> bool,
    ) -> u32 {
        let (TileConfig { level, spec, .. }, kept) = (self.config, self.words_of(piece));
        let mut tile = Tile::new(self.config, self.tiling.extent, scratch);
        dispatch!(level.level, simd => self.load(simd, &kept, &mut tile));
        let mut generations = 0;
        while generations == 0 || !is_done(generations) {
            tile.step();
            if spec.topology().has_walls() && !spec.has_floor {
                tile.clear_walls(self.corner(&kept), spec.size);
            }
            generations += 1;
        }
        dispatch!(level.level, simd => self.store(simd, &kept, &mut tile));
        generations
    }

    /// Returns regions that cover the cells that changed in a tile. Call this after [`Self::run`].
    pub(crate) fn changes(&self, piece: usize) -> Vec<Region> {
        let mut changes = Vec::new();
        list_changes(&self.now.state, self.region_of(piece), &self.out.lock(), &mut changes);
        changes
    }

    /// The region that a tile writes, rounded up to whole words.
    fn region_of(&self, piece: usize) -> Region {
        let (words, rows) = (self.words_of(piece), self.config.spec.size.height - self.top);
        Region {
            x: 32 * words.start as u32,
            y: self.top,
            size: Size::new(32 * words.len() as u32, self.tiling.kept_rows.min(rows)),
        }
    }

    fn words_of(&self, piece: usize) -> Range<usize> {
        let most = self.tiling.kept_words();
        piece * most..((piece + 1) * most).min(self.config.spec.size.width.div_ceil(32) as usize)
    }

    /// The world position of the top left cell, halo included, of the tile that writes the `kept`
    /// words.
    fn corner(&self, kept: &Range<usize>) -> Offset {
        Offset {
            x: 32 * (kept.start as i64 - self.tiling.halo_words as i64),
            y: i64::from(self.top) - i64::from(self.tiling.halo_rows),
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, kept: &Range<usize>, tile: &mut Tile<'_>) {
        let (spec, TileExtent { words, depth, .. }) = (self.config.spec, self.tiling.extent);
        let source = RowSource::new(spec, self.corner(kept), self.tiling.loaded_words(kept.len()));
        let Offset { x: left, y: top } = self.corner(kept);
        for (index, &layer) in spec.layers().iter().enumerate() {
            let bitmap = &self.now[layer];
            for r in 0..depth {
                for (j, row) in tile.rows.chunks_exact_mut(words).enumerate() {
                    source.prefetch(self.config.level, bitmap, j * depth + r + 1);
                    match self.config.rim {
                        Some(rim) => rim.row(index, top + (j * depth + r) as i64, left / 32, row),
                        None => source.fetch(bitmap, j * depth + r, row),
                    }
                }
                tile.load_rows(simd, layer, r);
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, kept: &Range<usize>, tile: &mut Tile<'_>) {
        let (spec, TileExtent { words, depth, .. }) = (self.config.spec, self.tiling.extent);
        let stride = Bitmap::words_per_row(spec.size.width);
        let overhang = (32 * kept.end as u32).saturating_sub(spec.size.width);
        let first = self.tiling.halo_words;
        for index in 0..spec.state_layers().len() {
            for r in 0..depth {
                tile.store_rows(simd, index, r);
                let out = &mut self.out.lock()[index];
                for (j, row) in tile.rows.chunks_exact_mut(words).enumerate() {
                    if let Some(y) = (j * depth + r)
                        .checked_sub(self.tiling.halo_rows as usize)
                        .filter(|y| y * stride < out.len())
                    {
                        prefetch(
                            self.config.level,
                            out.get((y + 1) * stride + kept.start..(y + 1) * stride + kept.end)
                                .unwrap_or_default(),
                        );
                        row[first + kept.len() - 1] &= !0 >> overhang;
                        out[y * stride..][kept.clone()]
                            .copy_from_slice(&row[first..][..kept.len()]);
                    }
                }
            }
        }
    }
}
