//! Reading a row at any place, across the world's edges.

use crate::world::Edges;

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
