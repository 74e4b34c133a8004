//! A comparison as something to come back to.

use std::sync::Arc;

use super::partings::Partings;
use super::script::Script;
use super::{Start, Trace};

/// Everything about a comparison but its cells, which follow from it. It outlives any device.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(super) scripts: Vec<Script>,
    pub(super) traces: Vec<Arc<Trace>>,
    pub(super) partings: Partings,
    pub generation: u64,
    pub(super) furthest: u64,
}

impl Scenario {
    /// The starts must have one size and one generation.
    pub fn new(starts: impl IntoIterator<Item = Start>) -> Self {
        Self::of(starts.into_iter().map(Script::new).collect())
    }

    pub(super) fn of(scripts: Vec<Script>) -> Self {
        let generation = scripts[0].start.generation;
        Self {
            traces: vec![Arc::default(); scripts.len()],
            partings: Partings::new(scripts.len(), generation),
            scripts,
            generation,
            furthest: generation,
        }
    }

    /// Where the panes can meet on the way to their generation, with no parting missed.
    pub(super) fn meeting(&self) -> u64 {
        let next_look = self.partings.next_look(&self.scripts.iter().collect::<Vec<_>>());
        next_look.map_or(self.generation, |look| look.min(self.generation))
    }
}
