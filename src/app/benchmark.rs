//! The benchmark, run from the window on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::controller::{Note, Progress, Tone, Wake};
use crate::bench::{BenchError, Observer, Plan, Report};
use crate::device::{Gpu, Urgency};
use crate::engine::{Cpu, SimdLevel};
use crate::sim::SimError;

/// What measures the same in a terminal.
pub const COMMAND: &str = "cellscope bench --no-skip";

#[derive(Clone, Debug, Default)]
pub struct BenchmarkStatus {
    pub report: Report,
    /// Present while it runs.
    pub progress: Option<Progress>,
    pub outcome: Option<Note>,
}

/// Dropping this stops the benchmark and waits for it to let go of the device.
pub struct Benchmark {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    status: Mutex<BenchmarkStatus>,
    is_cancelled: AtomicBool,
    wake: Wake,
}

impl Benchmark {
    pub fn start(display: Arc<Gpu>, wake: Wake) -> Self {
        let progress = Some(Progress {
            text: "Measuring one core's ceiling".to_owned(),
            share: Some(0.0),
            can_cancel: true,
        });
        let status = Mutex::new(BenchmarkStatus { progress, ..BenchmarkStatus::default() });
        let shared = Arc::new(Shared { status, is_cancelled: AtomicBool::new(false), wake });
        let mut observer = shared.clone();
        let thread = std::thread::spawn(move || {
            let outcome = plan(display).and_then(|plan| plan.run(&mut observer));
            let mut status = observer.status.lock();
            status.progress = None;
            status.outcome = Some(match outcome {
                Ok(report) => {
                    let tone = if report.warning().is_some() { Tone::Neutral } else { Tone::Good };
                    status.report = report;
                    Note::new(tone, "every result was confirmed by another engine")
                }
                Err(error @ BenchError::Sim(SimError::Cancelled)) => {
                    Note::new(Tone::Neutral, error)
                }
                Err(error) => Note::new(Tone::Bad, error),
            });
            (observer.wake)();
        });
        Self { shared, thread: Some(thread) }
    }

    pub fn status(&self) -> BenchmarkStatus {
        self.shared.status.lock().clone()
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }
}

/// The command's plan, on engines like the command's. The window's own cut their work short for the
/// sake of its frames, and would measure lower.
fn plan(display: Arc<Gpu>) -> Result<Plan, BenchError> {
    let gpu = display.open_another().map_err(SimError::from)?;
    let cpu = Cpu::new(SimdLevel::best(), None, Urgency::Batch);
    Ok(Plan { display: Some(display), ..Plan::standard(Some(gpu), cpu) })
}

impl Drop for Benchmark {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Observer for Arc<Shared> {
    fn next_case(&mut self, so_far: &Report, share: f32, case: &str) {
        let progress =
            Some(Progress { text: case.to_owned(), share: Some(share), can_cancel: true });
        *self.status.lock() = BenchmarkStatus { report: so_far.clone(), progress, outcome: None };
        (self.wake)();
    }

    fn goes_on(&self) -> Result<(), SimError> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(SimError::Cancelled) } else { Ok(()) }
    }
}
