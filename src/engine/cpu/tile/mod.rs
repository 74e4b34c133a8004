//! Cells that stay transposed for many generations.
//!
//! Each layer of a tile is transposed into 32 planes. The cell at bit c of word w in the tile's row
//! `j * depth + r` goes to bit j of word w in row r of plane c. A cell's neighbours are then the
//! same bit of the adjacent planes and rows, so the inner loop has no shifts at all. A plane is
//! stored column by column, each one vector wide.
//!
//! A wide tile is divided into *slabs* that lie side by side, each with 32 planes of its own. The
//! planes in use then fit in the L1 cache, however large the tile is.

mod step;

use fearless_simd::Simd;
pub(crate) use step::TileLogic;

use super::aligned::{AlignedBuffer, CACHE_LINE_WORDS};
use super::extent::TileExtent;
use super::rim::InputRows;
use super::{SimdLevel, transpose};
use crate::world::{Layer, Offset, Size, Spec};

/// The settings that all tiles of a world share.
#[derive(Clone, Copy)]
pub(crate) struct TileConfig<'a> {
    pub level: SimdLevel,
    pub spec: Spec,
    pub logic: &'a TileLogic,
    /// The source of the halos, if the edges are twisted.
    pub rim: Option<InputRows<'a>>,
}

type Plane<'a> = &'a mut [u32];

/// A transposed rectangle of cells. If a side is not an edge of the world, invalid cells spread
/// inwards from it by one cell per generation, so the caller must provide a halo.
pub(crate) struct Tile<'a> {
    config: TileConfig<'a>,
    extent: TileExtent,
    lanes: usize,
    is_cached: bool,
    /// A staging buffer of 32 rows, for transposing to and from the planes.
    pub rows: &'a mut [u32],
    /// For each state layer, the 32 planes of each slab in turn.
    state: Vec<Vec<Plane<'a>>>,
    seats: Option<Vec<Plane<'a>>>,
    /// During a generation, the first and last input planes of each slab, for each test in turn.
    /// The adjacent slabs read them too.
    ends: Vec<[Plane<'a>; 2]>,
    spare: Vec<Plane<'a>>,
}

impl<'a> Tile<'a> {
    pub(crate) fn new(
        config: TileConfig<'a>,
        extent: TileExtent,
        scratch: &'a mut AlignedBuffer,
    ) -> Self {
        let TileExtent { words, depth, slab_words, .. } = extent;
        // An odd number of cache lines keeps the planes from sharing cache sets.
        let stride = ((slab_words * depth).div_ceil(CACHE_LINE_WORDS) | 1) * CACHE_LINE_WORDS;
        let slabs = words / slab_words;
        let spare_planes = config.logic.spare_planes(slabs);
        let plane_count = spare_planes + 32 * slabs * config.spec.layers().len();
        let (rows, planes) =
            scratch.with_length(32 * words + plane_count * stride).split_at_mut(32 * words);
        let mut planes = planes.chunks_exact_mut(stride).map(|it| &mut it[..slab_words * depth]);
        let mut layer = || planes.by_ref().take(32 * slabs).collect();
        Self {
            config,
            extent,
            lanes: config.level.lanes(),
            is_cached: extent.is_cached(config.spec.layers().len()),
            rows,
            state: config.spec.state_layers().iter().map(|_| layer()).collect(),
            seats: config.spec.has_floor.then(layer),
            ends: Vec::new(),
            spare: planes.collect(),
        }
    }

    /// Transposes [`Self::rows`] into the rows `r`, `depth + r`, `2 * depth + r` and so on of
    /// `layer`.
    #[inline(always)]
    pub(crate) fn load_rows<S: Simd>(&mut self, simd: S, layer: Layer, r: usize) {
        let planes = match layer.state_index() {
            Some(index) => &mut self.state[index],
            None => self.seats.as_mut().expect("only a world with a floor has seats"),
        };
        transpose::to_planes(simd, self.rows, planes, r, self.extent);
    }

    /// The reverse of [`Self::load_rows`], for the state layer with the given index.
    #[inline(always)]
    pub(crate) fn store_rows<S: Simd>(&mut self, simd: S, index: usize, r: usize) {
        transpose::to_rows(simd, &self.state[index], r, self.extent, self.rows);
    }

    /// Clears the cells just outside a bounded `world`, in which the tile starts at `corner`. That
    /// stops any cells further out from affecting the world.
    pub(crate) fn clear_walls(&mut self, corner: Offset, world: Size) {
        let (TileExtent { words, depth, slab_words, .. }, lanes) = (self.extent, self.lanes);
        let within = |at: i64, length: usize| usize::try_from(at).ok().filter(|&at| at < length);
        let columns = [-1, world.width.into()].map(|x| within(x - corner.x, 32 * words));
        let rows = [-1, world.height.into()].map(|y| within(y - corner.y, 32 * depth));
        // A table of the 3x3 block counts only live cells, but a circuit may count any state.
        let seen = if matches!(self.config.logic, TileLogic::Block(_)) { 1 } else { usize::MAX };
        for planes in self.state.iter_mut().take(seen) {
            for x in columns.into_iter().flatten() {
                let (slab, word) = (x / 32 / slab_words, x / 32 % slab_words);
                let (plane, column) = (&mut planes[32 * slab + x % 32], word / lanes);
                (0..depth).for_each(|r| plane[(column * depth + r) * lanes + word % lanes] = 0);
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
