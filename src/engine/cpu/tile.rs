//! Cells that stay in the cache for many generations.
//!
//! Each layer of a tile is transposed into 32 planes. The cell at bit c of word w in the tile's row
//! `j * depth + r` goes to bit j of word w in row r of plane c. A cell's neighbours are then the
//! same bit of the adjacent planes and rows, so the inner loop has no shifts at all. A plane is
//! stored column by column, each one vector wide.

use std::mem::take;

use fearless_simd::Simd;

use super::method::Method;
use super::plane::Columns;
use super::{SimdLevel, ageing, transpose};
use crate::world::{Layer, Offset, Size, Spec};

const CACHE_LINE_WORDS: usize = 16;
/// A new plane needs room while the old ones on either side, and the first, are still in use.
/// One more holds the neighbours that lie across the end of a word.
const SPARE_PLANES: usize = 4;

/// How a world's tiles are stepped.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub level: SimdLevel,
    pub spec: Spec,
    pub method: &'a Method,
}

#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The width in 32-cell words: a whole number of vectors.
    pub words: usize,
    /// A tile is 32 times this many rows high. It is one of [`super::plane::depths`].
    pub depth: usize,
}

type Planes<'a> = [&'a mut [u32]; 32];

/// Wrong cells spread in from every side, by one a generation.
pub struct Tile<'a> {
    recipe: Recipe<'a>,
    extent: Extent,
    lanes: usize,
    /// 32 rows on their way to or from the planes.
    pub rows: &'a mut [u32],
    cells: Planes<'a>,
    spare: Vec<&'a mut [u32]>,
    /// For each of the 32 planes, its digits.
    dying: [Vec<&'a mut [u32]>; 32],
    seats: Option<Planes<'a>>,
}

impl<'a> Tile<'a> {
    pub fn new(recipe: Recipe<'a>, extent: Extent, scratch: &'a mut Vec<u64>) -> Self {
        let (Extent { words, depth }, lanes) = (extent, recipe.level.lanes());
        // An odd number of cache lines keeps the planes from sharing cache sets.
        let plane_length = ((words * depth).div_ceil(CACHE_LINE_WORDS) | 1) * CACHE_LINE_WORDS;
        let plane_count = SPARE_PLANES + 32 * recipe.spec.layers().len();
        let length = CACHE_LINE_WORDS + 32 * words + plane_count * plane_length;
        scratch.resize(scratch.len().max(length / 2), 0);
        let scratch: &mut [u32] = bytemuck::cast_slice_mut(scratch);
        let aligned = scratch.as_ptr().align_offset(4 * CACHE_LINE_WORDS);
        let (rows, planes) = scratch[aligned..].split_at_mut(32 * words);
        let mut planes = planes.chunks_exact_mut(plane_length);
        let mut next_plane =
            || &mut planes.next().expect("the scratch was sized for these")[..words * depth];
        let digits = recipe.spec.rule.dying_digits();
        Self {
            recipe,
            extent,
            lanes,
            rows,
            cells: std::array::from_fn(|_| next_plane()),
            spare: (0..SPARE_PLANES).map(|_| next_plane()).collect(),
            dying: std::array::from_fn(|_| (0..digits).map(|_| next_plane()).collect()),
            seats: recipe.spec.has_floor.then(|| std::array::from_fn(|_| next_plane())),
        }
    }

    /// Makes [`Self::rows`] the rows `r`, `depth + r`, `2 * depth + r` and so on of `layer`.
    #[inline(always)]
    pub fn take_rows<S: Simd>(&mut self, simd: S, layer: Layer, r: usize) {
        let depth = self.extent.depth;
        let (rows, mut planes) = self.rows_and_planes(layer);
        transpose::to_planes(simd, rows, &mut planes, r, depth);
    }

    /// The reverse of [`Self::take_rows`].
    #[inline(always)]
    pub fn give_rows<S: Simd>(&mut self, simd: S, layer: Layer, r: usize) {
        let depth = self.extent.depth;
        let (rows, planes) = self.rows_and_planes(layer);
        transpose::to_rows(simd, &planes, r, depth, rows);
    }

