//! Which part of the world is on screen. Pixels are physical ones, from the viewport's top left.

use super::geometry::{Beyond, CellShape, Point};
use crate::world::{Area, Blocks, Cell, Edges, Offset, Size, Spec};

/// An [`Offset`] or an [`Area`] is a place of the simulation, and stays valid as the plane's extent
/// moves. A [`Point`] is counted from the extent's top left, which keeps it precise however far off that is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    world: Size,
    /// The place of the world's top left cell.
    origin: Offset,
    edges: Edges,
    shape: CellShape,
    viewport: Size,
    /// The place in the middle of the viewport, which lies within any world but the plane.
    centre: Point,
    pixels_per_cell: f64,
    /// A camera that was fitted to the world stays so, whatever its viewport, until it is moved.
    is_fitted: bool,
}

impl Camera {
    pub const CLOSEST: f64 = 128.0;
    /// Keeps a picture within what every adapter allows, whatever the window's size.
    const MOST_BLOCKS_A_SIDE: u32 = 8192;
    const MOST_BLOCKS: u64 = 1 << 24;

    /// A camera that shows the whole world.
    pub fn new(world: Size, edges: Edges, shape: CellShape, viewport: Size) -> Self {
        let mut camera = Self {
            world,
            origin: Offset::default(),
            edges,
            shape,
            viewport,
            centre: Point::default(),
            pixels_per_cell: 1.0,
            is_fitted: false,
        };
        camera.fit(world.region());
        camera
    }

    pub fn on(spec: Spec, viewport: Size) -> Self {
        Self::new(spec.size, spec.edges, CellShape::of(spec.rule), viewport)
    }

    pub fn shape(&self) -> CellShape {
        self.shape
    }

    pub fn world(&self) -> Size {
        self.world
    }

    pub fn extent(&self) -> Area {
        Area { corner: self.origin, size: self.world }
    }

    pub fn edges(&self) -> Edges {
        self.edges
    }

    pub fn viewport(&self) -> Size {
        self.viewport
    }

    pub fn centre(&self) -> Point {
        self.centre
    }

    /// The cell's place that is in the middle of the viewport.
    pub fn middle(&self) -> Offset {
        self.origin + self.shape.cell_at(self.centre)
    }

    pub fn pixels_per_cell(&self) -> f64 {
        self.pixels_per_cell
    }

    /// Whether a pixel stands for several cells.
    pub fn shows_densities(&self) -> bool {
        self.level() > 0
    }

    pub fn set_surroundings(&mut self, spec: Spec, viewport: Size) {
        *self = Self { viewport, ..*self }.showing(spec);
        if self.is_fitted {
            self.fit(self.extent());
        }
    }

    /// The same view of a world with other edges, or cells of another shape.
    pub fn showing(self, spec: Spec) -> Self {
        Self { edges: spec.edges, shape: CellShape::of(spec.rule), ..self }
    }

    /// A view of the same places, in a world that has another extent.
    pub fn with_extent(self, extent: Area) -> Self {
        if extent == self.extent() {
            return self;
        }
        let Offset { x, y } = self.origin - extent.corner;
        let centre = Point { x: self.centre.x + x as f64, y: self.centre.y + y as f64 };
        Self { world: extent.size, origin: extent.corner, centre, is_fitted: false, ..self }
    }

    pub fn centre_on(&mut self, area: Area) {
        self.look_at(Point::centre_of(area.moved(-self.origin)));
    }

    pub fn look_at(&mut self, place: Point) {
        self.is_fitted = false;
        let along = |at: f64, length: u32, beyond| match beyond {
            Beyond::Copies => at.rem_euclid(length.into()),
            Beyond::Nothing => at.clamp(0.0, length.into()),
            Beyond::DeadCells => at,
        };
        let (Size { width, height }, [across, down]) = (self.world, Beyond::both(self.edges));
        self.centre = Point { x: along(place.x, width, across), y: along(place.y, height, down) };
    }

    /// Moves the world under the viewport, as a drag does.
    pub fn drag(&mut self, pixels: Point) {
        let (way, scale) = (self.shape.unproject(pixels), self.pixels_per_cell);
        self.look_at(Point { x: self.centre.x - way.x / scale, y: self.centre.y - way.y / scale });
    }

    pub fn set_zoom(&mut self, pixels_per_cell: f64) {
        self.is_fitted = false;
        let widest = if self.edges.is_endless() {
            Size::new(Size::MAX_SIDE, Size::MAX_SIDE)
        } else {
            self.world
        };
        let farthest = (self.zoom_to_fit(widest) / 2.0).min(1.0);
        self.pixels_per_cell = pixels_per_cell.clamp(farthest, Self::CLOSEST);
    }

    /// Zooms so that the place under `pixel` stays there.
    pub fn zoom_about(&mut self, pixel: Point, factor: f64) {
        let before = self.place_from_pixel(pixel);
        self.set_zoom(self.pixels_per_cell * factor);
        let after = self.place_from_pixel(pixel);
        self.look_at(Point {
            x: self.centre.x + before.x - after.x,
            y: self.centre.y + before.y - after.y,
        });
    }

