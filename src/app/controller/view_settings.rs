//! What the window wants pictures of.

use super::Speed;
use crate::sim::PaneId;
use crate::sim::census::Course;
use crate::view::{Camera, Point};
use crate::world::{Area, Cell};

/// How the user wants things shown. These change often, and disturb no job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewSettings {
    pub camera: Option<Camera>,
    pub pointing: Pointing,
    /// The course that the camera keeps to, so that a picture is of where it will look by then.
    pub follows: Option<Course>,
    pub speed: Speed,
    pub look: Look,
    pub difference: Option<[usize; 2]>,
    /// The only tile in sight.
    pub enlarged: Option<Tile>,
}

/// What the user is asking about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointing {
    pub cursor: Option<Cell>,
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
    pub trails: bool,
    pub reduce_flashing: bool,
    pub heat_map: bool,
    pub tints_awake: bool,
    pub plots: bool,
}

/// One of the views that share the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    Pane(usize),
    Difference,
}

/// The middle of an object's box in `generation`, moving smoothly from one whole period to the next.
pub fn centre_on(course: Course, generation: u64) -> Point {
    let (Area { corner, size }, periods) = (course.area, course.periods_by(generation));
    let along = |start: i64, length: u32, step: i64| {
        start as f64 + f64::from(length) / 2.0 + step as f64 * periods
    };
    Point {
        x: along(corner.x, size.width, course.displacement.x),
        y: along(corner.y, size.height, course.displacement.y),
    }
}
