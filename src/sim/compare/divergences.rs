//! For each pair of panes, the first generation in which their cells differ.

use crate::sim::history::script::Script;
use crate::sim::{Pane, Result};
use crate::world::Layer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Divergence {
    /// The two panes are equal in every generation before this one.
    NotBefore(u64),
    /// The same, and they are one world, so only something done to either can make them diverge.
    Twins(u64),
    At(u64),
}

impl Divergence {
    /// The first generation that has to be looked at, lest the divergence be missed.
    fn next_look(self, scripts: [&Script; 2]) -> Option<u64> {
        match self {
            Self::NotBefore(unseen) => Some(unseen),
            Self::Twins(unseen) => {
                let events = scripts.into_iter().flat_map(|script| &script.events);
                events.map(|event| event.generation).filter(|&at| at >= unseen).min()
            }
            Self::At(_) => None,
        }
    }

    fn found_in([first, second]: [&mut Pane; 2], generation: u64) -> Result<Self> {
        if first.epoch() == second.epoch() {
            return Ok(Self::Twins(generation + 1));
        }
        let (first, second) = (&mut first.simulation, &mut second.simulation);
        if first.differing_cells(second)? > 0 {
            return Ok(Self::At(generation));
        }
        let spec = first.spec();
        let mut is_one_world = spec == second.spec();
        for strip in spec.size.strips().filter(|_| spec.has_floor) {
            is_one_world = is_one_world
                && first.read(Layer::Seats, strip)? == second.read(Layer::Seats, strip)?;
        }
        Ok(if is_one_world { Self::Twins } else { Self::NotBefore }(generation + 1))
    }
}

/// Entry `[b][a]` is for the panes a and b, where a is the earlier.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Divergences(Vec<Vec<Divergence>>);

impl Divergences {
    pub fn new(panes: usize, first_generation: u64) -> Self {
        Self((0..panes).map(|pane| vec![Divergence::NotBefore(first_generation); pane]).collect())
    }

    fn between(&self, a: usize, b: usize) -> Divergence {
        self.0[a.max(b)][a.min(b)]
    }

    pub fn generation(&self, a: usize, b: usize) -> Option<u64> {
        match (a != b).then(|| self.between(a, b))? {
            Divergence::At(generation) => Some(generation),
            Divergence::NotBefore(_) | Divergence::Twins(_) => None,
        }
    }

    /// Adds a pane that has been a copy of `original` up to `generation`.
    pub fn duplicate(&mut self, original: usize, generation: u64) {
        let inherited = |other| match other == original {
            true => Divergence::Twins(generation + 1),
            false => self.between(original, other),
        };
        self.0.push((0..self.0.len()).map(inherited).collect());
    }

    pub fn remove(&mut self, pane: usize) {
        self.0.remove(pane);
        self.0[pane..].iter_mut().for_each(|row| _ = row.remove(pane));
    }

    /// Some pane has been changed in `generation`.
    pub fn forget_from(&mut self, generation: u64) {
        for divergence in self.0.iter_mut().flatten() {
            let (Divergence::At(known) | Divergence::NotBefore(known) | Divergence::Twins(known)) =
                *divergence;
            if known >= generation {
                *divergence = Divergence::NotBefore(generation);
            }
        }
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.0.len()).flat_map(|b| (0..b).map(move |a| [a, b]))
    }

    /// The first generation that has to be looked at, for any pair.
    pub fn next_look(&self, scripts: &[&Script]) -> Option<u64> {
        self.pairs().filter_map(|[a, b]| self.0[b][a].next_look([scripts[a], scripts[b]])).min()
    }

    /// Compares the pairs that may have diverged. All panes must be at `generation`.
    pub fn look(&mut self, panes: &mut [Pane], generation: u64) -> Result<()> {
        for [a, b] in self.pairs() {
            let due = self.0[b][a].next_look([&panes[a].script, &panes[b].script]);
            if due.is_some_and(|due| due <= generation) {
                self.0[b][a] = Divergence::found_in(
                    panes.get_disjoint_mut([a, b]).expect("a is before b"),
                    generation,
                )?;
            }
        }
        Ok(())
    }
}