    pub fn fit(&mut self, area: impl Into<Area>) {
        let area = area.into();
        let zoom = self.zoom_to_fit(area.size);
        // Whole pixels keep a small world's cells crisp and equal.
        self.set_zoom(if zoom >= 4.0 { zoom.floor() } else { zoom });
        self.centre_on(area);
        self.is_fitted = area == self.extent() && !self.edges.is_endless();
    }

    fn zoom_to_fit(&self, size: Size) -> f64 {
        let along = |pixels: u32, cells: f64| f64::from(pixels.max(1)) / cells;
        let bounds = self.shape.bounds(size);
        along(self.viewport.width, bounds.x).min(along(self.viewport.height, bounds.y))
    }

    /// The viewport's top left, in pixels from the world's origin. That falls on a pixel's edge, so
    /// at whole zooms every square cell's does.
    fn corner(&self) -> Point {
        let centre = self.shape.project(self.centre).scaled(self.pixels_per_cell);
        let half = Point::centre_of(self.viewport.region());
        Point { x: (centre.x - half.x).round(), y: (centre.y - half.y).round() }
    }

    /// The place under a pixel, not yet wrapped round the torus.
    pub fn place_from_pixel(&self, pixel: Point) -> Point {
        let (corner, zoom) = (self.corner(), self.pixels_per_cell);
        self.shape
            .unproject(Point { x: (corner.x + pixel.x) / zoom, y: (corner.y + pixel.y) / zoom })
    }

    /// The place may be on any lap of the torus.
    pub fn pixel_from_place(&self, place: Point) -> Point {
        let (drawn, corner) =
            (self.shape.project(place).scaled(self.pixels_per_cell), self.corner());
        Point { x: drawn.x - corner.x, y: drawn.y - corner.y }
    }

    /// The pixel in the middle of some cells.
    pub fn pixel_at_centre_of(&self, area: Area) -> Point {
        self.pixel_from_place(Point::centre_of(area.moved(-self.origin)))
    }

    /// The pixels at the corners of a line around some cells.
    pub fn outline_of(&self, area: Area) -> impl Iterator<Item = Point> {
        let places = self.shape.outline(area.moved(-self.origin));
        places.into_iter().map(|place| self.pixel_from_place(place))
    }

    /// The cell's place under a pixel, not yet wrapped round the torus.
    pub fn offset_from_pixel(&self, pixel: Point) -> Offset {
        self.origin + self.shape.cell_at(self.place_from_pixel(pixel))
    }

    #[cfg(test)]
    pub fn cell_from_pixel(&self, pixel: Point) -> Option<Cell> {
        self.edges.around(self.world).resolve(self.offset_from_pixel(pixel))
    }

    /// The blocks in sight, of the size nearest to a pixel's.
    pub fn visible_blocks(&self) -> Blocks {
        self.blocks(self.level(), 0.0)
    }

    /// The visible blocks and a rim around them, so that a picture outlasts a short pan.
    pub fn roomy_blocks(&self) -> Blocks {
        self.blocks(self.level(), 1.0 / 12.0)
    }

    fn level(&self) -> u32 {
        let nearest = (-self.pixels_per_cell.log2()).round().max(0.0) as u32;
        let is_affordable = |&level: &u32| {
            let count = self.blocks(level, 1.0 / 12.0).count;
            count.width.max(count.height) <= Self::MOST_BLOCKS_A_SIDE
                && count.area() <= Self::MOST_BLOCKS
        };
        let coarsest = Size::MAX_SIDE.ilog2();
        (nearest..coarsest).find(is_affordable).unwrap_or(coarsest)
    }

