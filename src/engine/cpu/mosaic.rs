//! Runs the awake parts of a quiet world.
//!
//! Each part is cut out with a halo all round, as a patch 128 cells wide. Patches are laid edge to
//! edge in one tile, where whatever crosses from one to another dies out in their halos.

use fearless_simd::{Simd, SimdBase, dispatch};
use parking_lot::Mutex;

use super::aligned::Aligned;
use super::tile::{Extent, Recipe, Tile};
use super::{SimdLevel, plane};
use crate::engine::in_memory::Layers;
use crate::engine::in_memory::stamps::{SHELF_ROWS, TILE};
use crate::world::{Bitmap, Layer, Region, Size, Spec, Topology};

const PATCH_WORDS: usize = 4;
const HALO: u32 = (128 - TILE.width) / 2;
/// The deepest tile for a world of one layer.
const DEEPEST: u32 = 96;

/// For each shelf of the world, its words in every state layer.
pub type Shelves<'a> = [Mutex<Vec<&'a mut [u32]>>];

struct Patch {
    kept: Region,
    /// Which of the mosaic's columns it lies in, and how far down its halo starts.
    column: usize,
    top: usize,
}

/// One tile's worth of patches.
pub struct Mosaic {
    generations: u32,
    patches: Vec<Patch>,
    /// The rows in use in each column.
    heights: Vec<usize>,
}

impl Mosaic {
    /// Deals the `awake` parts into mosaics of about one size, at least one for each of `threads`.
    pub fn deal(
        level: SimdLevel,
        spec: Spec,
        awake: &[Region],
        generations: u32,
        threads: usize,
    ) -> Vec<Self> {
        let columns = level.lanes() / PATCH_WORDS;
        let rows_of = |kept: &Region| (kept.size.height + 2 * generations) as usize;
        let rows = awake.iter().map(rows_of).sum::<usize>().div_ceil(columns);
        let most = 32 * DEEPEST as usize / spec.layers().len().min(3);
        let share = rows.div_ceil(rows.div_ceil(most).max(1).next_multiple_of(threads));

        let mut mosaics: Vec<Self> = Vec::new();
        for &kept in awake {
            if mosaics.last().is_none_or(|last| last.heights.iter().all(|&used| used >= share)) {
                mosaics.push(Self { generations, patches: Vec::new(), heights: vec![0; columns] });
            }
            let Self { patches, heights, .. } = mosaics.last_mut().expect("one was just added");
            let column =
                (0..columns).min_by_key(|&at| heights[at]).expect("a vector holds a patch");
            patches.push(Patch { kept, column, top: heights[column] });
            heights[column] += rows_of(&kept);
        }
        mosaics
    }

    /// Writes the patches' next state to `out`. Returns a region around the changes in each.
    pub fn run(
        &self,
        recipe: Recipe<'_>,
        now: &Layers,
        out: &Shelves<'_>,
        scratch: &mut Aligned,
    ) -> Vec<Region> {
        let Recipe { level, spec, .. } = recipe;
        let tallest = self.heights.iter().max().expect("there is a column");
        let depth = plane::depths(tallest.div_ceil(32)).next().expect("there is no end to them");
        let extent = Extent { words: PATCH_WORDS * self.heights.len(), depth };
        // What lies past a bounded edge becomes floor.
        let has_floor = spec.has_floor
            || spec.topology().has_walls()
                && self.patches.iter().any(|patch| !self.is_inland(patch.kept, spec.size));
        let floored = Spec { has_floor, ..spec };
        let mut tile = Tile::new(Recipe { spec: floored, ..recipe }, extent, scratch);

        let mut laid = vec![0u128; 32 * depth * self.heights.len()];
        for &layer in floored.layers() {
            let bitmap = (layer != Layer::Seats || spec.has_floor).then(|| &now[layer]);
            self.patches.iter().for_each(|patch| self.cut_out(patch, spec, bitmap, &mut laid));
            dispatch!(level.level, simd => load(simd, &laid, layer, depth, &mut tile));
        }
        (0..self.generations).for_each(|_| tile.step());
        let mut changes = Vec::new();
        for (index, &layer) in spec.state_layers().iter().enumerate() {
            dispatch!(level.level, simd => unload(simd, &mut laid, layer, depth, &mut tile));
            for patch in &self.patches {
                let shelf = &mut out[(patch.kept.y / SHELF_ROWS) as usize].lock()[index];
                self.put_back(patch, &laid, &now[layer], shelf, &mut changes);
            }
        }
        changes
    }

