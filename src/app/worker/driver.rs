//! The worker's loop: obey commands, run a slice, refresh what is shown.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::clock::{Clock, Tick};
use super::desk::{Desk, Link};
use super::jobs::{self, Job, Verdicts};
use super::presenter::{Load, Presenter};
use super::workspace::{Recoverable, Workspace};
use super::{Change, Command, Note, Progress, Tone};
use crate::app::engines::{EngineKind, Engines};
use crate::engine::Backend;
use crate::format;
use crate::sim::{self, SimError};
use crate::words::grouped;
use crate::world::Spec;

/// Travel to another generation that takes longer is shown, and can be cut short.
const UNNOTICED_TRAVEL: Duration = Duration::from_millis(200);
/// With commands waiting, the window still gets a picture this often.
const LONGEST_UNSHOWN: Duration = Duration::from_millis(40);
/// Flat out, readings for the plots take about one part in this many of the time.
const READING_SHARE: u32 = 16;

struct Driver {
    engines: Engines,
    backend: Backend,
    desk: Desk,
    workspace: Option<Workspace>,
    /// Present while running.
    clock: Option<Clock>,
    /// The generation to advance to.
    goal: u64,
    travel: Option<Travel>,
    /// Compiles what the next command needs, while the worlds run on.
    preparing: Option<(Spec, JoinHandle<()>)>,
    last_shown: Instant,
    /// When the last reading was asked for, if it is still under way, and when the next is due.
    reading: (Option<Instant>, Instant),
}

/// The way to a generation that was asked for by name.
#[derive(Clone, Copy)]
struct Travel {
    began: Instant,
    from: u64,
}

/// Runs until told to quit, or until the device fails.
pub fn run(engines: Engines, engine: EngineKind, link: Link) -> Option<Recoverable> {
    let now = Instant::now();
    let mut driver = Driver {
        desk: Desk::new(link, Presenter::new(&engines).ok()?),
        backend: engines.backend(engine),
        engines,
        workspace: None,
        clock: None,
        goal: 0,
        travel: None,
        preparing: None,
        last_shown: now,
        reading: (None, now),
    };
    // Even after a panic, the scripts are whole and the user's work can be replayed from them.
    catch_unwind(AssertUnwindSafe(|| driver.serve())).ok();
    driver.preparing.take().map(|(_, thread)| thread.join());
    driver.workspace.take().map(Workspace::close)
}

impl Driver {
    fn serve(&mut self) {
        let mut patience = Duration::MAX;
        while !self.desk.must_quit {
            self.desk.listen(patience);
            let outcome = match self.next_command() {
                Some(command) => self.obey(command).map(|()| Duration::ZERO),
                None => self.work(),
            };
            patience = match outcome {
                Ok(patience) if self.desk.pending.is_empty() => patience,
                Ok(patience) => patience.min(Duration::from_millis(2)),
                Err(_) if self.engines.gpu.health().is_err() => return,
                Err(error) => self.give_up(&error),
            };
        }
    }

    /// Stops, tells the user why, and returns how long to wait for the next command.
    fn give_up(&mut self, error: &SimError) -> Duration {
        let notice = Some(Note::new(Tone::Bad, error));
        let (obeyed, is_idle) = (self.desk.received, self.desk.pending.is_empty());
        self.clock = None;
        self.goal = self.generation();
        self.desk.link.publish(|status| {
            (status.job, status.notice, status.is_running) = (None, notice, false);
            status.obeyed = if is_idle { obeyed } else { status.obeyed };
        });
        if is_idle { Duration::MAX } else { Duration::ZERO }
    }

    fn generation(&self) -> u64 {
        self.workspace.as_ref().map_or(0, |workspace| workspace.comparison.generation())
    }

