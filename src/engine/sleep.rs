//! Which tiles may sleep through a pass, and whether it is worth finding out.
//!
//! Time is counted in passes and edits. Each tile has a stamp: when it was last marked dirty, by a
//! change in it or within [`reach`] of it. A tile that has not been marked since the last pass of
//! k generations began went through that pass unchanged, and has the same surroundings now. So it
//! would come out of another such pass unchanged, and both buffers already hold it.

use std::sync::atomic::{AtomicU64, Ordering};

use super::route::Route;
use crate::world::Spec;

/// The most generations in a pass that is watched. Blinkers and pulsars come back within it.
pub const WATCHED_GENERATIONS: u32 = 12;

/// How many cells away a change marks tiles as dirty.
pub fn reach(spec: Spec, route: Route) -> u32 {
    spec.halo(if route == Route::Fused { WATCHED_GENERATIONS } else { 1 })
}

/// Whether quiet regions are left out of a pass. The cells are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skipping {
    #[default]
    On,
    Off,
}

/// Every tile starts at 0.
pub type Stamp = u32;

/// A time at which something was worked out from the cells.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Stamps do not tell what has changed since another era. No two worlds share one.
    era: u64,
    stamp: Stamp,
}

fn new_era() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What a pass computes, and whether it stamps what it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    /// Everything, unwatched.
    Blind,
    Everything,
    AwakeTiles,
}

/// The part of sleeping that is the same wherever the stamps are kept.
pub struct DirtyTracker {
    /// Whether this engine would ever gain by skipping in a world of this size.
    could_pay: bool,
    skipping: Skipping,
    sees_far: bool,
    now: Moment,
    /// As if every tile had at least this stamp.
    all_dirty: Stamp,
    /// By generations a pass.
    last_pass: [Stamp; WATCHED_GENERATIONS as usize + 1],
    latest_length: u32,
    is_in_mid_pass: bool,
    knows_previous_generation: bool,
    backoff: Backoff,
}

/// Watching a busy world is wasted work, so it is tried ever more rarely.
#[derive(Clone, Copy)]
struct Backoff {
    /// Watched passes in a row that had to compute everything.
    crowded_passes: u32,
    blind_passes_left: u32,
    next_blind_run: u32,
}

impl Backoff {
    const FRESH: Self = Self { crowded_passes: 0, blind_passes_left: 0, next_blind_run: 8 };
    const LONGEST_BLIND_RUN: u32 = 64;
    /// One odd step wakes every blinker for itself and for the pass after it.
    const MOST_CROWDED_PASSES: u32 = 3;
}

