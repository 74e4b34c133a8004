//! The controller's main loop. Each turn runs one command, or one time slice of the current mode.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clock::Tick;
use super::mailbox::Mailbox;
use super::mode::{Mode, Position, REPLAY_PROGRESS_DELAY, Trigger};
use super::pacing::SimulationLoad;
use super::presenter::Presenter;
use super::session::Session;
use super::workspace::Workspace;
use super::{Change, Command, ControllerEvent, JobProgress, Notice, SavedWorkspace, Severity};
use crate::app::engines::{EngineKind, Engines};
use crate::app::job::{Job, JobUpdate};
use crate::device::catch_panics;
use crate::sim::{self, Error};
use crate::words::grouped;
use crate::world::Spec;

/// The longest time that queued commands may delay a refresh of the pictures.
const MAX_REFRESH_DELAY: Duration = Duration::from_millis(40);
/// The interval for rechecking a queued command that cannot run yet.
const COMMAND_POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The state of the controller's thread.
pub(crate) struct Controller {
    pub engines: Engines,
    pub mailbox: Arc<Mailbox>,
    /// This is `None` while no world is open, and while a task owns the session.
    pub session: Option<Session>,
    mode: Mode,
    /// The job that compiles the kernels for a queued change of rule. It is `None` once finished.
    compiling: Option<Job<()>>,
    /// The spec that the latest such job was started for.
    compiled_spec: Option<Spec>,
    last_shown: Instant,
}

/// An error that stops the controller. The window then starts another one on a new device.
pub(crate) struct ControllerFault(pub String);

impl Controller {
    pub(crate) fn new(
        engines: Engines,
        mailbox: Arc<Mailbox>,
        saved: Option<SavedWorkspace>,
    ) -> Self {
        Self {
            engines,
            mailbox,
            session: None,
            mode: Mode::Empty { saved: saved.map(Box::new) },
            compiling: None,
            compiled_spec: None,
            last_shown: Instant::now(),
        }
    }

    /// Runs until a quit request or a fault, and returns the saved workspace. The edit logs remain
    /// valid after a panic, so the user's work can always be replayed.
    pub(crate) fn run(mut self) -> Option<SavedWorkspace> {
        let outcome = catch_panics(|| {
            while !self.mailbox.must_quit() || matches!(self.mode, Mode::Working(_)) {
                let timeout = self.turn(Instant::now())?;
                self.mailbox.wait(timeout);
            }
            Ok(())
        });
        let saved = self.close();
        self.mailbox.mark_stopped(
            outcome.map_or_else(Some, |it| it.err().map(|ControllerFault(cause)| cause)),
        );
        saved
    }

    /// Runs one turn of the loop. Returns how long to wait for a notification before the next.
    fn turn(&mut self, now: Instant) -> Result<Duration, ControllerFault> {
        if let Mode::Working(job) = &self.mode {
            if self.mailbox.must_cancel_task() {
                job.cancel();
            }
            return match job.poll() {
                Some(JobUpdate::Finished(task)) => {
                    self.finish_task(task, now).map(|()| Duration::ZERO)
                }
                Some(JobUpdate::Panicked(panic)) => Err(ControllerFault(panic.0)),
                None => Ok(Duration::MAX),
            };
        }
        self.session.iter_mut().for_each(|session| session.presenter.update_settings());
        if let Some(command) = self.next_command(now) {
            return self.execute(command, now).map(|()| Duration::ZERO);
        }
        let timeout = match self.work(now) {
            Ok(timeout) => timeout,
            Err(error) => {
                self.report(&error)?;
                self.roll_back(now);
                // Failed work is not retried until the user asks for it again.
                if matches!(self.mode, Mode::Replaying { .. }) {
                    return Ok(Duration::ZERO);
                }
                self.mailbox.mark_up_to_date();
                Duration::MAX
            }
        };
        Ok(if self.mailbox.has_commands() { timeout.min(COMMAND_POLL_INTERVAL) } else { timeout })
    }

    pub(crate) fn position(&self) -> Position {
        let comparison = self.session.as_ref().map(|session| &session.workspace.comparison);
        let position = comparison
            .map(|it| Position { generation: it.generation(), slowest: it.slowest_generation() });
        position.unwrap_or_default()
    }

