//! A rectangle that may lie across the world's edges.

use super::{Cell, Edges, Offset, Region, Size, Spec, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub corner: Offset,
    pub size: Size,
}

/// The part of an area that is one rectangle of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AreaPiece {
    pub in_world: Region,
    pub in_area: Cell,
}

impl Area {
    /// From one place to another, both included, but no larger than the world.
    pub fn between(from: Offset, to: Offset, world: Size) -> Self {
        let near = |from: i64, to: i64, length: u32| {
            to.clamp(from - i64::from(length) + 1, from + i64::from(length) - 1)
        };
        let to = Offset { x: near(from.x, to.x, world.width), y: near(from.y, to.y, world.height) };
        Self {
            corner: Offset { x: from.x.min(to.x), y: from.y.min(to.y) },
            size: Size::new(from.x.abs_diff(to.x) as u32 + 1, from.y.abs_diff(to.y) as u32 + 1),
        }
    }

    pub fn centred_on(centre: Offset, size: Size) -> Self {
        let half = size.centre();
        Self { corner: Offset { x: centre.x - half.x, y: centre.y - half.y }, size }
    }

    pub fn centre(self) -> Offset {
        let half = self.size.centre();
        Offset { x: self.corner.x + half.x, y: self.corner.y + half.y }
    }

    /// Turned about its centre, and then moved as far as it must be to stay in a bounded world.
    pub fn turned(self, turn: Turn, world: Spec) -> Self {
        let Self { corner, size } = Self::centred_on(self.centre(), turn.size_of(self.size));
        let room = |world: u32, own: u32| world.saturating_sub(own) + 1;
        let corners =
            Size::new(room(world.size.width, size.width), room(world.size.height, size.height));
        Self { corner: world.edges.around(corners).nearest(corner), size }
    }

    /// What lies past a bounded edge is left out, as is whatever would overlap on a torus.
    pub fn pieces(self, world: Size, edges: Edges) -> Vec<AreaPiece> {
        let along = |start: i64, length: u32, side: u32| {
            let (length, side) = (i64::from(length), i64::from(side));
            let (start, length, laps) = match edges {
                Edges::Torus => (start.rem_euclid(side), length.min(side), 2),
                Edges::Bounded => (start, length, 1),
            };
            (0..laps).filter_map(move |lap| {
                let start = start - lap * side;
                let (from, to) = (start.max(0), (start + length).min(side));
                (from < to).then_some((from as u32..to as u32, (from - start) as u32))
            })
        };
        let mut pieces = Vec::new();
        for (rows, y) in along(self.corner.y, self.size.height, world.height) {
            for (columns, x) in along(self.corner.x, self.size.width, world.width) {
                let size = Size::new(columns.len() as u32, rows.len() as u32);
                let in_world = Region { x: columns.start, y: rows.start, size };
                pieces.push(AreaPiece { in_world, in_area: Cell { x, y } });
            }
        }
        pieces
    }
}

impl From<Region> for Area {
    fn from(region: Region) -> Self {
        Self { corner: region.corner().into(), size: region.size }
    }
}

impl From<Cell> for Offset {
    fn from(cell: Cell) -> Self {
        Self { x: cell.x.into(), y: cell.y.into() }
    }
}
