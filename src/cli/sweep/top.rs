//! Keeps the highest rows of a sweep.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::ValueEnum;

use crate::sim::sweep::SweepRow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Ranking {
    /// The first stable generation, or --max-steps if none was found
    Lifespan,
    /// The period, or 0 if no cycle was found
    Period,
    /// The final number of cells that are not dead
    Population,
}

/// A sort key. Higher scores come first, and ties go to the earlier row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    score: Reverse<u64>,
    index: u64,
}

/// The `capacity` highest-ranked rows so far.
pub(crate) struct TopRows {
    ranking: Ranking,
    capacity: u64,
    seen: u64,
    kept: BTreeMap<Rank, SweepRow>,
}

impl TopRows {
    pub(crate) fn new(ranking: Ranking, capacity: u64) -> Self {
        Self { ranking, capacity, seen: 0, kept: BTreeMap::new() }
    }

    /// Adds a row, and returns whether it is among the highest so far.
    pub(crate) fn add(&mut self, row: &SweepRow) -> bool {
        let score = match self.ranking {
            Ranking::Lifespan => row.generation,
            Ranking::Period => row.stable.map_or(0, |stable| stable.period),
            Ranking::Population => row.population,
        };
        let rank = Rank { score: Reverse(score), index: self.seen };
        self.seen += 1;
        if self.kept.len() as u64 == self.capacity {
            let Some(worst) = self.kept.last_entry().filter(|worst| rank < *worst.key()) else {
                return false;
            };
            worst.remove();
        }
        self.kept.insert(rank, *row);
        true
    }

    /// The highest row comes first.
    pub(crate) fn into_rows(self) -> impl Iterator<Item = SweepRow> {
        self.kept.into_values()
    }
}
