//! A benchmark's results, and their output as JSON and CSV.

use std::io::{self, Write};

use serde::Serialize;

use crate::device::Counters;
use crate::rule::Rule;
use crate::words::cell_rate;
use crate::world::{Edges, Size};

/// The results of a benchmark. Scripts rely on its JSON keys and on those of [`Measurement`], so keys may
/// be added but never renamed or removed.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct BenchReport {
    pub processor: String,
    pub simd: String,
    pub threads: usize,
    pub adapter: Option<String>,
    /// The back end, and the driver with its version.
    pub driver: Option<String>,
    pub software_adapter: bool,
    /// The upper bound that logic instructions set on one core's rate, in cell updates a second.
    pub ceiling: f64,
    /// Runs in which every cell was computed in every generation.
    #[serde(rename = "results")]
    pub rows: Vec<Measurement>,
    /// Runs with tile skipping. Their rates include the skipped cells.
    pub sparse: Vec<Measurement>,
    /// Runs of many small worlds at once, in which every cell was computed.
    pub batches: Vec<Measurement>,
    /// A message for each kernel shape that the adapter could not compile.
    #[serde(skip)]
    pub skipped_shapes: Vec<String>,
}

/// The result of timing one implementation on one case.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Measurement {
    pub case: &'static str,
    pub skipping: bool,
    pub engine: String,
    pub rule: String,
    pub width: u32,
    pub height: u32,
    pub edges: Edges,
    pub density: f64,
    /// Only a batch has more than one.
    pub worlds: u64,
    /// In each timed run.
    pub generations: u64,
    pub repeats: usize,
    /// The median, in cell updates a second.
    pub rate: f64,
    pub best_rate: f64,
    /// The difference between the best and worst rates, as a fraction of the median.
    pub spread: f64,
    /// The world's fingerprint after `checked_generations`.
    pub fingerprint: String,
    pub checked_by: String,
    pub checked_generations: u64,
    /// The GPU's counters for the last timed run.
    #[serde(skip)]
    pub device: Option<Counters>,
}

impl Measurement {
    pub(super) const BATCH: &str = "batch";

    pub(crate) fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    /// Whether the timed runs varied too much for the median to be reliable.
    pub(crate) fn is_noisy(&self) -> bool {
        self.spread > 0.25
    }

    pub(super) fn is_batch(&self) -> bool {
        self.case == Self::BATCH
    }

    pub(super) fn is_same_world(&self, other: &Self) -> bool {
        (self.case, &self.rule, self.size()) == (other.case, &other.rule, other.size())
    }

    /// The side of a square world with as many cells.
    pub(crate) fn side(&self) -> f64 {
        (self.size().area() as f64).sqrt()
    }
}

pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    names.fold(Vec::new(), |mut seen, name| {
        seen.extend((!seen.contains(&name.as_str())).then_some(name.as_str()));
        seen
    })
}

impl BenchReport {
    pub(super) fn all_rows(&self) -> impl Iterator<Item = &Measurement> {
        self.rows.iter().chain(&self.sparse).chain(&self.batches)
    }

    pub(crate) fn rules(&self) -> Vec<&str> {
        distinct(self.rows.iter().map(|row| &row.rule))
    }

    pub(crate) fn engines(&self) -> Vec<&str> {
        distinct(self.rows.iter().map(|row| &row.engine))
    }

    /// One engine's results under one rule, from the smallest world up.
    pub(crate) fn series(&self, rule: &str, engine: &str) -> impl Iterator<Item = &Measurement> {
        self.rows.iter().filter(move |row| row.rule == rule && row.engine == engine)
    }

    /// Another engine's result in the same world.
    pub(super) fn counterpart(&self, row: &Measurement, engine: &str) -> Option<&Measurement> {
        self.all_rows().find(|other| other.is_same_world(row) && other.engine == engine)
    }

    pub(super) fn ratio(&self, row: &Measurement, to_engine: &str) -> Option<f64> {
        self.counterpart(row, to_engine).map(|other| row.rate / other.rate)
    }

    /// The name of the rule with this rulestring, or the rulestring if it has no name.
    pub(crate) fn title_of(rule: &str) -> String {
        match rule.parse::<Rule>() {
            Ok(Rule::LIFE) => "Life".to_owned(),
            Ok(rule) => rule.title(),
            Err(_) => rule.to_owned(),
        }
    }

