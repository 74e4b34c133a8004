//! Runs one cache tile for many generations.
//!
//! A tile is first transposed into 32 planes. The cell at bit c of word w in the tile's row
//! `j * depth + r` goes to bit j of word w in row r of plane c. A cell's neighbours are then the
//! same bit of the adjacent planes and rows, so the inner loop has no shifts at all.

use std::mem::take;

use fearless_simd::{Simd, dispatch};

use super::logic::{Decide, Life, Seats, Table};
use super::plane::{Columns, Counting, Hexagonal, Moore, VonNeumann};
use super::row::Ends;
use super::tiling::Tiling;
use super::{SimdLevel, transpose};
use crate::engine::in_memory::Layers;
use crate::rule::{Neighbourhood, Rule};
use crate::world::{Bitmap, Edges, Offset, Spec};

/// Words before and after a plane's rows: one cache line, of which the edge planes read a word.
const PADDING: usize = 16;
/// A new plane needs room while the old ones on either side, and the first, are still in use.
const SPARE_PLANES: usize = 3;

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
    let plane_length = ((words * depth + 2 * PADDING).div_ceil(PADDING) | 1) * PADDING;
    let plane_count = 32 + SPARE_PLANES + if band.spec.has_floor { 32 } else { 0 };
    scratch.resize(scratch.len().max((PADDING + 32 * words + plane_count * plane_length) / 2), 0);
    let scratch: &mut [u32] = bytemuck::cast_slice_mut(scratch);
    let aligned = scratch.as_ptr().align_offset(4 * PADDING);
    let (rows, planes) = scratch[aligned..].split_at_mut(32 * words);
    let mut planes = planes.chunks_exact_mut(plane_length);
    let mut next_plane = || planes.next().expect("the scratch was sized for these");
    let mut tile = Tile {
        band,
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
        let source = RowSource::new(self);
        let seats = now.seats.as_ref().zip(self.seats.as_mut());
        for (bitmap, planes) in [(&now.cells, &mut self.cells)].into_iter().chain(seats) {
            for r in 0..depth {
                for (j, row) in self.rows.chunks_exact_mut(words).enumerate() {
                    source.fetch(bitmap, j * depth + r, row);
                }
                transpose::to_planes(simd, self.rows, planes, PADDING + r * words);
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, out: &mut [u32]) {
        let Band { spec, tiling: Tiling { words, depth, generations, .. }, .. } = *self.band;
        let (stride, kept) = (Bitmap::words_per_row(spec.size.width), self.kept_words());
        let overhang = (32 * (self.left + kept) as u32).saturating_sub(spec.size.width);
        for r in 0..depth {
            transpose::to_rows(simd, &self.cells, PADDING + r * words, self.rows);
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
        let Tiling { words, depth, .. } = self.band.tiling;
        let mut fresh = Planes::default();
        for c in 0..32 {
            let out = self.spare.pop().expect("a plane is freed for each that is taken");
            // Plane 0's western neighbours are plane 31's, one word earlier, and the reverse.
            let rows = |c: usize, start: usize| &self.cells[c % 32][start..][..words * depth];
            let old = Columns {
                west: rows(c + 31, PADDING - usize::from(c == 0)),
                centre: rows(c, PADDING),
                east: rows(c + 1, PADDING + usize::from(c == 31)),
                words,
            };
            let new = &mut out[PADDING..];
            match &self.seats {
                Some(seats) => {
                    dispatch!(level.level, simd => old.step(simd, counting, decide, Some(&seats[c][PADDING..]), new))
                }
                None => dispatch!(level.level, simd => old.step(simd, counting, decide, None, new)),
            }
            fresh[c] = out;
            if c >= 2 {
                self.spare.push(take(&mut self.cells[c - 1]));
            }
        }
        self.spare.extend([0, 31].map(|c| take(&mut self.cells[c])));
        self.cells = fresh;
    }

    /// Kills the cells just outside a bounded world. Whatever lives beyond them cannot get in.
    fn clear_walls(&mut self) {
        let Band { spec, tiling: Tiling { words, depth, .. }, .. } = *self.band;
        let within = |at: i64, length: usize| usize::try_from(at).ok().filter(|&at| at < length);
        let corner = self.corner();
        for x in [-1, spec.size.width.into()]
            .into_iter()
            .filter_map(|x| within(x - corner.x, 32 * words))
        {
            (0..depth).for_each(|r| self.cells[x % 32][PADDING + r * words + x / 32] = 0);
        }
        for y in [-1, spec.size.height.into()]
            .into_iter()
            .filter_map(|y| within(y - corner.y, 32 * depth))
        {
            for plane in &mut self.cells {
                plane[PADDING + y % depth * words..][..words]
                    .iter_mut()
                    .for_each(|word| *word &= !(1 << (y / depth)));
            }
        }
    }
}

/// Where a tile's rows come from in the world.
struct RowSource {
    ends: Ends,
    height: i64,
    top: i64,
    /// The world's words that are copied as they are, and where in the tile's row they go.
    plain: std::ops::Range<usize>,
    plain_at: usize,
    /// The other words that matter: where each goes, and the place that it starts from.
    pieced: Vec<(usize, i64)>,
}

impl RowSource {
    fn new(tile: &Tile<'_>) -> Self {
        let (Spec { size, edges, .. }, corner, kept) =
            (tile.band.spec, tile.corner(), tile.kept_words());
        let ends = Ends { width: size.width, edges };
        let plain =
            tile.left.saturating_sub(1)..(tile.left + kept + 1).min(size.width as usize / 32);
        let plain_at = usize::from(tile.left == 0);
        let pieced = (0..plain_at)
            .chain(plain_at + plain.len()..kept + 2)
            .map(|word| (word, ends.normalise(corner.x + 32 * word as i64)));
        Self {
            ends,
            height: size.height.into(),
            top: corner.y,
            pieced: pieced.collect(),
            plain,
            plain_at,
        }
    }

    #[inline(always)]
    fn fetch(&self, bitmap: &Bitmap, row_in_tile: usize, out: &mut [u32]) {
        let y = match self.top + row_in_tile as i64 {
            y if (0..self.height).contains(&y) => y,
            y if self.ends.edges == Edges::Torus => y.rem_euclid(self.height),
            _ => return out.fill(0),
        };
        let row = bitmap.row(y as u32);
        out[self.plain_at..][..self.plain.len()].copy_from_slice(&row[self.plain.clone()]);
        for &(word, x) in &self.pieced {
            out[word] = self.ends.read(bytemuck::cast_slice(row), x) as u32;
        }
    }
}
