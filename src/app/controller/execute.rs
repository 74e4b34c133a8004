//! The execution of commands.

use std::sync::Arc;
use std::time::Instant;

use super::mailbox::Mailbox;
use super::mode::Trigger;
use super::pacing::SimulationLoad;
use super::run_loop::{Controller, ControllerFault};
use super::session::Session;
use super::tasks::{self, FinishedTask, TaskReport};
use super::workspace::Workspace;
use super::{
    Change, Command, ControllerEvent, JobProgress, Notice, SavedWorkspace, Severity, Task,
    WorldSetup,
};
use crate::sim::{self, Edit, Error, PaneId};
use crate::words::grouped;
use crate::world::Area;

impl Controller {
    /// Runs one command. After a fault the command is unfinished and has had no effect, so the next
    /// controller can retry it.
    pub(crate) fn execute(
        &mut self,
        command: Command,
        now: Instant,
    ) -> Result<(), ControllerFault> {
        let effects = command.effects();
        self.mailbox.publish(|status| {
            status.job = effects.busy_text.map(JobProgress::busy);
            if !effects.keeps_verdicts {
                status.verdict = None;
                // Tasks other than "Run until stable" do not change the worlds.
                if matches!(command, Command::Job(Task::RunUntilStable))
                    || !matches!(command, Command::Job(_))
                {
                    status.pane_verdicts.clear();
                }
                status.is_census_current &=
                    matches!(&command, Command::Job(task) if task.output().is_some());
            }
        });
        let Some(session) = self.session.take() else {
            return self.execute_with_no_world(command, now);
        };
        let trigger = match command {
            Command::Job(task) => {
                let job = tasks::spawn(task, session, self.engines.clone(), self.mailbox.clone());
                self.transition(Trigger::Started(job), now);
                return Ok(());
            }
            Command::Run => Trigger::Run,
            Command::Step(steps @ 0..) => Trigger::Step(steps.cast_unsigned()),
            _ if effects.keeps_running => Trigger::Changed,
            _ => Trigger::Stopped,
        };
        self.session.insert(session).presenter.invalidate_pictures();
        let is_seek = matches!(command, Command::Step(_) | Command::GoToGeneration(_));
        if let Err(error) = self.run_command(command) {
            self.report(&error)?;
            if is_seek {
                self.mailbox.drop_dependent_commands();
            }
        }
        self.transition(trigger, now);
        self.mailbox.finish();
        self.reopen_if_broken(now)
    }

    /// Runs a command while no world is open. A command that loads a world replaces the saved
    /// workspace, and any other command tries to reopen it.
    fn execute_with_no_world(
        &mut self,
        command: Command,
        now: Instant,
    ) -> Result<(), ControllerFault> {
        let saved = self.close();
        let wanted = match &command {
            Command::Change(Change::Load(setup)) => {
                SavedWorkspace::new(setup.clone(), saved.clone()).map(Some)
            }
            Command::Change(Change::Blank | Change::Size(_)) => {
                SavedWorkspace::new(WorldSetup::default(), saved.clone()).map(Some)
            }
            _ => Ok(saved.clone()),
        };
        if let Err(error) = wanted.and_then(|it| it.map_or(Ok(()), |it| self.open(it, now))) {
            self.report(&error)?;
        }
        if self.session.is_none() {
            self.enter_empty_mode(saved, now);
        }
        if let Some(path) = command.output() {
            self.mailbox.send_event(ControllerEvent::write_failed(path, "no world was open"));
        }
        self.mailbox.finish();
        Ok(())
    }

    /// Rebuilds the worlds if a change and its rollback both failed, which leaves the cells
    /// invalid.
    fn reopen_if_broken(&mut self, now: Instant) -> Result<(), ControllerFault> {
        if self.session.as_ref().is_none_or(|session| session.workspace.is_consistent()) {
            return Ok(());
        }
        let saved = self.close();
        self.transition(Trigger::Closed(saved.map(Box::new)), now);
        self.execute_with_no_world(Command::Reopen, now)
    }

    fn run_command(&mut self, command: Command) -> sim::Result<()> {
        let (Some(Session { workspace, .. }), mailbox) = (&mut self.session, &self.mailbox) else {
            return Ok(());
        };
        match command {
            Command::Reopen | Command::Run | Command::Step(0..) | Command::Job(_) => Ok(()),
            Command::Change(change) => change_and_notify(workspace, mailbox, change),
            Command::Undo => workspace.undo(),
            Command::Redo => workspace.redo(),
            Command::ReturnToDrawing => workspace.return_to_drawing(),
            Command::SetEngine(setting) => {
                workspace.set_engine(setting)?;
                mailbox.publish(|status| status.engine_setting = setting);
                Ok(())
            }
            Command::Pause | Command::Cancel => workspace.comparison.stop_early(),
            Command::Step(back) => {
                workspace.seek(workspace.comparison.generation().saturating_add_signed(back))
            }
            Command::GoToGeneration(generation) => workspace.seek(generation),
            Command::Copy { pane, area } => copy(workspace, mailbox, pane, area),
            Command::Cut { pane, area } => {
                copy(workspace, mailbox, pane, area)?;
                workspace.change(Change::Edit(Edit::Clear(area)))
            }
            Command::FindLife { pane } => {
                let found = workspace.simulation_of(pane)?.bounds()?;
                let nothing =
                    ControllerEvent::Notice(Notice::new(Severity::Info, "there are no live cells"));
                mailbox.send_event(found.map_or(nothing, ControllerEvent::FoundLife));
                Ok(())
            }
            Command::Shrink { pane, selection, is_everything } => {
                let simulation = workspace.simulation_of(pane)?;
                let within = if is_everything { simulation.extent_with_room()? } else { selection };
                mailbox.send_event(match simulation.live_bounds_within(within)? {
                    Some(to) => ControllerEvent::Shrunk { from: selection, to },
                    None if is_everything => return Ok(()),
                    None => ControllerEvent::Notice(Notice::new(
                        Severity::Info,
                        "the selection has no live cells",
                    )),
                });
                Ok(())
            }
        }
    }

