//! Chooses between HashLife and a dense engine while a world runs, by timing both.
//!
//! Time is divided into *epochs*, and the rate in generations a second is compared after each.
//!
//! - HashLife is kept while it is faster than the dense engine. It is also kept while its rate is
//!   rising, as it does when its cache warms up, for up to a fraction of the time that the dense engine
//!   would need for the rest of the run.
//! - The dense engine is kept for several times as long as a trial of HashLife costs, so that failed
//!   trials take a bounded fraction of the run. A trial's generations count, and its cache is kept.

use std::time::{Duration, Instant};

use super::switch_state::{Progress, Switcher};
use super::{Error, Result, Simulation};
use crate::engine::{EngineError, HashLifeUse, Skipping, Workload};
use crate::world::Area;

/// The dense engine runs this many times as long as the next trial of HashLife is expected to.
const DENSE_TO_TRIAL_RATIO: f64 = 8.0;
/// A trial goes on if the rate has risen by this factor since the last epoch.
const MIN_ACCELERATION: f64 = 1.4;
/// The limit on a trial, as a fraction of the dense engine's time for the rest of the run.
const MAX_TRIAL_FRACTION: f64 = 0.3;
/// A larger cache is freed while the dense engine runs.
const MAX_IDLE_CACHE_BYTES: u64 = 256 << 20;

impl Simulation {
    /// One slice of work towards `limit` more generations, on whichever engine seems faster. The run
    /// is to go on for `horizon` generations, if that is known. Whole periods within them may be skipped.
    pub(super) fn advance_on_best_engine(&mut self, limit: u64, horizon: u64) -> Result<()> {
        match self.hashlife_use() {
            HashLifeUse::IfFaster if self.cycle().is_none() => {}
            HashLifeUse::Always => {
                return self.make_sparse().and_then(|()| self.advance_slice(limit));
            }
            _ => return self.advance_or_jump(limit, horizon),
        }
        // HashLife always skips, so a run that must not skip starts on the dense engine if it fits.
        if self.skipping == Skipping::Off
            && self.switcher.total.seconds == 0.0
            && let Err(error) = self.make_dense()
        {
            log::debug!("starting on HashLife: {error}");
        }
        if self.switcher.is_sparse != self.is_sparse() {
            self.switcher.begin_stint(self.is_sparse(), Duration::ZERO);
        }
        let (began, compiled, before) =
            (Instant::now(), self.backend.compile_time(), self.generation);
        let epoch_length = self.switcher.epoch_length();
        if self.is_sparse() {
            self.advance_sparse(limit, Some(began + epoch_length))?;
        } else {
            self.advance_or_jump(limit, horizon)?;
        }
        let time = began.elapsed().saturating_sub(self.backend.compile_time() - compiled);
        let (done, switcher) = (self.generation - before, &mut self.switcher);
        switcher.total.add(done, time);
        switcher.epoch.add(done, time);
        switcher.stint_seconds += time.as_secs_f64();
        if switcher.epoch.seconds < epoch_length.as_secs_f64() || self.cycle().is_some() {
            return Ok(());
        }
        // A run with no known end is expected to go on for as long again.
        let remaining = if horizon > 0 {
            horizon.saturating_sub(done)
        } else {
            self.switcher.total.generations
        };
        match self.switcher.is_sparse {
            _ if self.switcher.is_sparse != self.is_sparse() || remaining == 0 => Ok(()),
            true => self.end_sparse_epoch(remaining),
            false => self.end_dense_epoch(remaining),
        }
    }

    /// One slice of HashLife's work, which also ends at `deadline` if that is sooner.
    pub(super) fn advance_sparse(&mut self, limit: u64, deadline: Option<Instant>) -> Result<()> {
        let (generation, hashlife) =
            (self.generation, self.engine.as_hashlife_mut().expect("it is sparse"));
        hashlife.set_generation(generation);
        self.generation +=
            hashlife.advance_slice(limit, deadline).map_err(|error| match error {
                EngineError::Overflow(_) | EngineError::CacheTooSmall { .. } => {
                    Error::PlaneFull { generation, cause: error.to_string() }
                }
                error => error.into(),
            })?;
        Ok(())
    }

