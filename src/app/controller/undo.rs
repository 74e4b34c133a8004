//! Past states of the worlds. They hold no engine, so they outlive any device.

use std::collections::VecDeque;

use super::restore_point::RestorePoint;
use super::{Drawing, WorldSetup};
use crate::sim::{self, HISTORY_BYTES, Keyframes};

const MAX_UNDO_STEPS: usize = 100;

/// The states that undo and redo restore.
#[derive(Clone, Debug, Default)]
pub(crate) struct UndoStack {
    pub before: VecDeque<RestorePoint>,
    pub after: Vec<RestorePoint>,
    /// The generation that the worlds have run from since the last step. The run is a step of its
    /// own, which is pushed only when another step or an undo follows it.
    pub run_start: Option<u64>,
    /// The unsaved drawings, oldest first. They are kept even after their undo steps are dropped.
    pub drawings: Vec<Drawing>,
}

impl UndoStack {
    /// Whether there is a step to undo, for worlds that are at `generation`.
    pub(crate) fn can_undo(&self, generation: u64) -> bool {
        !self.before.is_empty() || self.run_start.is_some_and(|start| start < generation)
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.after.is_empty()
    }

    /// Pushes the state before a change, after the run that led to that state.
    pub(crate) fn push(&mut self, point: RestorePoint) {
        self.push_run(&point);
        self.push_step(point);
    }

    /// Pushes the run that led to `now`, if there was one.
    pub(crate) fn push_run(&mut self, now: &RestorePoint) {
        if let Some(start) = self.run_start.take_if(|start| *start < now.scenario.generation) {
            let mut point = now.clone();
            point.scenario.generation = start;
            self.push_step(point);
        }
    }

    fn push_step(&mut self, point: RestorePoint) {
        self.after.clear();
        self.before.push_back(point);
        if self.before.len() > MAX_UNDO_STEPS {
            self.before.pop_front();
        }
    }
}

/// A closed workspace, which can be reopened on any device.
#[derive(Clone, Debug)]
pub(crate) struct SavedWorkspace {
    pub(super) now: RestorePoint,
    pub(super) undo: UndoStack,
    pub(super) keyframes: Keyframes,
}

impl SavedWorkspace {
    /// Creates a workspace from `setup`. Any `replaced` worlds become an undo step.
    pub(super) fn new(setup: WorldSetup, replaced: Option<Self>) -> sim::Result<Self> {
        let now = RestorePoint::new(setup)?;
        let run_start = Some(now.scenario.generation);
        let Some(mut saved) = replaced else {
            return Ok(Self {
                now,
                undo: UndoStack { run_start, ..UndoStack::default() },
                keyframes: Keyframes::within(HISTORY_BYTES),
            });
        };
        saved.undo.push(std::mem::replace(&mut saved.now, now));
        saved.undo.run_start = run_start;
        Ok(saved)
    }

    pub(crate) fn generation(&self) -> u64 {
        self.now.scenario.generation
    }

    pub(super) fn at(mut self, generation: u64) -> Self {
        self.now.scenario.generation = generation;
        self
    }
}
