//! A rectangle that may lie across the world's edges.

use super::{Axis, Boundary, Cell, Edges, Offset, Region, Size, Spec, Turn};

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

    pub fn moved(self, by: Offset) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    /// With so many more cells on every side.
    pub fn grown(self, margin: u32) -> Self {
        let corner = self.corner - Offset { x: margin.into(), y: margin.into() };
        Self {
            corner,
            size: Size::new(self.size.width + 2 * margin, self.size.height + 2 * margin),
        }
    }

    pub fn contains(self, place: Offset) -> bool {
        let Offset { x, y } = place - self.corner;
        (0..self.size.width.into()).contains(&x) && (0..self.size.height.into()).contains(&y)
    }

    /// The place just past the bottom right cell.
    pub fn end(self) -> Offset {
        self.corner + Offset { x: self.size.width.into(), y: self.size.height.into() }
    }

    /// The smallest area that covers both, unless a side of it would be too long to count.
    pub fn joined(self, other: Self) -> Option<Self> {
        let corner = self.corner.min(other.corner);
        let end = self.end().max(other.end());
        let side = |from: i64, to: i64| to.abs_diff(from).try_into().ok();
        Some(Self { corner, size: Size::new(side(corner.x, end.x)?, side(corner.y, end.y)?) })
    }

    /// The fewest cells between this area and a side of `outer`, or `None` if it sticks out.
    pub fn margin_in(self, outer: Self) -> Option<u32> {
        let margins = (self.corner - outer.corner).min(outer.end() - self.end());
        margins.x.min(margins.y).try_into().ok()
    }

    /// Turned about its centre, and then moved as far as it must be to stay in a bounded world.
    pub fn turned(self, turn: Turn, world: Spec) -> Self {
        let Self { corner, size } = Self::centred_on(self.centre(), turn.size_of(self.size));
        let room = |world: u32, own: u32| world.saturating_sub(own) + 1;
        let corners =
            Size::new(room(world.size.width, size.width), room(world.size.height, size.height));
        // An edit on the plane has the plane's coordinates, in which a strip's middle is 0.
        let origin = world.edges.origin_of(world.size);
        let inside = origin + world.edges.around(corners).nearest(corner - origin);
        Self { corner: world.edges.with_endless_coordinates(inside, corner), size }
    }

    /// What lies past a bounded or twisted edge is left out, as is whatever would overlap on a torus.
    pub fn pieces(self, world: Size, edges: Edges) -> Vec<AreaPiece> {
        let topology = edges.around(world);
        let along = |start: i64, length: u32, axis: Axis| {
            let (length, side) = (i64::from(length), i64::from(axis.length));
            let (start, length, laps) = match axis.boundary {
                Boundary::Wrap => (start.rem_euclid(side), length.min(side), 2),
                Boundary::Dead | Boundary::Twisted => (start, length, 1),
            };
            (0..laps).filter_map(move |lap| {
                let start = start - lap * side;
                let (from, to) = (start.max(0), (start + length).min(side));
                (from < to).then_some((from as u32..to as u32, (from - start) as u32))
            })
        };
        let mut pieces = Vec::new();
        for (rows, y) in along(self.corner.y, self.size.height, topology.down) {
            for (columns, x) in along(self.corner.x, self.size.width, topology.across) {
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
