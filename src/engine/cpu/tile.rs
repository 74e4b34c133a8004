//! Runs one cache tile for many generations.
//!
//! A tile is first transposed into 32 planes. The cell at bit c of word w in the tile's row
//! `j * depth + r` goes to bit j of word w in row r of plane c. A cell's neighbours are then the
//! same bit of the adjacent planes and rows, so the inner loop has no shifts at all. A plane is
//! stored column by column, each one vector wide.

use std::mem::take;

use fearless_simd::{Simd, dispatch};

use super::logic::{Decide, Life, Seats, Table};
use super::plane::{Columns, Counting, Hexagonal, Moore, VonNeumann};
use super::row::RowSource;
use super::tiling::Tiling;
use super::{SimdLevel, transpose};
use crate::engine::in_memory::Layers;
use crate::rule::{Neighbourhood, Rule};
use crate::world::{Bitmap, Edges, Offset, Spec};

const CACHE_LINE_WORDS: usize = 16;
/// A new plane needs room while the old ones on either side, and the first, are still in use.
/// One more holds the neighbours that lie across the end of a word.
const SPARE_PLANES: usize = 4;

/// One row of tiles.
pub struct Band<'a> {
    pub spec: Spec,
    pub now: &'a Layers,
    pub tiling: Tiling,
    pub top: u32,
}

/// Writes the band's rows, `tiling.generations` on, to `out`.
pub fn run_band(level: SimdLevel, band: &Band<'_>, out: &mut [u32], scratch: &mut Vec<u64>) {
    let Tiling { words, depth, kept_words, .. } = band.tiling;
    // An odd number of cache lines keeps the planes from sharing cache sets.
    let plane_length = ((words * depth).div_ceil(CACHE_LINE_WORDS) | 1) * CACHE_LINE_WORDS;
    let plane_count = 32 + SPARE_PLANES + if band.spec.has_floor { 32 } else { 0 };
    scratch.resize(
        scratch.len().max((CACHE_LINE_WORDS + 32 * words + plane_count * plane_length) / 2),
        0,
    );
    let scratch: &mut [u32] = bytemuck::cast_slice_mut(scratch);
    let aligned = scratch.as_ptr().align_offset(4 * CACHE_LINE_WORDS);
    let (rows, planes) = scratch[aligned..].split_at_mut(32 * words);
    let mut planes = planes.chunks_exact_mut(plane_length);
    let mut next_plane =
        || &mut planes.next().expect("the scratch was sized for these")[..words * depth];
    let mut tile = Tile {
        band,
        lanes: level.lanes(),
        left: 0,
        rows,
        cells: std::array::from_fn(|_| next_plane()),
        spare: (0..SPARE_PLANES).map(|_| next_plane()).collect(),
        seats: band.spec.has_floor.then(|| std::array::from_fn(|_| next_plane())),
    };

    for left in (0..band.spec.size.width.div_ceil(32) as usize).step_by(kept_words) {
        tile.left = left;
        dispatch!(level.level, simd => tile.load(simd));
        for _ in 0..band.tiling.generations {
            tile.step(level);
        }
        dispatch!(level.level, simd => tile.store(simd, out));
    }
}

type Planes<'a> = [&'a mut [u32]; 32];

struct Tile<'a> {
    band: &'a Band<'a>,
    lanes: usize,
    /// The first word that is kept. The one before it is halo.
    left: usize,
    /// 32 rows on their way to or from the planes.
    rows: &'a mut [u32],
    cells: Planes<'a>,
    spare: Vec<&'a mut [u32]>,
    seats: Option<Planes<'a>>,
}

