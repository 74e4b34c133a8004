//! The model of the Sweep view: the outcome of each pane's rule at a range of starting densities.

use std::io::{self, Write};

use crate::chart::{Chart, ChartAxis, ChartElement, Figure, Series};
use crate::format::csv::text_field;
use crate::rule::{Labels, Rule};
use crate::sim::sweep::{Length, List, Quantity, RunningStats, Sweep, SweepRow};
use crate::wording::{pane_letter, pane_title};
use crate::words::grouped;
use crate::world::{Density, Edges, Size};

/// The densities are the multiples of `1 / DENSITY_STEPS`, excluding 0 and 1.
const DENSITY_STEPS: u32 = 40;

/// The controls of the Sweep view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SweepSettings {
    pub quantity: Quantity,
    pub side: u32,
    pub generations: u64,
    pub seeds: u64,
}

impl Default for SweepSettings {
    fn default() -> Self {
        Self { quantity: Quantity::Density, side: 64, generations: 1000, seeds: 32 }
    }
}

/// The rule and edges of one curve's worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CurveWorlds {
    /// The first pane that has this rule and these edges.
    pub pane: usize,
    pub rule: Rule,
    pub edges: Edges,
}

/// Everything that determines the worlds to run and the quantity to plot.
#[derive(Clone, Debug, Default)]
pub(crate) struct SweepRequest {
    pub settings: SweepSettings,
    /// One for each curve.
    pub worlds: Vec<CurveWorlds>,
}

impl SweepRequest {
    pub(crate) const FIRST_SEED: u64 = 1;

    fn length(&self) -> Length {
        let SweepSettings { quantity, generations, .. } = self.settings;
        match quantity {
            Quantity::Lifespan => Length::UntilStable { max_steps: generations },
            _ => Length::Steps(generations),
        }
    }

    /// Whether both requests run the same worlds, so that results can be reused.
    pub(crate) fn runs_same_worlds_as(&self, other: &Self) -> bool {
        let extent = |it: &Self| (it.settings.side, it.settings.seeds, it.length());
        self.worlds == other.worlds && extent(self) == extent(other)
    }

    pub(crate) fn sweep(&self, curve: usize, seeds: List<u64>) -> Sweep {
        let CurveWorlds { rule, edges, .. } = self.worlds[curve];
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

    /// The `cellscope` arguments that run the same worlds. If the curves have different edges,
    /// `--edges` is omitted and each rule gets its default.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let SweepSettings { side, generations, seeds, .. } = self.settings;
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

/// The statistics of the worlds with one starting density.
pub(crate) struct DensityColumn {
    pub density: f64,
    pub spread: RunningStats,
}

/// A request and its results so far.
#[derive(Default)]
pub(crate) struct Curves {
    pub request: SweepRequest,
    /// For each curve, its worlds so far.
    pub rows: Vec<Vec<SweepRow>>,
}

impl Curves {
    pub(crate) fn new(request: SweepRequest) -> Self {
        Self { rows: vec![Vec::new(); request.worlds.len()], request }
    }

    /// The fraction of the worlds that have been run.
    pub(crate) fn progress(&self) -> f32 {
        let wanted =
            self.rows.len() as u64 * u64::from(DENSITY_STEPS - 1) * self.request.settings.seeds;
        self.rows.iter().map(Vec::len).sum::<usize>() as f32 / wanted.max(1) as f32
    }

    /// In order of density.
    pub(crate) fn columns(&self, curve: usize) -> Vec<DensityColumn> {
        let mut spreads = [RunningStats::default(); DENSITY_STEPS as usize];
        for row in &self.rows[curve] {
            let step = (row.soup.density.fraction() * f64::from(DENSITY_STEPS)).round();
            spreads[step as usize].add(self.request.settings.quantity.of(row));
        }
        let column = |(step, spread): (u32, RunningStats)| DensityColumn {
            density: f64::from(step) / f64::from(DENSITY_STEPS),
            spread,
        };
        (0..).zip(spreads).filter(|(_, spread)| spread.count() > 0).map(column).collect()
    }

    pub(crate) fn chart(&self) -> Chart {
        let percent = |fraction: f64| format!("{}%", (fraction * 1e4).round() / 100.0);
        let quantity = self.request.settings.quantity;
        let y = match quantity {
            Quantity::Lifespan => ChartAxis::linear(quantity.title(), 1.0, |y| grouped(y as u64)),
            _ => ChartAxis::linear(quantity.title(), 0.001, percent),
        };
        Chart {
            title: "Sweep of densities".to_owned(),
            x: ChartAxis::linear("starting density", 0.1, percent).including([0.0, 1.0]),
            y: y.including([0.0, 0.01]),
            series: (0..self.rows.len()).map(|curve| self.series(curve)).collect(),
            heat_map: None,
        }
    }

    pub(crate) fn figure(&self) -> Figure {
        let SweepSettings { side, generations, seeds, .. } = self.request.settings;
        let worlds = format!(
            "{} worlds, each run for at most {} generations, with {seeds} seeds at each density.",
            Size::square(side),
            grouped(generations)
        );
        let marks = "Dots are worlds, lines are means, and bands are one standard deviation.";
        let unfinished = (self.progress() < 1.0).then(|| "The sweep had not finished.".to_owned());
        let mut chart = self.chart();
        Figure {
            title: std::mem::take(&mut chart.title),
            notes: [worlds, marks.to_owned()].into_iter().chain(unfinished).collect(),
            size: Size::new(1000, 600),
            charts: vec![chart],
        }
    }

    /// Writes a row for each world. The period is empty unless a cycle was searched for and found.
    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        const HEADER: &str =
            "pane,rule,edges,width,height,density,seed,generation,population,changed,period";
        let labels = Labels::new(self.request.worlds.iter().map(|it| it.rule));
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        csv.write_record(HEADER.split(','))?;
        for (&CurveWorlds { pane, rule, edges }, rows) in self.request.worlds.iter().zip(&self.rows)
        {
            let curve =
                (pane_letter(pane), text_field(&labels.rulestring(rule)), edges.to_string());
            for row in rows {
                csv.serialize((
                    &curve,
                    (row.soup_size.width, row.soup_size.height),
                    (row.soup.density.fraction(), row.soup.seed),
                    (row.generation, row.population, row.changed, row.stable.map(|it| it.period)),
                ))?;
            }
        }
        csv.flush()
    }

    /// A dot for each world, a line through the means, and a band of one standard deviation.
    fn series(&self, curve: usize) -> Series {
        let SweepSettings { quantity, generations, .. } = self.request.settings;
        let max = if quantity == Quantity::Lifespan { generations as f64 } else { 1.0 };
        let (mut band, mut means) = (Vec::new(), Vec::new());
        for DensityColumn { density, spread } in self.columns(curve) {
            let (mean, deviation) = (spread.mean(), spread.deviation());
            band.push([density, (mean - deviation).max(0.0), (mean + deviation).min(max)]);
            means.push([density, mean]);
        }
        let dots =
            self.rows[curve].iter().map(|row| [row.soup.density.fraction(), quantity.of(row)]);
        let elements = vec![
            ChartElement::Band(band),
            ChartElement::Scatter(dots.collect()),
            ChartElement::Line(means),
        ];
        let CurveWorlds { pane, rule, .. } = self.request.worlds[curve];
        Series::new(pane, pane_title(pane, rule), elements)
    }
}
