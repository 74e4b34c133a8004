//! Decides which tiles can be skipped in a pass, and whether tracking changes is worthwhile.
//!
//! Logical time advances with each pass and each edit. Each tile has a *stamp*: the time of the
//! last change in the tile or within [`reach`] of it. Suppose that a tile has not been stamped
//! since the last pass of k generations began. Then that pass left the tile and its surroundings
//! unchanged, so another pass of k generations would do the same, and both buffers already hold the
//! result. Such a tile is *asleep*.

use std::sync::atomic::{AtomicU64, Ordering};

use super::route::Route;
use crate::world::Spec;

/// The maximum length of a pass that tracks changes. It is a multiple of the periods of blinkers
/// and pulsars.
pub(crate) const MAX_TRACKED_GENERATIONS: u32 = 12;

/// The distance in cells within which a change marks tiles as dirty.
pub(crate) fn reach(spec: Spec) -> u32 {
    spec.halo(if Route::of(spec) == Route::Fused { MAX_TRACKED_GENERATIONS } else { 1 })
}

/// Whether passes skip sleeping tiles. It affects only speed, not the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Skipping {
    #[default]
    On,
    Off,
}

/// A logical time. Every tile's stamp starts at 0.
pub(crate) type Stamp = u32;

/// The time at which a cached result or a saved state was taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LogicalTime {
    /// Stamps are comparable only within one epoch. An epoch belongs to one world, and ends when its
    /// state is restored or its stamps are reset.
    epoch: u64,
    stamp: Stamp,
}

fn new_epoch() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Which tiles a pass computes, and whether it stamps those that change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tracking {
    /// Computes every tile, and stamps nothing.
    Off,
    /// Computes every tile, and stamps the changes.
    AllTiles,
    /// Computes only the awake tiles, and stamps the changes.
    AwakeTiles,
}

/// The logical clock and the skipping policy, which the CPU and GPU engines share. Each engine
/// stores the tiles' stamps itself.
pub(crate) struct DirtyTracker {
    /// Whether skipping can be faster for this engine at this world size.
    skipping_helps: bool,
    skipping: Skipping,
    has_lines_of_sight: bool,
    now: LogicalTime,
    /// A lower bound on every tile's effective stamp.
    all_dirty: Stamp,
    /// The time of the last tracked pass of each length.
    last_pass: [Stamp; MAX_TRACKED_GENERATIONS as usize + 1],
    latest_length: u32,
    is_in_mid_pass: bool,
    knows_previous_generation: bool,
    backoff: Backoff,
}

/// Tracking changes in a busy world is wasted work, so it is retried with exponential backoff.
#[derive(Clone, Copy)]
struct Backoff {
    /// The number of consecutive tracked passes that had to compute every tile.
    busy_passes: u32,
    untracked_passes_left: u32,
    next_untracked_passes: u32,
}

impl Backoff {
    const INITIAL: Self =
        Self { busy_passes: 0, untracked_passes_left: 0, next_untracked_passes: 8 };
    const MAX_UNTRACKED_PASSES: u32 = 64;
    /// A pass of a different length wakes every blinker for that pass and the next, so a few busy
    /// passes are tolerated.
    const MAX_BUSY_PASSES: u32 = 3;
}

impl DirtyTracker {
    /// Creates the tracker of an empty world, which starts asleep unless the rule has B0.
    pub(crate) fn new(spec: Spec, skipping_helps: bool) -> Self {
        Self {
            skipping_helps,
            skipping: Skipping::On,
            has_lines_of_sight: spec.looks_across_floor(),
            now: LogicalTime { epoch: new_epoch(), stamp: 1 },
            all_dirty: 0,
            last_pass: [(!spec.rule.fills_empty_space()).into(); _],
            latest_length: 1,
            is_in_mid_pass: false,
            knows_previous_generation: false,
            backoff: Backoff::INITIAL,
        }
    }

    pub(crate) fn now(&self) -> LogicalTime {
        self.now
    }

    /// The stamp to give to tiles that change now.
    pub(crate) fn stamp(&self) -> Stamp {
        self.now.stamp
    }

