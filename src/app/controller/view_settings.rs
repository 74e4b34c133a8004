//! What the window wants pictures of.

use super::Speed;
use crate::view::Camera;
use crate::world::Cell;

/// How the user wants things shown. These change often, and disturb no job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewSettings {
    pub camera: Option<Camera>,
    pub cursor: Option<Cell>,
    pub speed: Speed,
    pub look: Look,
    pub difference: Option<[usize; 2]>,
    /// The only tile in sight.
    pub enlarged: Option<Tile>,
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
