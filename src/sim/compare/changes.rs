//! What can be done to a comparison: changes to its panes, and more or fewer of them.

use std::sync::Arc;

use super::comparison::{Comparison, MOST_PANES};
use super::scenario::Scenario;
use crate::rule::Rule;
use crate::sim::history::script::{Epoch, Intervention};
use crate::sim::{Pane, Result, SimError, Start};
use crate::world::{Area, Edges, Size, Spec};

impl Comparison {
    /// Changes some panes now, in place of whatever was to come in any. They must have arrived.
    /// Edges that lead onto the plane or off it are given to every pane.
    pub fn change(
        &mut self,
        panes: impl IntoIterator<Item = usize>,
        change: Intervention,
    ) -> Result<()> {
        self.drop_future();
        self.divergences.forget_from(self.sync_generation);
        let panes: Vec<usize> = panes.into_iter().collect();
        let present = self.panes[0].simulation.spec();
        let outcome = match change {
            Intervention::RuleAndEdges(rule, edges)
                if edges.endless_axes() != present.edges.endless_axes() =>
            {
                self.cross(&panes, rule, edges)
            }
            _ => self.apply(&panes, change),
        };
        self.synchronise().and(outcome)
    }

    /// Takes every pane onto the plane or off it, and gives the `chosen` ones the rule.
    fn cross(&mut self, chosen: &[usize], rule: Rule, edges: Edges) -> Result<()> {
        let all = Vec::from_iter(0..self.panes.len());
        for (index, pane) in self.panes.iter().enumerate() {
            let own = pane.simulation.spec();
            Spec { rule: if chosen.contains(&index) { rule } else { own.rule }, edges, ..own }
                .check_plane()?;
        }
        // The world that is left with must hold every start, so that the panes can start over in it.
        let extent = self.panes[0].simulation.extent();
        let starts = self.panes.iter().map(|pane| pane.start().spec.size);
        let size = starts
            .fold(extent.size, |a, b| Size::new(a.width.max(b.width), a.height.max(b.height)));
        let side = size.width.max(size.height);
        let size = if edges == Edges::Sphere { Size::new(side, side) } else { size };
        let reframe =
            Intervention::Reframe { kept: Area::centred_on(extent.centre(), size), edges };
        if self.panes[0].simulation.spec().is_on_plane() {
            self.apply(&all, reframe)?;
            return self.apply(chosen, Intervention::RuleAndEdges(rule, edges));
        }
        // The old rule may be one that the plane refuses, so the new one comes first.
        self.apply(chosen, Intervention::RuleAndEdges(rule, Edges::Bounded))?;
        self.apply(&all, reframe)
    }

    fn apply(&mut self, panes: &[usize], change: Intervention) -> Result<()> {
        let change = Arc::new(change);
        // Panes that were one world and get one change stay one world.
        let mut successors = Vec::new();
        panes.iter().try_for_each(|&index| {
            let pane = &mut self.panes[index];
            let known = successors.iter().find(|&&(before, _)| before == pane.epoch());
            let epoch = known.map_or_else(Epoch::new, |&(_, after)| after);
            successors.push((pane.epoch(), epoch));
            pane.change(&change, epoch)
        })
    }

    /// Whether anything is done to any pane in a later generation.
    pub fn has_events_after(&self, generation: u64) -> bool {
        self.event_generations().last().is_some_and(|&last| last > generation)
    }

    /// The edits from `generation` on, in the pane that has the most.
    pub fn edits_from(&self, generation: u64) -> usize {
        let edits = |pane: &Pane| {
            let events = pane.script.events.iter().filter(|event| event.generation >= generation);
            events.filter(|event| matches!(*event.change, Intervention::Edit(_))).count()
        };
        self.panes.iter().map(edits).max().unwrap_or(0)
    }

    pub(super) fn drop_future(&mut self) {
        self.divergences.forget_from(self.sync_generation + 1);
        self.furthest = self.sync_generation;
        for pane in &mut self.panes {
            pane.script.events.truncate(pane.script.events_until(self.sync_generation));
            Arc::make_mut(&mut pane.trace).forget_from(self.sync_generation + 1);
        }
    }

    /// Adds a copy of a pane, past and all. The panes must have arrived.
    pub fn duplicate(&mut self, index: usize) -> Result<()> {
        self.admit_pane()?;
        let twin = self.panes[index].duplicate()?;
        self.panes.push(twin);
        self.divergences.duplicate(index, self.sync_generation);
        Ok(())
    }

    fn admit_pane(&self) -> Result<()> {
        if self.panes.len() < MOST_PANES { Ok(()) } else { Err(SimError::TooManyPanes(MOST_PANES)) }
    }

    /// The last pane stays.
    pub fn remove(&mut self, index: usize) {
        if self.panes.len() > 1 {
            self.panes.remove(index);
            self.divergences.remove(index);
        }
    }

    /// Every pane at its first generation, under the rule and edges that it has now.
    pub fn restarted(&self) -> Scenario {
        let restart = |pane: &Pane| pane.script.restarted_as_in(self.generation());
        self.succeeded_by(Scenario::of(self.panes.iter().map(restart).collect()))
    }

    /// As [`Self::restarted`], with another start for the pane at `index`, which may be a new one.
    /// That pane gets the edits that the pane `like` had before it first ran.
    pub fn restarted_with(&self, index: usize, start: Start, like: usize) -> Result<Scenario> {
        let mut scripts = self.restarted().scripts;
        let script = scripts[like].transplanted(start);
        match scripts.get_mut(index) {
            Some(replaced) => *replaced = script,
            None => self.admit_pane().map(|()| scripts.push(script))?,
        }
        Ok(self.succeeded_by(Scenario::of(scripts)))
    }
}
