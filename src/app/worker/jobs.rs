//! Long jobs. They report progress, keep the pictures fresh, and end when anything else is asked.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::desk::Desk;
use super::workspace::Workspace;
use super::{Note, Progress, Tone};
use crate::app::files::short_name;
use crate::device::Gpu;
use crate::format::Target;
use crate::record::{self, Plan, RecordError, Recording};
use crate::sim::{
    self, Activity, CheckMode, DEFAULT_MAX_STEPS, SimError, Simulation, Stable, Watcher,
    describe_stability, pane_letter,
};
use crate::words::grouped;

/// The cell updates that the reference gets through in about ten seconds.
const REFERENCE_BUDGET: u64 = 300_000_000;
/// Passes that a sampled check looks at.
const SAMPLED_PASSES: u64 = 2;

/// What came of a job.
pub struct Verdicts {
    pub overall: Note,
    pub panes: Vec<Note>,
}

impl From<Note> for Verdicts {
    fn from(overall: Note) -> Self {
        Self { overall, panes: Vec::new() }
    }
}

type Describe<'a> = Box<dyn Fn(&Simulation, Activity) -> Progress + 'a>;

pub struct Job<'a> {
    desk: &'a mut Desk,
    /// The one whose simulation the job is shown.
    pane: Option<usize>,
    describe: Option<Describe<'a>>,
    next_stop: Option<u64>,
    /// Whether other commands wait for it, so that only an outright cancellation ends it.
    is_precious: bool,
}

impl<'a> Job<'a> {
    fn new(
        desk: &'a mut Desk,
        pane: usize,
        simulation: &Simulation,
        describe: impl Fn(&Simulation, Activity) -> Progress + 'a,
    ) -> Self {
        desk.link.publish(|status| status.job = Some(describe(simulation, Activity::Advancing)));
        Self { describe: Some(Box::new(describe)), ..Self::unannounced(desk, Some(pane)) }
    }

    /// For housekeeping that the user need not hear of.
    pub fn unannounced(desk: &'a mut Desk, pane: Option<usize>) -> Self {
        Self { desk, pane, describe: None, next_stop: None, is_precious: false }
    }
}

impl Watcher for Job<'_> {
    fn glance(&mut self, simulation: &mut Simulation, activity: Activity) -> sim::Result<()> {
        self.desk.listen(Duration::ZERO);
        if self.desk.is_told_to_stop() || (self.desk.is_called_away() && !self.is_precious) {
            return Err(SimError::Cancelled);
        }
        let Desk { link, presenter, .. } = &mut *self.desk;
        if let Some(describe) = &self.describe {
            link.shared.lock().status.job = Some(describe(simulation, activity));
        }
        // In a job, a keyframe may be of any pane.
        let pane = self.pane.filter(|_| activity != Activity::BeingKept || self.describe.is_none());
        pane.map_or(Ok(()), |pane| presenter.glimpse(pane, simulation, link))?;
        self.next_stop = presenter.awaited_generation(simulation.generation());
        Ok(())
    }

    fn next_stop(&self) -> Option<u64> {
        self.next_stop
    }
}

pub fn run_until_stable(workspace: &mut Workspace, desk: &mut Desk) -> sim::Result<Verdicts> {
    let start = workspace.comparison.generation();
    if workspace.comparison.has_events_after(start) {
        workspace.remember();
    }
    let comparison = &mut workspace.comparison;
    let (is_alone, turn) = (comparison.panes().len() == 1, std::cell::Cell::new(0));
    let mut job = Job::new(desk, 0, &comparison.panes()[0].simulation, |simulation, activity| {
        let whose = if is_alone { String::new() } else { format!("{}: ", pane_letter(turn.get())) };
        let steps = simulation.generation().saturating_sub(start);
        if activity == Activity::Replaying {
            return Progress::cancellable(
                format!("{whose}Found a repeat; looking for the first"),
                None,
            );
        }
        let text = format!(
            "{whose}Looking for a repeat: {} of {}",
            grouped(steps),
            grouped(DEFAULT_MAX_STEPS)
        );
        Progress::cancellable(text, Some(steps as f32 / DEFAULT_MAX_STEPS as f32))
    });
    let settlings = comparison.run_until_stable(DEFAULT_MAX_STEPS, &mut job, |job, pane| {
        turn.set(pane);
        job.pane = Some(pane);
    })?;
    let verdict = |(pane, settling): (&sim::Pane, &sim::Settling)| {
        let verdict = describe_stability(settling.stable, DEFAULT_MAX_STEPS, grouped);
        let counted =
            if pane.simulation.spec().rule.is_seats() { "occupied seats" } else { "live cells" };
        match settling.stable {
            None => Note::new(Tone::Neutral, verdict),
            // This is not the answer for the file or the soup as it started, and must not pass for it.
            Some(_) if pane.was_changed_in_mid_run() => Note::new(
                Tone::Neutral,
                format_args!("{verdict}, after a change in mid-run. Reset to solve from the start"),
            ),
            Some(Stable { generation, .. })
                if generation == start && start > comparison.first_generation() =>
            {
                Note::new(
                    Tone::Neutral,
                    format_args!(
                        "{verdict} or earlier, with {} {counted}. Reset to find the first",
                        grouped(settling.population)
                    ),
                )
            }
            Some(_) => Note::new(
                Tone::Good,
                format_args!("{verdict}, with {} {counted}", grouped(settling.population)),
            ),
        }
    };
    let mut panes: Vec<Note> = comparison.panes().iter().zip(&settlings).map(verdict).collect();
    if is_alone {
        return Ok(panes.remove(0).into());
    }
    let settled = settlings.iter().filter(|settling| settling.stable.is_some()).count();
    let words = format!("{settled} of {} panes settle. Each shows its own verdict", panes.len());
    Ok(Verdicts { overall: Note::new(Tone::Good, words), panes })
}