impl Tile<'_> {
    /// The world's place of the tile's first cell.
    fn corner(&self) -> Offset {
        Offset {
            x: 32 * self.left as i64 - 32,
            y: i64::from(self.band.top) - i64::from(self.band.tiling.generations),
        }
    }

    fn kept_words(&self) -> usize {
        self.band.tiling.kept_words.min(self.band.spec.size.width.div_ceil(32) as usize - self.left)
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S) {
        let Band { now, tiling: Tiling { words, depth, .. }, .. } = *self.band;
        let source =
            RowSource::new(self.band.spec, self.corner(), self.left..self.left + self.kept_words());
        let seats = now.seats.as_ref().zip(self.seats.as_mut());
        for (bitmap, planes) in [(&now.cells, &mut self.cells)].into_iter().chain(seats) {
            for r in 0..depth {
                std::hint::black_box(
                    (0..32).fold(0, |all, j| all | source.touch(bitmap, j * depth + r)),
                );
                for (j, row) in self.rows.chunks_exact_mut(words).enumerate() {
                    source.fetch(bitmap, j * depth + r, row);
                }
                transpose::to_planes(simd, self.rows, planes, r, depth);
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, out: &mut [u32]) {
        let Band { spec, tiling: Tiling { words, depth, generations, .. }, .. } = *self.band;
        let (stride, kept) = (Bitmap::words_per_row(spec.size.width), self.kept_words());
        let overhang = (32 * (self.left + kept) as u32).saturating_sub(spec.size.width);
        for r in 0..depth {
            transpose::to_rows(simd, &self.cells, r, depth, self.rows);
            for (j, row) in self.rows.chunks_exact_mut(words).enumerate() {
                if let Some(y) = (j * depth + r)
                    .checked_sub(generations as usize)
                    .filter(|y| y * stride < out.len())
                {
                    row[kept] &= !0 >> overhang;
                    out[y * stride + self.left..][..kept].copy_from_slice(&row[1..=kept]);
                }
            }
        }
    }

    fn step(&mut self, level: SimdLevel) {
        let Spec { rule, edges, has_floor, .. } = self.band.spec;
        match (rule, rule.neighbourhood()) {
            (Rule::LIFE, _) => self.step_by(level, Moore, Life),
            (Rule::SEATS, _) => self.step_by(level, Moore, Seats::<4>),
            // With no floor to look across, the first seat in sight is the adjacent one.
            (_, Neighbourhood::Moore | Neighbourhood::Sight) => {
                self.step_by(level, Moore, Table::of(rule))
            }
            (_, Neighbourhood::VonNeumann) => self.step_by(level, VonNeumann, Table::of(rule)),
            (_, Neighbourhood::Hexagonal) => self.step_by(level, Hexagonal, Table::of(rule)),
        }
        if edges == Edges::Bounded && !has_floor {
            self.clear_walls();
        }
    }

    fn step_by(&mut self, level: SimdLevel, counting: impl Counting, decide: impl Decide) {
        let depth = self.band.tiling.depth;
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
                depth,
            };
            match &self.seats {
                Some(seats) => {
                    dispatch!(level.level, simd => old.step(simd, counting, decide, Some(seats[c]), out))
                }
                None => dispatch!(level.level, simd => old.step(simd, counting, decide, None, out)),
            }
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
        let (lanes, column) = (self.lanes, self.lanes * self.band.tiling.depth);
        moved[1..].copy_from_slice(&plane[..plane.len() - 1]);
        moved[column..]
            .chunks_exact_mut(lanes)
            .zip(plane.chunks_exact(lanes))
            .for_each(|(to, from)| to[0] = from[lanes - 1]);
    }

    fn words_after(&self, plane: &[u32], moved: &mut [u32]) {
        let (lanes, column) = (self.lanes, self.lanes * self.band.tiling.depth);
        moved[..plane.len() - 1].copy_from_slice(&plane[1..]);
        moved
            .chunks_exact_mut(lanes)
            .zip(plane[column..].chunks_exact(lanes))
            .for_each(|(to, from)| to[lanes - 1] = from[0]);
    }

    /// Kills the cells just outside a bounded world. Whatever lives beyond them cannot get in.
    fn clear_walls(&mut self) {
        let Band { spec, tiling: Tiling { words, depth, .. }, .. } = *self.band;
        let within = |at: i64, length: usize| usize::try_from(at).ok().filter(|&at| at < length);
        let (corner, lanes) = (self.corner(), self.lanes);
        for x in [-1, spec.size.width.into()]
            .into_iter()
            .filter_map(|x| within(x - corner.x, 32 * words))
        {
            let (column, lane) = (x / 32 / lanes, x / 32 % lanes);
            (0..depth).for_each(|r| self.cells[x % 32][(column * depth + r) * lanes + lane] = 0);
        }
        for y in [-1, spec.size.height.into()]
            .into_iter()
            .filter_map(|y| within(y - corner.y, 32 * depth))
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
