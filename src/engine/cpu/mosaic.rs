//! Steps only the awake parts of a mostly sleeping world.
//!
//! Each part is copied, with a halo on all sides, into a piece 128 cells wide. Pieces are packed
//! edge to edge into one tile, the *mosaic*. Interference between adjacent pieces stays within
//! their halos.

use fearless_simd::{Simd, SimdBase, dispatch};
use parking_lot::Mutex;

use super::aligned::AlignedBuffer;
use super::extent::TileExtent;
use super::rim::InputRows;
use super::tile::{Tile, TileConfig};
use super::{SimdLevel, plane};
use crate::engine::in_memory::Layers;
use crate::engine::in_memory::stamps::{STACK_HEIGHT, TILE};
use crate::world::{Bitmap, Layer, Region, Size, Spec, Topology};

const PIECE_WORDS: usize = 4;
const HALO: u32 = (128 - TILE.width) / 2;
/// The maximum depth of a mosaic's tile, for a world of one layer.
const MAX_DEPTH: u32 = 96;

/// For each row of tile stacks, its words in every state layer.
pub(crate) type StackRows<'a> = [Mutex<Vec<&'a mut [u32]>>];

/// One awake part of the world, and its position in a mosaic.
struct MosaicPiece {
    kept: Region,
    /// The mosaic column that holds the piece, and the row at which its halo starts.
    column: usize,
    top: usize,
}

/// The pieces that are stepped together in one tile.
pub(crate) struct Mosaic {
    generations: u32,
    pieces: Vec<MosaicPiece>,
    /// The number of rows in use in each column.
    heights: Vec<usize>,
}

impl Mosaic {
    /// Packs the `awake` parts into mosaics of similar size, aiming for a multiple of `threads`
    /// mosaics.
    pub(crate) fn pack(
        level: SimdLevel,
        spec: Spec,
        awake: &[Region],
        generations: u32,
        threads: usize,
    ) -> Vec<Self> {
        let columns = level.lanes() / PIECE_WORDS;
        let rows_of = |kept: &Region| (kept.size.height + 2 * generations) as usize;
        let rows = awake.iter().map(rows_of).sum::<usize>().div_ceil(columns);
        let max_rows = 32 * MAX_DEPTH as usize / spec.layers().len().min(3);
        let target_rows = rows.div_ceil(rows.div_ceil(max_rows).max(1).next_multiple_of(threads));

        let mut mosaics: Vec<Self> = Vec::new();
        for &kept in awake {
            if mosaics
                .last()
                .is_none_or(|last| last.heights.iter().all(|&used| used >= target_rows))
            {
                mosaics.push(Self { generations, pieces: Vec::new(), heights: vec![0; columns] });
            }
            let Self { pieces, heights, .. } = mosaics.last_mut().expect("one was just added");
            let column =
                (0..columns).min_by_key(|&at| heights[at]).expect("a vector holds a patch");
            pieces.push(MosaicPiece { kept, column, top: heights[column] });
            heights[column] += rows_of(&kept);
        }
        mosaics
    }

