//! When to copy the world off the device, so that a fault loses little and the copying costs little.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::World;
use super::presenter::Load;
use crate::sim::Start;
use crate::world::{Bitmap, Size};

/// A world at some generation, in a form that does not depend on the device.
#[derive(Clone, Debug)]
pub struct Recoverable {
    pub world: Arc<World>,
    pub state: Start,
    /// Whether the world's start leads to `state` under the laws that `state` has.
    pub is_replayable: bool,
}

pub struct Stashes {
    /// What the last one took, or a guess.
    cost: Duration,
    last_attempt: Instant,
    /// The generation that would be recovered.
    generation: u64,
}

impl Stashes {
    const GUESSED_BYTES_PER_SECOND: f64 = 2e8;
    const SHORTEST_INTERVAL: Duration = Duration::from_secs(5);
    /// A pause is the best time for one, if it goes unnoticed.
    const UNNOTICEABLE: Duration = Duration::from_millis(100);

    pub fn new(size: Size, generation: u64) -> Self {
        let cost = Duration::from_secs_f64(
            Bitmap::bytes_for(size) as f64 / Self::GUESSED_BYTES_PER_SECOND,
        );
        Self { cost, last_attempt: Instant::now(), generation }
    }

    pub fn is_due(&self, generation: u64, load: Load) -> bool {
        let is_overdue = self.last_attempt.elapsed() > Self::SHORTEST_INTERVAL.max(30 * self.cost);
        generation != self.generation
            && (is_overdue || (load == Load::Resting && self.cost < Self::UNNOTICEABLE))
    }

    /// Notes an attempt, successful or not, so that a full disk is not tried over and over.
    pub fn attempted(&mut self, generation: u64, began: Instant) {
        *self = Self {
            cost: began.elapsed().max(self.cost / 2),
            last_attempt: Instant::now(),
            generation,
        };
    }
}