    /// A command waits until the panes have got to where the commands before it sent them.
    fn next_command(&mut self) -> Option<Command> {
        let Some(Workspace { comparison, .. }) = &self.workspace else {
            return self.desk.pending.pop_front();
        };
        let command = self.desk.pending.front()?;
        let is_stepping = self.clock.is_none() && comparison.generation() < self.goal;
        let is_ready = match self.travel {
            Some(travel) => {
                travel.began.elapsed() > UNNOTICED_TRAVEL && command.can_interrupt_travel()
            }
            None if matches!(command, Command::Pause) => true,
            None => {
                comparison.has_arrived()
                    && !is_stepping
                    && self.last_shown.elapsed() < LONGEST_UNSHOWN
            }
        };
        if self.travel.is_some_and(|travel| travel.began.elapsed() > UNNOTICED_TRAVEL)
            && self.desk.is_told_to_stop()
        {
            // What is waiting for a journey that has been called off goes with it.
            self.desk.pending.retain(Command::can_interrupt_travel);
            return self.desk.pending.pop_front();
        }
        let new_spec = match *command {
            Command::Change(Change::Rule { pane, rule } | Change::Preset { pane, rule }) => {
                comparison.panes().get(pane).map(|pane| Spec { rule, ..pane.simulation.spec() })
            }
            _ => None,
        };
        let may_wait = self.clock.is_some() && !self.desk.is_told_to_stop();
        let is_prepared =
            new_spec.filter(|_| may_wait).is_none_or(|spec| self.is_prepared_for(spec));
        (is_ready && is_prepared).then(|| self.desk.pending.pop_front())?
    }

    fn is_prepared_for(&mut self, spec: Spec) -> bool {
        match &self.preparing {
            Some((_, thread)) if !thread.is_finished() => false,
            Some((prepared, _)) if *prepared == spec => true,
            _ => {
                let backend = self.backend.clone();
                // A failure shows when the rule is used.
                let thread = std::thread::spawn(move || backend.prepare(spec).unwrap_or_default());
                self.preparing = Some((spec, thread));
                false
            }
        }
    }

    fn set_running(&mut self, is_running: bool) {
        self.clock = is_running.then(|| Clock::new(Instant::now()));
        self.goal = self.generation();
        self.desk.link.publish(|status| status.is_running = is_running);
    }

    /// One slice of running, stepping or travel. Returns how long there is nothing to do.
    fn work(&mut self) -> sim::Result<Duration> {
        let mut patience = self.set_goal();
        let Some(workspace) = &mut self.workspace else { return Ok(Duration::MAX) };
        let comparison = &mut workspace.comparison;
        let generation = comparison.generation();
        let is_waited_for =
            self.last_shown.elapsed() >= LONGEST_UNSHOWN && !self.desk.pending.is_empty();
        if !comparison.has_arrived()
            || (generation < self.goal
                && (self.clock.is_none() || !is_waited_for || self.preparing.is_some()))
        {
            let is_due =
                self.goal.saturating_sub(generation) <= 2 || Instant::now() >= self.reading.1;
            if self.desk.presenter.wishes().look.plots && comparison.has_arrived() && is_due {
                comparison.ask_for_reading()?;
                self.reading.0 = Some(Instant::now());
            }
            let goal = self
                .desk
                .presenter
                .awaited_generation(generation)
                .unwrap_or(self.goal)
                .min(self.goal);
            let only_pane = (comparison.panes().len() == 1).then_some(0);
            comparison.advance_briefly(goal, &mut Job::unannounced(&mut self.desk, only_pane))?;
            if let Some(asked) = self.reading.0.take_if(|_| !comparison.awaits_reading()) {
                self.reading.1 = asked + READING_SHARE * asked.elapsed();
            }
            patience = Duration::ZERO;
        }
        if !comparison.has_arrived() {
            return self.show_travel().map(|()| Duration::ZERO);
        }
        if self.travel.take().is_some() {
            self.desk.link.publish(|status| status.job = None);
        }
        let load = match &self.clock {
            _ if comparison.generation() < self.goal => Load::Full,
            Some(_) => Load::Light,
            None => Load::Resting,
        };
        patience = patience.min(self.desk.presenter.refresh(workspace, load, &self.desk.link)?);
        self.last_shown = Instant::now();
        let is_settled =
            self.desk.pending.is_empty() && (self.clock.is_some() || load == Load::Resting);
        if is_settled && self.desk.link.shared.lock().status.obeyed != self.desk.received {
            self.desk.link.publish(|status| status.obeyed = self.desk.received);
        }
        Ok(patience)
    }

