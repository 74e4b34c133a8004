//! The benchmark, run from the window on a thread of its own.

use std::sync::Arc;

use super::controller::{JobProgress, Notice, Severity};
use super::job::{Job, Wake};
use crate::bench::{BenchError, BenchPlan, BenchReport};
use crate::device::{Gpu, Urgency};
use crate::engine::{Cpu, SimdLevel};
use crate::sim::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BenchmarkScope {
    /// The GPU against the CPU under Life.
    #[default]
    Quick,
    /// Also the baselines and the seat rules.
    Full,
}

impl BenchmarkScope {
    /// The command line that measures the same cases.
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Quick => "cellscope bench --engine gpu,cpu --rule life",
            Self::Full => "cellscope bench --no-skip",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BenchmarkStatus {
    pub scope: BenchmarkScope,
    pub report: BenchReport,
    /// Whether a quick run starts as soon as the dialog is visible.
    pub is_requested: bool,
    /// Whether every case has been measured.
    pub is_complete: bool,
    /// Present while it runs.
    pub progress: Option<JobProgress>,
    pub outcome: Option<Notice>,
}

impl BenchmarkStatus {
    pub(crate) fn running(
        scope: BenchmarkScope,
        report: BenchReport,
        fraction: f32,
        case: &str,
    ) -> Self {
        let progress =
            JobProgress { text: case.to_owned(), fraction: Some(fraction), can_cancel: true };
        Self { scope, report, progress: Some(progress), ..Self::default() }
    }
}

/// Starts the benchmark. Each message holds the complete status.
pub(crate) fn start(
    scope: BenchmarkScope,
    display: Arc<Gpu>,
    wake: Wake,
) -> Job<BenchmarkStatus, BenchmarkStatus> {
    Job::spawn(wake, move |cancel, send| {
        let mut latest = BenchReport::default();
        let mut on_progress = |report: &BenchReport, fraction, case: &str| {
            latest.clone_from(report);
            send(BenchmarkStatus::running(scope, report.clone(), fraction, case));
        };
        let result = plan(scope, display).and_then(|plan| plan.run(cancel, &mut on_progress));
        let is_complete = result.is_ok();
        let outcome = match result {
            Ok(report) => {
                let severity =
                    if report.warning().is_some() { Severity::Info } else { Severity::Success };
                latest = report;
                Notice::new(severity, "every result was confirmed by another engine")
            }
            Err(error @ BenchError::Sim(Error::Cancelled)) => Notice::new(Severity::Info, error),
            Err(error) => Notice::new(Severity::Error, error),
        };
        BenchmarkStatus {
            scope,
            is_complete,
            report: latest,
            outcome: Some(outcome),
            ..BenchmarkStatus::default()
        }
    })
}

/// The same plan as the command line's, on a new device and thread pool. The window's own engines
/// work in short slices to keep frames smooth, so they would measure slower.
fn plan(scope: BenchmarkScope, display: Arc<Gpu>) -> Result<BenchPlan, BenchError> {
    let gpu = display.open_another().map_err(Error::from)?;
    let cpu = Cpu::new(SimdLevel::best(), None, Urgency::Batch);
    let plan = match scope {
        BenchmarkScope::Quick => BenchPlan::quick(Some(gpu), cpu),
        BenchmarkScope::Full => BenchPlan::standard(Some(gpu), cpu),
    };
    Ok(BenchPlan { display: Some(display), ..plan })
}