    fn end_sparse_epoch(&mut self, remaining: u64) -> Result<()> {
        let pending = self.engine.as_hashlife().and_then(|it| it.pending_generations());
        let Switcher { epoch, stint_seconds, sparse_rate, .. } = self.switcher;
        // An unfinished step is given the benefit of the doubt.
        let rate =
            Progress { generations: epoch.generations + pending.unwrap_or(0), ..epoch }.rate();
        let dense_rate = self.expected_dense_rate()?;
        let is_warming_up = sparse_rate.is_none_or(|last| rate >= MIN_ACCELERATION * last)
            && stint_seconds < MAX_TRIAL_FRACTION * remaining as f64 / dense_rate;
        if rate >= dense_rate || is_warming_up || self.is_too_early_to_convert(stint_seconds) {
            if pending.is_none() {
                (self.switcher.sparse_rate, self.switcher.epoch) =
                    (Some(rate), Progress::default());
            }
            return Ok(());
        }
        let began = Instant::now();
        if let Err(error) = self.make_dense() {
            log::debug!("staying on HashLife: {error}");
            (self.switcher.dense_rate, self.switcher.epoch) = (Some(0.0), Progress::default());
            return Ok(());
        }
        log::debug!(
            "generation {}: HashLife's {rate:.0} a second is below {dense_rate:.0}",
            self.generation
        );
        let achieved = if pending.is_some() { sparse_rate.unwrap_or(0.0).min(rate) } else { rate };
        let switcher = &mut self.switcher;
        switcher.idle_hashlife.take_if(|idle| {
            idle.as_hashlife().is_some_and(|it| it.tree().store.bytes() > MAX_IDLE_CACHE_BYTES)
        });
        (switcher.sparse_rate, switcher.failed_trial_seconds) =
            (Some(achieved), stint_seconds.min(1.0));
        switcher.begin_stint(false, began.elapsed());
        Ok(())
    }

    /// Whether making the world dense would take longer than HashLife has had so far.
    fn is_too_early_to_convert(&mut self, stint_seconds: f64) -> bool {
        const SECONDS_A_CELL_AND_LAYER: f64 = 3e-10;
        let layers = self.spec().state_layers().len() as f64;
        let seconds = |extent: Area| SECONDS_A_CELL_AND_LAYER * layers * extent.size.area() as f64;
        self.skipping == Skipping::On
            && self.extent_with_room().is_ok_and(|it| stint_seconds < seconds(it))
    }

    /// The dense engine's last measured rate, but no more than it could reach on the present cells.
    fn expected_dense_rate(&mut self) -> Result<f64> {
        const SECONDS_A_GENERATION: f64 = 2e-7;
        const SECONDS_A_SKIPPED_CELL: f64 = 3e-14;
        let Ok(extent) = self.extent_with_room() else { return Ok(0.0) };
        if self.skipping == Skipping::Off {
            return Ok(self
                .switcher
                .dense_rate
                .filter(|&rate| rate == 0.0)
                .unwrap_or(f64::INFINITY));
        }
        let seconds_a_live_cell = if self.rule().block().is_some() { 2e-11 } else { 2e-10 };
        let seconds = SECONDS_A_GENERATION
            + SECONDS_A_SKIPPED_CELL * extent.size.area() as f64
            + seconds_a_live_cell * self.population()? as f64;
        Ok(self.switcher.dense_rate.unwrap_or(f64::INFINITY).min(1.0 / seconds))
    }

    fn end_dense_epoch(&mut self, remaining: u64) -> Result<()> {
        /// The approximate time to build a quadtree and take its first steps.
        const TRIAL_SECONDS_A_LIVE_CELL: f64 = 1e-7;
        /// A card is looked for only if the run would take this long without one.
        const MIN_SECONDS_FOR_A_CARD: f64 = 2.0;
        let rate = std::mem::take(&mut self.switcher.epoch).rate();
        self.switcher.dense_rate = Some(rate);
        let Switcher { stint_seconds, sparse_rate, failed_trial_seconds, .. } = self.switcher;
        let remaining_seconds = remaining as f64 / rate;

        let trial_seconds = failed_trial_seconds.max(1e-3);
        let is_due = |trial_seconds: f64| {
            stint_seconds >= DENSE_TO_TRIAL_RATIO * trial_seconds
                && remaining_seconds >= 4.0 * trial_seconds
        };
        // The population is counted last, because that makes a GPU idle.
        let is_better =
            sparse_rate.is_some_and(|sparse| sparse > rate) && remaining_seconds > stint_seconds;
        if self.skipping == Skipping::On
            && (is_better
                || (is_due(trial_seconds)
                    && is_due(TRIAL_SECONDS_A_LIVE_CELL * self.population()? as f64)))
        {
            log::debug!(
                "generation {}: trying HashLife against {rate:.0} a second",
                self.generation
            );
            let began = Instant::now();
            self.make_sparse()?;
            self.switcher.begin_stint(true, began.elapsed());
        } else if remaining_seconds > MIN_SECONDS_FOR_A_CARD && stint_seconds > 0.25 {
            let workload = Workload {
                spec: self.spec(),
                generations: remaining,
                saved_copies: 0,
                is_sparse: false,
            };
            if let Some(backend) = self.backend.upgraded(workload) {
                self.move_to(backend)?;
            }
        }
        Ok(())
    }
}
