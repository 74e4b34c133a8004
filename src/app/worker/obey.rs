//! What each command does.

use std::sync::Arc;
use std::time::Instant;

use super::clock::Clock;
use super::desk::Desk;
use super::driver::Driver;
use super::jobs::{self, Verdicts};
use super::pacing::Load;
use super::workspace::{Recoverable, Workspace};
use super::{Change, Command, Note, Progress, Recipe, Source, Tone};
use crate::sim::{self, Edit, SimError};
use crate::words::grouped;
use crate::world::{Area, WorldReader};
use crate::{format, record};

impl Driver {
    pub fn obey(&mut self, command: Command) -> sim::Result<()> {
        let panes =
            self.workspace.as_ref().map_or(1, |workspace| workspace.comparison.panes().len());
        if command.pane() >= panes {
            return Ok(());
        }
        let was_running = self.clock.is_some();
        self.clock.take_if(|_| command.stops_running());
        self.desk.link.publish(|status| {
            (status.job, status.is_running) =
                (command.announcement().map(Progress::busy), self.clock.is_some());
            if !command.keeps_verdicts() {
                (status.verdict, status.pane_verdicts) = (None, Vec::new());
            }
        });
        let steps = match command {
            Command::Step(steps) if !was_running => steps.max(0).cast_unsigned(),
            _ => 0,
        };
        let outcome =
            if self.workspace.is_some() { self.carry_out(command) } else { self.open(command) };
        self.catch_up();
        self.goal += steps;
        outcome
    }

    /// Only a world, or a way back to one, means anything while there is none.
    fn open(&mut self, command: Command) -> sim::Result<()> {
        let recipe = match command {
            Command::Recover(recoverable) => {
                self.stranded = Some(*recoverable);
                None
            }
            Command::Change(Change::Load(recipe)) => Some(recipe),
            Command::Change(_) => Some(Recipe::default()),
            _ => return Ok(()),
        };
        let recoverable = match (self.stranded.clone(), recipe) {
            (Some(stranded), None) => stranded,
            (Some(stranded), Some(recipe)) => stranded.replaced_by(recipe)?,
            (None, recipe) => Recoverable::new(recipe.unwrap_or_default())?,
        };
        (self.workspace, self.stranded) =
            (Some(Workspace::open(&self.backend, recoverable)?), None);
        Ok(())
    }

    fn carry_out(&mut self, command: Command) -> sim::Result<()> {
        let Self { workspace: Some(workspace), desk, .. } = self else { return Ok(()) };
        let (comparison, gpu) = (&mut workspace.comparison, &self.engines.gpu);
        let job = match command {
            Command::Recover(_) | Command::Step(0..) => return Ok(()),
            Command::Change(change) => return change_and_tell(workspace, desk, change),
            Command::Undo => return workspace.undo(),
            Command::Redo => return workspace.redo(),
            Command::SetEngine(engine) => {
                let backend = self.engines.backend(engine);
                comparison.move_to(&backend)?;
                self.backend = backend;
                desk.link.publish(|status| status.engine = engine);
                return Ok(());
            }
            Command::Run => {
                self.clock = Some(Clock::new(Instant::now()));
                return Ok(());
            }
            Command::Pause | Command::Cancel => return comparison.stop_short(),
            Command::Step(back) => {
                return comparison.set_out_for(comparison.generation().saturating_add_signed(back));
            }
            Command::GoToGeneration(generation) => return comparison.set_out_for(generation),
            Command::Copy { pane, area } => return copy(workspace, desk, pane, area),
            Command::Cut { pane, area } => {
                copy(workspace, desk, pane, area)?;
                return workspace.change(Change::Edit(Edit::Clear(area)));
            }
            Command::FindLife { pane } => {
                let found = comparison.panes_mut()[pane]
                    .simulation
                    .reader(&mut sim::Unwatched)
                    .live_bounds()?;
                desk.link.publish(|status| match found {
                    Some(_) => status.life = found,
                    None => status.notice = Some(Note::new(Tone::Neutral, "nothing is alive")),
                });
                return Ok(());
            }
            Command::RunUntilStable => jobs::run_until_stable(workspace, desk),
            Command::Check { pane } => jobs::check(workspace, desk, pane),
            Command::Save { pane, target } => jobs::save(workspace, desk, pane, &target),
            Command::SavePicture { pane, path, palette } => {
                let saved = record::save_picture(
                    gpu,
                    &mut comparison.panes_mut()[pane].simulation,
                    palette,
                    &path,
                );
                jobs::conclude(desk, &path, saved.map(|()| String::new()))
            }
            Command::Record(plan) => jobs::record(workspace, desk, gpu, &plan),
        };
        deliver(workspace, desk, job)
    }
}

fn change_and_tell(workspace: &mut Workspace, desk: &Desk, change: Change) -> sim::Result<()> {
    let Workspace { comparison, origin, .. } = &*workspace;
    let (edits, origin, had_future) = (
        comparison.edit_count(),
        origin.clone(),
        comparison.furthest_generation() > comparison.generation(),
    );
    let is_new_law =
        matches!(change, Change::Rule { .. } | Change::Preset { .. } | Change::Edges { .. });
    let is_edit = matches!(change, Change::Edit(_) | Change::Continue(_));
    workspace.change(change)?;

    let comparison = &workspace.comparison;
    let generation = grouped(comparison.generation());
    let is_drawing_kept = !Arc::ptr_eq(&origin, &workspace.origin)
        && workspace.origin.file.as_ref().is_some_and(|file| file.source == Source::Drawing);
    let words = match () {
        () if had_future && (is_edit || is_new_law) => {
            format!("the timeline now ends at {generation}. Undo brings back what came after")
        }
        () if is_new_law && comparison.generation() > comparison.first_generation() => {
            format!(
                "changed at generation {generation}, keeping the cells. Reset goes back to the start"
            )
        }
        () if comparison.edit_count() < edits && !is_drawing_kept => {
            "that left out something that you drew. Undo brings it back".to_owned()
        }
        () => return Ok(()),
    };
    desk.link.publish(|status| status.verdict = Some(Note::new(Tone::Neutral, words)));
    Ok(())
}

fn copy(workspace: &mut Workspace, desk: &Desk, pane: usize, area: Area) -> sim::Result<()> {
    let simulation = &mut workspace.comparison.panes_mut()[pane].simulation;
    let text = format::clip_to_text(&simulation.clip(area)?, simulation.spec().rule);
    desk.link.publish(|status| status.copied = Some(text));
    Ok(())
}

/// Shows the worlds as a job left them, and then its verdicts.
fn deliver(
    workspace: &mut Workspace,
    desk: &mut Desk,
    job: sim::Result<Verdicts>,
) -> sim::Result<()> {
    let Verdicts { overall, panes } = match job {
        Ok(verdicts) => verdicts,
        Err(SimError::Cancelled) => {
            let generation = grouped(workspace.comparison.generation());
            Note::new(Tone::Neutral, format_args!("cancelled at generation {generation}")).into()
        }
        Err(error @ SimError::Mismatch(_)) => Note::new(Tone::Bad, error).into(),
        Err(error) => return Err(error),
    };
    if workspace.comparison.has_arrived() {
        desk.presenter.forget_pictures();
        desk.presenter.refresh(workspace, Load::Resting, &desk.link)?;
    }
    desk.link.publish(|status| (status.verdict, status.pane_verdicts) = (Some(overall), panes));
    Ok(())
}