    /// Whether a patch and its halo cross no edge of the world.
    fn is_inland(&self, kept: Region, world: Size) -> bool {
        (kept.x >= HALO && kept.x + TILE.width + HALO <= world.width)
            && (kept.y >= self.generations && kept.bottom() + self.generations <= world.height)
    }

    /// With no `bitmap`, every cell of the world is set.
    fn cut_out(&self, patch: &Patch, spec: Spec, bitmap: Option<&Bitmap>, laid: &mut [u128]) {
        let (kept, columns) = (patch.kept, self.heights.len());
        let rows = laid[patch.top * columns + patch.column..].iter_mut().step_by(columns);
        let rows = rows.take((kept.size.height + 2 * self.generations) as usize);
        if let Some(bitmap) = bitmap.filter(|_| self.is_inland(kept, spec.size)) {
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

    fn put_back(
        &self,
        patch: &Patch,
        laid: &[u128],
        before: &Bitmap,
        shelf: &mut [u32],
        changes: &mut Vec<Region>,
    ) {
        let (kept, columns) = (patch.kept, self.heights.len());
        let stride = Bitmap::words_per_row(before.size().width);
        let words = kept.x as usize / 32..kept.right().div_ceil(32) as usize;
        let own = (1u128 << kept.size.width) - 1;
        let first = (patch.top + self.generations as usize) * columns + patch.column;
        let mut rows = laid[first..].iter().step_by(columns);
        for top in (kept.y..kept.bottom()).step_by(TILE.height as usize) {
            let (mut changed_columns, mut changed_rows) = (0u128, 0u32);
            for (y, row) in (top..kept.bottom().min(top + TILE.height)).zip(&mut rows) {
                let after = row >> HALO & own;
                let old = &before.words()[y as usize * stride..][words.clone()];
                let new = &mut shelf[(y % SHELF_ROWS) as usize * stride..][words.clone()];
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
            changes.extend(around(kept.x, top, changed_columns, changed_rows));
        }
    }
}

/// The region around some changes, given a bit for each of their columns and rows from `x, y` on.
fn around(x: u32, y: u32, columns: u128, rows: u32) -> Option<Region> {
    (columns != 0).then(|| {
        let (left, top) = (columns.trailing_zeros(), rows.trailing_zeros());
        let size = Size::new(columns.ilog2() + 1 - left, rows.ilog2() + 1 - top);
        Region { x: x + left, y: y + top, size }
    })
}

#[inline(always)]
fn load<S: Simd>(simd: S, laid: &[u128], layer: Layer, depth: usize, tile: &mut Tile<'_>) {
    let (laid, words) = (bytemuck::cast_slice::<_, u32>(laid), S::u32s::LEN);
    for r in 0..depth {
        for (j, row) in tile.rows.chunks_exact_mut(words).enumerate() {
            row.copy_from_slice(&laid[(j * depth + r) * words..][..words]);
        }
        tile.take_rows(simd, layer, r);
    }
}

#[inline(always)]
fn unload<S: Simd>(simd: S, laid: &mut [u128], layer: Layer, depth: usize, tile: &mut Tile<'_>) {
    let (laid, words) = (bytemuck::cast_slice_mut::<_, u32>(laid), S::u32s::LEN);
    for r in 0..depth {
        tile.give_rows(simd, layer, r);
        for (j, row) in tile.rows.chunks_exact(words).enumerate() {
            laid[(j * depth + r) * words..][..words].copy_from_slice(row);
        }
    }
}
