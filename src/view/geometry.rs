//! How a world's places lie on the screen.

use crate::rule::{Neighbourhood, Rule};
use crate::world::{Area, Edges, Offset, Size};

/// A place or a displacement, in cells or in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn centre_of(area: impl Into<Area>) -> Self {
        let Area { corner, size } = area.into();
        let middle = |start: i64, length: u32| start as f64 + f64::from(length) / 2.0;
        Self { x: middle(corner.x, size.width), y: middle(corner.y, size.height) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CellShape {
    #[default]
    Square,
    /// Each row lies half a cell to the left of the one above, so that a cell touches its six
    /// neighbours: all but the north-east and the south-west.
    Hexagon,
}

/// The distance between rows of hexagons that are 1 wide.
const ROW_SPACING: f64 = 0.866_025_403_784_438_6;

impl CellShape {
    pub fn of(rule: Rule) -> Self {
        if rule.neighbourhood() == Neighbourhood::Hexagonal { Self::Hexagon } else { Self::Square }
    }

    /// Where a place is drawn, in widths of a cell.
    pub fn project(self, place: Point) -> Point {
        match self {
            Self::Square => place,
            Self::Hexagon => Point { x: place.x - place.y / 2.0, y: place.y * ROW_SPACING },
        }
    }

    pub fn unproject(self, drawn: Point) -> Point {
        match self {
            Self::Square => drawn,
            Self::Hexagon => {
                let y = drawn.y / ROW_SPACING;
                Point { x: drawn.x + y / 2.0, y }
            }
        }
    }

    /// The width and height that a rectangle of cells is drawn with, in widths of a cell.
    pub fn bounds(self, size: Size) -> Point {
        let (width, height) = (f64::from(size.width), f64::from(size.height));
        match self {
            Self::Square => Point { x: width, y: height },
            Self::Hexagon => {
                Point { x: width + (height - 1.0) / 2.0, y: (height + 1.0 / 3.0) * ROW_SPACING }
            }
        }
    }

    /// The cell whose middle is drawn nearest to a place.
    pub fn cell_at(self, place: Point) -> Offset {
        let cell = |x: f64, y: f64| Offset { x: x.floor() as i64, y: y.floor() as i64 };
        if self == Self::Square {
            return cell(place.x, place.y);
        }
        let distance = |cell: &Offset| {
            let way = Point { x: cell.x as f64 + 0.5 - place.x, y: cell.y as f64 + 0.5 - place.y };
            let Point { x, y } = self.project(way);
            x.hypot(y)
        };
        let around = [-0.5, 0.5].map(|y| [-0.5, 0.5].map(|x| cell(place.x + x, place.y + y)));
        let nearest =
            around.into_iter().flatten().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.expect("there are four")
    }

    /// The places of the corners of a line around some cells, clockwise.
    pub fn outline(self, area: Area) -> Vec<Point> {
        let [left, top, right, bottom] =
            [area.corner.x, area.corner.y, area.end().x, area.end().y].map(|at| at as f64);
        let sixth = 1.0 / 6.0;
        let corners: &[[f64; 2]] = match self {
            Self::Hexagon if area.size.area() == 1 => &[
                [left + sixth, top - sixth],
                [right - sixth, top + sixth],
                [right + sixth, bottom - sixth],
                [right - sixth, bottom + sixth],
                [left + sixth, bottom - sixth],
                [left - sixth, top + sixth],
            ],
            _ => &[[left, top], [right, top], [right, bottom], [left, bottom]],
        };
        corners.iter().map(|&[x, y]| Point { x, y }).collect()
    }
}

/// What is shown past the two ends of one of a world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    /// This goes for twisted edges too, where a plain copy would be untrue.
    Nothing,
    Copies,
    DeadCells,
}

impl Beyond {
    /// For x, then y.
    pub fn both(edges: Edges) -> [Self; 2] {
        match edges {
            Edges::Torus => [Self::Copies; 2],
            Edges::Plane => [Self::DeadCells; 2],
            Edges::Tube(along) => along.first([Self::DeadCells, Self::Copies]),
            Edges::Strip(along) => along.first([Self::DeadCells, Self::Nothing]),
            Edges::Bounded
            | Edges::ShiftedTorus { .. }
            | Edges::Klein { .. }
            | Edges::CrossSurface
            | Edges::Sphere => [Self::Nothing; 2],
        }
    }
}