    #[inline(always)]
    fn rows_and_planes(&mut self, layer: Layer) -> (&mut [u32], Planes<'_>) {
        let planes = match layer {
            Layer::Cells => &mut self.cells,
            Layer::Seats => self.seats.as_mut().expect("only a world with a floor has seats"),
            Layer::Dying(digit) => {
                let planes = self.dying.each_mut().map(|digits| &mut *digits[usize::from(digit)]);
                return (self.rows, planes);
            }
        };
        (self.rows, planes.each_mut().map(|plane| &mut **plane))
    }

    /// One generation.
    pub fn step(&mut self) {
        let Recipe { level, spec, method } = self.recipe;
        let mut fresh = Planes::default();
        let across = self.spare.pop().expect("a plane is freed for each that is taken");
        for c in 0..32usize {
            let out = self.spare.pop().expect("a plane is freed for each that is taken");
            match c {
                0 => self.words_before(self.cells[31], across),
                31 => self.words_after(self.cells[0], across),
                _ => {}
            }
            let plane = |c: usize| self.cells.get(c).map_or(&*across, |plane| plane);
            let old = Columns {
                west: plane(c.wrapping_sub(1)),
                centre: plane(c),
                east: plane(c + 1),
                depth: self.extent.depth,
            };
            let seats = self.seats.as_ref().map(|seats| &*seats[c]);
            method.step(level, &old, seats, out);
            ageing::age(level, spec.rule, old.centre, out, &mut self.dying[c]);
            fresh[c] = out;
            if c >= 2 {
                self.spare.push(take(&mut self.cells[c - 1]));
            }
        }
        self.spare.extend([0, 31].map(|c| take(&mut self.cells[c])));
        self.spare.push(across);
        self.cells = fresh;
    }

    /// Moves every word of a plane one place to the right. What enters at the left is halo.
    fn words_before(&self, plane: &[u32], moved: &mut [u32]) {
        let (lanes, column) = (self.lanes, self.lanes * self.extent.depth);
        moved[1..].copy_from_slice(&plane[..plane.len() - 1]);
        moved[column..]
            .chunks_exact_mut(lanes)
            .zip(plane.chunks_exact(lanes))
            .for_each(|(to, from)| to[0] = from[lanes - 1]);
    }

    fn words_after(&self, plane: &[u32], moved: &mut [u32]) {
        let (lanes, column) = (self.lanes, self.lanes * self.extent.depth);
        moved[..plane.len() - 1].copy_from_slice(&plane[1..]);
        moved
            .chunks_exact_mut(lanes)
            .zip(plane[column..].chunks_exact(lanes))
            .for_each(|(to, from)| to[lanes - 1] = from[0]);
    }

    /// Kills the cells just outside a bounded `world`, in which the tile starts at `corner`.
    /// Whatever lives beyond them cannot get in.
    pub fn clear_walls(&mut self, corner: Offset, world: Size) {
        let (Extent { words, depth }, lanes) = (self.extent, self.lanes);
        let within = |at: i64, length: usize| usize::try_from(at).ok().filter(|&at| at < length);
        for x in
            [-1, world.width.into()].into_iter().filter_map(|x| within(x - corner.x, 32 * words))
        {
            let (column, lane) = (x / 32 / lanes, x / 32 % lanes);
            (0..depth).for_each(|r| self.cells[x % 32][(column * depth + r) * lanes + lane] = 0);
        }
        for y in
            [-1, world.height.into()].into_iter().filter_map(|y| within(y - corner.y, 32 * depth))
        {
            let (row, others) = (y % depth * lanes, !(1 << (y / depth)));
            for column in
                self.cells.iter_mut().flat_map(|plane| plane.chunks_exact_mut(depth * lanes))
            {
                column[row..][..lanes].iter_mut().for_each(|word| *word &= others);
            }
        }
    }
}
