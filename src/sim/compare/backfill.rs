//! Fills in the generations that the panes ran through unread, by replaying them on the side.

use std::collections::HashMap;
use std::time::Instant;

use super::Comparison;
use crate::engine::{Backend, Cpu};
use crate::sim::history::keyframes::Keyframes;
use crate::sim::{Pane, PaneId, Result};
use crate::world::Spec;

/// The cell updates that one pane's trace is worth: some seconds of a core.
const MOST_WORK: u64 = 1 << 36;
/// A generation never costs less than so many cells do, and must not cost more than so many.
const LEAST_CELLS: u64 = 1 << 17;
const MOST_CELLS: u64 = 1 << 24;

pub struct Backfill {
    backend: Backend,
    /// For each pane, a copy that has got as far as its trace.
    replays: HashMap<PaneId, Pane>,
}

impl Backfill {
    pub fn new(cpu: &Cpu) -> Self {
        Self { backend: Backend::Cpu(cpu.alone()), replays: HashMap::new() }
    }

    /// Works until about `deadline`, and says whether there is more to do.
    pub fn advance(&mut self, comparison: &mut Comparison, deadline: Instant) -> Result<bool> {
        let Comparison { panes, keyframes, furthest, .. } = comparison;
        self.replays.retain(|id, _| panes.iter().any(|pane| pane.id == *id));
        let goal = |pane: &Pane| {
            let affordable = affordable_generations(pane.simulation.spec())?;
            Some(pane.start().generation.saturating_add(affordable).min(*furthest))
        };
        let unfinished = panes.iter_mut().filter(|pane| pane.trace.known_until() < goal(pane));
        let Some(pane) = unfinished.min_by_key(|pane| pane.trace.known_until()) else {
            return Ok(false);
        };
        let (known, goal) = (pane.trace.known_until(), goal(pane).unwrap_or(0));
        let from = known.unwrap_or(pane.start().generation);
        let mut replay = self.replay_of(pane, from, keyframes)?;
        std::mem::swap(&mut replay.trace, &mut pane.trace);
        let outcome = read_on(&mut replay, goal, deadline);
        std::mem::swap(&mut replay.trace, &mut pane.trace);
        let can_go_on = outcome?;
        self.replays.insert(pane.id, replay);
        Ok(can_go_on)
    }

    fn replay_of(&mut self, pane: &Pane, generation: u64, keyframes: &Keyframes) -> Result<Pane> {
        let script = pane.script.clone();
        match self.replays.remove(&pane.id) {
            Some(mut replay) => replay.follow(script, generation, keyframes).map(|()| replay),
            None => Pane::new(&self.backend, script, generation, keyframes),
        }
    }
}

/// Takes a replay to the end of its unbroken trace, and then adds each generation up to `goal`.
/// Says whether it could.
fn read_on(replay: &mut Pane, goal: u64, deadline: Instant) -> Result<bool> {
    loop {
        let generation = replay.simulation.generation;
        match replay.trace.known_until() {
            None => replay.take_reading(None)?,
            Some(known) if known >= goal => return Ok(true),
            Some(known) if generation < known => replay.advance_briefly(known, 0, false)?,
            Some(known) if generation == known => replay.advance_briefly(known + 1, 0, true)?,
            // The engine could not tell what changed, and that will not get better.
            Some(_) => return Ok(false),
        }
        if Instant::now() >= deadline {
            return Ok(true);
        }
    }
}

/// How many generations from the start are cheap to read one by one, if any are.
fn affordable_generations(spec: Spec) -> Option<u64> {
    let is_slow = spec.looks_across_floor() || spec.rule.block().is_none();
    let cells = spec.size.area();
    (cells <= MOST_CELLS)
        .then(|| MOST_WORK / (cells * if is_slow { 4 } else { 1 }).max(LEAST_CELLS))
}