    /// Moves the goal on as the clock says. Returns how long until it next does.
    fn set_goal(&mut self) -> Duration {
        let (generation, presenter) = (self.generation(), &self.desk.presenter);
        let (speed, quantum) = (presenter.wishes().speed, presenter.quantum());
        let is_due = |clock: &&mut Clock| generation >= self.goal || speed != clock.speed();
        match self
            .clock
            .as_mut()
            .filter(is_due)
            .map(|clock| clock.tick(Instant::now(), speed, quantum))
        {
            Some(Tick::Advance(due)) => self.goal = (generation + due).next_multiple_of(quantum),
            Some(Tick::Wait(time)) => {
                self.goal = generation;
                return time;
            }
            None => {}
        }
        Duration::MAX
    }

    fn show_travel(&mut self) -> sim::Result<()> {
        let travel = self.travel.filter(|travel| travel.began.elapsed() > UNNOTICED_TRAVEL);
        let Some((Travel { from, .. }, Workspace { comparison, .. })) =
            travel.zip(self.workspace.as_mut())
        else {
            return Ok(());
        };
        let (now, to) = (comparison.slowest_generation(), comparison.generation());
        let text = format!("Replaying to generation {}", grouped(to));
        let share = now.saturating_sub(from) as f32 / to.saturating_sub(from).max(1) as f32;
        let progress = Some(Progress::cancellable(text, Some(share)));
        if self.last_shown.elapsed() > UNNOTICED_TRAVEL / 2 {
            self.last_shown = Instant::now();
            self.desk.link.publish(|status| status.job = progress);
        }
        self.desk.presenter.glimpse(0, &mut comparison.panes_mut()[0].simulation, &self.desk.link)
    }

    fn obey(&mut self, command: Command) -> sim::Result<()> {
        let Some(workspace) = &mut self.workspace else { return self.open(command) };
        if command.pane() >= workspace.comparison.panes().len() {
            return Ok(());
        }
        let (link, generation) = (&self.desk.link, workspace.comparison.generation());
        let keeps_verdict = matches!(command, Command::Pause | Command::Copy { .. });
        if !keeps_verdict {
            link.publish(|status| (status.verdict, status.pane_verdicts) = (None, Vec::new()));
        }
        let announce = |text: &str| link.publish(|status| status.job = Some(Progress::busy(text)));
        let pauses = match &command {
            Command::Change(Change::Load(recipe)) => recipe.file.is_some(),
            Command::Change(change) => matches!(change, Change::Reset | Change::Blank),
            Command::Recover(_) | Command::SetEngine(_) | Command::Run | Command::Copy { .. } => {
                false
            }
            _ => true,
        };
        let (mut steps, gpu) = (0, self.engines.gpu.clone());
        let outcome = match command {
            Command::Recover(_) => Ok(()),
            Command::Change(change) => {
                if matches!(
                    change,
                    Change::Load(_)
                        | Change::Size(_)
                        | Change::Soup { .. }
                        | Change::AddPane { .. }
                ) {
                    announce("Making the world");
                }
                let is_new_law = matches!(
                    change,
                    Change::Rule { .. } | Change::Preset { .. } | Change::Edges { .. }
                );
                workspace.change(change).inspect(|()| {
                    if is_new_law && workspace.comparison.generation() > workspace.comparison.first_generation() {
                        let words = format!("changed at generation {}, keeping the cells. Reset goes back to the start", grouped(generation));
                        link.publish(|status| status.verdict = Some(Note::new(Tone::Neutral, words)));
                    }
                })
            }
            Command::Undo => workspace.undo(),
            Command::Redo => workspace.redo(),
            Command::SetEngine(engine) => {
                announce("Moving the world");
                let backend = self.engines.backend(engine);
                workspace.comparison.move_to(&backend).map(|()| {
                    self.backend = backend;
                    link.publish(|status| status.engine = engine);
                })
            }
            Command::Run => {
                self.clock = Some(Clock::new(Instant::now()));
                Ok(())
            }
            Command::Pause => workspace.comparison.stop_short(),
            Command::Step => {
                steps = self.clock.is_none().into();
                Ok(())
            }
            Command::StepBack => workspace.comparison.set_out_for(generation.saturating_sub(1)),
            Command::GoToGeneration(generation) => workspace.comparison.set_out_for(generation),
            Command::Copy { pane, area } => {
                let simulation = &mut workspace.comparison.panes_mut()[pane].simulation;
                let text = simulation
                    .clip(area)
                    .map(|clip| format::clip_to_text(&clip, simulation.spec().rule));
                // A cut must not go on to clear what it could not copy.
                text.map(|text| link.publish(|status| status.copied = Some(text)))
                    .inspect_err(|_| self.desk.pending.clear())
            }
            Command::RunUntilStable => self.run_job(jobs::run_until_stable),
            Command::SavePicture { pane, path, palette } => self.run_job(|workspace, desk| {
                let simulation = &mut workspace.comparison.panes_mut()[pane].simulation;
                let saved = crate::record::save_picture(&gpu, simulation, palette, &path);
                jobs::conclude(desk, &path, saved.map(|()| String::new()))
            }),
            Command::Record(plan) => {
                self.run_job(|workspace, desk| jobs::record(workspace, desk, &gpu, &plan))
            }
            Command::Check { pane } => {
                self.run_job(|workspace, desk| jobs::check(workspace, desk, pane))
            }
            Command::Save { pane, target } => {
                self.run_job(|workspace, desk| jobs::save(workspace, desk, pane, &target))
            }
        };
        self.clock.take_if(|_| pauses);
        self.after_command();
        self.goal += steps;
        outcome
    }

