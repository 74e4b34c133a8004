//! Measures generations a second over the last few seconds.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::pacing::Load;

#[derive(Default)]
pub struct Meter {
    samples: VecDeque<Sample>,
}

#[derive(Clone, Copy)]
struct Sample {
    time: Instant,
    generation: u64,
}

impl Meter {
    const SPAN: Duration = Duration::from_secs(2);

    pub fn read(&mut self, generation: u64, load: Load) -> Option<f64> {
        if load == Load::Resting
            || self.samples.back().is_some_and(|last| last.generation > generation)
        {
            self.samples.clear();
            return None;
        }
        if self.samples.back().is_none_or(|last| last.generation != generation) {
            self.samples.push_back(Sample { time: Instant::now(), generation });
        }
        let last = *self.samples.back()?;
        while self.samples.len() > 2 && last.time - self.samples[0].time > Self::SPAN {
            self.samples.pop_front();
        }
        let first = self.samples[0];
        (last.generation > first.generation).then(|| {
            (last.generation - first.generation) as f64 / (last.time - first.time).as_secs_f64()
        })
    }
}
