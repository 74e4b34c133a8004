//! A benchmark's results as a table, as JSON and as CSV.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use crate::words::{cell_rate, scaled};
use crate::world::{Edges, Size};

/// Scripts rely on these keys and on [`Row`]'s: add to them, but never rename or remove one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub processor: String,
    pub simd: String,
    pub threads: usize,
    pub adapter: Option<String>,
    pub software_adapter: bool,
    /// One core's, in cell updates a second.
    pub ceiling: f64,
    /// Every cell of these was computed in every generation.
    #[serde(rename = "results")]
    pub rows: Vec<Row>,
    /// These rates count cells that were skipped.
    pub sparse: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub case: &'static str,
    pub skipping: bool,
    pub engine: String,
    pub rule: String,
    pub width: u32,
    pub height: u32,
    pub edges: Edges,
    pub density: f64,
    /// In each timed run.
    pub generations: u64,
    pub repeats: usize,
    /// The median, in cell updates a second.
    pub rate: f64,
    pub best_rate: f64,
    /// Best less worst, as a share of the median.
    pub spread: f64,
    /// After `checked_generations`.
    pub fingerprint: String,
    pub checked_by: String,
    pub checked_generations: u64,
}

impl Row {
    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    fn checker(&self) -> String {
        if self.checked_generations < self.generations {
            format!("{}, to generation {}", self.checked_by, self.checked_generations)
        } else {
            self.checked_by.clone()
        }
    }

    /// The side of a square world with as many cells.
    pub fn side(&self) -> f64 {
        (self.size().area() as f64).sqrt()
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    names.fold(Vec::new(), |mut seen, name| {
        seen.extend((!seen.contains(&name.as_str())).then_some(name.as_str()));
        seen
    })
}

impl Report {
    pub fn rules(&self) -> Vec<&str> {
        distinct(self.rows.iter().map(|row| &row.rule))
    }

    pub fn engines(&self) -> Vec<&str> {
        distinct(self.rows.iter().map(|row| &row.engine))
    }

