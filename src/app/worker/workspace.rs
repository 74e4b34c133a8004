//! The worlds that are open, and the changes to them that can be undone.

use std::collections::VecDeque;
use std::sync::Arc;

use super::recipe::start_from;
use super::{Change, File, Origin, Recipe, Source};
use crate::engine::Backend;
use crate::format;
use crate::rule::Rule;
use crate::sim::{self, Comparison, Edit, HISTORY_BYTES, Keyframes, Pane, Scenario, WorldOptions};
use crate::world::{Density, Edges};

const MOST_UNDOS: usize = 100;

/// Enough to bring back the worlds as they once were.
#[derive(Clone, Debug)]
struct Moment {
    origin: Arc<Origin>,
    scenario: Scenario,
}

#[derive(Clone, Debug, Default)]
pub struct UndoStack {
    before: VecDeque<Moment>,
    after: Vec<Moment>,
    pub has_unsaved_drawing: bool,
}

impl UndoStack {
    pub fn can_undo(&self) -> bool {
        !self.before.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.after.is_empty()
    }
}

/// A whole workspace in a form that does not depend on the device.
#[derive(Clone, Debug)]
pub struct Recoverable {
    now: Moment,
    undo: UndoStack,
    keyframes: Keyframes,
}

impl Recoverable {
    pub fn new(recipe: Recipe) -> sim::Result<Self> {
        let keyframes = Keyframes::within(HISTORY_BYTES);
        Ok(Self { now: Moment::new(recipe)?, undo: UndoStack::default(), keyframes })
    }

    /// Other worlds in place of these, which undo can bring back.
    pub fn replaced_by(mut self, recipe: Recipe) -> sim::Result<Self> {
        self.undo.before.push_back(std::mem::replace(&mut self.now, Moment::new(recipe)?));
        self.undo.after.clear();
        Ok(self)
    }

    pub fn generation(&self) -> u64 {
        self.now.scenario.generation
    }

    /// From the very start, with no help from any keyframe.
    #[cfg(test)]
    pub fn replayed_on(&self, backend: &Backend) -> Comparison {
        let mut comparison =
            Comparison::resume(backend, &self.now.scenario, Keyframes::default()).unwrap();
        comparison.go_to(self.generation(), &mut sim::Unwatched).unwrap();
        comparison
    }
}

impl Moment {
    fn new(recipe: Recipe) -> sim::Result<Self> {
        let starts = recipe.starts()?;
        // Damage must show before the present worlds are let go.
        starts[0].verify()?;
        Ok(Self { scenario: Scenario::new(starts), origin: Origin { file: recipe.file }.into() })
    }
}

pub struct Workspace {
    pub origin: Arc<Origin>,
    pub comparison: Comparison,
    pub undo: UndoStack,
    /// Where the user left off, while a job has the worlds somewhere else.
    home: Option<Moment>,
}

impl Workspace {
    pub fn open(
        backend: &Backend,
        Recoverable { now, undo, keyframes }: Recoverable,
    ) -> sim::Result<Self> {
        let comparison = Comparison::resume(backend, &now.scenario, keyframes)?;
        Ok(Self { origin: now.origin, comparison, undo, home: None })
    }

    pub fn close(self) -> Recoverable {
        let keyframes = self.comparison.keyframes().clone();
        Recoverable { now: self.home.clone().unwrap_or(self.moment()), undo: self.undo, keyframes }
    }

    /// Begins an excursion, of which even a fault leaves no trace.
    pub fn set_out(&mut self) {
        self.home = Some(self.moment());
    }

    pub fn come_back(&mut self) -> sim::Result<()> {
        self.home.clone().map_or(Ok(()), |home| self.take_up(&home))?;
        self.home = None;
        Ok(())
    }

    fn moment(&self) -> Moment {
        Moment { origin: self.origin.clone(), scenario: self.comparison.scenario() }
    }

    fn take_up(&mut self, moment: &Moment) -> sim::Result<()> {
        self.comparison.take_up(&moment.scenario)?;
        self.origin = moment.origin.clone();
        Ok(())
    }

