//! Where a tile is in the window, in points and in pixels.

use egui::{Pos2, Rect, pos2};

use crate::app::controller::{Pictures, Shown, ShownPane, Tile};
use crate::app::model::state::State;
use crate::view::{Camera, Point};
use crate::world::{Area, Region, Size};

/// Where one tile is on screen.
#[derive(Clone, Copy)]
pub struct View {
    pub tile: Tile,
    pub rect: Rect,
    /// A lone pane has none.
    pub header: Option<Rect>,
    pub viewport: Region,
    pub pixels_per_point: f32,
}

/// The whole pixels that `rect` covers.
pub fn pixels_of(rect: Rect, pixels_per_point: f32) -> Region {
    let [left, top, right, bottom] = [rect.left(), rect.top(), rect.right(), rect.bottom()]
        .map(|at| (at * pixels_per_point).round() as u32);
    Region {
        x: left,
        y: top,
        size: Size::new(right.saturating_sub(left), bottom.saturating_sub(top)),
    }
}

pub fn points_of(region: Region, pixels_per_point: f32) -> Rect {
    let point = |x: u32, y: u32| pos2(x as f32, y as f32) / pixels_per_point;
    Rect::from_min_max(point(region.x, region.y), point(region.right(), region.bottom()))
}

impl View {
    /// The pane whose rule and edges go with this view.
    pub fn pane_index(&self, state: &State) -> usize {
        match self.tile {
            Tile::Pane(index) => index,
            Tile::Difference => state.difference.map_or(0, |[first, _]| first),
        }
    }

    pub fn pane<'a>(&self, state: &'a State) -> Option<&'a ShownPane> {
        state.panes().get(self.pane_index(state))
    }

    pub fn camera(&self, state: &State) -> Option<Camera> {
        self.pane(state)?.seen_through(state.camera?)
    }

    /// The middle of the pixel at a position in the window.
    pub fn pixel_at(&self, position: Pos2) -> Point {
        let along = |at: f32, start: u32| {
            f64::from(at * self.pixels_per_point).floor() + 0.5 - f64::from(start)
        };
        Point { x: along(position.x, self.viewport.x), y: along(position.y, self.viewport.y) }
    }

    /// Where a pixel is in the window. Far outside it, it is brought closer.
    fn position_of(&self, Point { x, y }: Point) -> Pos2 {
        let pixels = egui::vec2(x.clamp(-1e7, 1e7) as f32, y.clamp(-1e7, 1e7) as f32);
        self.rect.min + pixels / self.pixels_per_point
    }

    pub fn centre_of(&self, camera: Camera, area: Area) -> Pos2 {
        self.position_of(camera.pixel_at_centre_of(area))
    }

    /// The corners of a line around some cells.
    pub fn outline_of(&self, camera: Camera, area: Area) -> Vec<Pos2> {
        camera.outline_of(area).map(|pixel| self.position_of(pixel)).collect()
    }

    /// The upright rectangle around some cells.
    pub fn rect_of(&self, camera: Camera, area: Area) -> Rect {
        Rect::from_points(&self.outline_of(camera, area))
    }

    pub fn pictures<'a>(&self, shown: &'a Shown) -> Option<&'a Pictures> {
        match self.tile {
            Tile::Pane(index) => shown.panes.get(index).map(|pane| &pane.pictures),
            Tile::Difference => shown.difference.as_ref().map(|difference| &difference.pictures),
        }
    }
}
