//! The open worlds, and undoable changes to them.

mod changes;

use std::sync::Arc;

use super::restore_point::RestorePoint;
use super::undo::{SavedWorkspace, UndoStack};
use super::{Change, Drawing, SelectionMove, Stroke, WorldOrigin};
use crate::app::engines::{EngineSetting, Engines};
use crate::sim::{self, Comparison, NoObserver, PaneId, Simulation};
use crate::world::Spec;

/// The open worlds and their undo history. Every change either completes or is rolled back.
pub(crate) struct Workspace {
    pub origin: Arc<WorldOrigin>,
    pub comparison: Comparison,
    pub undo: UndoStack,
    engines: Engines,
    engine_setting: EngineSetting,
    /// The state before the transaction in progress. If a fault or a panic interrupts the
    /// transaction, the worlds are rebuilt from this.
    fallback: Option<RestorePoint>,
    /// Whether the current stroke began on a cell in its brush's state, and therefore erases.
    is_erasing: bool,
    /// The whole move so far, if the newest undo step is one that moved a selection.
    last_move: Option<SelectionMove>,
}

impl Workspace {
    pub(crate) fn open(
        engines: Engines,
        engine_setting: EngineSetting,
        SavedWorkspace { now, undo, keyframes }: SavedWorkspace,
    ) -> sim::Result<Self> {
        let backend = engines.choose(engine_setting, now.scenario.specs());
        let comparison = Comparison::resume(&backend, &now.scenario, keyframes)?;
        Ok(Self {
            origin: now.origin,
            comparison,
            undo,
            engines,
            engine_setting,
            fallback: None,
            is_erasing: false,
            last_move: None,
        })
    }

    pub(crate) fn close(mut self) -> SavedWorkspace {
        let now = self.fallback.take().unwrap_or_else(|| self.restore_point());
        SavedWorkspace { now, keyframes: self.comparison.keyframes().clone(), undo: self.undo }
    }

    /// Whether the cells are valid. If they are not, the workspace must be closed and reopened.
    pub(crate) fn is_consistent(&self) -> bool {
        self.fallback.is_none()
    }

    pub(crate) fn spec_of(&self, pane: PaneId) -> sim::Result<Spec> {
        Ok(self.comparison.panes()[self.comparison.index_of(pane)?].simulation.spec())
    }

    pub(crate) fn simulation_of(&mut self, pane: PaneId) -> sim::Result<&mut Simulation> {
        let index = self.comparison.index_of(pane)?;
        Ok(&mut self.comparison.panes_mut()[index].simulation)
    }

    fn restore_point(&self) -> RestorePoint {
        RestorePoint { origin: self.origin.clone(), scenario: self.comparison.scenario() }
    }

    fn restore(&mut self, point: &RestorePoint) -> sim::Result<()> {
        let backend = self.engines.choose(self.engine_setting, point.scenario.specs());
        if backend.is_like(self.comparison.backend()) {
            self.comparison.restore(&point.scenario)?;
        } else {
            let keyframes = self.comparison.keyframes().clone();
            self.comparison = Comparison::resume(&backend, &point.scenario, keyframes)?;
        }
        (self.origin, self.fallback) = (point.origin.clone(), None);
        Ok(())
    }

    /// Moves the worlds to the engine that `setting` selects. A failure changes nothing.
    pub(crate) fn set_engine(&mut self, setting: EngineSetting) -> sim::Result<()> {
        let backend = self.engines.choose(setting, self.comparison.scenario().specs());
        if !backend.is_like(self.comparison.backend()) {
            self.comparison.move_to(&backend)?;
        }
        self.engine_setting = setting;
        Ok(())
    }

    /// Runs `work`, and then restores the worlds to their previous state.
    pub(crate) fn with_restore<T>(
        &mut self,
        work: impl FnOnce(&mut Comparison) -> T,
    ) -> sim::Result<T> {
        let before = self.fallback.insert(self.restore_point()).clone();
        let outcome = work(&mut self.comparison);
        self.restore(&before).map(|()| outcome)
    }

    /// Runs `work`, and rolls it back if it fails. Returns the state before it.
    fn transaction(
        &mut self,
        work: impl FnOnce(&mut Self) -> sim::Result<()>,
    ) -> sim::Result<RestorePoint> {
        let before = self.fallback.insert(self.restore_point()).clone();
        if let Err(error) = work(self) {
            // If the rollback also fails, `fallback` stays set and the workspace is inconsistent.
            self.restore(&before).ok();
            return Err(error);
        }
        self.fallback = None;
        Ok(before)
    }

    pub(crate) fn seek(&mut self, generation: u64) -> sim::Result<()> {
        self.transaction(|workspace| workspace.comparison.seek(generation))?;
        let generation = self.comparison.generation();
        self.undo.run_start = Some(self.undo.run_start.map_or(generation, |it| it.min(generation)));
        Ok(())
    }