    /// `rim` is the share of the viewport to add on each side.
    fn blocks(&self, level: u32, rim: f64) -> Blocks {
        let (width, height) = (f64::from(self.viewport.width), f64::from(self.viewport.height));
        let [left, right] = [-rim * width, (1.0 + rim) * width];
        let [top, bottom] = [-rim * height, (1.0 + rim) * height];
        let near = self.place_from_pixel(Point { x: left, y: top });
        let far = self.place_from_pixel(Point { x: right, y: bottom });
        // A hexagon reaches past its own row and column, and is blended with those that it touches.
        let overhang = if self.shape == CellShape::Hexagon { 1 } else { 0 };
        let along = |near: f64, far: f64, length: u32, beyond| {
            let (near, far) = (near.floor() as i64 - overhang, far.floor() as i64 + overhang);
            let (cells, all) = (i64::from(length), length.div_ceil(1 << level));
            let block = |at: i64| (at >> level) as u32;
            if beyond != Beyond::Copies {
                return block(near.clamp(0, cells - 1))..block(far.clamp(0, cells - 1)) + 1;
            }
            let laps = far.div_euclid(cells) - near.div_euclid(cells);
            let first = block(near.rem_euclid(cells));
            let end = block(far.rem_euclid(cells)) + laps.min(2) as u32 * all + 1;
            if end - first >= all { 0..all } else { first..end }
        };
        let [across, down] = Beyond::both(self.edges);
        let columns = along(near.x, far.x, self.world.width, across);
        let rows = along(near.y, far.y, self.world.height, down);
        Blocks {
            level,
            first: Cell { x: columns.start, y: rows.start },
            count: Size::new(columns.len() as u32, rows.len() as u32),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::CellShape::{Hexagon, Square};
    use super::*;
    use crate::testing::{any_edges, seeded};

    #[test]
    fn zooming_keeps_the_cell_under_the_cursor() {
        let mut camera = Camera::new(
            Size::new(9_000_000, 9_000_000),
            Edges::Torus,
            Square,
            Size::new(1000, 800),
        );
        camera.set_zoom(20.0);
        let cursor = Point { x: 130.0, y: 690.0 };
        let cell = camera.cell_from_pixel(cursor);
        for factor in [1.3, 1.3, 4.0, 0.2, 0.7] {
            camera.zoom_about(cursor, factor);
            assert_eq!(camera.cell_from_pixel(cursor), cell);
        }
    }

    #[test]
    fn dragging_wraps_round_a_torus_and_stops_at_a_bounded_edge() {
        for (edges, x) in [(Edges::Torus, 80.0), (Edges::Bounded, 0.0)] {
            let mut camera = Camera::new(Size::new(100, 100), edges, Square, Size::new(1000, 1000));
            camera.drag(Point { x: 10_700.0, y: 0.0 });
            assert_eq!(camera.centre(), Point { x, y: 50.0 });
        }
    }

    #[test]
    fn a_view_of_the_plane_stays_put_outside_an_extent_that_moves() {
        let from = Area { corner: Offset { x: -50, y: -50 }, size: Size::new(100, 100) };
        let to = Area { corner: Offset { x: 900, y: -300 }, size: Size::new(256, 512) };
        let mut camera =
            Camera::new(from.size, Edges::Plane, Square, Size::new(1000, 1000)).with_extent(from);
        camera.fit(from);
        camera.drag(Point { x: 10_700.0, y: 0.0 });
        assert_eq!(camera.middle(), Offset { x: -1070, y: 0 });
        assert_eq!(camera.with_extent(to).middle(), Offset { x: -1070, y: 0 });
    }

    #[test]
    fn the_six_cells_around_a_hexagon_are_its_neighbours() {
        let camera = Camera::new(Size::new(9, 9), Edges::Bounded, Hexagon, Size::new(900, 900));
        let middle = camera.pixel_from_place(Point { x: 4.5, y: 4.5 });
        let towards = |sixth: u32, cells: f64| {
            let way = (f64::from(sixth) * std::f64::consts::FRAC_PI_3).sin_cos();
            let pixels = cells * camera.pixels_per_cell();
            let pixel = Point { x: middle.x + pixels * way.1, y: middle.y + pixels * way.0 };
            let Offset { x, y } = camera.offset_from_pixel(pixel);
            [x - 4, y - 4]
        };
        let neighbours = [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]];
        assert_eq!([0, 1, 2, 3, 4, 5].map(|sixth| towards(sixth, 0.49)), [[0, 0]; 6]);
        assert_eq!([0, 1, 2, 3, 4, 5].map(|sixth| towards(sixth, 0.51)), neighbours);
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn every_pixel_lies_in_the_visible_blocks(
            sides in prop::array::uniform2(prop_oneof![1..100u32, 1..=Size::MAX_SIDE]),
            viewport in [1..16_384u32, 1..3000],
            edges in any_edges(),
            shape in prop::sample::select(vec![Square, Hexagon]),
            zoom in -24.0..7.0,
            shares in prop::array::uniform4(0.0..1.0),
        ) {
            let world = Size::new(sides[0], sides[1]);
            let mut camera = Camera::new(world, edges, shape, Size::new(viewport[0], viewport[1]));
            camera.set_zoom(f64::exp2(zoom));
            camera.look_at(Point { x: shares[0] * f64::from(world.width), y: shares[1] * f64::from(world.height) });
            let blocks = camera.visible_blocks();
            prop_assert!(camera.roomy_blocks().covers(blocks, world));
            prop_assert!(camera.roomy_blocks().count.area() <= Camera::MOST_BLOCKS);
            let pixel = Point { x: shares[2] * f64::from(viewport[0]), y: shares[3] * f64::from(viewport[1]) };
            if let Some(cell) = camera.cell_from_pixel(pixel) {
                let first = Cell { x: cell.x >> blocks.level, y: cell.y >> blocks.level };
                let under_pixel = Blocks { first, count: Size::new(1, 1), ..blocks };
                prop_assert!(blocks.covers(under_pixel, world));
            }
        }
    }
}
