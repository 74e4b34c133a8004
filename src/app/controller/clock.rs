//! How fast the world runs.

use std::fmt;
use std::time::{Duration, Instant};

/// One of the speed slider's settings, the last being flat out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(usize);

impl Speed {
    const RATES: [u32; 12] = [1, 2, 5, 10, 20, 30, 60, 120, 300, 1000, 3000, 10_000];
    pub const FLAT_OUT: Self = Self(Self::RATES.len());

    pub fn at_setting(setting: usize) -> Self {
        Self(setting.min(Self::FLAT_OUT.0))
    }

    pub fn setting(self) -> usize {
        self.0
    }

    /// Generations a second, or `None` for flat out.
    pub fn rate(self) -> Option<u32> {
        Self::RATES.get(self.0).copied()
    }

    pub fn nearest(rate: Option<u32>) -> Self {
        let setting = rate.and_then(|rate| {
            (0..Self::RATES.len()).min_by_key(|&setting| Self::RATES[setting].abs_diff(rate))
        });
        setting.map_or(Self::FLAT_OUT, Self)
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(5)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::RATES.get(self.0) {
            Some(&rate) => write!(f, "{} gen/s", crate::words::grouped(rate.into())),
            None => f.write_str("Flat out"),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Tick {
    Advance(u64),
    Wait(Duration),
}

/// Hands out generations as they fall due.
pub struct Clock {
    last_tick: Instant,
    owed: f64,
    speed: Speed,
}

impl Clock {
    /// More than any slice gets through, and a whole number of passes.
    const PLENTY: u64 = 12 << 10;
    /// Generations are handed out no more often than frames are drawn.
    const BATCHES_PER_SECOND: f64 = 60.0;
    /// A world that cannot keep up does not run up a debt of more than this many seconds.
    const LONGEST_DEBT: f64 = 0.25;

    pub fn new(now: Instant) -> Self {
        Self { last_tick: now, owed: 0.0, speed: Speed::default() }
    }

    /// The speed at the last tick.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Generations come in multiples of `quantum`.
    pub fn tick(&mut self, now: Instant, speed: Speed, quantum: u64) -> Tick {
        let elapsed = now - std::mem::replace(&mut self.last_tick, now);
        self.speed = speed;
        let Some(rate) = speed.rate().map(f64::from) else { return Tick::Advance(Self::PLENTY) };
        let batch =
            ((rate / Self::BATCHES_PER_SECOND) as u64).max(1).next_multiple_of(quantum) as f64;
        self.owed =
            (self.owed + elapsed.as_secs_f64() * rate).min(batch + rate * Self::LONGEST_DEBT);
        if self.owed < batch {
            return Tick::Wait(Duration::from_secs_f64((batch - self.owed) / rate));
        }
        let due = self.owed as u64 / quantum * quantum;
        self.owed -= due as f64;
        Tick::Advance(due)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_speed_hands_out_its_rate_in_whole_quanta() {
        for (setting, rate) in Speed::RATES.into_iter().enumerate() {
            for quantum in [1, 2] {
                let start = Instant::now();
                let mut clock = Clock::new(start);
                let due = |millisecond| match clock.tick(
                    start + Duration::from_millis(millisecond),
                    Speed(setting),
                    quantum,
                ) {
                    Tick::Advance(generations) => generations,
                    Tick::Wait(_) => 0,
                };
                let total: u64 =
                    (0..10_005).map(due).inspect(|due| assert_eq!(due % quantum, 0)).sum();
                assert!(
                    total.abs_diff(10 * u64::from(rate)) <= u64::from(rate) / 50,
                    "{rate}: {total}"
                );
            }
        }
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let start = Instant::now();
        let tick = Clock::new(start).tick(start + Duration::from_secs(60), Speed(4), 1);
        assert_eq!(tick, Tick::Advance(6));
    }
}