    /// Whether stamps are maintained. They are not under line-of-sight rules, where a change can
    /// have an effect at any distance.
    pub(crate) fn keeps_stamps(&self) -> bool {
        self.skipping_helps && self.skipping == Skipping::On && !self.has_lines_of_sight
    }

    pub(crate) fn is_tracking(&self) -> bool {
        self.keeps_stamps() && self.backoff.untracked_passes_left == 0
    }

    /// The number of passes before changes are tracked again.
    pub(crate) fn untracked_passes_left(&self) -> u32 {
        if self.keeps_stamps() { self.backoff.untracked_passes_left } else { u32::MAX }
    }

    /// Brings the next tracked pass closer, after one untracked pass did the work of `count` more.
    pub(crate) fn count_untracked_passes(&mut self, count: u32) {
        let left = &mut self.backoff.untracked_passes_left;
        *left = left.saturating_sub(count);
    }

    /// Returns the minimum stamp of a tile that may have changed since `moment`, or `None` if any
    /// tile may have.
    pub(crate) fn changed_since(&self, moment: LogicalTime) -> Option<Stamp> {
        (self.keeps_stamps() && moment.epoch == self.now.epoch && moment.stamp > self.all_dirty)
            .then_some(moment.stamp)
    }

    /// Returns the minimum stamp of a tile that is awake for a pass of `generations`, or `None` if
    /// all tiles are awake.
    pub(crate) fn awake_since(&self, generations: u32) -> Option<Stamp> {
        self.changed_since(LogicalTime {
            stamp: *self.last_pass.get(generations as usize)?,
            ..self.now
        })
    }

    /// [`Self::awake_since`] for a pass as long as the last one.
    pub(crate) fn still_awake_since(&self) -> Option<Stamp> {
        self.awake_since(self.latest_length)
    }

    /// Whether the back buffer holds the generation before this one.
    pub(crate) fn knows_previous_generation(&self) -> bool {
        self.knows_previous_generation
    }

    /// Whether the latest event was a tracked pass of `generations`.
    pub(crate) fn has_just_tracked(&self, generations: u32) -> bool {
        self.latest_length == generations
            && self.last_pass[generations as usize] + 1 == self.now.stamp
    }

    /// Resets the backoff. Call this when the world is known to have become quiet.
    pub(crate) fn reset_backoff(&mut self) {
        self.backoff = Backoff::INITIAL;
    }

    /// Records whether timing has shown skipping to be faster. Call this between passes.
    pub(crate) fn set_skipping_helps(&mut self, skipping_helps: bool) {
        if std::mem::replace(&mut self.skipping_helps, skipping_helps) != skipping_helps {
            self.mark_all_dirty();
        }
    }

    /// Chooses the tracking for a pass of `generations` in which too many tiles are awake to skip
    /// the rest.
    pub(crate) fn tracking_when_busy(&mut self, generations: u32) -> Tracking {
        let was_just_tried = self.has_just_tracked(generations);
        let Backoff { busy_passes, next_untracked_passes, .. } = self.backoff;
        if busy_passes < if was_just_tried { 1 } else { Backoff::MAX_BUSY_PASSES } {
            return Tracking::AllTiles;
        }
        self.backoff = Backoff {
            busy_passes: 0,
            untracked_passes_left: next_untracked_passes,
            next_untracked_passes: Backoff::MAX_UNTRACKED_PASSES.min(2 * next_untracked_passes),
        };
        Tracking::Off
    }

    /// Call this before writing to the back buffer. It abandons any unfinished pass.
    pub(crate) fn begin_pass(&mut self) {
        self.abandon_pass();
        self.is_in_mid_pass = true;
    }

    pub(crate) fn finish_pass(&mut self, generations: u32, tracking: Tracking) {
        match tracking {
            Tracking::Off => self.count_untracked_passes(1),
            Tracking::AllTiles => self.backoff.busy_passes += 1,
            Tracking::AwakeTiles => self.backoff = Backoff::INITIAL,
        }
        match tracking {
            Tracking::Off => self.all_dirty = self.now.stamp,
            _ => self.last_pass[generations as usize] = self.now.stamp,
        }
        (self.latest_length, self.is_in_mid_pass) = (generations, false);
        self.knows_previous_generation = generations == 1;
        self.tick();
    }

