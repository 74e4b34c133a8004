//! Where a picture lies on screen. The camera's large coordinates are subtracted out here, in
//! double precision, so that the shader sees only small ones.

use std::ops::Range;

use super::{Beyond, Camera, Point};
use crate::world::{Blocks, Region, Size};

/// A picture and a viewport along one of the world's axes. Places are in cells. On a hexagonal grid
/// the axes are slanted, and a pixel here is as long a step along one as a pixel is wide.
#[derive(Clone, Copy)]
pub struct Axis {
    is_torus: bool,
    world: f64,
    /// Cells a block.
    side: f64,
    zoom: f64,
    /// The places at the viewport's top left, and in its middle.
    near: f64,
    middle: f64,
    /// The picture's first cell, and how many blocks it has.
    first: f64,
    count: f64,
}

impl Axis {
    /// x, then y.
    pub fn both(camera: &Camera, blocks: Blocks) -> [Self; 2] {
        let (near, middle) = (camera.place_from_pixel(Point::default()), camera.centre());
        let (side, world) = (f64::from(1u32 << blocks.level), camera.world());
        [0, 1].map(|axis| Self {
            is_torus: Beyond::both(camera.edges())[axis] == Beyond::Copies,
            world: [world.width, world.height][axis].into(),
            side,
            zoom: camera.pixels_per_cell(),
            near: [near.x, near.y][axis],
            middle: [middle.x, middle.y][axis],
            first: f64::from([blocks.first.x, blocks.first.y][axis]) * side,
            count: [blocks.count.width, blocks.count.height][axis].into(),
        })
    }

    /// The copy of `place` on the torus that is nearest to the middle of the viewport.
    fn nearest(self, place: f64) -> f64 {
        if self.is_torus {
            place + ((self.middle - place) / self.world).round() * self.world
        } else {
            place
        }
    }

    /// The cells in the picture. One of its blocks may be the world's last, which can be short.
    fn length(self) -> f64 {
        let has_last_block = self.first + self.count * self.side >= self.world;
        self.count * self.side
            - if has_last_block { self.all_blocks() * self.side - self.world } else { 0.0 }
    }

    fn start(self) -> f64 {
        self.nearest(self.first + self.length() / 2.0) - self.length() / 2.0
    }

    /// The viewport's first pixel, in blocks from the picture's first.
    pub fn corner(self) -> f64 {
        (self.near - self.start()) / self.side
    }

    /// The world's length in blocks.
    pub fn period(self) -> f64 {
        self.world / self.side
    }

    /// Where in the picture the world starts over, in blocks.
    pub fn restart(self) -> f64 {
        (self.world - self.first) / self.side
    }

    pub fn all_blocks(self) -> f64 {
        self.period().ceil()
    }

    /// The pixel at which the world begins.
    pub fn origin(self) -> f64 {
        (self.nearest(0.0) - self.near) * self.zoom
    }

    /// The pixel at which a bounded world ends.
    pub fn end(self) -> f64 {
        (self.world - self.near) * self.zoom
    }

    /// The world's length in pixels.
    pub fn extent(self) -> f64 {
        self.world * self.zoom
    }

    /// The pixel that the camera points at.
    pub fn middle(self) -> f64 {
        (self.middle - self.near) * self.zoom
    }

    /// The pixels that the picture can paint, those outside a bounded world included.
    pub fn reach(self) -> Range<f64> {
        const ENDLESS: f64 = 1e30;
        let is_whole = self.length() >= self.world;
        let pixel = |place: f64| ((place - self.near) * self.zoom).round();
        let (start, end) = (self.start(), self.start() + self.length());
        let is_first = is_whole || (!self.is_torus && start <= 0.0);
        let is_last = is_whole || (!self.is_torus && end >= self.world);
        (if is_first { -ENDLESS } else { pixel(start) })..if is_last { ENDLESS } else { pixel(end) }
    }
}

/// The part of `area` that a picture of square cells can paint, and the parts that are left. Any may be empty.
pub fn divide(area: Region, axes: [Axis; 2]) -> (Region, [Region; 4]) {
    let [columns, rows] = axes.map(Axis::reach);
    let [left, right] =
        [columns.start, columns.end].map(|x| (x as u32).clamp(area.x, area.right()));
    let [top, bottom] = [rows.start, rows.end].map(|y| (y as u32).clamp(area.y, area.bottom()));
    let between = |x: Range<u32>, y: Range<u32>| Region {
        x: x.start,
        y: y.start,
        size: Size::new(x.len() as u32, y.len() as u32),
    };
    let rest = [
        between(area.x..area.right(), area.y..top),
        between(area.x..area.right(), bottom..area.bottom()),
        between(area.x..left, top..bottom),
        between(right..area.right(), top..bottom),
    ];
    (between(left..right, top..bottom), rest)
}
