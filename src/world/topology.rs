//! What lies beyond a world's edges. Engines learn that here alone, and match on [`Boundary`] in
//! full, so a new kind of edge fails to compile wherever it has not been thought about.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Cell, Offset, Size};

/// A topology by name, for a world of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    /// The world behaves as its own infinite tiling.
    Torus,
    /// Outside is always dead.
    Bounded,
    /// There is no edge. An engine holds a bounded extent, which its simulation keeps ahead of the cells.
    Plane,
}

impl Edges {
    /// Whether the world is shown as endless copies of itself, side by side.
    pub fn repeats(self) -> bool {
        match self {
            Self::Torus => true,
            Self::Bounded | Self::Plane => false,
        }
    }

    pub fn around(self, size: Size) -> Topology {
        let boundary = match self {
            Self::Torus => Boundary::Wrap,
            Self::Bounded | Self::Plane => Boundary::Dead,
        };
        let [across, down] = [size.width, size.height].map(|length| Axis { length, boundary });
        Topology { across, down }
    }
}

impl FromStr for Edges {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "torus" => Ok(Self::Torus),
            "bounded" => Ok(Self::Bounded),
            "plane" => Ok(Self::Plane),
            _ => Err("edges are plane, torus or bounded"),
        }
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torus => "torus",
            Self::Bounded => "bounded",
            Self::Plane => "plane",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    pub across: Axis,
    pub down: Axis,
}

impl Topology {
    /// The cell that stands at `place`, if any does.
    #[inline]
    pub fn resolve(self, place: Offset) -> Option<Cell> {
        Some(Cell { x: self.across.resolve(place.x)?, y: self.down.resolve(place.y)? })
    }

    /// Whether the cells outside must be kept dead while a tile runs.
    pub fn has_walls(self) -> bool {
        match (self.across.boundary, self.down.boundary) {
            (Boundary::Dead, Boundary::Dead) => true,
            (Boundary::Wrap, Boundary::Wrap) => false,
            (Boundary::Dead, Boundary::Wrap) | (Boundary::Wrap, Boundary::Dead) => {
                unreachable!("no edges are of two kinds")
            }
        }
    }

    /// The closest place that has a cell. On a torus that is `place` itself, on whatever lap it lies.
    pub fn nearest(self, place: Offset) -> Offset {
        Offset { x: self.across.nearest(place.x), y: self.down.nearest(place.y) }
    }
}

/// What lies past both ends of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    Dead,
    /// The cells at the other end.
    Wrap,
}

/// A row or a column of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub length: u32,
    pub boundary: Boundary,
}

impl Axis {
    #[inline]
    pub fn resolve(self, at: i64) -> Option<u32> {
        match self.boundary {
            _ if (0..i64::from(self.length)).contains(&at) => Some(at as u32),
            Boundary::Wrap => Some(at.rem_euclid(self.length.into()) as u32),
            Boundary::Dead => None,
        }
    }

    fn nearest(self, at: i64) -> i64 {
        match self.boundary {
            Boundary::Wrap => at,
            Boundary::Dead => at.clamp(0, i64::from(self.length) - 1),
        }
    }

    /// The same place in the form that [`Self::read`] wants, which saves it a division.
    pub fn normalise(self, at: i64) -> i64 {
        self.resolve(at).map_or(at, i64::from)
    }

    /// The 64 cells of a packed row from a normalised `x` on, with the halo filled in past its ends.
    /// The row's bits past its length must be clear.
    #[inline]
    pub fn read(self, row: &[u64], x: i64) -> u64 {
        let word = |index: i64| row.get(index as usize).copied().unwrap_or(0);
        let mut cells =
            ((u128::from(word(x >> 6)) | u128::from(word((x >> 6) + 1)) << 64) >> (x & 63)) as u64;
        match self.boundary {
            Boundary::Dead => {}
            Boundary::Wrap => {
                let mut filled = i64::from(self.length) - x;
                while filled < 64 {
                    cells |= row[0] << filled;
                    filled += i64::from(self.length);
                }
            }
        }
        cells
    }

    /// The row moved `distance` cells to the right, word by word, with clear padding.
    pub fn shifted(self, row: &[u64], distance: i64) -> impl Iterator<Item = u64> {
        let mut x = self.normalise(-distance);
        (0..row.len()).map(move |index| {
            let cells = self.read(row, x) & self.own_cells(index);
            x = self.normalise(x + 64);
            cells
        })
    }

    /// Which bits of a packed row's `index`th word are cells.
    pub fn own_cells(self, index: usize) -> u64 {
        (!0u64).unbounded_shr(64 - (self.length as usize).saturating_sub(64 * index).min(64) as u32)
    }

    /// The tiles of `tile` cells that lie within `reach` of the `changed` cells.
    pub fn tiles_near(
        self,
        changed: Range<u32>,
        reach: u32,
        tile: u32,
    ) -> impl Iterator<Item = u32> {
        let (length, start) = (self.length, i64::from(changed.start) - i64::from(reach));
        let mut at = self.resolve(start).unwrap_or(0);
        let mut left = match self.boundary {
            Boundary::Wrap => (changed.len() as u32 + 2 * reach).min(length),
            Boundary::Dead => (changed.end + reach).min(length) - at,
        };
        std::iter::from_fn(move || {
            let (index, step) = (at / tile, (tile - at % tile).min(length - at));
            (left > 0).then(|| {
                left = left.saturating_sub(step);
                at = if at + step == length { 0 } else { at + step };
                index
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn any_axis() -> impl Strategy<Value = Axis> {
        (1..200u32, prop::sample::select(vec![Boundary::Dead, Boundary::Wrap]))
            .prop_map(|(length, boundary)| Axis { length, boundary })
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn the_tiles_near_a_change_are_those_of_the_cells_near_it(
            axis in any_axis(),
            ends in any::<[u32; 2]>(),
            reach in 0..300u32,
            tile in 1..70u32,
        ) {
            let [a, b] = ends.map(|end| end % axis.length);
            let near = i64::from(a.min(b)) - i64::from(reach)..=i64::from(a.max(b) + reach);
            let expected: BTreeSet<_> = near.filter_map(|at| Some(axis.resolve(at)? / tile)).collect();
            let found = axis.tiles_near(a.min(b)..a.max(b) + 1, reach, tile);
            prop_assert_eq!(found.collect::<BTreeSet<_>>(), expected);
        }

        #[test]
        fn a_halo_holds_the_cells_beyond_the_edge(axis in any_axis(), cells in any::<[u64; 4]>(), x in -300..500i64) {
            let row: Vec<u64> = (0..4).map(|index| cells[index] & axis.own_cells(index)).collect();
            let is_set = |at: i64| axis.resolve(at).is_some_and(|at| row[at as usize / 64] >> (at % 64) & 1 == 1);
            let expected: u64 = (0..64).map(|bit| u64::from(is_set(x + bit)) << bit).sum();
            prop_assert_eq!(axis.read(&row, axis.normalise(x)), expected);
        }
    }
}
