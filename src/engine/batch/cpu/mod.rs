//! The batch engine on one thread. Each 32-bit lane of a vector belongs to a world of its own.

mod lanes;
mod rules;
mod search;
mod soups;

use fearless_simd::{Simd, SimdBase, dispatch};
use lanes::Lanes;
use soups::Soups;

use super::job::{Counts, Length, Listener, Outcome, World};
use super::kind::Kind;
use crate::engine::SimdLevel;

/// About a hundredth of a second's work. A search gets more, because its last worlds leave lanes
/// idle.
pub fn best_count(kind: &Kind, length: Length) -> usize {
    let affordable = (1 << 25) / (kind.state_words() as u64 * length.likely_steps());
    let least = if length.seeks_repeat() { 512 } else { 64 };
    (affordable as usize).clamp(least, 4096).next_multiple_of(32)
}

pub fn run(
    level: SimdLevel,
    kind: &Kind,
    worlds: &[World],
    length: Length,
    listener: &mut dyn Listener,
) {
    let limit = length.limit() as u32;
    if length.seeks_repeat() && limit > 0 {
        dispatch!(level.level, simd => search::run(simd, kind, worlds, limit, listener));
    } else {
        dispatch!(level.level, simd => run_steps(simd, kind, worlds, limit, listener));
    }
}

/// With a fixed number of steps, all the lanes finish together and are filled together.
#[inline(always)]
fn run_steps<S: Simd>(
    simd: S,
    kind: &Kind,
    worlds: &[World],
    steps: u32,
    listener: &mut dyn Listener,
) {
    let (mut lanes, mut soups) = (Lanes::new(simd, kind, worlds), Soups::new(kind, worlds));
    for first in (0..worlds.len()).step_by(S::u32s::LEN) {
        let group = &worlds[first..worlds.len().min(first + S::u32s::LEN)];
        lanes.fill_all(group, soups.starting_at(simd, first));
        for _ in 0..steps {
            lanes.step();
            if lanes.is_time_to_ask() && !listener.goes_on() {
                return;
            }
        }
        let [populations, changes] = lanes.count_all();
        for lane in 0..group.len() {
            let changed = if steps == 0 { 0 } else { changes[lane] };
            let counts = Counts { population: populations[lane], changed };
            listener.finished(first + lane, Outcome { counts, repeat: None });
        }
    }
}
