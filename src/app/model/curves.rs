//! The Sweep view: how the panes' rules fare at every starting density.

use crate::rule::Rule;
use crate::sim::sweep::{Length, List, Quantity, Row, Spread, Sweep};
use crate::world::{Density, Edges, Size};

/// The densities are the multiples of one in this many, but for none and all.
const DENSITY_STEPS: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub quantity: Quantity,
    pub side: u32,
    pub generations: u64,
    pub seeds: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { quantity: Quantity::Density, side: 64, generations: 1000, seeds: 32 }
    }
}

/// What makes one curve's worlds differ from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worlds {
    /// The first pane that has this rule and these edges.
    pub pane: usize,
    pub rule: Rule,
    pub edges: Edges,
}

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub settings: Settings,
    /// One for each curve.
    pub worlds: Vec<Worlds>,
}

impl Question {
    pub const FIRST_SEED: u64 = 1;

    fn length(&self) -> Length {
        let Settings { quantity, generations, .. } = self.settings;
        match quantity {
            Quantity::Lifespan => Length::UntilStable { max_steps: generations },
            _ => Length::Steps(generations),
        }
    }

    /// Whether the same worlds answer both.
    pub fn has_worlds_of(&self, other: &Self) -> bool {
        let extent = |it: &Self| (it.settings.side, it.settings.seeds, it.length());
        self.worlds == other.worlds && extent(self) == extent(other)
    }

    pub fn sweep(&self, curve: usize, seeds: List<u64>) -> Sweep {
        let Worlds { rule, edges, .. } = self.worlds[curve];
        let density = |step: u32| Density::new(f64::from(step) / f64::from(DENSITY_STEPS));
        Sweep {
            rules: List::one(rule),
            sizes: List::one(Size::new(self.settings.side, self.settings.side)),
            densities: Some((1..DENSITY_STEPS).filter_map(density).collect()),
            seeds,
            edges: Some(edges),
            length: self.length(),
        }
    }

    /// The arguments of `cellscope` that run the same worlds. Edges are left to each rule if they differ.
    pub fn arguments(&self) -> Vec<String> {
        let Settings { side, generations, seeds, .. } = self.settings;
        let step = 1.0 / f64::from(DENSITY_STEPS);
        let edges = self
            .worlds
            .first()
            .map(|it| it.edges)
            .filter(|&edges| self.worlds.iter().all(|it| it.edges == edges));
        let length = match self.length() {
            Length::Steps(_) => "--steps",
            Length::UntilStable { .. } => "--until-stable --max-steps",
        };
        let options = format!(
            "{} --size {side} --density {step}..{}:{step} --seed {}..{seeds} {length} {generations}",
            edges.map(|edges| format!("--edges {edges}")).unwrap_or_default(),
            1.0 - step,
            Self::FIRST_SEED,
        );
        let rules = self.worlds.iter().flat_map(|it| ["--rule".to_owned(), it.rule.to_string()]);
        ["sweep".to_owned()]
            .into_iter()
            .chain(rules)
            .chain(options.split_whitespace().map(str::to_owned))
            .collect()
    }
}

/// The worlds of one starting density.
pub struct Column {
    pub density: f64,
    pub spread: Spread,
}

#[derive(Default)]
pub struct Curves {
    pub question: Question,
    /// For each curve, its worlds so far.
    pub rows: Vec<Vec<Row>>,
}

impl Curves {
    pub fn new(question: Question) -> Self {
        Self { rows: vec![Vec::new(); question.worlds.len()], question }
    }

    /// The share of the worlds that have been run.
    pub fn progress(&self) -> f32 {
        let wanted =
            self.rows.len() as u64 * u64::from(DENSITY_STEPS - 1) * self.question.settings.seeds;
        self.rows.iter().map(Vec::len).sum::<usize>() as f32 / wanted.max(1) as f32
    }

    /// In order of density.
    pub fn columns(&self, curve: usize) -> Vec<Column> {
        let mut spreads = [Spread::default(); DENSITY_STEPS as usize];
        for row in &self.rows[curve] {
            let step = (row.soup.density.share() * f64::from(DENSITY_STEPS)).round();
            spreads[step as usize].add(self.question.settings.quantity.of(row));
        }
        let column = |(step, spread): (u32, Spread)| Column {
            density: f64::from(step) / f64::from(DENSITY_STEPS),
            spread,
        };
        (0..).zip(spreads).filter(|(_, spread)| spread.count() > 0).map(column).collect()
    }
}