    /// Advances the pieces and writes them to `out`. Returns regions that cover the cells that
    /// changed.
    pub(crate) fn run(
        &self,
        config: TileConfig<'_>,
        now: &Layers,
        out: &StackRows<'_>,
        scratch: &mut AlignedBuffer,
    ) -> Vec<Region> {
        let TileConfig { level, spec, .. } = config;
        let tallest = self.heights.iter().max().expect("there is a column");
        let depth = tallest.div_ceil(32).next_multiple_of(plane::GROUP);
        let words = PIECE_WORDS * self.heights.len();
        let extent =
            TileExtent { words, depth, slab_words: words, wraps_across: false, wraps_down: false };
        // Cells beyond a bounded edge are treated as floor, so that they stay dead.
        let has_floor = spec.has_floor
            || spec.topology().has_walls()
                && self.pieces.iter().any(|piece| !self.is_interior(piece.kept, spec.size));
        let floored = Spec { has_floor, ..spec };
        let mut tile = Tile::new(TileConfig { spec: floored, ..config }, extent, scratch);

        let mut packed = vec![0u128; 32 * depth * self.heights.len()];
        for (index, &layer) in floored.layers().iter().enumerate() {
            let bitmap = (layer != Layer::Seats || spec.has_floor).then(|| &now[layer]);
            for piece in &self.pieces {
                match config.rim.filter(|_| !self.is_interior(piece.kept, spec.size)) {
                    Some(rim) => self.copy_in_with_rim(piece, rim, index, &mut packed),
                    None => self.copy_in(piece, spec, bitmap, &mut packed),
                }
            }
            dispatch!(level.level, simd => load(simd, &packed, layer, depth, &mut tile));
        }
        (0..self.generations).for_each(|_| tile.step());
        let mut changes = Vec::new();
        for (index, &layer) in spec.state_layers().iter().enumerate() {
            dispatch!(level.level, simd => unload(simd, &mut packed, index, depth, &mut tile));
            for piece in &self.pieces {
                let stack_row = &mut out[(piece.kept.y / STACK_HEIGHT) as usize].lock()[index];
                self.copy_out(piece, &packed, &now[layer], stack_row, &mut changes);
            }
        }
        changes
    }

    /// Whether a piece and its halo lie wholly inside the world.
    fn is_interior(&self, kept: Region, world: Size) -> bool {
        (kept.x >= HALO && kept.x + TILE.width + HALO <= world.width)
            && (kept.y >= self.generations && kept.bottom() + self.generations <= world.height)
    }

