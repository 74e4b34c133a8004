//! Measures generations a second over the last few seconds.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::pacing::Load;

#[derive(Default)]
pub struct Meter {
    readings: VecDeque<Reading>,
}

#[derive(Clone, Copy)]
struct Reading {
    time: Instant,
    generation: u64,
}

impl Meter {
    const SPAN: Duration = Duration::from_secs(2);

    pub fn read(&mut self, generation: u64, load: Load) -> Option<f64> {
        if load == Load::Resting
            || self.readings.back().is_some_and(|last| last.generation > generation)
        {
            self.readings.clear();
            return None;
        }
        if self.readings.back().is_none_or(|last| last.generation != generation) {
            self.readings.push_back(Reading { time: Instant::now(), generation });
        }
        let last = *self.readings.back()?;
        while self.readings.len() > 2 && last.time - self.readings[0].time > Self::SPAN {
            self.readings.pop_front();
        }
        let first = self.readings[0];
        (last.generation > first.generation).then(|| {
            (last.generation - first.generation) as f64 / (last.time - first.time).as_secs_f64()
        })
    }
}
