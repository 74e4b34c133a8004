//! The benchmark, run from the window on a thread of its own.

use std::sync::Arc;

use super::background::{Background, Outbox};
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

/// Each message is the whole status.
pub fn start(display: Arc<Gpu>, wake: Wake) -> Background<BenchmarkStatus> {
    Background::start(wake, |outbox| {
        let mut relay = Relay { outbox, report: Report::default() };
        relay.next_case(&Report::default(), 0.0, "Measuring one core's ceiling");
        let outcome = match plan(display).and_then(|plan| plan.run(&mut relay)) {
            Ok(report) => {
                let tone = if report.warning().is_some() { Tone::Neutral } else { Tone::Good };
                relay.report = report;
                Note::new(tone, "every result was confirmed by another engine")
            }
            Err(error @ BenchError::Sim(SimError::Cancelled)) => Note::new(Tone::Neutral, error),
            Err(error) => Note::new(Tone::Bad, error),
        };
        relay.outbox.send(BenchmarkStatus {
            report: relay.report,
            progress: None,
            outcome: Some(outcome),
        });
    })
}

/// The command's plan, on engines like the command's. The window's own cut their work short for the
/// sake of its frames, and would measure lower.
fn plan(display: Arc<Gpu>) -> Result<Plan, BenchError> {
    let gpu = display.open_another().map_err(SimError::from)?;
    let cpu = Cpu::new(SimdLevel::best(), None, Urgency::Batch);
    Ok(Plan { display: Some(display), ..Plan::standard(Some(gpu), cpu) })
}

struct Relay {
    outbox: Outbox<BenchmarkStatus>,
    /// The results so far.
    report: Report,
}

impl Observer for Relay {
    fn next_case(&mut self, so_far: &Report, share: f32, case: &str) {
        self.report.clone_from(so_far);
        let progress =
            Some(Progress { text: case.to_owned(), share: Some(share), can_cancel: true });
        self.outbox.send(BenchmarkStatus { report: so_far.clone(), progress, outcome: None });
    }

    fn goes_on(&self) -> Result<(), SimError> {
        self.outbox.go_on()
    }
}