    /// One engine's results under one rule, from the smallest world up.
    pub fn series<'a>(
        &'a self,
        rule: &str,
        engine: &str,
    ) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.rows
            .iter()
            .filter(|row| row.rule == rule && row.engine == engine)
            .collect::<Vec<_>>()
            .into_iter()
    }

    fn ratio(&self, row: &Row, to_engine: &str) -> Option<f64> {
        self.series(&row.rule, to_engine)
            .find(|other| other.size() == row.size())
            .map(|other| row.rate / other.rate)
    }

    /// The side of the square world from which `gpu` stays ahead of `cpu`, interpolated on the
    /// log-log chart. It is the smallest size measured if `gpu` leads throughout.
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
    pub fn verdict(&self, rule: &str) -> Option<String> {
        let smallest =
            self.series(rule, "gpu").find(|row| self.ratio(row, "cpu").is_some())?.side().round();
        let gpu = if self.software_adapter { "gpu (on a software adapter)" } else { "gpu" };
        let ever_leads = self.series(rule, "gpu").any(|row| self.ratio(row, "cpu") > Some(1.0));
        Some(match self.crossover(rule) {
            None if ever_leads => {
                format!("{gpu} leads cpu in places, but not at the largest size measured")
            }
            None => format!("{gpu} does not overtake cpu at any size measured"),
            Some(side) if side <= smallest => {
                format!("{gpu} is ahead of cpu at every size measured")
            }
            Some(side) => format!("{gpu} overtakes cpu at about {side}x{side}"),
        })
    }

    pub fn hardware(&self) -> [String; 2] {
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
            format!("gpu: {}{mark}", self.adapter.as_deref().unwrap_or("no adapter")),
        ]
    }

    pub fn table(&self) -> String {
        let engines = self.engines();
        let yardsticks: Vec<&str> = ["cpu", "textbook", "reference"]
            .into_iter()
            .filter(|name| engines.contains(name))
            .collect();
        let name_width = engines.iter().map(|name| name.len()).max().unwrap_or(0).max(6);
        let mut text = self.hardware().join("\n");
        let mut line = |[size, engine, median, best, spread]: [&str; 5],
                        ratios: Vec<String>,
                        checker: &str,
                        heading: &str| {
            let ratios: String = ratios.iter().map(|ratio| format!("{ratio:>13}")).collect();
            write!(text, "{heading}\n{size:>13}  {engine:<name_width$} {median:>8} {best:>8} {spread:>7}{ratios}  {checker}").ok();
        };
        let mut verdict_before = String::new();
        for rule in self.rules() {
            let rows: Vec<&Row> = self.rows.iter().filter(|row| row.rule == rule).collect();
            let heading = format!(
                "{verdict_before}\n\n{rule}, {}, {}% soup, nothing skipped, in cell updates a second",
                rows[0].edges,
                (1e8 * rows[0].density).round() / 1e6
            );
            let titles = yardsticks.iter().map(|name| format!("x {name}")).collect();
            line(["size", "engine", "median", "best", "spread"], titles, "checked by", &heading);
            for row in rows {
                let ratios = yardsticks
                    .iter()
                    .map(|name| self.ratio(row, name).map_or("-".to_owned(), ratio_text))
                    .collect();
                let spread = format!("{:.0}%", 100.0 * row.spread);
                line(
                    [
                        &row.size().to_string(),
                        &row.engine,
                        &scaled(row.rate),
                        &scaled(row.best_rate),
                        &spread,
                    ],
                    ratios,
                    &row.checker(),
                    "",
                );
            }
            verdict_before =
                self.verdict(rule).map(|verdict| format!("\n{verdict}")).unwrap_or_default();
        }
        text + &verdict_before + &self.sparse_table()
    }

    fn sparse_table(&self) -> String {
        let line = |[case, size, generations, engine, seconds, rate, gain, checker]: [&str; 8]| {
            format!(
                "\n{case:>8} {size:>12} {generations:>12}  {engine:<6} {seconds:>8} {rate:>8} {gain:>11}  {checker}"
            )
        };
        let row = |row: &Row| {
            let seconds = row.size().area() as f64 * row.generations as f64 / row.rate;
            line([
                row.case,
                &row.size().to_string(),
                &row.generations.to_string(),
                &row.engine,
                &ratio_text(seconds),
                &scaled(row.rate),
                &self.ratio(row, &row.engine).map_or("-".to_owned(), ratio_text),
                &row.checker(),
            ])
        };
        if self.sparse.is_empty() {
            return String::new();
        }
        "\n\nLife with quiet tiles skipped; these rates count cells that were not computed"
            .to_owned()
            + &line([
                "case",
                "size",
                "generations",
                "engine",
                "seconds",
                "median",
                "x computed",
                "checked by",
            ])
            + &self.sparse.iter().map(row).collect::<String>()
    }

    pub fn json(&self) -> String {
        let mut json = serde_json::json!(self);
        json["crossover"] =
            self.rules().into_iter().map(|rule| (rule, self.crossover(rule))).collect();
        json.to_string()
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "engine,rule,width,height,edges,density,generations,repeats,rate,best_rate,spread,checked_by,software_adapter,case,skipping"
        )?;
        for row in self.rows.iter().chain(&self.sparse) {
            let Row {
                case,
                skipping,
                engine,
                rule,
                width,
                height,
                edges,
                density,
                generations,
                repeats,
                rate,
                best_rate,
                spread,
                checked_by,
                ..
            } = row;
            let is_software =
                self.software_adapter && (engine.starts_with("gpu") || engine == "textbook");
            write!(
                out,
                "{engine},{rule},{width},{height},{edges},{density},{generations},{repeats},"
            )?;
            writeln!(
                out,
                "{rate:.0},{best_rate:.0},{spread:.3},{checked_by},{is_software},{case},{skipping}"
            )?;
        }
        Ok(())
    }
}

/// Three significant digits, or all of them before the point.
fn ratio_text(ratio: f64) -> String {
    format!("{ratio:.*}", (2.0 - ratio.log10().floor()).clamp(0.0, 6.0) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The CPU runs at 1 in worlds 100, 400 and 1600 cells a side.
    fn report(gpu_rates: [f64; 3]) -> Report {
        let row = |engine: &str, side, rate| Row {
            case: "soup",
            skipping: false,
            engine: engine.to_owned(),
            rule: "B3/S23".to_owned(),
            width: side,
            height: side,
            edges: Edges::Torus,
            density: 0.5,
            generations: 1,
            repeats: 1,
            rate,
            best_rate: rate,
            spread: 0.0,
            fingerprint: String::new(),
            checked_by: String::new(),
            checked_generations: 1,
        };
        let rows = [100, 400, 1600]
            .into_iter()
            .zip(gpu_rates)
            .flat_map(|(side, rate)| [row("gpu", side, rate), row("cpu", side, 1.0)]);
        Report { rows: rows.collect(), ..Report::default() }
    }

    #[test]
    fn the_crossover_is_where_the_gpu_takes_the_lead_for_good() {
        for (rates, expected) in [
            ([0.5, 2.0, 8.0], "gpu overtakes cpu at about 200x200"),
            ([2.0, 0.5, 2.0], "gpu overtakes cpu at about 800x800"),
            ([2.0, 3.0, 4.0], "gpu is ahead of cpu at every size measured"),
            ([0.1, 2.0, 0.9], "gpu leads cpu in places, but not at the largest size measured"),
            ([0.1, 0.5, 0.9], "gpu does not overtake cpu at any size measured"),
        ] {
            assert_eq!(report(rates).verdict("B3/S23").unwrap(), expected);
            assert!(report(rates).table().ends_with(expected));
        }
    }
}
