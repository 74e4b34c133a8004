//! Long jobs. They report progress, keep the pictures fresh, and end when anything else is asked.

use std::time::Duration;

use super::desk::Desk;
use super::driver::Current;
use super::presenter::Load;
use super::{Command, Note, Progress, Tone};
use crate::format::Target;
use crate::sim::{
    self, Activity, CheckMode, DEFAULT_MAX_STEPS, SimError, Simulation, Watcher, describe_stability,
};
use crate::words::grouped;

/// The cell updates that the reference gets through in about ten seconds.
const REFERENCE_BUDGET: u64 = 300_000_000;
/// Passes that a sampled check looks at.
const SAMPLED_PASSES: u64 = 2;

type Describe<'a> = Box<dyn Fn(&Simulation, Activity) -> Progress + 'a>;

pub struct Job<'a> {
    desk: &'a mut Desk,
    describe: Option<Describe<'a>>,
    next_stop: Option<u64>,
    /// Whether other commands wait for it, so that only an outright cancellation ends it.
    is_precious: bool,
}

impl<'a> Job<'a> {
    fn new(
        desk: &'a mut Desk,
        simulation: &Simulation,
        describe: impl Fn(&Simulation, Activity) -> Progress + 'a,
    ) -> Self {
        desk.link.publish(|status| status.job = Some(describe(simulation, Activity::Advancing)));
        Self { desk, describe: Some(Box::new(describe)), next_stop: None, is_precious: false }
    }

    /// For housekeeping that the user need not hear of.
    pub fn unannounced(desk: &'a mut Desk) -> Self {
        Self { desk, describe: None, next_stop: None, is_precious: false }
    }
}

impl Watcher for Job<'_> {
    fn glance(&mut self, simulation: &mut Simulation, activity: Activity) -> sim::Result<()> {
        self.desk.listen(Duration::ZERO);
        let is_cancelled =
            self.desk.pending.iter().any(|command| matches!(command, Command::Pause));
        if is_cancelled || (self.desk.is_called_away() && !self.is_precious) {
            return Err(SimError::Cancelled);
        }
        let Desk { link, presenter, .. } = &mut *self.desk;
        if let Some(describe) = &self.describe {
            link.shared.lock().status.job = Some(describe(simulation, activity));
        } else if !presenter.is_moving() {
            return presenter.refresh(simulation, Load::Resting, link);
        }
        presenter.refresh(simulation, Load::Full, link)?;
        self.next_stop =
            presenter.awaited_generation(simulation.generation(), presenter.quantum(simulation));
        if activity == Activity::Advancing {
            self.desk.stash_if_due(simulation, Load::Full)?;
        }
        Ok(())
    }

    fn next_stop(&self) -> Option<u64> {
        self.next_stop
    }
}

fn cancellable(text: impl Into<String>, share: Option<f32>) -> Progress {
    Progress { text: text.into(), share, can_cancel: true }
}

pub fn run_until_stable(current: &mut Current, desk: &mut Desk) -> sim::Result<Note> {
    let simulation = &mut current.simulation;
    let start = simulation.generation();
    let mut job = Job::new(desk, simulation, |simulation, activity| {
        let steps = simulation.generation() - start;
        match activity {
            Activity::Replaying => cancellable("Found a repeat; looking for the first", None),
            _ => {
                let text = format!(
                    "Looking for a repeat: {} of {}",
                    grouped(steps),
                    grouped(DEFAULT_MAX_STEPS)
                );
                cancellable(text, Some(steps as f32 / DEFAULT_MAX_STEPS as f32))
            }
        }
    });
    let stable = simulation.run_until_stable(DEFAULT_MAX_STEPS, &mut job)?;
    let verdict = describe_stability(stable, DEFAULT_MAX_STEPS, grouped);
    let counted = if simulation.spec().rule.is_seats() { "occupied seats" } else { "live cells" };
    Ok(match stable {
        // This is not the answer for the file or the soup as it started, and must not pass for it.
        Some(_) if !current.is_replayable => Note::new(
            Tone::Neutral,
            format_args!("{verdict}, after a change in mid-run. Reset to solve from the start"),
        ),
        Some(_) => Note::new(
            Tone::Good,
            format_args!("{verdict}, with {} {counted}", grouped(simulation.population()?)),
        ),
        None => Note::new(Tone::Neutral, verdict),
    })
}

/// Checks the whole run so far if the reference can do that soon; failing that, the next pass;
/// and failing that, samples of the next passes.
pub fn check(current: &mut Current, desk: &mut Desk) -> sim::Result<Note> {
    let Current { simulation, world, is_replayable, .. } = current;
    let (spec, now, pass) = (simulation.spec(), simulation.generation(), simulation.pass_length());
    let affordable = REFERENCE_BUDGET / spec.size.area();
    let start = world.start.clone().with_laws(spec.rule, spec.edges);
    let replays = *is_replayable && (1..=affordable).contains(&(now - start.generation));
    let (mode, generations) = match () {
        () if replays => (CheckMode::Full, start.generation..now),
        () if pass <= affordable => (CheckMode::Full, now..now + pass),
        () => (CheckMode::Sample, now..now + SAMPLED_PASSES * pass),
    };

    let (first, last) = (generations.start, generations.end);
    let span = format!("generations {} to {}", grouped(first), grouped(last));
    let mut job = Job::new(desk, simulation, |simulation, activity| {
        let reached = if let Activity::Checking(generation) = activity {
            generation
        } else {
            simulation.generation()
        };
        cancellable(
            format!("Checking {span}"),
            Some((reached - first) as f32 / (last - first) as f32),
        )
    });
    let report = simulation.and_back(|simulation| {
        if replays {
            simulation.replace(&start)?;
        }
        let checked = simulation
            .begin_check(mode, replays.then_some(&start))
            .and_then(|()| simulation.advance_to(last, &mut job));
        let report = simulation.end_check();
        checked.map(|()| report)
    })?;
    let coverage = report.expect("a check was begun").coverage();
    let excuse = if mode == CheckMode::Sample {
        ". A full check of this world would take too long"
    } else {
        ""
    };
    Ok(Note::new(Tone::Good, format_args!("the CPU agrees on {coverage}, {span}{excuse}")))
}

pub fn save(current: &mut Current, desk: &mut Desk, target: &Target) -> sim::Result<Note> {
    let name = target.path().file_name().unwrap_or_default().display();
    let mut job = Job::new(desk, &current.simulation, |_, activity| {
        cancellable(
            format!("Saving {name}"),
            Some(if let Activity::BeingRead(share) = activity { share } else { 0.0 }),
        )
    });
    job.is_precious = true;
    let saved = target.save(&mut current.simulation.reader(&mut job));
    let failure = match saved {
        Ok(()) => {
            let warning = target.warning.map(|warning| format!("; {warning}")).unwrap_or_default();
            return Ok(Note::new(Tone::Good, format_args!("saved {name}{warning}")));
        }
        Err(SimError::Cancelled) => {
            return Ok(Note::new(Tone::Neutral, format_args!("cancelled; {name} was not written")));
        }
        Err(SimError::Io(error)) => {
            Note::new(Tone::Bad, format_args!("cannot write {name}: {error}"))
        }
        Err(error) => return Err(error),
    };
    // Whatever was asked meanwhile counted on the save, and may be about to replace the world.
    drop(job);
    desk.pending.clear();
    desk.link.publish(|status| status.notice = Some(failure.clone()));
    Ok(failure)
}
