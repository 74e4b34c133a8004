//! When pictures are due, so that they keep to their share of the simulation's time.

use std::time::{Duration, Instant};

use crate::world::Size;

const SHORTEST_FRAME: Duration = Duration::from_millis(14);
/// How often the figures are brought up to date when no picture is.
pub const HEARTBEAT: Duration = Duration::from_millis(250);
/// An overview that takes longer, of more cells, waits for a pause in the drawing or the stepping.
const QUICK_OVERVIEW: Duration = Duration::from_millis(25);
const FEW_CELLS: u64 = 1 << 24;

/// How hard the simulation is working, which decides how much time pictures may take from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// Standing still: everything is brought up to date at once.
    Resting,
    /// Running with time to spare.
    Light,
    Full,
}

/// What is to be brought up to date, apart from whatever is missing.
#[derive(Clone, Copy, Default)]
pub struct Due {
    /// The close pictures of what the camera sees.
    pub detail: bool,
    /// Whatever reads the whole world.
    pub overview: bool,
}

/// When one kind of picture was last made, and what that cost.
#[derive(Clone, Copy)]
struct Timing {
    /// `None` once anything but running has changed what it would show.
    generation: Option<u64>,
    began: Instant,
    cost: Duration,
    next: Instant,
}

pub struct Pacing {
    detail: Timing,
    overview: Timing,
    /// What the window takes to show a picture.
    pub frame_time: Duration,
}

impl Pacing {
    pub fn new() -> Self {
        let now = Instant::now();
        let timing = Timing { generation: None, began: now, cost: Duration::ZERO, next: now };
        Self { detail: timing, overview: timing, frame_time: Duration::ZERO }
    }

    pub fn forget(&mut self) {
        (self.detail.generation, self.overview.generation) = (None, None);
    }

    pub fn is_time_for_detail(&self) -> bool {
        Instant::now() >= self.detail.next
    }

    pub fn has_overview_of(&self, generation: u64) -> bool {
        self.overview.generation == Some(generation)
    }

    pub fn due(&self, generation: u64, load: Load, world: Size) -> Due {
        let (now, is_resting) = (Instant::now(), load == Load::Resting);
        let detail =
            self.detail.generation != Some(generation) && (is_resting || now >= self.detail.next);
        let is_quick = self.overview.cost < QUICK_OVERVIEW || world.area() <= FEW_CELLS;
        let is_quiet = !detail && now >= self.detail.began + HEARTBEAT;
        let is_time = if is_resting { is_quick || is_quiet } else { now >= self.overview.next };
        Due { detail, overview: is_time && !self.has_overview_of(generation) }
    }

    /// Flat out, the simulation keeps two thirds of the time.
    pub fn record_detail(&mut self, generation: u64, load: Load, began: Instant, cost: Duration) {
        let cost = cost + self.frame_time;
        let next = began + SHORTEST_FRAME.max(if load == Load::Full { 3 * cost } else { cost });
        self.detail = Timing { generation: Some(generation), began, cost, next };
    }

    /// The overview gets a twentieth of the time.
    pub fn record_overview(&mut self, generation: u64, began: Instant, cost: Duration) {
        self.overview =
            Timing { generation: Some(generation), began, cost, next: began + 20 * cost };
    }
}
