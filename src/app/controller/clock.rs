//! The simulation speed, and the clock that enforces it.

use std::fmt;
use std::time::{Duration, Instant};

/// A setting of the speed slider. The fixed rates are followed by full speed, which is as fast as a dense
/// engine can go, and then by powers of two that only HashLife can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Speed(usize);

impl Speed {
    const RATES: [u32; 12] = [1, 2, 5, 10, 20, 30, 60, 120, 300, 1000, 3000, 10_000];
    pub(crate) const UNLIMITED: Self = Self(Self::RATES.len());

    pub(crate) const HIGHEST: Self = Self(Self::UNLIMITED.0 + 20);
    /// HashLife has no natural limit, so full speed is 2 to this power. Each later setting adds 2 to it.
    const FLAT_OUT_EXPONENT: usize = 20;

    pub(crate) fn at_setting(setting: usize) -> Self {
        Self(setting.min(Self::HIGHEST.0))
    }

    pub(crate) fn setting(self) -> usize {
        self.0
    }

    /// Generations per second, or `None` for full speed.
    pub(crate) fn rate(self) -> Option<u64> {
        match self.0.checked_sub(Self::UNLIMITED.0) {
            None => Some(Self::RATES[self.0].into()),
            Some(0) => None,
            Some(above) => Some(1 << (Self::FLAT_OUT_EXPONENT + 2 * above)),
        }
    }

    pub(crate) fn nearest(rate: Option<u64>) -> Self {
        let distance = |speed: Self| Some((speed.rate()?.abs_diff(rate?), speed.0));
        (0..=Self::HIGHEST.0)
            .map(Self)
            .filter_map(distance)
            .min()
            .map_or(Self::UNLIMITED, |(_, it)| Self(it))
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(5)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rate() {
            Some(rate) if self.0 > Self::UNLIMITED.0 => write!(f, "2^{} gen/s", rate.ilog2()),
            Some(rate) => write!(f, "{} gen/s", crate::words::grouped(rate)),
            None => f.write_str("Full speed"),
        }
    }
}

/// The number of generations that are due, or the time until some are.
#[derive(Debug, PartialEq)]
pub(crate) enum Tick {
    Advance(u64),
    Wait(Duration),
}

/// Converts elapsed time to a number of generations to run.
pub(crate) struct Clock {
    last_tick: Instant,
    backlog: f64,
    speed: Speed,
}

impl Clock {
    /// The batch at unlimited speed. It exceeds what one slice can run, and is a whole number of
    /// passes.
    const UNLIMITED_BATCH: u64 = 12 << 10;
    /// The highest rate of batches, which matches a typical frame rate.
    const BATCHES_PER_SECOND: f64 = 60.0;
    /// The limit on the backlog of a world that cannot keep up with the speed.
    const MAX_BACKLOG_SECONDS: f64 = 0.25;

    pub(crate) fn new(now: Instant) -> Self {
        Self { last_tick: now, backlog: 0.0, speed: Speed::default() }
    }

    /// The speed at the last tick.
    pub(crate) fn speed(&self) -> Speed {
        self.speed
    }

    /// Returns the generations that are due at `now`, as a multiple of `stride`.
    pub(crate) fn tick(
        &mut self,
        now: Instant,
        speed: Speed,
        is_sparse: bool,
        stride: u64,
    ) -> Tick {
        let elapsed = now - std::mem::replace(&mut self.last_tick, now);
        self.speed = speed;
        let rate = speed.rate().or(is_sparse.then_some(1 << Speed::FLAT_OUT_EXPONENT));
        let Some(rate) = rate.map(|rate| rate as f64) else {
            return Tick::Advance(Self::UNLIMITED_BATCH);
        };
        let batch =
            ((rate / Self::BATCHES_PER_SECOND) as u64).max(1).next_multiple_of(stride) as f64;
        self.backlog = (self.backlog + elapsed.as_secs_f64() * rate)
            .min(batch + rate * Self::MAX_BACKLOG_SECONDS);
        if self.backlog < batch {
            return Tick::Wait(Duration::from_secs_f64((batch - self.backlog) / rate));
        }
        // HashLife reuses more of its cache if its steps are all one power of two.
        let is_fast = rate > f64::from(Speed::RATES[Speed::RATES.len() - 1]);
        let unit = if is_fast { 1 << (batch as u64).ilog2() } else { stride };
        let due = if is_fast {
            unit << (self.backlog as u64 / unit).ilog2()
        } else {
            self.backlog as u64 / unit * unit
        };
        self.backlog -= due as f64;
        Tick::Advance(due)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_speed_yields_its_rate_in_multiples_of_the_stride() {
        for (setting, rate) in Speed::RATES.into_iter().enumerate() {
            for stride in [1, 2] {
                let start = Instant::now();
                let mut clock = Clock::new(start);
                let due = |millisecond| match clock.tick(
                    start + Duration::from_millis(millisecond),
                    Speed(setting),
                    false,
                    stride,
                ) {
                    Tick::Advance(generations) => generations,
                    Tick::Wait(_) => 0,
                };
                let total: u64 =
                    (0..10_005).map(due).inspect(|due| assert_eq!(due % stride, 0)).sum();
                assert!(
                    total.abs_diff(10 * u64::from(rate)) <= u64::from(rate) / 50,
                    "{rate}: {total}"
                );
            }
        }
    }

    #[test]
    fn a_stall_leaves_only_a_short_backlog() {
        let start = Instant::now();
        let tick = Clock::new(start).tick(start + Duration::from_secs(60), Speed(4), false, 1);
        assert_eq!(tick, Tick::Advance(6));
    }
}
