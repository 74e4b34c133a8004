//! A row as scripts read it, in CSV and in JSON.

use serde::Serialize;

use crate::rule::Rule;
use crate::sim::sweep::Row;
use crate::world::{Edges, Spec};

pub const COLUMNS: [&str; 11] = [
    "rule",
    "width",
    "height",
    "edges",
    "density",
    "seed",
    "generation",
    "population",
    "changed",
    "stable_generation",
    "period",
];

/// Scripts rely on these keys and on their order, which is that of [`COLUMNS`].
#[derive(Serialize)]
pub struct Record<'a> {
    pub rule: &'a str,
    width: u32,
    height: u32,
    edges: Edges,
    density: f64,
    seed: u64,
    generation: u64,
    population: u64,
    changed: u64,
    stable_generation: Option<u64>,
    period: Option<u64>,
}

/// Remembers the last rule's spelling, because spelling a rule can take longer than running a world.
#[derive(Default)]
pub struct Records {
    rule: Option<Rule>,
    spelling: String,
}

impl Records {
    pub fn of(&mut self, row: &Row) -> Record<'_> {
        let Spec { rule, size, edges, .. } = row.spec;
        if self.rule != Some(rule) {
            (self.rule, self.spelling) = (Some(rule), rule.to_string());
        }
        Record {
            rule: &self.spelling,
            width: size.width,
            height: size.height,
            edges,
            density: row.soup.density.share(),
            seed: row.soup.seed,
            generation: row.generation,
            population: row.population,
            changed: row.changed,
            stable_generation: row.stable.map(|stable| stable.generation),
            period: row.stable.map(|stable| stable.period),
        }
    }
}
