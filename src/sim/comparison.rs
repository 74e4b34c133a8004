//! Worlds of one size that run in lockstep, and can be taken to any of their generations.

use std::sync::Arc;

use super::keyframes::Keyframes;
use super::partings::Partings;
use super::script::{Epoch, Intervention};
use super::{Activity, Pane, Result, Scenario, SimError, Simulation, Stable, Start, Watcher};
use crate::engine::Backend;

pub const MOST_PANES: usize = 9;

/// What a pane is called.
pub fn pane_letter(index: usize) -> char {
    char::from(b'A' + index as u8)
}

/// Where a search left one pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settling {
    pub stable: Option<Stable>,
    pub population: u64,
}

pub struct Comparison {
    backend: Backend,
    panes: Vec<Pane>,
    /// The generation that every pane is at, or on its way to.
    meeting: u64,
    /// A later one that they must go on to, in order to show what was asked for.
    destination: u64,
    furthest: u64,
    partings: Partings,
    keyframes: Keyframes,
    /// The generation that is to go into the traces.
    reading_due: Option<u64>,
}

impl Comparison {
    /// With no history: going back replays from the start.
    pub fn new(backend: &Backend, starts: &[Start]) -> Result<Self> {
        Self::resume(backend, &Scenario::new(starts.iter().cloned()), Keyframes::default())
    }

    /// Sets out for the scenario's generation, as [`Self::take_up`] does.
    pub fn resume(backend: &Backend, scenario: &Scenario, keyframes: Keyframes) -> Result<Self> {
        let mut comparison = Self {
            backend: backend.clone(),

            panes: Vec::new(),
            meeting: 0,
            destination: 0,
            furthest: 0,
            partings: Partings::default(),
            keyframes,
            reading_due: None,
        };
        comparison.take_up(scenario)?;
        Ok(comparison)
    }

    pub fn scenario(&self) -> Scenario {
        Scenario {
            scripts: self.panes.iter().map(|pane| pane.script.clone()).collect(),
            traces: self.panes.iter().map(|pane| pane.trace.clone()).collect(),
            partings: self.partings.clone(),
            // A search that was cut short may have taken every pane further.
            generation: self.generation().max(self.slowest_generation()),
            furthest: self.furthest,
        }
    }

    /// Loads the latest known states on the way to the scenario's generation; advancing gets them
    /// there. Worlds that need new memory are made first, so a lack of it changes nothing.
    pub fn take_up(&mut self, scenario: &Scenario) -> Result<()> {
        let meeting = scenario.meeting();
        let size = scenario.scripts[0].start.spec.size;
        let reusable = if self.panes.iter().all(|pane| pane.simulation.spec().size == size) {
            self.panes.len().min(scenario.scripts.len())
        } else {
            0
        };
        let (followed, added) = scenario.scripts.split_at(reusable);
        let made = added
            .iter()
            .map(|script| Pane::new(&self.backend, script.clone(), meeting, &self.keyframes));
        let made = made.collect::<Result<Vec<_>>>()?;
        for (pane, script) in self.panes.iter_mut().zip(followed) {
            pane.follow(script.clone(), meeting, &self.keyframes)?;
        }
        self.panes.splice(reusable.., made);
        for (pane, trace) in self.panes.iter_mut().zip(&scenario.traces) {
            pane.trace = trace.clone();
        }
        (self.meeting, self.destination) = (meeting, scenario.generation);
        self.furthest = scenario.furthest;
        (self.partings, self.reading_due) = (scenario.partings.clone(), None);
        self.meet()
    }

    /// As [`Self::take_up`], for another generation of the same scenario.
    pub fn set_out_for(&mut self, generation: u64) -> Result<()> {
        let generation = generation.max(self.first_generation());
        self.take_up(&Scenario { generation, ..self.scenario() })
    }

    pub fn panes(&self) -> &[Pane] {
        &self.panes
    }

    /// For reading. Only the comparison may advance or change its panes.
    pub fn panes_mut(&mut self) -> &mut [Pane] {
        &mut self.panes
    }

    /// Two different panes' worlds.
    pub fn pair(&mut self, a: usize, b: usize) -> Option<[&mut Simulation; 2]> {
        Some(self.panes.get_disjoint_mut([a, b]).ok()?.map(|pane| &mut pane.simulation))
    }

    pub fn keyframes(&self) -> &Keyframes {
        &self.keyframes
    }

    pub fn first_generation(&self) -> u64 {
        self.panes[0].script.start.generation
    }

    /// The generation that every pane is at, or on its way to.
    pub fn generation(&self) -> u64 {
        self.meeting.max(self.destination)
    }