    /// Changes the mode, and publishes the status unless a slice has left the mode unchanged.
    pub(crate) fn transition(&mut self, trigger: Trigger, now: Instant) {
        let (is_slice, before) =
            (matches!(trigger, Trigger::Advanced), std::mem::discriminant(&self.mode));
        self.mode = std::mem::take(&mut self.mode).after(trigger, self.position(), now);
        if is_slice && std::mem::discriminant(&self.mode) == before {
            return;
        }
        self.mailbox.publish(|status| {
            status.is_running = self.mode.is_running();
            status.job.take_if(|_| !matches!(self.mode, Mode::Working(_)));
            if let Some(Session { workspace: Workspace { undo, comparison, .. }, .. }) =
                &self.session
            {
                status.can_undo = status.is_running || undo.can_undo(comparison.generation());
                status.can_redo = undo.can_redo();
                status.drawings.clone_from(&undo.drawings);
                status.engine = EngineKind::of(&comparison.panes()[0].simulation.active_backend());
            }
        });
    }

    /// Takes the next command, if the current mode accepts it.
    fn next_command(&mut self, now: Instant) -> Option<Command> {
        let is_ready = self.position().has_arrived() && now < self.last_shown + MAX_REFRESH_DELAY;
        let Self { mode, session, compiling, compiled_spec, mailbox, .. } = self;
        compiling.take_if(|job| job.poll().is_some());
        let has_cancel = mailbox.has_cancel();
        // Running worlds keep their rule until the kernels for the next one are compiled.
        let mut is_prepared = |command: &Command| match (command, session.as_ref()) {
            (
                &Command::Change(Change::Rule { pane, rule } | Change::Preset { pane, rule }),
                Some(session),
            ) if mode.is_running() && !has_cancel => {
                let Ok(spec) = session.workspace.spec_of(pane) else { return true };
                let spec = Spec { rule, ..spec };
                if compiling.is_none() && compiled_spec.replace(spec) != Some(spec) {
                    let backend = session.workspace.comparison.backend().clone();
                    // An error is ignored here, because it recurs when the rule is applied.
                    let wake = mailbox.controller_waker();
                    *compiling = Some(Job::spawn(wake, move |_, _| _ = backend.prepare(spec)));
                }
                compiling.is_none()
            }
            _ => true,
        };
        let command =
            mailbox.take_if(|command| is_prepared(command) && mode.accepts(command, is_ready, now));
        // A queued cancellation pauses at once. The commands ahead of it then run at the generation
        // where the panes stopped.
        command.or((has_cancel && mode.is_interruptible(now)).then_some(Command::Pause))
    }

    /// Runs, steps or replays for one time slice. Returns how long to wait before the next.
    fn work(&mut self, now: Instant) -> sim::Result<Duration> {
        let at = self.position();
        let Some(session) = &mut self.session else {
            self.mailbox.mark_up_to_date();
            return Ok(Duration::MAX);
        };
        let mut timeout = Duration::MAX;
        if let Mode::Running { clock, goal } = &mut self.mode {
            let (speed, stride) = (session.presenter.settings().speed, session.presenter.stride());
            if at.generation >= *goal || speed != clock.speed() {
                let panes = session.workspace.comparison.panes();
                match clock.tick(
                    now,
                    speed,
                    panes.iter().all(|it| it.simulation.is_sparse()),
                    stride,
                ) {
                    Tick::Advance(due) => {
                        *goal = (at.generation + due)
                            .next_multiple_of(stride)
                            .min(crate::format::MAX_GENERATION)
                    }
                    Tick::Wait(time) => (*goal, timeout) = (at.generation, time),
                }
            }
        }
        let goal = self.mode.goal().max(at.generation);
        let must_yield = self.mode.is_running()
            && now >= self.last_shown + MAX_REFRESH_DELAY
            && self.mailbox.has_commands();
        if !at.has_arrived() || (at.generation < goal && !must_yield) {
            session.advance(goal, &self.mailbox, now)?;
            self.transition(Trigger::Advanced, now);
            timeout = Duration::ZERO;
        }
        Ok(timeout.min(self.show(now)?))
    }

