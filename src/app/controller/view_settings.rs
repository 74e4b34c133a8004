//! What the window wants pictures of.

use super::Speed;
use crate::sim::PaneId;
use crate::sim::census::Course;
use crate::view::{Camera, Colouring, Point};
use crate::world::{Area, Offset};

/// How the user wants things shown. These change often, and disturb no job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewSettings {
    pub camera: Option<Camera>,
    pub pointing: Pointing,
    /// The course that the camera keeps to, so that a picture is of where it will look by then.
    pub follows: Option<Course>,
    pub keeps_life_in_view: bool,
    pub speed: Speed,
    pub look: Look,
    pub difference: Option<[usize; 2]>,
    /// The only tile in sight.
    pub enlarged: Option<Tile>,
}

impl ViewSettings {
    /// Live cells this many times as far out as the view's edge are not flown to, but jumped to.
    pub const LOST_FROM_VIEW: f64 = 1.3;
}

/// What the user is asking about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointing {
    pub cursor: Option<Offset>,
    /// The pane that the cursor is in, which alone names the object there.
    pub hovered_pane: Option<PaneId>,
    pub selection: Option<Area>,
    pub pinned: Option<PinnedCourse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PinnedCourse {
    pub pane: PaneId,
    pub course: Course,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub history: bool,
    pub reduce_flashing: bool,
    pub neighbour_count: bool,
    pub tints_awake: bool,
    pub plots: bool,
}

impl Look {
    pub fn colouring(self) -> Colouring {
        if self.history { Colouring::History } else { Colouring::Plain }
    }
}

/// One of the views that share the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    Pane(usize),
    Difference,
}

/// Looks at the middle of an object's box in `generation`, moving smoothly from one whole period to the next.
pub fn centre_on(camera: &mut Camera, course: Course, generation: u64) {
    let Area { corner, size } = course.area.moved(-camera.extent().corner);
    let periods = course.periods_by(generation);
    let along = |start: i64, length: u32, step: i64| {
        start as f64 + f64::from(length) / 2.0 + step as f64 * periods
    };
    camera.look_at(Point {
        x: along(corner.x, size.width, course.displacement.x),
        y: along(corner.y, size.height, course.displacement.y),
    });
}

/// A camera that shows the `cells` with room to spare, if this one has them further out than `reach`
/// times its view, or shows them far too small.
pub fn framed_life(camera: Camera, cells: Area, reach: f64, closest: f64) -> Option<Camera> {
    const SHARE_OF_VIEW: f64 = 0.6;
    let mut framed = camera;
    framed.fit(cells);
    let zoom = (SHARE_OF_VIEW * framed.pixels_per_cell()).min(closest);
    framed.set_zoom(if zoom >= 1.0 { zoom.floor() } else { zoom });
    let middle = Point::centre_of(camera.viewport().region());
    let is_within_reach = camera.outline_of(cells).all(|Point { x, y }| {
        (x - middle.x).abs() <= reach * middle.x && (y - middle.y).abs() <= reach * middle.y
    });
    (!is_within_reach || framed.pixels_per_cell() > 4.0 * camera.pixels_per_cell())
        .then_some(framed)
}