    /// The generation of the pane that is furthest behind.
    pub fn slowest_generation(&self) -> u64 {
        self.panes.iter().map(|pane| pane.simulation.generation).min().unwrap_or(self.meeting)
    }

    /// The latest generation that has been reached, since the last change.
    pub fn furthest_generation(&self) -> u64 {
        self.furthest
    }

    /// Whether every pane is at [`Self::generation`].
    pub fn has_arrived(&self) -> bool {
        self.slowest_generation() == self.generation()
    }

    fn is_aligned(&self) -> bool {
        self.slowest_generation() == self.meeting
    }

    /// The generations at which something was done, in any pane.
    pub fn event_generations(&self) -> Vec<u64> {
        let events = self.panes.iter().flat_map(|pane| &pane.script.events);
        let distinct: std::collections::BTreeSet<_> =
            events.map(|event| event.generation).collect();
        distinct.into_iter().collect()
    }

    /// The first generation in which two panes differ, if they have yet.
    pub fn parting(&self, a: usize, b: usize) -> Option<u64> {
        self.partings.generation(a, b)
    }

    pub fn differing_cells(&mut self, a: usize, b: usize) -> Result<u64> {
        self.pair(a, b).map_or(Ok(0), |[first, second]| first.differing_cells(second))
    }

    /// Makes the panes meet as soon as they can, short of where they were heading.
    pub fn stop_short(&mut self) -> Result<()> {
        let generations = self.panes.iter().map(|pane| pane.simulation.generation);
        self.meeting = generations.max().unwrap_or(self.meeting);
        self.destination = self.meeting;
        self.reading_due = self.reading_due.filter(|&due| due == self.meeting);
        self.meet()
    }

    /// Has the next generation go into the traces. That costs a pass of its own.
    pub fn ask_for_reading(&mut self) -> Result<()> {
        if self.is_aligned() {
            for pane in self.panes.iter_mut().filter(|pane| pane.trace.readings().is_empty()) {
                pane.take_reading(None)?;
            }
            self.reading_due = Some(self.meeting + 1);
        }
        Ok(())
    }

    pub fn awaits_reading(&self) -> bool {
        self.reading_due.is_some()
    }

    /// One slice of work on one pane, towards `goal` or else towards the meeting.
    pub fn advance_briefly(&mut self, goal: u64, watcher: &mut dyn Watcher) -> Result<()> {
        let goal = goal.max(self.destination);
        let behind = self.panes.iter().position(|pane| pane.simulation.generation < self.meeting);
        let (index, goal) = match behind {
            Some(index) => (index, self.meeting),
            None if goal <= self.meeting => return Ok(()),
            None => {
                // The slowest pane sets each stride, so that none takes long to follow.
                let cost = |&index: &usize| self.panes[index].seconds_a_generation;
                let slowest = (0..self.panes.len()).max_by(|a, b| cost(a).total_cmp(&cost(b)));
                let scripts: Vec<_> = self.panes.iter().map(|pane| &pane.script).collect();
                let stops = [self.partings.next_look(&scripts), self.reading_due];
                let stop = stops.into_iter().flatten().fold(goal, u64::min);
                (slowest.unwrap_or(0), stop.max(self.meeting + 1))
            }
        };
        let pane = &mut self.panes[index];
        pane.advance_briefly(goal, self.reading_due == Some(goal))?;
        self.meeting = self.meeting.max(pane.simulation.generation);
        self.meet()?;
        let pane = &mut self.panes[index];
        let mark = pane.mark();
        self.keyframes.keep_if_due(&mut pane.simulation, mark, &mut pane.rhythm, watcher)
    }

    /// Does what is due once all panes are at one generation.
    fn meet(&mut self) -> Result<()> {
        if self.is_aligned() {
            self.furthest = self.furthest.max(self.meeting);
            self.reading_due = self.reading_due.filter(|&due| due > self.meeting);
            self.partings.look(&mut self.panes, self.meeting)?;
        }
        Ok(())
    }

    /// Goes forwards or back. The watcher sees the first pane between slices.
    pub fn go_to(&mut self, generation: u64, watcher: &mut dyn Watcher) -> Result<()> {
        if generation < self.generation() {
            self.set_out_for(generation)?;
        }
        while self.slowest_generation() < generation {
            self.advance_briefly(generation, watcher)?;
            watcher.glance(&mut self.panes[0].simulation, Activity::Advancing)?;
        }
        Ok(())
    }