    /// Refreshes the pictures or the replay's progress. Returns how long to wait before calling
    /// again.
    fn show(&mut self, now: Instant) -> sim::Result<Duration> {
        let at = self.position();
        let Some(session) = &mut self.session else { return Ok(Duration::MAX) };
        let load = match self.mode {
            Mode::Replaying { from, .. } if self.mode.is_interruptible(now) => {
                if now > self.last_shown + REPLAY_PROGRESS_DELAY / 2 {
                    self.last_shown = now;
                    let text = format!("Replaying to generation {}", grouped(at.generation));
                    let panes = session.workspace.comparison.panes();
                    let done: f32 = panes
                        .iter()
                        .map(|pane| pane.simulation.generation().saturating_sub(from) as f32)
                        .sum();
                    let fraction = done
                        / panes.len() as f32
                        / at.generation.saturating_sub(from).max(1) as f32;
                    self.mailbox.publish(|status| {
                        status.job = Some(JobProgress::cancellable(text, Some(fraction)))
                    });
                }
                let first = &mut session.workspace.comparison.panes_mut()[0];
                return session
                    .presenter
                    .refresh_pane(0, &mut first.simulation)
                    .map(|()| Duration::ZERO);
            }
            _ if !at.has_arrived() => return Ok(Duration::ZERO),
            _ if at.generation < self.mode.goal() => SimulationLoad::Full,
            Mode::Running { .. } => SimulationLoad::Light,
            _ => SimulationLoad::Idle,
        };
        let timeout = session.show(load)?;
        self.last_shown = Instant::now();
        if !matches!(self.mode, Mode::Stepping { .. }) {
            self.mailbox.mark_up_to_date();
        }
        Ok(timeout)
    }

    /// Reports an error to the user, or returns a fault if the device has failed.
    pub(crate) fn report(&self, error: &Error) -> Result<(), ControllerFault> {
        self.check_device()?;
        self.mailbox.send_event(ControllerEvent::Notice(Notice::new(Severity::Error, error)));
        Ok(())
    }

    pub(crate) fn check_device(&self) -> Result<(), ControllerFault> {
        self.engines.gpu.health().map_err(|fault| ControllerFault(fault.to_string()))
    }

    /// After failed work, returns the panes to the last generation that all of them reached. If
    /// that also fails, it closes the worlds and keeps only their saved workspace.
    pub(crate) fn roll_back(&mut self, now: Instant) {
        if matches!(self.mode, Mode::Stepping { .. } | Mode::Replaying { .. }) {
            self.mailbox.drop_dependent_commands();
        }
        self.last_shown = Instant::now();
        let slowest = self.position().slowest;
        let is_first_failure = !matches!(self.mode, Mode::Replaying { follows_failure: true, .. });
        let workspace = self.session.as_mut().map(|session| &mut session.workspace);
        if is_first_failure
            && workspace.is_some_and(|it| it.is_consistent() && it.seek(slowest).is_ok())
        {
            return self.transition(Trigger::Failed, now);
        }
        let saved = self.close();
        self.enter_empty_mode(saved, now);
    }

    /// Frees the worlds, and returns the state needed to rebuild them.
    pub(crate) fn close(&mut self) -> Option<SavedWorkspace> {
        match (self.session.take(), &mut self.mode) {
            // The queued commands expect the generation at which the steps end.
            (Some(session), &mut Mode::Stepping { goal }) => {
                Some(session.workspace.close().at(goal))
            }
            (Some(session), _) => Some(session.workspace.close()),
            (None, Mode::Empty { saved }) => saved.as_deref().cloned(),
            (None, _) => None,
        }
    }

    pub(crate) fn open(&mut self, wanted: SavedWorkspace, now: Instant) -> sim::Result<()> {
        let setting = self.mailbox.update(|status| status.engine_setting);
        let presenter = Presenter::new(&self.engines, self.mailbox.clone());
        self.session = Some(Session::new(
            Workspace::open(self.engines.clone(), setting, wanted)?,
            presenter,
            &self.engines.cpu,
        ));
        self.transition(Trigger::Stopped, now);
        Ok(())
    }

    pub(crate) fn enter_empty_mode(&mut self, saved: Option<SavedWorkspace>, now: Instant) {
        self.mailbox.update(|status| status.shown = None);
        self.transition(Trigger::Closed(saved.map(Box::new)), now);
    }
}
