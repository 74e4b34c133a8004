//! Where a tile is in the window, in points and in pixels.

use egui::{Pos2, Rect, pos2};

use crate::app::controller::{Pictures, Shown, ShownPane, Tile};
use crate::app::model::state::State;
use crate::view::{Camera, Point};
use crate::world::{Area, Offset, Region, Size};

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

    /// Where some cells are in the window. Far outside it, the rectangle is cut short.
    pub fn rect_of(&self, camera: Camera, area: Area) -> Rect {
        let position = |offset| {
            let Point { x, y } = camera.pixel_from_offset(offset);
            self.rect.min
                + egui::vec2(x.clamp(-1e7, 1e7) as f32, y.clamp(-1e7, 1e7) as f32)
                    / self.pixels_per_point
        };
        let Area { corner, size } = area;
        let end =
            Offset { x: corner.x + i64::from(size.width), y: corner.y + i64::from(size.height) };
        Rect::from_min_max(position(corner), position(end))
    }

    pub fn pictures<'a>(&self, shown: &'a Shown) -> Option<&'a Pictures> {
        match self.tile {
            Tile::Pane(index) => shown.panes.get(index).map(|pane| &pane.pictures),
            Tile::Difference => shown.difference.as_ref().map(|difference| &difference.pictures),
        }
    }
}