    /// Changes some panes now, in place of whatever was to come in any. They must have arrived.
    pub fn change(
        &mut self,
        panes: impl IntoIterator<Item = usize>,
        change: Intervention,
    ) -> Result<()> {
        self.drop_future();
        self.partings.forget_from(self.meeting);
        let change = Arc::new(change);
        // Panes that were one world and get one change stay one world.
        let mut successors = Vec::new();
        let outcome = panes.into_iter().try_for_each(|index| {
            let pane = &mut self.panes[index];
            let known = successors.iter().find(|&&(before, _)| before == pane.epoch());
            let epoch = known.map_or_else(Epoch::new, |&(_, after)| after);
            successors.push((pane.epoch(), epoch));
            pane.change(&change, epoch)
        });
        self.meet().and(outcome)
    }

    /// Whether anything is done to any pane in a later generation.
    pub fn has_events_after(&self, generation: u64) -> bool {
        self.event_generations().last().is_some_and(|&last| last > generation)
    }

    /// In the pane that has the most.
    pub fn edit_count(&self) -> usize {
        let edits = |pane: &Pane| {
            pane.script
                .events
                .iter()
                .filter(|event| matches!(*event.change, Intervention::Edit(_)))
                .count()
        };
        self.panes.iter().map(edits).max().unwrap_or(0)
    }

    fn drop_future(&mut self) {
        self.partings.forget_from(self.meeting + 1);
        self.furthest = self.meeting;
        for pane in &mut self.panes {
            pane.script.events.truncate(pane.script.events_until(self.meeting));
            Arc::make_mut(&mut pane.trace).forget_from(self.meeting + 1);
        }
    }

    /// Adds a copy of a pane, past and all. The panes must have arrived.
    pub fn duplicate(&mut self, index: usize) -> Result<()> {
        self.make_room()?;
        let twin = self.panes[index].duplicate()?;
        self.panes.push(twin);
        self.partings.duplicate(index, self.meeting);
        Ok(())
    }

    fn make_room(&self) -> Result<()> {
        if self.panes.len() < MOST_PANES { Ok(()) } else { Err(SimError::TooManyPanes) }
    }

    /// The last pane stays.
    pub fn remove(&mut self, index: usize) {
        if self.panes.len() > 1 {
            self.panes.remove(index);
            self.partings.remove(index);
        }
    }

    /// Every pane at its first generation, under the laws that it has now.
    pub fn restarted(&self) -> Scenario {
        let restart = |pane: &Pane| {
            let (rule, edges) = pane.script.laws_at(self.generation());
            pane.script.restarted(rule, edges)
        };
        Scenario::of(self.panes.iter().map(restart).collect())
    }

    /// As [`Self::restarted`], with another start for the pane at `index`, which may be a new one.
    /// It gets the edits that the pane `like` had before it first ran.
    pub fn restarted_with(&self, index: usize, start: Start, like: usize) -> Result<Scenario> {
        let mut scripts = self.restarted().scripts;
        let script = scripts[like].transplanted(start);
        match scripts.get_mut(index) {
            Some(replaced) => *replaced = script,
            None => self.make_room().map(|()| scripts.push(script))?,
        }
        Ok(Scenario::of(scripts))
    }

    /// Goes on from the same cells on another backend. If that fails, nothing has changed.
    pub fn move_to(&mut self, backend: &Backend) -> Result<()> {
        let moved = self.panes.iter_mut().map(|pane| pane.simulation.copy_onto(backend));
        for (index, simulation) in moved.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
            self.panes[index].simulation = simulation;
        }
        self.backend = backend.clone();
        Ok(())
    }

    /// Finds where each pane settles, from here on, and then sets out for the latest of those
    /// generations. `next_pane` is told whose turn it is. Whatever was to come is dropped.
    pub fn run_until_stable<W: Watcher>(
        &mut self,
        max_steps: u64,
        watcher: &mut W,
        mut next_pane: impl FnMut(&mut W, usize),
    ) -> Result<Vec<Settling>> {
        self.drop_future();
        let mut verdicts = Vec::new();
        let outcome = self.panes.iter_mut().enumerate().try_for_each(|(index, pane)| {
            next_pane(watcher, index);
            let search = |simulation: &mut Simulation, watcher: &mut dyn Watcher| {
                let stable = simulation.run_until_stable(max_steps, watcher)?;
                Ok(Settling { stable, population: simulation.population()? })
            };
            pane.lend(&mut self.keyframes, watcher, search).map(|settling| verdicts.push(settling))
        });
        let latest = verdicts.iter().filter_map(|settling| Some(settling.stable?.generation)).max();
        let generation = latest.filter(|_| outcome.is_ok()).unwrap_or(self.slowest_generation());
        // However it ended, the panes must get back into step.
        let regrouped = self.set_out_for(generation);
        outcome.and(regrouped).map(|()| verdicts)
    }
}
