//! A comparison as something to come back to.

use std::sync::Arc;

use super::divergences::Divergences;
use crate::sim::history::script::Script;
use crate::sim::{PaneId, Start, Trace};

/// Everything about a comparison but its cells, which follow from it. It outlives any device.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) ids: Vec<PaneId>,
    pub(in crate::sim) scripts: Vec<Script>,
    pub(in crate::sim) traces: Vec<Arc<Trace>>,
    pub(in crate::sim) divergences: Divergences,
    pub generation: u64,
    pub(in crate::sim) furthest: u64,
}

impl Scenario {
    /// The starts must have one size and one generation.
    pub fn new(starts: impl IntoIterator<Item = Start>) -> Self {
        Self::of(starts.into_iter().map(Script::new).collect())
    }

    pub(in crate::sim) fn of(scripts: Vec<Script>) -> Self {
        let generation = scripts[0].start.generation;
        Self {
            ids: scripts.iter().map(|_| PaneId::new()).collect(),
            traces: vec![Arc::default(); scripts.len()],
            divergences: Divergences::new(scripts.len(), generation),
            scripts,
            generation,
            furthest: generation,
        }
    }

    /// The first generation on the way at which the panes must be compared, lest a divergence be missed.
    pub(in crate::sim) fn sync_generation(&self) -> u64 {
        let next_look = self.divergences.next_look(&self.scripts.iter().collect::<Vec<_>>());
        next_look.map_or(self.generation, |look| look.min(self.generation))
    }
}