    /// The side of the square world above which `gpu` stays faster than `cpu`, interpolated on
    /// log-log axes. It is the smallest size measured if `gpu` is always faster.
    fn crossover(&self, rule: &str) -> Option<f64> {
        let leads: Vec<_> = self
            .series(rule, "gpu")
            .filter_map(|row| Some((row.side().ln(), self.ratio(row, "cpu")?.ln())))
            .collect();
        let first_ahead =
            leads.iter().rposition(|&(_, lead)| lead <= 0.0).map_or(0, |behind| behind + 1);
        let &(ahead_at, lead) = leads.get(first_ahead)?;
        let Some(&(behind_at, lag)) = leads[..first_ahead].last() else {
            return Some(ahead_at.exp().round());
        };
        Some((behind_at + (ahead_at - behind_at) * lag / (lag - lead)).exp().round())
    }

    /// Whether and where the GPU overtakes the CPU, if both were measured.
    pub(crate) fn verdict(&self, rule: &str) -> Option<String> {
        let gpu = if self.software_adapter { "gpu (on a software adapter)" } else { "gpu" };
        self.verdict_between(rule, gpu, "cpu")
    }

    /// As [`Self::verdict`], with the given names for the two engines.
    pub(crate) fn verdict_between(&self, rule: &str, gpu: &str, cpu: &str) -> Option<String> {
        let smallest =
            self.series(rule, "gpu").find(|row| self.ratio(row, "cpu").is_some())?.side().round();
        let ever_leads = self.series(rule, "gpu").any(|row| self.ratio(row, "cpu") > Some(1.0));
        Some(match self.crossover(rule) {
            None if ever_leads => {
                format!(
                    "{gpu} is faster than {cpu} at some sizes, but not at the largest size measured"
                )
            }
            None => format!("{gpu} does not overtake {cpu} at any size measured"),
            Some(side) if side <= smallest => {
                format!("{gpu} is faster than {cpu} at every size measured")
            }
            Some(side) => format!("{gpu} overtakes {cpu} at about {side}x{side}"),
        })
    }

    pub(crate) fn hardware(&self) -> [String; 2] {
        let mark = if self.software_adapter {
            " (a SOFTWARE adapter: its figures are not a GPU's)"
        } else {
            ""
        };
        [
            format!(
                "cpu: {}, {}, threads: {}; one core's logic ceiling is {}",
                self.processor,
                self.simd,
                self.threads,
                cell_rate(self.ceiling)
            ),
            match self.adapter.as_ref().zip(self.driver.as_ref()) {
                Some((adapter, driver)) => format!("gpu: {adapter}, {driver}{mark}"),
                None => "gpu: no adapter".to_owned(),
            },
        ]
    }

    pub(crate) fn json(&self) -> String {
        let mut json = serde_json::json!(self);
        json["crossover"] =
            self.rules().into_iter().map(|rule| (rule, self.crossover(rule))).collect();
        json["headline"] = self.headline().into();
        json.to_string()
    }

    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        const HEADER: &str = "engine,rule,width,height,edges,density,generations,repeats,rate,\
                              best_rate,spread,checked_by,software_adapter,case,skipping";
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        csv.write_record(HEADER.split(','))?;
        for row in self.all_rows() {
            let is_on_adapter = row.engine.starts_with("gpu") || row.engine == "textbook";
            csv.serialize((
                (&row.engine, crate::format::csv::text_field(&row.rule)),
                (row.width, row.height, row.edges.to_string(), row.density.to_string()),
                (row.generations, row.repeats),
                [row.rate, row.best_rate].map(|rate| format!("{rate:.0}")),
                (format!("{:.3}", row.spread), &row.checked_by),
                (self.software_adapter && is_on_adapter, row.case, row.skipping),
            ))?;
        }
        csv.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The CPU runs at 1 in worlds 100, 400 and 1600 cells a side.
    fn report(gpu_rates: [f64; 3]) -> BenchReport {
        let row = |engine: &str, side, rate| Measurement {
            case: "soup",
            skipping: false,
            engine: engine.to_owned(),
            rule: "B3/S23".to_owned(),
            width: side,
            height: side,
            edges: Edges::Torus,
            density: 0.5,
            worlds: 1,
            generations: 1,
            repeats: 1,
            rate,
            best_rate: rate,
            spread: 0.0,
            fingerprint: String::new(),
            checked_by: String::new(),
            device: None,
            checked_generations: 1,
        };
        let rows = [100, 400, 1600]
            .into_iter()
            .zip(gpu_rates)
            .flat_map(|(side, rate)| [row("gpu", side, rate), row("cpu", side, 1.0)]);
        BenchReport { rows: rows.collect(), ..BenchReport::default() }
    }