impl DirtyTracker {
    /// For an empty world, which is known to stay empty unless the rule has B0.
    pub fn new(spec: Spec, could_pay: bool) -> Self {
        Self {
            could_pay,
            skipping: Skipping::On,
            sees_far: spec.looks_across_floor(),
            now: Moment { era: new_era(), stamp: 1 },
            all_dirty: 0,
            last_pass: [(!spec.rule.fills_empty_space()).into(); _],
            latest_length: 1,
            is_in_mid_pass: false,
            knows_previous_generation: false,
            backoff: Backoff::FRESH,
        }
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    /// What a change is stamped with.
    pub fn stamp(&self) -> Stamp {
        self.now.stamp
    }

    /// A line of sight can bring a change from any distance, so under those rules nothing sleeps.
    pub fn keeps_stamps(&self) -> bool {
        self.could_pay && self.skipping == Skipping::On && !self.sees_far
    }

    pub fn is_watching(&self) -> bool {
        self.keeps_stamps() && self.backoff.blind_passes_left == 0
    }

    /// The lowest stamp of a tile that may have changed since `moment`, unless any may have.
    pub fn changed_since(&self, moment: Moment) -> Option<Stamp> {
        (self.keeps_stamps() && moment.era == self.now.era && moment.stamp > self.all_dirty)
            .then_some(moment.stamp)
    }

    /// The lowest stamp of a tile that is awake for a pass of `generations`, unless all are.
    pub fn awake_since(&self, generations: u32) -> Option<Stamp> {
        self.changed_since(Moment { stamp: *self.last_pass.get(generations as usize)?, ..self.now })
    }

    /// The same for another pass like the last.
    pub fn still_awake_since(&self) -> Option<Stamp> {
        self.awake_since(self.latest_length)
    }

    /// Whether the back buffer holds the generation before this one.
    pub fn knows_previous_generation(&self) -> bool {
        self.knows_previous_generation
    }

    /// Whether the last thing that happened was a watched pass of `generations`.
    pub fn has_just_watched(&self, generations: u32) -> bool {
        self.latest_length == generations
            && self.last_pass[generations as usize] + 1 == self.now.stamp
    }

    /// Ends any run of blind passes, because the world is known to have gone quiet.
    pub fn watch_again(&mut self) {
        self.backoff = Backoff::FRESH;
    }

    /// Between passes, when a timing has shown whether skipping pays.
    pub fn set_could_pay(&mut self, could_pay: bool) {
        if std::mem::replace(&mut self.could_pay, could_pay) != could_pay {
            self.mark_all_dirty();
        }
    }

    /// Decides on a pass of `generations` for which too many tiles are awake to skip the rest.
    pub fn when_crowded(&mut self, generations: u32) -> Watch {
        let was_just_tried = self.has_just_watched(generations);
        let Backoff { crowded_passes, next_blind_run, .. } = self.backoff;
        if crowded_passes < if was_just_tried { 1 } else { Backoff::MOST_CROWDED_PASSES } {
            return Watch::Everything;
        }
        self.backoff = Backoff {
            crowded_passes: 0,
            blind_passes_left: next_blind_run,
            next_blind_run: Backoff::LONGEST_BLIND_RUN.min(2 * next_blind_run),
        };
        Watch::Blind
    }

    /// Before anything is written to the back buffer. A pass that was under way is given up.
    pub fn begin_pass(&mut self) {
        self.abandon_pass();
        self.is_in_mid_pass = true;
    }

    pub fn finish_pass(&mut self, generations: u32, watch: Watch) {
        let backoff = &mut self.backoff;
        match watch {
            Watch::Blind => backoff.blind_passes_left = backoff.blind_passes_left.saturating_sub(1),
            Watch::Everything => backoff.crowded_passes += 1,
            Watch::AwakeTiles => *backoff = Backoff::FRESH,
        }
        match watch {
            Watch::Blind => self.all_dirty = self.now.stamp,
            _ => self.last_pass[generations as usize] = self.now.stamp,
        }
        (self.latest_length, self.is_in_mid_pass) = (generations, false);
        self.knows_previous_generation = generations == 1;
        self.tick();
    }

    /// After an edit whose surroundings have been given the present [`Self::stamp`].
    pub fn edited(&mut self) {
        self.abandon_pass();
        self.tick();
    }

    /// After a change that may reach anywhere, and that may have made the world quiet.
    pub fn mark_all_dirty(&mut self) {
        (self.all_dirty, self.backoff) = (self.now.stamp, Backoff::FRESH);
        self.edited();
    }

    pub fn set_rule_and_edges(&mut self, spec: Spec) {
        self.sees_far = spec.looks_across_floor();
        self.mark_all_dirty();
    }

    /// Says whether that is a change, which ends any pass that was under way.
    pub fn set_skipping(&mut self, skipping: Skipping) -> bool {
        let is_new = std::mem::replace(&mut self.skipping, skipping) != skipping;
        if is_new {
            self.mark_all_dirty();
        }
        is_new
    }

    /// After the cells were put back as they were at `saved`, which wakes all that changed since.
    pub fn rewound_to(&mut self, saved: Moment) {
        match self.changed_since(saved) {
            Some(since) => self.last_pass.iter_mut().for_each(|last| *last = since.min(*last)),
            None => self.all_dirty = self.now.stamp,
        }
        self.now.era = new_era();
        self.edited();
    }

    /// Starts again before the stamps run out. If it does, the caller must clear them all.
    pub fn restarts(&mut self) -> bool {
        let is_late = self.now.stamp > Stamp::MAX / 2;
        if is_late {
            self.now = Moment { era: new_era(), stamp: 1 };
            (self.all_dirty, self.last_pass) = (0, [0; _]);
        }
        is_late
    }

    /// A pass that is given up leaves the back buffer written but not stamped.
    fn abandon_pass(&mut self) {
        if std::mem::take(&mut self.is_in_mid_pass) {
            self.all_dirty = self.now.stamp;
        }
        self.knows_previous_generation = false;
    }

    /// Passes that are never watched never restart the stamps, and for them time may stand still.
    fn tick(&mut self) {
        self.now.stamp = (self.now.stamp + 1).min(Stamp::MAX - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Rule;
    use crate::world::{Edges, Size};

    fn tracker() -> DirtyTracker {
        let size = Size::new(9, 9);
        DirtyTracker::new(
            Spec { rule: Rule::LIFE, size, edges: Edges::Torus, has_floor: false },
            true,
        )
    }

    #[test]
    fn a_busy_world_is_seldom_watched() {
        for lengths in [&[WATCHED_GENERATIONS][..], &[WATCHED_GENERATIONS, 1]] {
            let (mut tracker, mut watched) = (tracker(), 0);
            for &length in lengths.iter().cycle().take(1000) {
                let watch =
                    if tracker.is_watching() { tracker.when_crowded(length) } else { Watch::Blind };
                tracker.begin_pass();
                tracker.finish_pass(length, watch);
                watched += u32::from(watch != Watch::Blind);
            }
            assert!((10..60).contains(&watched), "{watched}");
        }
    }

    #[test]
    fn nothing_is_believed_across_a_restart() {
        let mut tracker = tracker();
        tracker.now.stamp = Stamp::MAX / 2;
        tracker.finish_pass(WATCHED_GENERATIONS, Watch::Everything);
        let before = tracker.now();
        assert!(
            tracker.awake_since(WATCHED_GENERATIONS).is_some()
                && tracker.restarts()
                && !tracker.restarts()
        );
        assert_eq!(
            (tracker.awake_since(WATCHED_GENERATIONS), tracker.changed_since(before)),
            (None, None)
        );
    }
}