    /// The rows of `packed` that hold a piece and its halo.
    fn rows_of<'a>(
        &self,
        piece: &MosaicPiece,
        packed: &'a mut [u128],
    ) -> impl Iterator<Item = &'a mut u128> {
        let columns = self.heights.len();
        let rows = packed[piece.top * columns + piece.column..].iter_mut().step_by(columns);
        rows.take((piece.kept.size.height + 2 * self.generations) as usize)
    }

    /// Copies a layer of a piece whose halo crosses a twisted edge.
    fn copy_in_with_rim(
        &self,
        piece: &MosaicPiece,
        rim: InputRows<'_>,
        layer: usize,
        packed: &mut [u128],
    ) {
        let (left, top) = (
            i64::from(piece.kept.x) - i64::from(HALO),
            i64::from(piece.kept.y) - i64::from(self.generations),
        );
        let (mut words, skipped) = ([0u32; PIECE_WORDS + 1], left.rem_euclid(32) as usize / 8);
        for (row, y) in self.rows_of(piece, packed).zip(top..) {
            rim.row(layer, y, left.div_euclid(32), &mut words);
            *row = bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&words)[skipped..][..16]);
        }
    }

    /// Copies a piece and its halo into `packed`. If `bitmap` is `None`, every cell inside the world
    /// is set.
    fn copy_in(
        &self,
        piece: &MosaicPiece,
        spec: Spec,
        bitmap: Option<&Bitmap>,
        packed: &mut [u128],
    ) {
        let (kept, rows) = (piece.kept, self.rows_of(piece, packed));
        if let Some(bitmap) = bitmap.filter(|_| self.is_interior(kept, spec.size)) {
            let stride = 4 * Bitmap::words_per_row(spec.size.width);
            let bytes: &[u8] = bytemuck::cast_slice(bitmap.words());
            let first =
                (kept.y - self.generations) as usize * stride + (kept.x - HALO) as usize / 8;
            for (row, at) in rows.zip((first..).step_by(stride)) {
                *row = bytemuck::pod_read_unaligned(&bytes[at..at + 16]);
            }
            return;
        }

        let (Topology { across, down, .. }, height) = (spec.topology(), spec.size.height);
        let left = i64::from(kept.x) - i64::from(HALO);
        let [low, high] = [left, left + 64].map(|x| across.normalise(x));
        let inside = (!0u128)
            .unbounded_shr(128u32.saturating_sub((i64::from(across.length) - left) as u32))
            & !0 << HALO.saturating_sub(kept.x);
        for (row, y) in rows.zip(i64::from(kept.y) - i64::from(self.generations)..) {
            let y = down.normalise(y);
            *row = match bitmap {
                _ if !(0..height.into()).contains(&y) => 0,
                None => inside,
                Some(bitmap) => {
                    let cells = bytemuck::cast_slice(bitmap.row(y as u32));
                    u128::from(across.read(cells, low)) | u128::from(across.read(cells, high)) << 64
                }
            };
        }
    }

    /// Copies a piece from `packed` to the back buffer, and appends the regions that changed.
    fn copy_out(
        &self,
        piece: &MosaicPiece,
        packed: &[u128],
        before: &Bitmap,
        stack_row: &mut [u32],
        changes: &mut Vec<Region>,
    ) {
        let (kept, columns) = (piece.kept, self.heights.len());
        let stride = Bitmap::words_per_row(before.size().width);
        let words = kept.x as usize / 32..kept.right().div_ceil(32) as usize;
        let own = (1u128 << kept.size.width) - 1;
        let first = (piece.top + self.generations as usize) * columns + piece.column;
        let mut rows = packed[first..].iter().step_by(columns);
        for top in (kept.y..kept.bottom()).step_by(TILE.height as usize) {
            let (mut changed_columns, mut changed_rows) = (0u128, 0u32);
            for (y, row) in (top..kept.bottom().min(top + TILE.height)).zip(&mut rows) {
                let after = row >> HALO & own;
                let old = &before.words()[y as usize * stride..][words.clone()];
                let new = &mut stack_row[(y % STACK_HEIGHT) as usize * stride..][words.clone()];
                let mut difference = after;
                for index in 0..TILE.width as usize / 32 {
                    if let Some((old, new)) = old.get(index).zip(new.get_mut(index)) {
                        *new = (after >> (32 * index)) as u32;
                        difference ^= u128::from(*old) << (32 * index);
                    }
                }
                changed_columns |= difference;
                changed_rows |= u32::from(difference != 0) << (y - top);
            }
            changes.extend(bounding_box(kept.x, top, changed_columns, changed_rows));
        }
    }
}

/// Returns the bounding box of some changes, given bit masks of their columns and rows relative to
/// `x, y`.
fn bounding_box(x: u32, y: u32, columns: u128, rows: u32) -> Option<Region> {
    (columns != 0).then(|| {
        let (left, top) = (columns.trailing_zeros(), rows.trailing_zeros());
        let size = Size::new(columns.ilog2() + 1 - left, rows.ilog2() + 1 - top);
        Region { x: x + left, y: y + top, size }
    })
}

#[inline(always)]
fn load<S: Simd>(simd: S, packed: &[u128], layer: Layer, depth: usize, tile: &mut Tile<'_>) {
    let (packed, words) = (bytemuck::cast_slice::<_, u32>(packed), S::u32s::LEN);
    for r in 0..depth {
        for (j, row) in tile.rows.chunks_exact_mut(words).enumerate() {
            row.copy_from_slice(&packed[(j * depth + r) * words..][..words]);
        }
        tile.load_rows(simd, layer, r);
    }
}

#[inline(always)]
fn unload<S: Simd>(simd: S, packed: &mut [u128], layer: usize, depth: usize, tile: &mut Tile<'_>) {
    let (packed, words) = (bytemuck::cast_slice_mut::<_, u32>(packed), S::u32s::LEN);
    for r in 0..depth {
        tile.store_rows(simd, layer, r);
        for (j, row) in tile.rows.chunks_exact(words).enumerate() {
            packed[(j * depth + r) * words..][..words].copy_from_slice(row);
        }
    }
}