    /// Undoes the run since the last step if there was one, and otherwise that step.
    pub(crate) fn undo(&mut self) -> sim::Result<()> {
        self.undo.push_run(&self.restore_point());
        let Some(earlier) = self.undo.before.back().cloned() else { return Ok(()) };
        let undone = self.jump_to(&earlier)?;
        self.undo.before.pop_back();
        if !self.has_drawing() && undone.origin.drawing == self.origin.drawing {
            self.clear_unsaved();
        }
        self.undo.after.push(undone);
        Ok(())
    }

    pub(crate) fn redo(&mut self) -> sim::Result<()> {
        let Some(later) = self.undo.after.last().cloned() else { return Ok(()) };
        let redone = self.jump_to(&later)?;
        self.undo.after.pop();
        self.undo.before.push_back(redone);
        Ok(())
    }

    /// Restores `point`, and returns the state before that.
    fn jump_to(&mut self, point: &RestorePoint) -> sim::Result<RestorePoint> {
        let left = self.transaction(|workspace| workspace.restore(point))?;
        self.end_step();
        if self.has_drawing() && !left.scenario.has_scripts_of(&point.scenario) {
            self.mark_unsaved();
        }
        Ok(left)
    }

    /// Makes the current generation the start of the next run, and ends any move of a selection.
    fn end_step(&mut self) {
        (self.undo.run_start, self.last_move) = (Some(self.comparison.generation()), None);
    }

    fn has_drawing(&self) -> bool {
        self.comparison.edits_from(0) > 0 || self.origin.is_drawing()
    }

    /// Whether there is a drawing with no edits after the current generation, so that saving this
    /// generation loses none.
    fn includes_every_edit(&self) -> bool {
        self.has_drawing() && self.comparison.edits_from(self.comparison.generation() + 1) == 0
    }

    fn mark_unsaved(&mut self) {
        self.clear_unsaved();
        self.undo.drawings.push(Drawing::new(self.restore_point(), self.comparison.keyframes()));
    }

    fn clear_unsaved(&mut self) {
        self.undo.drawings.retain(|drawing| drawing.id() != self.origin.drawing);
    }

    /// Records that the current generation has been saved to a file.
    pub(crate) fn mark_saved(&mut self) {
        if self.includes_every_edit() {
            self.clear_unsaved();
        }
    }

    /// Restores the latest unsaved drawing, as an undoable step.
    pub(crate) fn return_to_drawing(&mut self) -> sim::Result<()> {
        let Some(Drawing { point, .. }) = self.undo.drawings.last().cloned() else {
            return Ok(());
        };
        if point.origin.drawing != self.origin.drawing || !self.includes_every_edit() {
            let left = self.transaction(|workspace| workspace.restore(&point))?;
            self.undo.push(left);
            self.end_step();
        }
        Ok(())
    }

    /// Adds the current state to the undo stack, as the step for the run that follows.
    pub(crate) fn push_undo_point(&mut self) {
        self.undo.push(self.restore_point());
        (self.undo.run_start, self.last_move) = (None, None);
    }

    pub(crate) fn change(&mut self, change: Change) -> sim::Result<()> {
        let first = self.comparison.first_generation();
        if matches!(change, Change::Reset) && !self.comparison.has_events_after(first) {
            return self.seek(first);
        }
        if let Change::Move(step) = change
            && let Some((start, whole)) = self.continued_move(step)
        {
            self.transaction(|workspace| {
                workspace.restore(&start)?;
                workspace.comparison.go_to(start.scenario.generation, &mut NoObserver)?;
                workspace.apply_change(Change::Move(whole))
            })?;
            self.last_move = Some(whole);
            self.mark_unsaved();
            return Ok(());
        }
        let (continues, draws) = match change {
            Change::Stroke(Stroke { is_first, .. }) => (!is_first, true),
            Change::Edit(_) | Change::Move(_) => (false, true),
            _ => (false, false),
        };
        let new_move = if let Change::Move(step) = change { Some(step) } else { None };
        let before = self.transaction(|workspace| workspace.apply_change(change))?;
        let is_reloaded = self.origin.is_drawing() && !Arc::ptr_eq(&before.origin, &self.origin);
        if !continues || self.undo.before.is_empty() || self.undo.can_redo() {
            self.undo.push(before);
        }
        self.end_step();
        self.last_move = new_move;
        if draws || is_reloaded {
            self.mark_unsaved();
        }
        // The other engine may be faster for a new rule. If switching fails, the worlds keep their
        // current engine.
        if let Err(error) = self.set_engine(self.engine_setting) {
            log::warn!("the worlds stay on their engine: {error}");
        }
        Ok(())
    }

    /// If `step` continues the last move, returns the state before that move and the sum of both.
    fn continued_move(&self, step: SelectionMove) -> Option<(RestorePoint, SelectionMove)> {
        let (last, start) = (self.last_move?, self.undo.before.back()?);
        let continues = !step.is_first
            && step.area == last.area.moved(last.by)
            && start.scenario.generation == self.comparison.generation();
        continues.then(|| (start.clone(), SelectionMove { by: last.by + step.by, ..last }))
    }
}
