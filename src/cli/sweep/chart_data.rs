//! Aggregates a sweep's rows into a chart. If an axis has many values, neighbouring ones share a
//! bin, so memory use is bounded.

use crate::chart::{Chart, ChartAxis, ChartElement, Figure, HeatMap, Series};
use crate::rule::Rule;
use crate::sim::sweep::{Length, LifeLikeIndex, Quantity, RunningStats, Sweep, SweepRow};
use crate::world::Size;

const MAX_BINS: u64 = 512;
/// More curves than this are hard to distinguish, so a heat map is drawn instead.
const MAX_CURVES: usize = 9;
/// A curve with more points than this is drawn without markers.
const MAX_MARKERS: usize = 64;

/// The parameters of a sweep, from the outermost loop to the innermost.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SweepParameter {
    Rule,
    Size,
    Density,
    Seed,
}

/// An axis whose values are grouped into at most [`MAX_BINS`] bins of consecutive values.
struct BinnedAxis {
    title: String,
    /// Each bin has the label of its first value.
    labels: Vec<String>,
    /// The coordinate of each bin, if the values are numbers.
    numbers: Option<Vec<f64>>,
    /// The number of values, which is at least the number of bins.
    values: u64,
}

impl BinnedAxis {
    fn new(title: &str, values: u64, label: impl Fn(u64) -> String) -> Self {
        let mut axis = Self { title: title.to_owned(), labels: Vec::new(), numbers: None, values };
        axis.labels = axis.first_values().map(label).collect();
        axis
    }

    fn bins(&self) -> u128 {
        self.values.min(MAX_BINS).into()
    }

    /// The index of the first value in each bin.
    fn first_values(&self) -> impl Iterator<Item = u64> + use<> {
        let (bins, values) = (self.bins(), u128::from(self.values));
        (0..bins).map(move |bin| (bin * values).div_ceil(bins) as u64)
    }

    fn bin_of(&self, value: u64) -> usize {
        (u128::from(value) * self.bins() / u128::from(self.values)) as usize
    }

    fn categorical(&self) -> ChartAxis {
        ChartAxis::categorical(&self.title, self.labels.clone())
    }
}

/// Accumulates the statistics of each point of a sweep's chart.
pub(crate) struct ChartData {
    quantity: Quantity,
    /// If false, the chart has a curve for each bin of `y_axis`.
    is_heat_map: bool,
    /// Describes the settings that all the worlds share.
    caption: String,
    x_axis: BinnedAxis,
    y_axis: BinnedAxis,
    /// A row of x bins for each y bin. A point that no row has reached has a count of 0.
    points: Vec<RunningStats>,
    /// The number of consecutive rows that share one x value.
    rows_per_value: u64,
    rows: u64,
}

fn count(sweep: &Sweep, parameter: SweepParameter) -> u64 {
    (match parameter {
        SweepParameter::Rule => sweep.rules.count(),
        SweepParameter::Size => sweep.sizes.count(),
        SweepParameter::Density => sweep.densities.as_ref().map_or(1, |list| list.count()),
        SweepParameter::Seed => sweep.seeds.count(),
    }) as u64
}

fn label(sweep: &Sweep, parameter: SweepParameter, index: u64) -> String {
    match (parameter, &sweep.densities) {
        (SweepParameter::Rule, _) => sweep.labels().title(sweep.rules.get(index)),
        (SweepParameter::Size, _) => sweep.sizes.get(index).to_string(),
        (SweepParameter::Density, Some(densities)) => densities.get(index).to_string(),
        (SweepParameter::Density, None) => "default density".to_owned(),
        (SweepParameter::Seed, _) => format!("seed {}", sweep.seeds.get(index)),
    }
}

fn number(sweep: &Sweep, parameter: SweepParameter, index: u64) -> Option<f64> {
    match parameter {
        SweepParameter::Rule => None,
        SweepParameter::Size => {
            let Size { width, height } = sweep.sizes.get(index);
            (width == height).then_some(width.into())
        }
        SweepParameter::Density => Some(sweep.densities.as_ref()?.get(index).fraction()),
        SweepParameter::Seed => u32::try_from(sweep.seeds.get(index)).ok().map(f64::from),
    }
}

fn title(parameter: SweepParameter) -> &'static str {
    match parameter {
        SweepParameter::Rule => "rule",
        SweepParameter::Size => "size",
        SweepParameter::Density => "starting density",
        SweepParameter::Seed => "seed",
    }
}

/// An axis of every combination of `parameters`.
fn axis_of(sweep: &Sweep, parameters: &[SweepParameter]) -> BinnedAxis {
    let titles: Vec<_> = parameters.iter().map(|&parameter| title(parameter)).collect();
    let values = parameters.iter().map(|&parameter| count(sweep, parameter)).product();
    let mut axis = BinnedAxis::new(&titles.join(" and "), values, |mut value| {
        let mut labels = Vec::new();
        for &parameter in parameters.iter().rev() {
            labels.insert(0, label(sweep, parameter, value % count(sweep, parameter)));
            value /= count(sweep, parameter);
        }
        labels.join(", ")
    });
    if let [parameter] = *parameters {
        axis.numbers = axis.first_values().map(|value| number(sweep, parameter, value)).collect();
    }
    axis
}

fn is_all_life_like(sweep: &Sweep) -> bool {
    let is_in_order = |index: u32| {
        LifeLikeIndex::of(sweep.rules.get(index.into())) == Some(LifeLikeIndex::at(index))
    };
    sweep.rules.count() == LifeLikeIndex::RULES.into() && (0..LifeLikeIndex::RULES).all(is_in_order)
}