    /// Only a world, or a way back to one, means anything while there is none.
    fn open(&mut self, command: Command) -> sim::Result<()> {
        let recoverable = match command {
            Command::Recover(recoverable) => *recoverable,
            Command::Change(Change::Load(recipe)) => Recoverable::new(recipe)?,
            Command::Change(_) => Recoverable::new(Default::default())?,
            _ => return Ok(()),
        };
        self.desk.link.publish(|status| status.job = Some(Progress::busy("Making the world")));
        self.workspace = Some(Workspace::open(&self.backend, recoverable)?);
        self.after_command();
        Ok(())
    }

    fn after_command(&mut self) {
        let Some(Workspace { comparison, undo, .. }) = &self.workspace else { return };
        self.goal = comparison.generation();
        let from = comparison.slowest_generation();
        self.travel = (!comparison.has_arrived()).then(|| Travel { began: Instant::now(), from });
        self.desk.presenter.forget_pictures();
        self.desk.link.publish(|status| {
            (status.job, status.is_running) = (None, self.clock.is_some());
            (status.can_undo, status.can_redo) = (undo.can_undo(), undo.can_redo());
            status.has_unsaved_drawing = undo.has_unsaved_drawing;
        });
    }

    fn run_job(
        &mut self,
        job: impl FnOnce(&mut Workspace, &mut Desk) -> sim::Result<Verdicts>,
    ) -> sim::Result<()> {
        self.set_running(false);
        let Some(workspace) = &mut self.workspace else { return Ok(()) };
        let Verdicts { overall, panes } = match job(workspace, &mut self.desk) {
            Ok(verdicts) => verdicts,
            Err(SimError::Cancelled) => {
                let generation = grouped(workspace.comparison.generation());
                Note::new(Tone::Neutral, format_args!("cancelled at generation {generation}"))
                    .into()
            }
            Err(error @ SimError::Mismatch(_)) => Note::new(Tone::Bad, error).into(),
            Err(error) => return Err(error),
        };
        if workspace.comparison.has_arrived() {
            self.desk.presenter.forget_pictures();
            self.desk.presenter.refresh(workspace, Load::Resting, &self.desk.link)?;
        }
        self.desk
            .link
            .publish(|status| (status.verdict, status.pane_verdicts) = (Some(overall), panes));
        Ok(())
    }
}
