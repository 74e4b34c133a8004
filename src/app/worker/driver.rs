//! The worker's loop: obey commands, run a slice, refresh what is shown.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::clock::{Clock, Tick};
use super::desk::{Desk, Link};
use super::jobs::Job;
use super::pacing::Load;
use super::preparer::Preparer;
use super::presenter::Presenter;
use super::workspace::{Recoverable, Workspace};
use super::{Command, Note, Progress, Tone};
use crate::app::engines::{EngineKind, Engines};
use crate::engine::Backend;
use crate::sim::{self, SimError};
use crate::words::grouped;
use crate::world::Spec;

/// Travel to another generation that takes longer is shown, and can be cut short.
const UNNOTICED_TRAVEL: Duration = Duration::from_millis(200);
/// With commands waiting, the window still gets a picture this often.
const LONGEST_UNSHOWN: Duration = Duration::from_millis(40);
/// Flat out, readings for the plots take about one part in this many of the time.
const READING_SHARE: u32 = 16;

pub struct Driver {
    pub engines: Engines,
    pub backend: Backend,
    pub desk: Desk,
    pub workspace: Option<Workspace>,
    /// Work that there was no room to take up after a fault.
    pub stranded: Option<Recoverable>,
    /// Present while running.
    pub clock: Option<Clock>,
    /// The generation to advance to.
    pub goal: u64,
    travel: Option<Travel>,
    preparer: Preparer,
    last_shown: Instant,
    /// When the reading for the plots that is under way was asked for.
    reading_since: Option<Instant>,
    next_reading: Instant,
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
        stranded: None,
        preparer: Preparer::default(),
        last_shown: now,
        reading_since: None,
        next_reading: now,
    };
    // Even after a panic, the scripts are whole and the user's work can be replayed from them.
    catch_unwind(AssertUnwindSafe(|| driver.serve())).ok();
    driver.workspace.take().map(Workspace::close).or(driver.stranded.take())
}

impl Driver {
    fn serve(&mut self) {
        let mut patience = Duration::MAX;
        while !self.desk.must_quit {
            self.desk.listen(patience);
            let command = self.next_command();
            let was_working = command.is_none();
            let outcome = match command {
                Some(command) => self.obey(command).map(|()| Duration::ZERO),
                None => self.work(),
            };
            patience = match outcome {
                Ok(patience) => patience,
                Err(_) if self.engines.gpu.health().is_err() => return,
                // A refused command leaves the worlds running, but failed work is not tried unasked.
                Err(error) => {
                    self.clock.take_if(|_| was_working);
                    self.report(&error);
                    if was_working { Duration::MAX } else { Duration::ZERO }
                }
            };
            if !self.desk.pending.is_empty() {
                patience = patience.min(Duration::from_millis(2));
            }
        }
    }

    /// Tells the user why.
    fn report(&mut self, error: &SimError) {
        let notice = Some(Note::new(Tone::Bad, error));
        let (obeyed, is_idle) = (self.desk.received, self.desk.pending.is_empty());
        self.goal = self.generation();
        // Whatever failed may fail again, and no command must be left waiting for it.
        self.last_shown = Instant::now();
        self.desk.link.publish(|status| {
            (status.job, status.notice, status.is_running) = (None, notice, self.clock.is_some());
            status.obeyed = if is_idle { obeyed } else { status.obeyed };
        });
    }

    pub fn generation(&self) -> u64 {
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
            Some(travel) if travel.began.elapsed() < UNNOTICED_TRAVEL => false,
            Some(_) => command.can_interrupt_travel() || self.desk.is_told_to_stop(),
            None if matches!(command, Command::Pause | Command::Cancel) => true,
            None if is_stepping && self.desk.is_told_to_stop() => true,
            None => {
                comparison.has_arrived()
                    && !is_stepping
                    && self.last_shown.elapsed() < LONGEST_UNSHOWN
            }
        };
        let new_spec = (command.new_rule().zip(comparison.panes().get(command.pane())))
            .map(|(rule, pane)| Spec { rule, ..pane.simulation.spec() })
            .filter(|_| self.clock.is_some() && !self.desk.is_told_to_stop());
        if !new_spec.is_none_or(|spec| self.preparer.is_ready_for(spec, &self.backend)) || !is_ready
        {
            return None;
        }
        if self.desk.is_told_to_stop()
            && (self.travel.is_some() || is_stepping)
            && !command.can_interrupt_travel()
        {
            // The journey ends here, and what was waiting for it is then done where the panes are.
            return Some(Command::Pause);
        }
        self.desk.pending.pop_front()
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
            || (generation < self.goal && (self.clock.is_none() || !is_waited_for))
        {
            let is_due =
                self.goal.saturating_sub(generation) <= 2 || Instant::now() >= self.next_reading;
            if self.desk.presenter.wishes().look.plots && comparison.has_arrived() && is_due {
                comparison.ask_for_reading()?;
                self.reading_since = Some(Instant::now());
            }
            let goal = self
                .desk
                .presenter
                .awaited_generation(generation)
                .unwrap_or(self.goal)
                .min(self.goal);
            let only_pane = (comparison.panes().len() == 1).then_some(0);
            comparison.advance_briefly(goal, &mut Job::unannounced(&mut self.desk, only_pane))?;
            if let Some(asked) = self.reading_since.take_if(|_| !comparison.awaits_reading()) {
                self.next_reading = asked + READING_SHARE * asked.elapsed();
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

    /// Takes stock after a command.
    pub fn catch_up(&mut self) {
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
}