/// Checks the whole run so far if the reference can do that soon; failing that, the next pass;
/// and failing that, samples of the next passes.
pub fn check(workspace: &mut Workspace, desk: &mut Desk, pane: usize) -> sim::Result<Verdicts> {
    let checked = &mut workspace.comparison.panes_mut()[pane];
    let (start, simulation) = (checked.plain_start(), &mut checked.simulation);
    let (spec, now, pass) = (simulation.spec(), simulation.generation(), simulation.pass_length());
    let affordable = REFERENCE_BUDGET / spec.size.area();
    let start = start.filter(|start| (1..=affordable).contains(&(now - start.generation)));
    let (mode, generations) = match &start {
        Some(start) => (CheckMode::Full, start.generation..now),
        None if pass <= affordable => (CheckMode::Full, now..now + pass),
        None => (CheckMode::Sample, now..now + SAMPLED_PASSES * pass),
    };

    let (first, last) = (generations.start, generations.end);
    let span = format!("generations {} to {}", grouped(first), grouped(last));
    let mut job = Job::new(desk, pane, simulation, |simulation, activity| {
        let reached = if let Activity::Checking(generation) = activity {
            generation
        } else {
            simulation.generation()
        };
        Progress::cancellable(
            format!("Checking {span}"),
            Some((reached - first) as f32 / (last - first) as f32),
        )
    });
    let report = simulation.and_back(|simulation| {
        start.iter().try_for_each(|start| simulation.replace(start))?;
        let checked = simulation
            .begin_check(mode, start.as_ref())
            .and_then(|()| simulation.advance_to(last, &mut job));
        let report = simulation.end_check();
        checked.map(|()| report)
    });
    // With no memory for a copy, the way back is by replay.
    workspace.comparison.set_out_for(now)?;
    let report = report?;
    let coverage = report.expect("a check was begun").coverage();
    let excuse = if mode == CheckMode::Sample {
        ". A full check of this world would take too long"
    } else {
        ""
    };
    Ok(Note::new(Tone::Good, format_args!("the CPU agrees on {coverage}, {span}{excuse}")).into())
}

pub fn save(
    workspace: &mut Workspace,
    desk: &mut Desk,
    pane: usize,
    target: &Target,
) -> sim::Result<Verdicts> {
    let name = short_name(target.path());
    let simulation = &mut workspace.comparison.panes_mut()[pane].simulation;
    let mut job = Job::new(desk, pane, simulation, |_, activity| {
        let share = if let Activity::BeingRead(share) = activity { share } else { 0.0 };
        Progress::cancellable(format!("Saving {name}"), Some(share))
    });
    job.is_precious = true;
    let saved = target.save(&mut simulation.reader(&mut job));
    drop(job);
    workspace.undo.has_unsaved_drawing &= saved.is_err();
    let warning = target.warning.map(|warning| format!("; {warning}")).unwrap_or_default();
    conclude(desk, target.path(), saved.map(|()| warning))
}

pub fn record(
    workspace: &mut Workspace,
    desk: &mut Desk,
    gpu: &Arc<Gpu>,
    plan: &Plan,
) -> sim::Result<Verdicts> {
    workspace.set_out();
    let (comparison, name) = (&mut workspace.comparison, short_name(&plan.output));
    let stage = std::cell::Cell::new(record::Progress::Searching { pane: 0 });
    let mut job =
        Job::new(desk, 0, &comparison.panes()[0].simulation, |simulation, _| match stage.get() {
            record::Progress::Drawing { done, frames } => {
                let text = format!("Recording {name}: frame {} of {frames}", done + 1);
                Progress::cancellable(text, Some(done as f32 / frames as f32))
            }
            record::Progress::Searching { .. } => Progress::cancellable(
                format!("Looking ahead, at generation {}", grouped(simulation.generation())),
                None,
            ),
        });
    job.is_precious = true;

    let recorded = record::record(gpu, comparison, plan, &mut job, |job, progress| {
        stage.set(progress);
        job.pane = Some(if let record::Progress::Searching { pane } = progress { pane } else { 0 });
    });
    drop(job);
    // The worlds go back, so that another take starts from the same place.
    workspace.come_back()?;
    let outcome = match recorded {
        Ok(Recording { frames, size, missing_letters, .. }) if missing_letters.is_empty() => {
            Ok(format!(": {frames} frames of {size}"))
        }
        Ok(Recording { missing_letters, .. }) => {
            Ok(format!("; the font lacks {missing_letters:?}"))
        }
        Err(RecordError::Sim(error)) => Err(error),
        Err(error) => Err(std::io::Error::other(error.to_string()).into()),
    };
    conclude(desk, &plan.output, outcome)
}

/// The verdict on a file. A success comes with whatever there is to add.
pub fn conclude(
    desk: &mut Desk,
    path: &Path,
    outcome: sim::Result<String>,
) -> sim::Result<Verdicts> {
    let name = short_name(path);
    let note = match outcome {
        Ok(more) => Note::new(Tone::Good, format_args!("saved {name}{more}")),
        Err(SimError::Cancelled) => {
            Note::new(Tone::Neutral, format_args!("cancelled; {name} was not written"))
        }
        Err(SimError::Io(error)) => {
            let failure = Note::new(Tone::Bad, format_args!("cannot write {name}: {error}"));
            // A verdict would be cleared by whatever was asked meanwhile.
            desk.link.publish(|status| status.notice = Some(failure.clone()));
            failure
        }
        Err(error) => return Err(error),
    };
    Ok(note.into())
}