    #[test]
    fn the_crossover_is_where_the_gpu_becomes_and_stays_faster() {
        for (rates, expected) in [
            ([0.5, 2.0, 8.0], "gpu overtakes cpu at about 200x200"),
            ([2.0, 0.5, 2.0], "gpu overtakes cpu at about 800x800"),
            ([2.0, 3.0, 4.0], "gpu is faster than cpu at every size measured"),
            (
                [0.1, 2.0, 0.9],
                "gpu is faster than cpu at some sizes, but not at the largest size measured",
            ),
            ([0.1, 0.5, 0.9], "gpu does not overtake cpu at any size measured"),
        ] {
            assert_eq!(report(rates).verdict("B3/S23").unwrap(), expected);
            assert!(report(rates).summary().ends_with(expected));
            assert!(report(rates).details().ends_with(expected));
        }
    }

    #[test]
    fn every_format_starts_with_the_headline() {
        let mut report = report([0.5, 2.0, 12.34]);
        let headline = "The GPU was 12.3 times as fast as the CPU at 1600x1600 under Life.";
        assert!(report.summary().starts_with(headline) && report.details().starts_with(headline));
        assert!(report.markdown("").starts_with(&format!("**{headline}**\n")));
        report.software_adapter = true;
        assert!(report.headline().starts_with("The software adapter (not a GPU) was 12.3 times"));
        report.rows[4].rate = 0.25;
        assert!(report.headline().starts_with("The CPU was 4.00 times as fast as the software"));
        report.rows.retain(|row| row.engine == "cpu");
        assert_eq!(
            report.headline(),
            "The CPU ran at 1.00 cell updates a second at 1600x1600 under Life."
        );
    }

    #[test]
    fn the_shareable_sentence_names_the_hardware_and_never_calls_software_a_gpu() {
        let mut report = report([0.5, 2.0, 2.1e12]);
        (report.adapter, report.processor) = (Some("Card".to_owned()), "Chip".to_owned());
        report.rows[5].rate = 6e10;
        assert_eq!(
            report.shareable_sentence().unwrap(),
            "cellscope ran Life on a 1600x1600 grid at 2.10 trillion cell updates a second on the \
             GPU (Card), 35.0 times as fast as on the CPU (Chip)."
        );
        (report.software_adapter, report.rows[4].rate) = (true, 2e10);
        assert!(report.shareable_sentence().unwrap().ends_with(
            "60.0 billion cell updates a second on the CPU (Chip), 3.00 times as fast as on a \
             software adapter (not a GPU)."
        ));
        assert_eq!(report.chart("B3/S23").series[0].name, "gpu (software adapter)");
    }

    #[test]
    fn a_wide_spread_gives_a_warning_in_every_format() {
        let mut report = report([0.5, 2.0, 8.0]);
        assert_eq!(report.warning(), None);
        report.rows[5].spread = 2.56;
        assert!(report.headline().ends_with("but the timings varied widely."));
        for text in [report.summary(), report.details(), report.markdown("")] {
            assert!(text.contains("1 figure is unreliable, with a spread of up to 256%"), "{text}");
        }
        assert!(report.markdown("").contains("| Life, 1600x1600 | 8.00 | ~1.00 | ~8.00 |"));
    }

    #[test]
    fn a_markdown_report_has_at_most_thirty_lines() {
        let mut report = report([0.5, 2.0, 8.0]);
        let more =
            (1..40).map(|width| Measurement { width, spread: 1.0, ..report.rows[0].clone() });
        report.rows.extend(more.collect::<Vec<_>>());
        let text = report.markdown("cellscope bench");
        assert!(text.lines().count() <= 30 && text.contains("24 more rows are left out"), "{text}");
    }
}
