//! A saved description of a comparison, from which it can be restored.

use std::sync::Arc;

use super::divergences::Divergences;
use crate::sim::history::script::Script;
use crate::sim::{Intervention, Keyframes, PaneId, Trace, World};
use crate::world::Spec;

/// The state of a comparison except its cells, which replay reproduces. It holds no GPU resources.
#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub(super) ids: Vec<PaneId>,
    pub(in crate::sim) scripts: Vec<Script>,
    pub(in crate::sim) traces: Vec<Arc<Trace>>,
    pub(in crate::sim) divergences: Divergences,
    pub generation: u64,
    pub(in crate::sim) furthest: u64,
}

impl Scenario {
    /// The initial worlds must all have the same size and generation.
    pub(crate) fn new(starts: impl IntoIterator<Item = World>) -> Self {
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

    /// Each pane's world under the last rule and edges that it was given.
    pub(crate) fn specs(&self) -> impl Iterator<Item = Spec> {
        self.scripts.iter().map(|script| {
            script.events.iter().fold(script.start.spec, |spec, event| match *event.change {
                Intervention::Edit(_) => spec,
                Intervention::RuleAndEdges(rule, edges) => Spec { rule, edges, ..spec },
                Intervention::Reframe { kept, edges } => Spec { size: kept.size, edges, ..spec },
            })
        })
    }

    /// Just the keyframe from which the first pane reaches this generation soonest, if there is one.
    pub(crate) fn nearest_keyframe(&self, keyframes: &Keyframes) -> Keyframes {
        keyframes.only_best(&self.scripts[0], self.generation)
    }

    /// Whether both have the same initial worlds and events, so that only their generations differ.
    pub(crate) fn has_scripts_of(&self, other: &Self) -> bool {
        let last_epoch = |script: &Script| script.epoch_after(script.events.len());
        self.scripts.iter().map(last_epoch).eq(other.scripts.iter().map(last_epoch))
    }

    pub(crate) fn first_pane(&self) -> Self {
        let generation = self.generation;
        Self { generation, furthest: generation, ..Self::of(self.scripts[..1].to_vec()) }
    }

    /// Raises `generation` to that of the last edit, if that is later.
    pub(crate) fn with_every_edit(self) -> Self {
        let events = self.scripts.iter().flat_map(|script| &script.events);
        let edits = events.filter(|event| matches!(*event.change, Intervention::Edit(_)));
        Self {
            generation: edits.map(|edit| edit.generation).fold(self.generation, u64::max),
            ..self
        }
    }

    /// The scenario's generation, or an earlier one at which the panes must first be compared.
    pub(in crate::sim) fn sync_generation(&self) -> u64 {
        let next_check = self.divergences.next_check(&self.scripts.iter().collect::<Vec<_>>());
        next_check.map_or(self.generation, |look| look.min(self.generation))
    }
}