    /// Takes the session back from a finished task, refreshes the pictures, and publishes the
    /// result.
    pub(crate) fn finish_task(
        &mut self,
        FinishedTask { task, session, outcome }: FinishedTask,
        now: Instant,
    ) -> Result<(), ControllerFault> {
        self.session.insert(session).presenter.invalidate_pictures();
        self.transition(Trigger::Stopped, now);
        let outcome = outcome.map_err(ControllerFault)?;
        if outcome.is_err() {
            self.check_device()?;
        }
        let verdicts = match (outcome, task.output()) {
            (Ok(verdicts), _) => Some(verdicts),
            // The task stays unfinished, so that the next controller retries it.
            (Err(Error::Cancelled), _) if self.mailbox.must_quit() => return Ok(()),
            (Err(Error::Cancelled), None) => {
                Some(TaskReport::cancelled_at(self.position().generation))
            }
            (Err(error @ (Error::Mismatch(_) | Error::UnlikeReplay(_))), _) => {
                Some(Notice::new(Severity::Error, error).into())
            }
            (Err(error), Some(path)) => {
                let is_cancelled = matches!(error, Error::Cancelled);
                self.mailbox.send_event(if is_cancelled {
                    ControllerEvent::write_cancelled(path)
                } else {
                    ControllerEvent::write_failed(path, error)
                });
                None
            }
            (Err(error), None) => {
                self.report(&error)?;
                self.roll_back(now);
                None
            }
        };
        // The commands that cancelled the task are discarded. They would otherwise also stop the
        // replay that brings the panes to one generation.
        while self
            .mailbox
            .take_if(|next| matches!(next, Command::Pause | Command::Cancel))
            .is_some()
        {}
        self.mailbox.finish();
        let has_arrived = self.position().has_arrived();
        if let Some(session) =
            self.session.as_mut().filter(|it| has_arrived && it.workspace.is_consistent())
        {
            // Any error recurs in the next turn, which reports it.
            session.show(SimulationLoad::Idle).ok();
        }
        if let Some(TaskReport { overall, panes, censuses }) = verdicts {
            self.mailbox.publish(|status| {
                status.set_verdict(overall);
                if !panes.is_empty() {
                    status.pane_verdicts = panes;
                }
                status.is_census_current |= censuses.is_some();
                status.censuses = censuses.or(status.censuses.take());
            });
        }
        self.reopen_if_broken(now)
    }
}

/// Applies a change, and notifies the user of any side effect that may be unexpected.
fn change_and_notify(
    workspace: &mut Workspace,
    mailbox: &Mailbox,
    change: Change,
) -> sim::Result<()> {
    let Workspace { comparison, origin, .. } = &*workspace;
    let (edits, origin, had_future) = (
        comparison.edits_from(0),
        origin.clone(),
        comparison.furthest_generation() > comparison.generation(),
    );
    let is_new_rule =
        matches!(change, Change::Rule { .. } | Change::Preset { .. } | Change::Edges { .. });
    let is_edit = matches!(change, Change::Edit(_) | Change::Stroke(_) | Change::Move(_));
    let replaces_file = matches!(change, Change::Soup { .. }) && origin.file.is_some();
    workspace.change(change)?;

    let comparison = &workspace.comparison;
    let generation = grouped(comparison.generation());
    let is_drawing_kept = !Arc::ptr_eq(&origin, &workspace.origin) && workspace.origin.is_drawing();
    let message = match () {
        () if had_future && (is_edit || is_new_rule) => {
            format!("the timeline now ends at {generation}. Undo restores the later generations")
        }
        () if is_new_rule && comparison.generation() > comparison.first_generation() => {
            format!(
                "changed at generation {generation}, keeping the cells. Reset goes back to the start"
            )
        }
        () if comparison.edits_from(0) < edits && !is_drawing_kept => {
            "some of your edits were discarded. Undo restores them".to_owned()
        }
        () if replaces_file => "a soup has replaced the pattern. Undo restores it".to_owned(),
        () => return Ok(()),
    };
    mailbox.publish(|status| status.set_verdict(Notice::new(Severity::Info, message)));
    Ok(())
}

fn copy(workspace: &mut Workspace, mailbox: &Mailbox, pane: PaneId, area: Area) -> sim::Result<()> {
    mailbox.send_event(ControllerEvent::Copied(
        workspace.simulation_of(pane)?.selection(area)?.into_text(),
    ));
    Ok(())
}
