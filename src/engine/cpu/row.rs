//! Reading a row at any place, across the world's edges.

use std::ops::Range;

use crate::world::{Bitmap, Edges, Offset, Spec};

/// What a row's ends are like.
#[derive(Clone, Copy, PartialEq)]
pub struct Ends {
    pub width: u32,
    pub edges: Edges,
}

impl Ends {
    /// The same place in the form that [`Self::read`] wants, which saves it a division.
    pub fn normalise(self, x: i64) -> i64 {
        if self.edges == Edges::Torus { x.rem_euclid(self.width.into()) } else { x }
    }

    /// The 64 cells from a normalised `x` on. The row's bits past its width must be clear.
    #[inline]
    pub fn read(self, row: &[u64], x: i64) -> u64 {
        let word = |index: i64| row.get(index as usize).copied().unwrap_or(0);
        let mut cells =
            ((u128::from(word(x >> 6)) | u128::from(word((x >> 6) + 1)) << 64) >> (x & 63)) as u64;
        let mut filled = i64::from(self.width) - x;
        while self.edges == Edges::Torus && filled < 64 {
            cells |= row[0] << filled;
            filled += i64::from(self.width);
        }
        cells
    }

    /// The row moved `distance` cells to the right, word by word, with clear padding.
    pub fn shifted(self, row: &[u64], distance: i64) -> impl Iterator<Item = u64> {
        let (width, mut x) = (i64::from(self.width), self.normalise(-distance));
        (0..row.len()).map(move |index| {
            let cells = self.read(row, x) & self.own_cells(index);
            x = if x + 64 < width { x + 64 } else { self.normalise(x + 64) };
            cells
        })
    }

    /// Which bits of a row's `index`th word are cells.
    pub fn own_cells(self, index: usize) -> u64 {
        (!0u64).unbounded_shr(64 - (self.width as usize).saturating_sub(64 * index).min(64) as u32)
    }
}

/// Where a tile's rows come from in the world.
pub struct RowSource {
    ends: Ends,
    height: i64,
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
    /// For the tile at `corner`, which has the `kept` words and one of halo on either side.
    pub fn new(Spec { size, edges, .. }: Spec, corner: Offset, kept: Range<usize>) -> Self {
        let ends = Ends { width: size.width, edges };
        let plain = kept.start.saturating_sub(1)..(kept.end + 1).min(size.width as usize / 32);
        let plain_at = usize::from(kept.start == 0);
        let pieced = (0..plain_at).chain(plain_at + plain.len()..kept.len() + 2);
        let pieced = pieced.map(|in_tile| PiecedWord {
            in_tile,
            x: ends.normalise(corner.x + 32 * in_tile as i64),
        });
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
    pub fn fetch(&self, bitmap: &Bitmap, row_in_tile: usize, out: &mut [u32]) {
        let y = match self.top + row_in_tile as i64 {
            y if (0..self.height).contains(&y) => y,
            y if self.ends.edges == Edges::Torus => y.rem_euclid(self.height),
            _ => return out.fill(0),
        };
        let row = bitmap.row(y as u32);
        out[self.plain_at..][..self.plain.len()].copy_from_slice(&row[self.plain.clone()]);
        for word in &self.pieced {
            out[word.in_tile] = self.ends.read(bytemuck::cast_slice(row), word.x) as u32;
        }
    }

    /// Reads a word from each cache line of a row that is needed next, so that the misses overlap.
    #[inline(always)]
    pub fn touch(&self, bitmap: &Bitmap, row_in_tile: usize) -> u32 {
        let y = (self.top + row_in_tile as i64).clamp(0, self.height - 1);
        bitmap.row(y as u32)[self.plain.clone()].iter().step_by(16).fold(0, |all, word| all | word)
    }
}
