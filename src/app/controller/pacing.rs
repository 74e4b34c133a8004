//! Schedules pictures, so that they take a bounded fraction of the simulation's time.

use std::time::{Duration, Instant};

use crate::world::Size;

const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(14);
/// The interval at which the status is published when there is no new picture.
pub(crate) const STATUS_INTERVAL: Duration = Duration::from_millis(250);
/// The population of a running world is stale once it is this old.
const MAX_POPULATION_AGE: Duration = Duration::from_millis(500);
/// While the simulation is idle, an overview that exceeds both of these limits is deferred until
/// the user stops drawing or stepping.
const MAX_FAST_OVERVIEW_TIME: Duration = Duration::from_millis(25);
const MAX_FAST_OVERVIEW_CELLS: u64 = 1 << 24;

/// How busy the simulation is, which determines how much time pictures may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SimulationLoad {
    /// The simulation is paused, so pictures are refreshed at once.
    Idle,
    /// The simulation is running, and is keeping up with the requested speed.
    Light,
    /// The simulation is running as fast as it can.
    Full,
}

/// The pictures that are due for a refresh. Missing pictures are built regardless.
#[derive(Clone, Copy, Default)]
pub(crate) struct DuePictures {
    /// The pictures of the area that the camera sees.
    pub detail: bool,
    /// The overview, and the statistics that read the whole world.
    pub overview: bool,
}

/// When one kind of picture was last built, how long that took, and when it is next due.
#[derive(Clone, Copy)]
struct RefreshTiming {
    /// The generation of the picture, or `None` if it has been invalidated.
    generation: Option<u64>,
    began: Instant,
    cost: Duration,
    next: Instant,
}

impl RefreshTiming {
    /// The lower of the last two costs. The first picture of a world, or one on a busy machine, can
    /// take many times as long as the next, and must not delay it in proportion.
    fn usual_cost(&self, latest: Duration) -> Duration {
        latest.min(self.cost)
    }
}

/// The refresh schedule of both kinds of picture.
pub(crate) struct Pacing {
    detail: RefreshTiming,
    overview: RefreshTiming,
    /// The time that the window takes to draw a frame.
    pub frame_time: Duration,
}

impl Pacing {
    pub(crate) fn new() -> Self {
        let now = Instant::now();
        let timing =
            RefreshTiming { generation: None, began: now, cost: Duration::ZERO, next: now };
        Self { detail: timing, overview: timing, frame_time: Duration::ZERO }
    }

    pub(crate) fn invalidate(&mut self) {
        (self.detail.generation, self.overview.generation) = (None, None);
    }

    pub(crate) fn is_time_for_detail(&self) -> bool {
        Instant::now() >= self.detail.next
    }

    pub(crate) fn has_overview_of(&self, generation: u64) -> bool {
        self.overview.generation == Some(generation)
    }

    /// Whether the populations, which are counted with the overview, no longer describe the cells.
    pub(crate) fn are_populations_stale(&self, generation: u64, load: SimulationLoad) -> bool {
        let age = self.overview.began.elapsed().saturating_sub(self.overview.cost);
        !self.has_overview_of(generation)
            && (load == SimulationLoad::Idle || age > MAX_POPULATION_AGE)
    }

    pub(crate) fn due(&self, generation: u64, load: SimulationLoad, world: Size) -> DuePictures {
        let (now, is_idle) = (Instant::now(), load == SimulationLoad::Idle);
        let detail =
            self.detail.generation != Some(generation) && (is_idle || now >= self.detail.next);
        let is_quick =
            self.overview.cost < MAX_FAST_OVERVIEW_TIME || world.area() <= MAX_FAST_OVERVIEW_CELLS;
        let is_quiet = !detail && now >= self.detail.began + STATUS_INTERVAL;
        let is_time = if is_idle { is_quick || is_quiet } else { now >= self.overview.next };
        DuePictures { detail, overview: is_time && !self.has_overview_of(generation) }
    }

    /// Schedules the next detail picture. At full load the simulation keeps two thirds of the time.
    pub(crate) fn record_detail(
        &mut self,
        generation: u64,
        load: SimulationLoad,
        began: Instant,
        cost: Duration,
    ) {
        let cost = cost + self.frame_time;
        let usual = self.detail.usual_cost(cost);
        let next = began
            + MIN_FRAME_INTERVAL.max(if load == SimulationLoad::Full { 3 * usual } else { usual });
        self.detail = RefreshTiming { generation: Some(generation), began, cost, next };
    }

    /// Schedules the next overview, so that overviews take a twentieth of the time.
    pub(crate) fn record_overview(&mut self, generation: u64, began: Instant, cost: Duration) {
        let next = began + 20 * self.overview.usual_cost(cost);
        self.overview = RefreshTiming { generation: Some(generation), began, cost, next };
    }
}

#[cfg(test)]
mod tests {
    use super::SimulationLoad::{Full, Idle};
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn one_slow_overview_does_not_delay_the_next_but_two_do() {
        let (mut pacing, world) = (Pacing::new(), Size::square(64));
        pacing.record_overview(0, Instant::now(), HOUR);
        assert!(pacing.due(1, Full, world).overview);
        pacing.record_overview(1, Instant::now(), HOUR);
        assert!(!pacing.due(2, Full, world).overview);
    }

    #[test]
    fn a_population_is_stale_if_it_is_old_or_of_another_paused_generation() {
        let mut pacing = Pacing::new();
        pacing.record_overview(5, Instant::now() - 2 * MAX_POPULATION_AGE, Duration::ZERO);
        assert!(pacing.are_populations_stale(6, Full) && !pacing.are_populations_stale(5, Full));
        pacing.record_overview(5, Instant::now() + HOUR, Duration::ZERO);
        assert!(pacing.are_populations_stale(6, Idle) && !pacing.are_populations_stale(6, Full));
    }
}
