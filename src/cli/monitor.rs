//! Watches over a run: the progress bar, statistics, checkpoints and Ctrl+C.

use std::ops::Range;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Status, warn};
use crate::format::Target;
use crate::sim::{self, Activity, SimError, Simulation, Statistics, Unwatched, Watcher};
use crate::words;

/// Whether there is a world worth saving. If not, Ctrl+C ends the program on the spot.
static RUNNING: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The first Ctrl+C lets a run save its world. A second one does not wait for that.
pub fn catch_interrupts() {
    let handler = || {
        if !RUNNING.load(Ordering::Relaxed) || INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Interrupted as i32);
        }
    };
    // A program that uses the library may run one command after another.
    static INSTALLED: Once = Once::new();
    RUNNING.store(false, Ordering::Relaxed);
    INTERRUPTED.store(false, Ordering::Relaxed);
    INSTALLED.call_once(|| {
        if let Err(error) = ctrlc::set_handler(handler) {
            warn(format_args!("Ctrl+C will not save the world: {error}"));
        }
    });
}

/// From now on, the first Ctrl+C is left to [`Interruptible`].
pub fn finish_tidily() {
    RUNNING.store(true, Ordering::Relaxed);
}

/// Stops the work at Ctrl+C, and does nothing else.
pub struct Interruptible;

impl Watcher for Interruptible {
    fn glance(&mut self, _: &mut Simulation, _: Activity) -> sim::Result<()> {
        if INTERRUPTED.load(Ordering::Relaxed) { Err(SimError::Cancelled) } else { Ok(()) }
    }
}

pub struct Checkpoints<'a> {
    target: &'a Target,
    every: Duration,
    last_attempt: Instant,
    last_generation: Option<u64>,
    time_spent: Duration,
}

impl<'a> Checkpoints<'a> {
    pub fn new(target: &'a Target, every: Duration) -> Self {
        Self {
            target,
            every,
            last_attempt: Instant::now(),
            last_generation: None,
            time_spent: Duration::ZERO,
        }
    }

    fn save_if_due(&mut self, simulation: &mut Simulation, bar: &ProgressBar) -> sim::Result<()> {
        if self.last_attempt.elapsed() < self.every
            || self.last_generation == Some(simulation.generation())
        {
            return Ok(());
        }
        let began = Instant::now();
        match self.target.save(&mut simulation.reader(&mut Unwatched)) {
            // The run is worth more than the checkpoint, and the disk may have room next time.
            Err(SimError::Io(error)) => bar.suspend(|| {
                warn(format_args!("cannot write {}: {error}", self.target.path().display()))
            }),
            saved => saved?,
        }
        self.time_spent += began.elapsed();
        (self.last_attempt, self.last_generation) = (Instant::now(), Some(simulation.generation()));
        Ok(())
    }
}

pub struct Monitor<'a> {
    first_generation: u64,
    bar: ProgressBar,
    next_redraw: Instant,
    statistics: Option<Statistics>,
    checkpoints: Option<Checkpoints<'a>>,
}

impl<'a> Monitor<'a> {
    /// Short runs never show a bar.
    pub const PATIENCE: Duration = Duration::from_millis(700);
    pub const REDRAW: Duration = Duration::from_millis(100);

    pub fn new(
        generations: Range<u64>,
        statistics: Option<Statistics>,
        checkpoints: Option<Checkpoints<'a>>,
    ) -> Self {
        finish_tidily();
        let style = ProgressStyle::with_template(
            "{wide_bar} {human_pos}/{human_len} generations, {msg}, {eta} left",
        );
        let bar = ProgressBar::new(generations.end - generations.start)
            .with_style(style.expect("the template is valid"));
        Self {
            first_generation: generations.start,
            bar,
            next_redraw: Instant::now() + Self::PATIENCE,
            statistics,
            checkpoints,
        }
    }

    pub fn saving_time(&self) -> Duration {
        self.checkpoints.as_ref().map_or(Duration::ZERO, |checkpoints| checkpoints.time_spent)
    }

    pub fn finish(self) -> Option<Statistics> {
        self.bar.finish_and_clear();
        self.statistics
    }

    fn redraw(&mut self, simulation: &Simulation, activity: Activity) {
        self.next_redraw = Instant::now() + Self::REDRAW;
        if activity == Activity::Replaying {
            self.bar.set_message("narrowing down a repeat");
        } else {
            self.bar.set_position(simulation.generation() - self.first_generation);
            self.bar.set_message(words::cell_rate(
                self.bar.per_sec() * simulation.spec().size.area() as f64,
            ));
        }
    }
}

impl Watcher for Monitor<'_> {
    fn glance(&mut self, simulation: &mut Simulation, activity: Activity) -> sim::Result<()> {
        if let Some(statistics) = &mut self.statistics {
            statistics.observe(simulation)?;
        }
        Interruptible.glance(simulation, activity)?;
        if Instant::now() >= self.next_redraw {
            self.redraw(simulation, activity);
        }
        match &mut self.checkpoints {
            Some(checkpoints) if activity == Activity::Advancing => {
                checkpoints.save_if_due(simulation, &self.bar)
            }
            _ => Ok(()),
        }
    }

    fn next_stop(&self) -> Option<u64> {
        self.statistics.as_ref()?.next_due()
    }
}
