//! The world as the endless tiling that its edges make of it.

use super::{Area, Axis, Boundary, Cell, Offset, Region, Size, Topology};

/// A rectangle of the world, and one of the places in an area where it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub in_world: Region,
    pub in_area: Offset,
}

/// A stretch of an axis, and how far into a longer span it shows.
struct Stretch {
    start: u32,
    length: u32,
    in_span: i64,
}

impl Axis {
    #[inline]
    fn shortest_way(self, from: i64, to: i64) -> i64 {
        let (way, length) = (to - from, i64::from(self.length));
        match self.boundary {
            Boundary::Wrap if 2 * way.abs() > length => {
                (way + length / 2).rem_euclid(length) - length / 2
            }
            Boundary::Wrap | Boundary::Dead | Boundary::Twisted => way,
        }
    }

    fn stretches(self, start: i64, length: u32) -> impl Iterator<Item = Stretch> {
        let (side, end) = (i64::from(self.length), start + i64::from(length));
        let laps = match self.boundary {
            Boundary::Wrap => start.div_euclid(side)..=(end - 1).div_euclid(side),
            Boundary::Dead | Boundary::Twisted => 0..=0,
        };
        laps.filter_map(move |lap| {
            let (from, to) = (start.max(lap * side), end.min((lap + 1) * side));
            (from < to).then(|| Stretch {
                start: (from - lap * side) as u32,
                length: (to - from) as u32,
                in_span: from - start,
            })
        })
    }
}

impl Topology {
    /// From one place to the nearest repeat of another.
    #[inline]
    pub fn shortest_way(self, from: Offset, to: Offset) -> Offset {
        Offset {
            x: self.across.shortest_way(from.x, to.x),
            y: self.down.shortest_way(from.y, to.y),
        }
    }

    /// Whether `cell` shows anywhere in `area`.
    pub fn shows(self, area: Area, cell: Cell) -> bool {
        self.repeats_in(area).any(|repeat| repeat.in_world.contains(cell))
    }

    /// All that shows in `area`, which may be many times as large as the world.
    pub fn repeats_in(self, Area { corner, size }: Area) -> impl Iterator<Item = Repeat> {
        self.down.stretches(corner.y, size.height).flat_map(move |rows| {
            self.across.stretches(corner.x, size.width).map(move |columns| Repeat {
                in_world: Region::at(
                    Cell { x: columns.start, y: rows.start },
                    Size::new(columns.length, rows.length),
                ),
                in_area: Offset { x: columns.in_span, y: rows.in_span },
            })
        })
    }
}
