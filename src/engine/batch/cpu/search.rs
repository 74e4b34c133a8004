//! Finds each world's first repeat by Brent's method, comparing whole states and no digests.
//! `shaders/batch/run.wgsl` goes through the same phases.

use fearless_simd::{Simd, SimdBase, SimdMask};

use super::lanes::Lanes;
use super::soups::Soups;
use crate::engine::batch::job::{Counts, Listener, Outcome, Repeat, World};
use crate::engine::batch::kind::Kind;

#[derive(Clone, Copy)]
enum Phase {
    /// The world is compared with a copy of generation `saved` until generation `until`, to find
    /// the period. The copy before that was of generation `earlier`.
    Seek { earlier: u32, saved: u32, until: u32 },
    /// The world gets one period ahead of a copy of generation `from`.
    Lead { from: u32, period: u32 },
    /// The world and its copy take turns to step, until they are equal.
    Meet { from: u32, period: u32 },
}

#[derive(Clone, Copy)]
struct Task {
    world: usize,
    phase: Phase,
    /// These are the result if the world turns out not to repeat.
    at_limit: Counts,
}

struct Search<'a, S: Simd> {
    simd: S,
    worlds: &'a [World],
    limit: u32,
    lanes: Lanes<'a, S>,
    soups: Soups<'a>,
    next_world: usize,
    tasks: Vec<Task>,
    /// Each lane that has a task has its bit set here.
    busy: u64,
    /// The steps that each lane has left in its phase.
    left: S::u32s,
    /// All bits are set in the lanes that are in [`Phase::Meet`].
    taking_turns: S::u32s,
    copy: Vec<S::u32s>,
    earlier_copy: Vec<S::u32s>,
    start: Vec<S::u32s>,
}

/// `limit` is at least 1.
#[inline(always)]
pub fn run<S: Simd>(
    simd: S,
    kind: &Kind,
    worlds: &[World],
    limit: u32,
    listener: &mut dyn Listener,
) {
    let zero = S::u32s::splat(simd, 0);
    let (blank, phase) = (vec![zero; kind.state_words()], Phase::Lead { from: 0, period: 0 });
    let mut search = Search {
        simd,
        worlds,
        limit,
        lanes: Lanes::new(simd, kind, worlds),
        soups: Soups::new(kind, worlds),
        next_world: 0,
        tasks: vec![Task { world: 0, phase, at_limit: Counts::default() }; S::u32s::LEN],
        busy: 0,
        left: zero,
        taking_turns: zero,
        copy: blank.clone(),
        earlier_copy: blank.clone(),
        start: blank,
    };
    for lane in 0..S::u32s::LEN {
        search.take_next_world(lane);
    }
    while search.busy != 0 {
        let equal = search.step_and_compare();
        let mut due = (equal | search.left.simd_eq(zero).to_bitmask()) & search.busy;
        while due != 0 {
            let lane = due.trailing_zeros() as usize;
            due &= due - 1;
            if let Some(outcome) = search.next_phase(lane, equal >> lane & 1 == 1) {
                listener.finished(search.tasks[lane].world, outcome);
                search.take_next_world(lane);
            }
        }
        if search.lanes.is_time_to_ask() && !listener.goes_on() {
            return;
        }
    }
}

#[inline(always)]
fn copy_lane<S: Simd>(lane: usize, from: &[S::u32s], to: &mut [S::u32s]) {
    for (to, from) in to.iter_mut().zip(from) {
        to[lane] = from[lane];
    }
}

impl<S: Simd> Search<'_, S> {
    /// Returns a bit for each lane whose world now equals its copy.
    #[inline(always)]
    fn step_and_compare(&mut self) -> u64 {
        self.lanes.step();
        let zero = S::u32s::splat(self.simd, 0);
        let (mut differences, taking_turns) = (zero, self.taking_turns);
        for (now, copy) in self.lanes.now.iter_mut().zip(&mut self.copy) {
            let difference = *now ^ *copy;
            differences |= difference;
            *now ^= difference & taking_turns;
            *copy ^= difference & taking_turns;
        }
        self.left -= S::u32s::splat(self.simd, 1);
        differences.simd_eq(zero).to_bitmask()
    }

    #[inline(always)]
    fn take_next_world(&mut self, lane: usize) {
        let Some(world) = self.worlds.get(self.next_world) else {
            self.busy &= !(1 << lane);
            return;
        };
        self.lanes.fill(lane, world, self.soups.starting_at(self.simd, self.next_world));
        copy_lane::<S>(lane, &self.lanes.now, &mut self.start);
        self.tasks[lane].world = self.next_world;
        self.taking_turns[lane] = 0;
        self.busy |= 1 << lane;
        self.next_world += 1;
        self.seek_from(lane, 0, 0);
    }

    /// Saves the present generation, and waits half as long again for it to come back. A world
    /// that repeats within the limit has begun to by then, so the last wait is the whole limit.
    #[inline(always)]
    fn seek_from(&mut self, lane: usize, earlier: u32, saved: u32) {
        let until =
            if saved == self.limit { 2 * saved } else { (saved + saved / 2 + 16).min(self.limit) };
        copy_lane::<S>(lane, &self.lanes.now, &mut self.copy);
        self.tasks[lane].phase = Phase::Seek { earlier, saved, until };
        self.left[lane] = until - saved;
    }

    /// Moves on a lane that equals its copy or has no steps left. Returns the outcome if that
    /// finishes its world.
    #[inline(always)]
    fn next_phase(&mut self, lane: usize, is_equal: bool) -> Option<Outcome> {
        let (Task { phase, at_limit, .. }, left) = (self.tasks[lane], self.left[lane]);
        match phase {
            Phase::Seek { earlier, saved, until } if is_equal => {
                let period = until - left - saved;
                // A copy that did not come back within a period is from before the first repeat.
                let (from, cells) = if saved - earlier >= period {
                    (earlier, &self.earlier_copy)
                } else {
                    (0, &self.start)
                };
                copy_lane::<S>(lane, cells, &mut self.lanes.now);
                copy_lane::<S>(lane, cells, &mut self.copy);
                self.tasks[lane].phase = Phase::Lead { from, period };
                self.left[lane] = period;
            }
            Phase::Seek { saved, .. } if saved == self.limit => {
                return Some(Outcome { counts: at_limit, repeat: None });
            }
            Phase::Seek { saved, until, .. } => {
                if until == self.limit {
                    self.tasks[lane].at_limit = self.lanes.count(lane);
                }
                copy_lane::<S>(lane, &self.copy, &mut self.earlier_copy);
                self.seek_from(lane, saved, until);
            }
            // Only the start can come back here, and nothing has changed in generation 0.
            Phase::Lead { period, .. } if is_equal => {
                let counts = Counts { changed: 0, ..self.lanes.count(lane) };
                return Some(Outcome { counts, repeat: Some(Repeat { generation: 0, period }) });
            }
            Phase::Lead { from, period } => {
                self.tasks[lane].phase = Phase::Meet { from, period };
                (self.left[lane], self.taking_turns[lane]) = (u32::MAX, !0);
            }
            // The two can be equal only after a step of the one that is behind.
            Phase::Meet { from, period } => {
                let repeat = Some(Repeat { generation: from + (u32::MAX - left) / 2, period });
                return Some(Outcome { counts: self.lanes.count(lane), repeat });
            }
        }
        None
    }
}