/// The axes of the map of all Life-like rules: survival conditions on x, and birth conditions on y.
fn life_like_axes() -> [BinnedAxis; 2] {
    let half = |title, birth, survival, part| {
        BinnedAxis::new(title, LifeLikeIndex::MASKS.into(), |mask| {
            let mask = mask as u16;
            let rule: Rule =
                LifeLikeIndex { birth: birth * mask, survival: survival * mask }.rule();
            rule.to_string().split('/').nth(part).unwrap_or_default().to_owned()
        })
    };
    [half("survival", 0, 1, 1), half("birth", 1, 0, 0)]
}

impl ChartData {
    /// The innermost parameter that varies, other than the seed, is on the x axis. The outer ones
    /// that vary select the curve, or the row of the heat map.
    pub(crate) fn new(sweep: &Sweep, quantity: Quantity) -> Self {
        let (mut varying, fixed): (Vec<_>, Vec<_>) =
            [SweepParameter::Rule, SweepParameter::Size, SweepParameter::Density]
                .into_iter()
                .partition(|&parameter| count(sweep, parameter) > 1);
        let last = varying.pop().unwrap_or(SweepParameter::Seed);
        let [x_axis, y_axis] = if last == SweepParameter::Rule && is_all_life_like(sweep) {
            life_like_axes()
        } else {
            [axis_of(sweep, &[last]), axis_of(sweep, &varying)]
        };
        let is_heat_map = y_axis.labels.len() > MAX_CURVES || varying == [SweepParameter::Size];

        let mut shared: Vec<_> =
            fixed.iter().map(|&parameter| label(sweep, parameter, 0)).collect();
        shared.extend(sweep.edges.map(|edges| edges.to_string()));
        shared.push(match sweep.length {
            Length::Steps(steps) => format!("{steps} generations"),
            Length::UntilStable { .. } => "until stable".to_owned(),
        });
        let seeds = count(sweep, SweepParameter::Seed);
        shared.push(if seeds > 1 {
            format!("{seeds} seeds")
        } else {
            label(sweep, SweepParameter::Seed, 0)
        });
        Self {
            quantity,
            is_heat_map,
            caption: shared.join(", "),
            points: vec![RunningStats::default(); x_axis.labels.len() * y_axis.labels.len()],
            rows_per_value: if last == SweepParameter::Seed { 1 } else { seeds },
            rows: 0,
            x_axis,
            y_axis,
        }
    }

    /// Adds the sweep's next row. Rows must arrive in order.
    pub(crate) fn add(&mut self, row: &SweepRow) {
        let (value, x_axis) = (self.rows / self.rows_per_value, self.x_axis.values);
        let line = self.y_axis.bin_of(value / x_axis) * self.x_axis.labels.len();
        self.points[line + self.x_axis.bin_of(value % x_axis)].add(self.quantity.of(row));
        self.rows += 1;
    }

    /// The chart of the rows added so far.
    pub(crate) fn figure(&self) -> Figure {
        let Self { quantity, x_axis, y_axis, .. } = self;
        let (title, mut caption) = (String::new(), self.caption.clone());
        let chart = if self.is_heat_map {
            let means = self.points.iter().map(|point| (point.count() > 0).then(|| point.mean()));
            let (x, y) = (x_axis.categorical(), y_axis.categorical());
            Chart {
                title,
                x,
                y,
                series: Vec::new(),
                heat_map: Some(HeatMap::Values(means.collect())),
            }
        } else {
            if self.points.iter().any(|point| point.deviation() > 0.0) {
                caption += match quantity {
                    Quantity::Restless => "; the band is one standard error",
                    _ => "; the band is one standard deviation",
                };
            }
            let x = match &x_axis.numbers {
                Some(numbers) => ChartAxis::decimal(&x_axis.title).including(numbers.clone()),
                None => x_axis.categorical(),
            };
            let series = (0..y_axis.labels.len()).map(|index| self.curve(index)).collect();
            Chart { title, x, y: ChartAxis::decimal(quantity.title()), series, heat_map: None }
        };
        Figure {
            title: crate::words::sentence(quantity.title()).trim_end_matches('.').to_owned(),
            notes: vec![caption],
            size: Size::new(900, 560),
            charts: vec![chart],
        }
    }

    /// The means of the `index`th bin of `y_axis`, with a band for their variation over the seeds.
    fn curve(&self, index: usize) -> Series {
        let (bins, numbers) = (self.x_axis.labels.len(), self.x_axis.numbers.as_ref());
        let mut points = Vec::from_iter((0..bins).filter_map(|bin| {
            let point = self.points[index * bins + bin];
            (point.count() > 0).then(|| (numbers.map_or(bin as f64, |xs| xs[bin]), point))
        }));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let band = points.iter().map(|&(x, point)| {
            // A world either settles or does not, so that band shows the error of the fraction.
            let half_width = match self.quantity {
                Quantity::Restless => point.deviation() / (point.count() as f64).sqrt(),
                _ => point.deviation(),
            };
            let is_fraction = self.quantity != Quantity::Lifespan && point.mean() <= 1.0;
            let max = if is_fraction { 1.0 } else { f64::MAX };
            [x, (point.mean() - half_width).max(0.0), (point.mean() + half_width).min(max)]
        });
        let means = Vec::from_iter(points.iter().map(|&(x, point)| [x, point.mean()]));
        let mut elements = Vec::new();
        if points.len() > 1 {
            elements = vec![ChartElement::Band(band.collect()), ChartElement::Line(means.clone())];
        }
        elements.extend((points.len() <= MAX_MARKERS).then_some(ChartElement::Markers(means)));
        Series::new(index, &self.y_axis.labels[index], elements)
    }
}
