//! The benchmark, run from the window on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;

use super::worker::{Note, Progress, Tone, Wake};
use crate::bench::{Audience, BenchError, Plan, Report};
use crate::sim::SimError;

/// A frame takes the same cores and device as the next case, so it is given time to finish first.
const FRAME_ALLOWANCE: Duration = Duration::from_millis(200);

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
    pub fn start(plan: Plan, wake: Wake) -> Self {
        let progress = Some(Progress {
            text: "Measuring one core's ceiling".to_owned(),
            share: Some(0.0),
            can_cancel: true,
        });
        let status = Mutex::new(BenchmarkStatus { progress, ..BenchmarkStatus::default() });
        let shared = Arc::new(Shared { status, is_cancelled: AtomicBool::new(false), wake });
        let mut audience = shared.clone();
        let thread = std::thread::spawn(move || {
            let outcome = plan.run(&mut audience);
            let mut status = audience.status.lock();
            status.progress = None;
            status.outcome = Some(match outcome {
                Ok(report) => {
                    status.report = report;
                    Note::new(Tone::Good, "every result was confirmed by another engine")
                }
                Err(error @ BenchError::Sim(SimError::Cancelled)) => {
                    Note::new(Tone::Neutral, error)
                }
                Err(error) => Note::new(Tone::Bad, error),
            });
            (audience.wake)();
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

impl Drop for Benchmark {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Audience for Arc<Shared> {
    fn next_case(&mut self, so_far: &Report, share: f32, case: &str) {
        let progress =
            Some(Progress { text: case.to_owned(), share: Some(share), can_cancel: true });
        *self.status.lock() = BenchmarkStatus { report: so_far.clone(), progress, outcome: None };
        (self.wake)();
        std::thread::sleep(FRAME_ALLOWANCE);
    }

    fn goes_on(&self) -> Result<(), SimError> {
        if self.is_cancelled.load(Ordering::Relaxed) { Err(SimError::Cancelled) } else { Ok(()) }
    }
}