    /// Call this after an edit, once the affected tiles have been given the current
    /// [`Self::stamp`].
    pub(crate) fn edited(&mut self) {
        self.abandon_pass();
        self.tick();
    }

    /// Wakes every tile and resets the backoff. Call this after a change that can affect the whole
    /// world.
    pub(crate) fn mark_all_dirty(&mut self) {
        (self.all_dirty, self.backoff) = (self.now.stamp, Backoff::INITIAL);
        self.edited();
    }

    pub(crate) fn set_rule_and_edges(&mut self, spec: Spec) {
        self.has_lines_of_sight = spec.looks_across_floor();
        self.mark_all_dirty();
    }

    /// Returns whether the setting changed. If so, any unfinished pass is abandoned.
    pub(crate) fn set_skipping(&mut self, skipping: Skipping) -> bool {
        let is_new = std::mem::replace(&mut self.skipping, skipping) != skipping;
        if is_new {
            self.mark_all_dirty();
        }
        is_new
    }

    /// Call this after restoring the state that was saved at `saved`. It wakes every tile that has
    /// changed since.
    pub(crate) fn on_restore(&mut self, saved: LogicalTime) {
        match self.changed_since(saved) {
            Some(since) => self.last_pass.iter_mut().for_each(|last| *last = since.min(*last)),
            None => self.all_dirty = self.now.stamp,
        }
        self.now.epoch = new_epoch();
        self.edited();
    }

    /// Resets the clock if it is close to overflowing. If this returns true, the caller must clear
    /// all stamps.
    pub(crate) fn reset_clock_if_needed(&mut self) -> bool {
        let is_late = self.now.stamp > Stamp::MAX / 2;
        if is_late {
            self.now = LogicalTime { epoch: new_epoch(), stamp: 1 };
            (self.all_dirty, self.last_pass) = (0, [0; _]);
        }
        is_late
    }

    /// An abandoned pass has written to the back buffer without stamping, so every tile becomes
    /// dirty.
    fn abandon_pass(&mut self) {
        if std::mem::take(&mut self.is_in_mid_pass) {
            self.all_dirty = self.now.stamp;
        }
        self.knows_previous_generation = false;
    }

    /// Advances the clock. It saturates, because only tracked passes reset it and the others do not
    /// depend on it.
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
        let size = Size::square(9);
        DirtyTracker::new(
            Spec { rule: Rule::LIFE, size, edges: Edges::Torus, has_floor: false },
            true,
        )
    }

    #[test]
    fn a_busy_world_is_seldom_watched() {
        for lengths in [&[MAX_TRACKED_GENERATIONS][..], &[MAX_TRACKED_GENERATIONS, 1]] {
            let (mut tracker, mut watched) = (tracker(), 0);
            for &length in lengths.iter().cycle().take(1000) {
                let tracking = if tracker.is_tracking() {
                    tracker.tracking_when_busy(length)
                } else {
                    Tracking::Off
                };
                tracker.begin_pass();
                tracker.finish_pass(length, tracking);
                watched += u32::from(tracking != Tracking::Off);
            }
            assert!((10..60).contains(&watched), "{watched}");
        }
    }

    #[test]
    fn nothing_is_believed_across_a_restart() {
        let mut tracker = tracker();
        tracker.now.stamp = Stamp::MAX / 2;
        tracker.finish_pass(MAX_TRACKED_GENERATIONS, Tracking::AllTiles);
        let before = tracker.now();
        assert!(
            tracker.awake_since(MAX_TRACKED_GENERATIONS).is_some()
                && tracker.reset_clock_if_needed()
                && !tracker.reset_clock_if_needed()
        );
        assert_eq!(
            (tracker.awake_since(MAX_TRACKED_GENERATIONS), tracker.changed_since(before)),
            (None, None)
        );
    }
}
