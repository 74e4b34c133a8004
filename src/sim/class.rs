//! Classifies rules by the behaviour of their soups.
//!
//! A class should describe a large world, although it is measured in smaller ones. A small torus
//! misleads in three ways, which the constants here allow for:
//!
//! - Activity that spaceships sustain, as in Brian's Brain, dies out or becomes periodic.
//! - A sparse soup may lack the rare seed from which the rule explodes, as in 34 Life.
//! - If its side is a power of two, the copies that a replicator makes cancel each other.

use std::fmt;

use super::sweep::{Length, List, Quantity, Sweep, SweepRow};
use crate::rule::Rule;
use crate::world::{Density, Size};

/// The density of the soups that show whether a rule explodes.
const SPARSE: f64 = 0.08;
/// A sparse soup has exploded if it ends this many times as dense.
const EXPLOSIVE_GROWTH: f32 = 2.0;
/// A soup that has not repeated is restless if more than this fraction of its cells still change.
/// In a large world the fraction is 1.5% under Day & Night and 5% under Star Wars.
const RESTLESS_ACTIVITY: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Dies,
    Settles,
    Chaotic,
    Explodes,
}

impl Class {
    pub(crate) const ALL: [Self; 4] = [Self::Dies, Self::Settles, Self::Chaotic, Self::Explodes];
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dies => "Dies",
            Self::Settles => "Settles",
            Self::Chaotic => "Chaotic",
            Self::Explodes => "Explodes",
        })
    }
}

/// The soups used to classify rules: for each seed, a sparse one and a dense one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    pub side: u32,
    pub generations: u64,
    pub dense: Density,
}

impl Trial {
    /// The soups that classify one rule as a large world would, when its soups have the density
    /// `dense`. A History or Super rule is classified as its base rule, because the cells that it
    /// marks are not alive.
    pub(crate) fn thorough(rule: Rule, dense: Density) -> Sweep {
        let rules = List::one(rule.with_suffix(None).unwrap_or(rule));
        Self { side: 250, generations: 2000, dense }.sweep(rules, List::seeds(0, 2))
    }

    /// Each rule's dense soups come first, and then as many sparse ones.
    pub(crate) fn sweep(self, rules: List<Rule>, seeds: List<u64>) -> Sweep {
        Sweep {
            rules,
            sizes: List::one(Size::new(self.side, self.side)),
            densities: Some([self.dense].into_iter().chain(Density::new(SPARSE)).collect()),
            seeds,
            edges: None,
            length: Length::UntilStable { max_steps: self.generations },
        }
    }
}

/// Statistics of one rule's soups. There is one for every Life-like rule, so it is kept small.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outcomes {
    /// The numbers of dense soups: all, those that died out and those that stayed restless.
    soups: u16,
    empty: u16,
    restless: u16,
    /// Sums over the dense soups.
    density: f32,
    activity: f32,
    /// The highest final density of a sparse soup. In a large world, one explosion spreads everywhere.
    sparse_density: f32,
    /// The class from a more thorough trial, which overrides that of these soups.
    known_class: Option<Class>,
}

impl Outcomes {
    /// `rows` are one rule's, from a [`Trial::sweep`].
    pub(crate) fn of(rows: &[SweepRow]) -> Self {
        let (dense, sparse) = rows.split_at(rows.len() / 2);
        let sum = |rows: &[SweepRow], quantity: Quantity| {
            rows.iter().map(|row| quantity.of(row) as f32).sum()
        };
        // A B0 rule's world may be empty in every other generation.
        let has_died =
            |row: &&SweepRow| row.population == 0 && row.stable.is_some_and(|it| it.period == 1);
        let is_restless = |row: &&SweepRow| {
            row.stable.is_none() && Quantity::Activity.of(row) > RESTLESS_ACTIVITY
        };
        Self {
            soups: dense.len() as u16,
            empty: dense.iter().filter(has_died).count() as u16,
            restless: dense.iter().filter(is_restless).count() as u16,
            density: sum(dense, Quantity::Density),
            activity: sum(dense, Quantity::Activity),
            sparse_density: sparse
                .iter()
                .map(|row| Quantity::Density.of(row) as f32)
                .fold(0.0, f32::max),
            known_class: None,
        }
    }

    /// Sets the class from a more thorough trial, if there was one.
    pub(crate) fn with_known_class(self, known_class: Option<Class>) -> Self {
        Self { known_class, ..self }
    }

    pub(crate) fn add(&mut self, more: Self) {
        self.known_class = self.known_class.or(more.known_class);
        self.soups += more.soups;
        self.empty += more.empty;
        self.restless += more.restless;
        self.density += more.density;
        self.activity += more.activity;
        self.sparse_density = self.sparse_density.max(more.sparse_density);
    }

    /// The mean fraction of cells that are alive at the end of a dense soup.
    pub(crate) fn density(self) -> f32 {
        self.density / f32::from(self.soups)
    }

    /// The mean fraction of cells that change in the last generation of a dense soup.
    pub(crate) fn activity(self) -> f32 {
        self.activity / f32::from(self.soups)
    }

    /// `None` until a soup has been run.
    pub(crate) fn class(self) -> Option<Class> {
        let growth = self.sparse_density / SPARSE as f32;
        let measured = (self.soups > 0).then_some(match () {
            () if growth > EXPLOSIVE_GROWTH => Class::Explodes,
            () if 2 * self.restless > self.soups => Class::Chaotic,
            () if 2 * self.empty > self.soups => Class::Dies,
            () => Class::Settles,
        });
        self.known_class.or(measured)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::NamedRule;
    use crate::{CancelToken, Engine};

    /// The expected classes are those of worlds of about 1000x1000 after 3,000 generations. A 64x64
    /// torus misclassifies most of these rules, and the others are near a threshold.
    #[test]
    fn named_rules_have_the_class_of_a_large_world() {
        for (names, expected) in [
            ("brians-brain star-wars", Class::Chaotic),
            ("34-life replicator fireworks sticks", Class::Explodes),
            ("life-history day-and-night hex-life", Class::Settles),
        ] {
            for rule in names.split(' ').map(crate::testing::rule) {
                let density = Density::new(NamedRule::of(rule).unwrap().density).unwrap();
                let mut rows = Vec::new();
                let keep = |row| {
                    rows.push(row);
                    Ok(())
                };
                Trial::thorough(rule, density).run(Engine::Cpu, &CancelToken::new(), keep).unwrap();
                assert_eq!(Outcomes::of(&rows).class(), Some(expected), "{rule}: {rows:?}");
            }
        }
    }
}
