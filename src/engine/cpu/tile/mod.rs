//! Cells that stay in the cache for many generations.
//!
//! Each layer of a tile is transposed into 32 planes. The cell at bit c of word w in the tile's row
//! `j * depth + r` goes to bit j of word w in row r of plane c. A cell's neighbours are then the
//! same bit of the adjacent planes and rows, so the inner loop has no shifts at all. A plane is
//! stored column by column, each one vector wide.

mod step;

use fearless_simd::Simd;
pub use step::Logic;

use super::aligned::Aligned;
use super::{SimdLevel, transpose};
use crate::world::{Layer, Offset, Size, Spec};

const CACHE_LINE_WORDS: usize = 16;

/// How a world's tiles are stepped.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub level: SimdLevel,
    pub spec: Spec,
    pub logic: &'a Logic,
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
    pub fn new(recipe: Recipe<'a>, extent: Extent, scratch: &'a mut Aligned) -> Self {
        let (Extent { words, depth }, lanes) = (extent, recipe.level.lanes());
        // An odd number of cache lines keeps the planes from sharing cache sets.
        let plane_length = ((words * depth).div_ceil(CACHE_LINE_WORDS) | 1) * CACHE_LINE_WORDS;
        let plane_count = recipe.logic.spare_planes() + 32 * recipe.spec.layers().len();
        let (rows, planes) =
            scratch.with_length(32 * words + plane_count * plane_length).split_at_mut(32 * words);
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
            spare: (0..recipe.logic.spare_planes()).map(|_| next_plane()).collect(),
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

    /// Kills the cells just outside a bounded `world`, in which the tile starts at `corner`.
    /// Whatever lives beyond them cannot get in.
    pub fn clear_walls(&mut self, corner: Offset, world: Size) {
        let (Extent { words, depth }, lanes) = (self.extent, self.lanes);
        let within = |at: i64, length: usize| usize::try_from(at).ok().filter(|&at| at < length);
        let columns = [-1, world.width.into()].map(|x| within(x - corner.x, 32 * words));
        let rows = [-1, world.height.into()].map(|y| within(y - corner.y, 32 * depth));
        if columns == [None; 2] && rows == [None; 2] {
            return;
        }
        // Dying cells are no one's neighbours, but a circuit may count any state.
        let seen = if matches!(self.recipe.logic, Logic::Block(_)) { 1 } else { usize::MAX };
        for &layer in self.recipe.spec.state_layers().iter().take(seen) {
            let mut planes = self.rows_and_planes(layer).1;
            for x in columns.into_iter().flatten() {
                let (column, lane) = (x / 32 / lanes, x / 32 % lanes);
                (0..depth).for_each(|r| planes[x % 32][(column * depth + r) * lanes + lane] = 0);
            }
            for y in rows.into_iter().flatten() {
                let (row, others) = (y % depth * lanes, !(1 << (y / depth)));
                for column in
                    planes.iter_mut().flat_map(|plane| plane.chunks_exact_mut(depth * lanes))
                {
                    column[row..][..lanes].iter_mut().for_each(|word| *word &= others);
                }
            }
        }
    }
}