    /// Does `work`, or leaves things as they were. Returns how they were.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> sim::Result<()>) -> sim::Result<Moment> {
        let before = self.moment();
        match work(self) {
            Ok(()) => Ok(before),
            Err(error) => self.take_up(&before).and(Err(error)),
        }
    }

    pub fn undo(&mut self) -> sim::Result<()> {
        let Some(earlier) = self.undo.before.back().cloned() else { return Ok(()) };
        let undone = self.attempt(|workspace| workspace.take_up(&earlier))?;
        self.undo.before.pop_back();
        self.undo.after.push(undone);
        self.undo.has_unsaved_drawing |= self.comparison.edit_count() > 0;
        Ok(())
    }

    pub fn redo(&mut self) -> sim::Result<()> {
        let Some(later) = self.undo.after.last().cloned() else { return Ok(()) };
        let redone = self.attempt(|workspace| workspace.take_up(&later))?;
        self.undo.after.pop();
        self.undo.before.push_back(redone);
        self.undo.has_unsaved_drawing |= self.comparison.edit_count() > 0;
        Ok(())
    }

    /// Makes the present something that undo comes back to.
    pub fn remember(&mut self) {
        self.push(self.moment());
    }

    fn push(&mut self, moment: Moment) {
        self.undo.after.clear();
        self.undo.before.push_back(moment);
        if self.undo.before.len() > MOST_UNDOS {
            self.undo.before.pop_front();
        }
    }

    pub fn change(&mut self, change: Change) -> sim::Result<()> {
        let first = self.comparison.first_generation();
        if matches!(change, Change::Reset) && !self.comparison.has_events_after(first) {
            return self.comparison.set_out_for(first);
        }
        let (continues, draws) = match change {
            Change::Continue(_) => (true, true),
            Change::Edit(_) => (false, true),
            _ => (false, false),
        };
        let before = self.attempt(|workspace| workspace.perform(change))?;
        if !continues || !self.undo.can_undo() || self.undo.can_redo() {
            self.push(before);
        }
        self.undo.has_unsaved_drawing |= draws;
        Ok(())
    }

    fn perform(&mut self, change: Change) -> sim::Result<()> {
        let (comparison, file) = (&mut self.comparison, self.origin.file.clone());
        let mut panes: Vec<WorldOptions> = comparison.panes().iter().map(options_of).collect();
        let spec_of = |pane: usize| comparison.panes()[pane].simulation.spec();
        let file = match change {
            Change::Load(recipe) => return self.take_up(&Moment::new(recipe)?),
            Change::Reset => return comparison.take_up(&comparison.restarted()),
            Change::Blank => Some(File::blank()),
            Change::Size(size) => {
                panes.iter_mut().for_each(|options| options.size = Some(size));
                match (file, comparison.edit_count(), comparison.panes_mut()) {
                    // A drawing has no file to be placed from again, so it goes as it is now.
                    (Some(File { name, .. }), 1.., [only]) => {
                        let snapshot = format::stash(
                            &mut only.simulation.reader(&mut sim::Unwatched),
                            HISTORY_BYTES / 16,
                        )?;
                        Some(File {
                            name,
                            source: Source::Drawing,
                            document: Arc::new(snapshot.into()),
                        })
                    }
                    (file, ..) => file,
                }
            }
            Change::Soup { pane, soup } => {
                let kind =
                    |options: WorldOptions| (options.density, options.rule.map(Rule::is_seats));
                let same = kind(panes[pane]);
                for options in &mut panes {
                    let density =
                        if kind(*options) == same { Some(soup.density) } else { options.density };
                    (options.seed, options.density) = (Some(soup.seed), density);
                }
                None
            }
            Change::Preset { pane, rule }
                if file.is_none() && spec_of(pane).has_floor != rule.is_seats() =>
            {
                let start = start_from(
                    None,
                    WorldOptions { rule: Some(rule), edges: None, density: None, ..panes[pane] },
                )?;
                return comparison.take_up(&comparison.restarted_with(pane, start, pane)?);
            }
            Change::Rule { pane, rule } | Change::Preset { pane, rule } => {
                let edges = spec_of(pane).edges;
                return self.set_laws(pane, rule, edges);
            }
            Change::Edges { pane, edges } => {
                let rule = spec_of(pane).rule;
                return self.set_laws(pane, rule, edges);
            }
            Change::Edit(edit) | Change::Continue(edit) => return self.edit(0..panes.len(), edit),
            Change::AddPane { like, rule, density } => {
                let start = start_from(file.as_ref(), beside(panes[like], rule, density))?;
                return comparison.take_up(&comparison.restarted_with(panes.len(), start, like)?);
            }
            Change::Duplicate { pane, flipped } => {
                comparison.duplicate(pane)?;
                return flipped.map_or(Ok(()), |cell| {
                    self.edit(panes.len()..panes.len() + 1, Edit::Flip(cell))
                });
            }
            Change::Remove { pane } => {
                comparison.remove(pane);
                return Ok(());
            }
        };
        self.take_up(&Moment::new(Recipe { file, panes })?)
    }

    fn set_laws(&mut self, pane: usize, rule: Rule, edges: Edges) -> sim::Result<()> {
        self.comparison.change([pane], sim::Intervention::Laws(rule, edges))
    }

    fn edit(&mut self, panes: std::ops::Range<usize>, edit: Edit) -> sim::Result<()> {
        let edit = edit.fitted_to(self.comparison.panes()[0].simulation.spec().size)?;
        self.comparison.change(panes, sim::Intervention::Edit(edit))
    }
}

/// The options that would start a pane over, under the laws that it has now.
fn options_of(pane: &Pane) -> WorldOptions {
    let (spec, soup) = (pane.simulation.spec(), pane.start().as_soup());
    WorldOptions {
        rule: Some(spec.rule),
        size: Some(spec.size),
        edges: Some(spec.edges),
        density: soup.map(|soup| soup.density),
        seed: soup.map(|soup| soup.seed),
    }
}

/// A rule of the same kind shares the other pane's soup and edges. Any other takes its defaults.
fn beside(other: WorldOptions, rule: Rule, density: Option<Density>) -> WorldOptions {
    let is_same_kind = other.rule.map(Rule::is_seats) == Some(rule.is_seats());
    WorldOptions {
        rule: Some(rule),
        edges: other.edges.filter(|_| is_same_kind),
        density: density.or(other.density.filter(|_| is_same_kind)),
        ..other
    }
}
