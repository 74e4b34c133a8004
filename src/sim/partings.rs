//! For each pair of panes, the first generation in which their cells differ.

use super::{Pane, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Parting {
    /// They are equal in every generation before this one.
    NotBefore(u64),
    At(u64),
}

/// Entry `[b][a]` is for the panes a and b, where a is the earlier.
#[derive(Clone, Debug, Default)]
pub(super) struct Partings(Vec<Vec<Parting>>);

impl Partings {
    pub fn new(panes: usize, first_generation: u64) -> Self {
        Self((0..panes).map(|pane| vec![Parting::NotBefore(first_generation); pane]).collect())
    }

    fn between(&self, a: usize, b: usize) -> Parting {
        self.0[a.max(b)][a.min(b)]
    }

    pub fn generation(&self, a: usize, b: usize) -> Option<u64> {
        match (a != b).then(|| self.between(a, b))? {
            Parting::At(generation) => Some(generation),
            Parting::NotBefore(_) => None,
        }
    }

    /// Adds a pane that has been a copy of `original` up to `generation`.
    pub fn duplicate(&mut self, original: usize, generation: u64) {
        let inherited = |other| match other == original {
            true => Parting::NotBefore(generation + 1),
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
        for parting in self.0.iter_mut().flatten() {
            let (Parting::At(known) | Parting::NotBefore(known)) = *parting;
            if known >= generation {
                *parting = Parting::NotBefore(generation);
            }
        }
    }

    fn open(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let pairs = (0..self.0.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs.filter_map(|(a, b)| match self.0[b][a] {
            Parting::NotBefore(generation) => Some((a, b, generation)),
            Parting::At(_) => None,
        })
    }

    /// The first generation that has to be looked at, lest a parting be missed.
    pub fn next_look(&self, scripts: &[&super::script::Script]) -> Option<u64> {
        let next = |(a, b, unseen): (usize, usize, u64)| {
            // Panes of one epoch stay equal until something is done to either of them.
            let [first, second] = [scripts[a], scripts[b]];
            let done = first.events_until(unseen.saturating_sub(1));
            let shared = first.epoch_after(done);
            if shared != second.epoch_after(second.events_until(unseen.saturating_sub(1))) {
                return Some(unseen);
            }
            let upcoming = [first, second].map(|script| script.events.get(done));
            upcoming.into_iter().flatten().map(|event| event.generation).min()
        };
        self.open().filter_map(next).min()
    }

    /// Compares the pairs that have not parted. All panes must be at `generation`.
    pub fn look(&mut self, panes: &mut [Pane], generation: u64) -> Result<()> {
        for (a, b, unseen) in self.open().collect::<Vec<_>>() {
            if generation >= unseen {
                let [first, second] = panes.get_disjoint_mut([a, b]).expect("a is before b");
                let differs = first.epoch() != second.epoch()
                    && first.simulation.differing_cells(&second.simulation)? > 0;
                self.0[b][a] = if differs {
                    Parting::At(generation)
                } else {
                    Parting::NotBefore(generation + 1)
                };
            }
        }
        Ok(())
    }
}
