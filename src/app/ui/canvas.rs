//! The space in which the world is painted, and the gestures that move it.

use egui::{CursorIcon, Event, MouseWheelUnit, Pos2, Rect, Sense, Ui, Vec2};

use super::{dialogs, minimap, status_bar};
use crate::app::action::Action;
use crate::app::navigation::Movement;
use crate::app::state::State;
use crate::view::{Point, Scene};
use crate::world::{Region, Size};

/// Four notches of the wheel double the zoom.
const DOUBLINGS_PER_LINE: f64 = 0.25;
const DOUBLINGS_PER_POINT: f64 = 0.01;

pub struct Canvas {
    rect: Rect,
    bar: Rect,
    pixels_per_point: f32,
    pub viewport: Region,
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

impl Canvas {
    pub fn new(ui: &Ui) -> Self {
        let space = ui.available_rect_before_wrap().intersect(ui.content_rect());
        let (rect, bar) = space.split_top_bottom_at_y(space.bottom() - status_bar::HEIGHT);
        let pixels_per_point = ui.pixels_per_point();
        Self { rect, bar, pixels_per_point, viewport: pixels_of(rect, pixels_per_point) }
    }

    fn pixels(&self, points: Vec2) -> Point {
        Point {
            x: (points.x * self.pixels_per_point).into(),
            y: (points.y * self.pixels_per_point).into(),
        }
    }

    fn pixel_at(&self, position: Pos2) -> Point {
        let Point { x, y } = self.pixels(position.to_vec2());
        Point {
            x: x.floor() + 0.5 - f64::from(self.viewport.x),
            y: y.floor() + 0.5 - f64::from(self.viewport.y),
        }
    }

    /// Returns the pixel under the pointer.
    pub fn interact(&self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Point> {
        state.camera?;
        let response = ui.interact(self.rect, ui.make_persistent_id("canvas"), Sense::DRAG);
        if response.dragged() {
            ui.set_cursor_icon(CursorIcon::Grabbing);
            actions.extend(
                (response.drag_delta() != Vec2::ZERO)
                    .then(|| Action::Move(Movement::Drag(self.pixels(response.drag_delta())))),
            );
        }
        let pixel = self.pixel_at(response.hover_pos()?);
        let zoom = |factor: f64| Action::Move(Movement::Zoom { factor, about: Some(pixel) });
        ui.input(|input| {
            for event in &input.events {
                actions.push(match *event {
                    Event::Zoom(factor) => zoom(factor.into()),
                    // Wheels count in lines, and trackpads in points.
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                        if modifiers.command =>
                    {
                        zoom((f64::from(delta.y) * DOUBLINGS_PER_POINT).exp2())
                    }
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                        Action::Move(Movement::Drag(self.pixels(delta)))
                    }
                    Event::MouseWheel { delta, .. } if delta.y == 0.0 => {
                        Action::Move(Movement::Drag(self.pixels(40.0 * delta)))
                    }
                    Event::MouseWheel { delta, .. } => {
                        zoom((f64::from(delta.y) * DOUBLINGS_PER_LINE).exp2())
                    }
                    _ => continue,
                });
            }
            actions.extend(input.multi_touch().map(|touch| zoom(touch.zoom_delta.into())));
        });
        Some(pixel)
    }

    /// Shows what goes with the world, and returns the scenes to paint beneath the panels.
    pub fn show(
        &self,
        ui: &mut Ui,
        state: &State,
        cursor: Option<Point>,
        actions: &mut Vec<Action>,
    ) -> Vec<Scene> {
        dialogs::notice(ui, self.rect, state, actions);
        let Some((shown, camera)) =
            state.shown().zip(state.camera).filter(|_| self.viewport.size.area() > 0)
        else {
            return Vec::new();
        };
        let pictures = shown.detail.iter().chain([&shown.overview]).cloned().collect();
        let mut scenes = vec![Scene {
            corner: self.viewport.corner(),
            camera,
            spec: shown.spec,
            palette: state.palette,
            pictures,
        }];
        status_bar::show(
            ui,
            self.bar,
            state,
            cursor.and_then(|pixel| camera.cell_from_pixel(pixel)),
            actions,
        );
        // A small window is better spent on the world itself.
        if self.rect.width() > 420.0 && self.rect.height() > 300.0 {
            scenes.extend(minimap::show(ui, self.rect, &scenes[0], shown, actions));
        }
        scenes
    }
}
