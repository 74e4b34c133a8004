//! A benchmark for people to read and to post: one sentence, and one table.

use super::details::ratio_text;
use super::{Report, Row};
use crate::rule::Rule;
use crate::words::scaled;

/// With more engines than this, each gets a row and not a column.
const MOST_COLUMNS: usize = 5;
/// This leaves a report to post at no more than 30 lines.
const MOST_POSTED_ROWS: usize = 18;

impl Report {
    /// The one sentence that the benchmark comes down to: Life if it ran, in the largest world.
    pub fn headline(&self) -> String {
        let life = Rule::LIFE.to_string();
        let first_rule = self.rows.first().map(|row| &row.rule);
        let ranking = |row: &&Row| {
            let is_compared = row.engine == "gpu" && self.ratio(row, "cpu").is_some();
            let rule = (row.rule == life, Some(&row.rule) == first_rule);
            (
                !row.skipping && !row.is_batch(),
                is_compared,
                rule,
                row.size().area(),
                row.rate as u64,
            )
        };
        let Some(row) = self.all_rows().max_by_key(ranking) else {
            return "Nothing has been measured yet.".to_owned();
        };
        let subject = match row.engine.split(':').next() {
            Some("gpu") if self.software_adapter => "The software adapter (not a GPU)",
            Some("gpu") => "The GPU",
            Some("cpu") => "The CPU",
            Some("cpu-1") => "One thread of the CPU",
            Some("textbook") => "The textbook shader",
            _ => "The reference",
        };
        let cpu = self.beside(row, "cpu").filter(|_| row.engine == "gpu");
        let claim = match cpu {
            Some(cpu) => format!("is {} times the CPU", ratio_text(row.rate / cpu.rate)),
            None => format!("runs {} cell updates a second", scaled(row.rate)),
        };
        let how = match () {
            () if row.skipping => ", with quiet tiles skipped",
            () if row.is_batch() => ", with many worlds at once",
            () => "",
        };
        let is_unsteady = row.is_unsteady() || cpu.is_some_and(Row::is_unsteady);
        let doubt = if is_unsteady { ", on unsteady timings" } else { "" };
        format!(
            "{subject} {claim} at {} under {}{how}{doubt}.",
            row.size(),
            Self::title_of(&row.rule)
        )
    }

    /// Says so if any figure's timed runs were too far apart to trust it.
    pub fn warning(&self) -> Option<String> {
        let unsteady = || self.all_rows().filter(|row| row.is_unsteady());
        let worst = unsteady().map(|row| row.spread).reduce(f64::max)?;
        let figures = match unsteady().count() {
            1 => "1 figure is".to_owned(),
            count => format!("{count} figures are"),
        };
        Some(format!(
            "Warning: {figures} unreliable, with a spread of up to {:.0}% between runs. Close other programs and measure again.",
            100.0 * worst
        ))
    }

    /// For the terminal.
    pub fn summary(&self) -> String {
        let table = self.cells(&["cpu", "textbook", "reference"]);
        let width = |column: usize| table.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            let rest = (1..row.len()).map(|column| format!("  {:>1$}", row[column], width(column)));
            format!("{:<1$}", row[0], width(0)) + &rest.collect::<String>()
        };
        let verdicts = self
            .rules()
            .into_iter()
            .filter_map(|rule| Some(format!("{}: {}", Self::title_of(rule), self.verdict(rule)?)));
        let paragraphs = [
            self.headline(),
            self.hardware().join("\n"),
            table.iter().map(line).collect::<Vec<_>>().join("\n"),
            self.notes().join("\n"),
            verdicts.collect::<Vec<_>>().join("\n"),
        ];
        paragraphs.join("\n\n").trim_end().to_owned()
    }

    /// For a forum. `command` gives the same benchmark again.
    pub fn markdown(&self, command: &str) -> String {
        let table = self.cells(&["cpu"]);
        let line = |row: &Vec<String>| format!("| {} |", row.join(" | "));
        let mut lines: Vec<String> = table.iter().take(1 + MOST_POSTED_ROWS).map(line).collect();
        lines.insert(1, format!("| --- |{}", " ---: |".repeat(table[0].len() - 1)));
        let mut notes = self.notes();
        if let left_out @ 1.. = table.len().saturating_sub(1 + MOST_POSTED_ROWS) {
            notes.push(format!("{left_out} more rows are left out."));
        }
        let paragraphs = [
            format!("**{}**", self.headline()),
            self.hardware().map(|line| format!("- {line}")).join("\n"),
            lines.join("\n"),
            notes.join(" "),
            format!("Measured by cellscope {} with `{command}`", env!("CARGO_PKG_VERSION")),
        ];
        paragraphs.join("\n\n")
    }

    fn notes(&self) -> Vec<String> {
        let has = |engine| self.all_rows().any(|row| row.engine == engine);
        let baselines = [
            ("cpu-1", "cpu-1 is one thread"),
            ("textbook", "textbook is a shader with one cell to a texel"),
            ("reference", "reference visits cells one by one"),
        ];
        let explained: Vec<_> = baselines.iter().filter(|it| has(it.0)).map(|it| it.1).collect();
        let is_cut_short = |row: &Row| row.checked_generations < row.generations;
        let notes = [
            Some("Median cell updates a second (G is a billion). Another engine confirmed each result.".to_owned()),
            self.all_rows().any(is_cut_short).then(|| {
                "The reference confirmed only the first generations of some; --details says how many.".to_owned()
            }),
            (!explained.is_empty()).then(|| format!("{}.", explained.join("; "))),
            (!self.sparse.is_empty()).then(|| "With skipping, the rates count cells that were not computed.".to_owned()),
            (!self.batches.is_empty()).then(|| "A batch is many small worlds at once, with their soups and counts.".to_owned()),
            self.warning().map(|warning| format!("{warning} They are marked ~.")),
        ];
        notes.into_iter().flatten().collect()
    }

    /// A heading, and a row for each world: its rates, and the GPU's ratio to each of `yardsticks`.
    fn cells(&self, yardsticks: &[&str]) -> Vec<Vec<String>> {
        let all = || self.all_rows();
        let engines = super::report::distinct(all().map(|row| &row.engine));
        let is_compared = |name: &&&str| engines.contains(name) && engines.contains(&"gpu");
        let yardsticks: Vec<&str> = yardsticks.iter().filter(is_compared).copied().collect();
        let heading = ["world".to_owned()]
            .into_iter()
            .chain(engines.iter().map(|&engine| engine.to_owned()))
            .chain(yardsticks.iter().map(|name| format!("gpu x {name}")));
        let mut table = vec![heading.collect::<Vec<_>>()];
        let mark = |is_unsteady| if is_unsteady { "~" } else { "" };
        for first in all().filter(|row| {
            all().find(|it| it.is_same_world(row)).is_some_and(|it| std::ptr::eq(it, *row))
        }) {
            let case = match () {
                () if first.skipping => format!(" {}, skipping", first.case),
                () if first.is_batch() => " batch".to_owned(),
                () => String::new(),
            };
            let world = format!("{}{case}, {}", Self::title_of(&first.rule), first.size());
            let rates = engines.iter().map(|engine| {
                let row = self.beside(first, engine)?;
                Some(format!("{}{}", mark(row.is_unsteady()), scaled(row.rate)))
            });
            let ratios = yardsticks.iter().map(|name| {
                let (gpu, other) = (self.beside(first, "gpu")?, self.beside(first, name)?);
                let is_unsteady = gpu.is_unsteady() || other.is_unsteady();
                Some(format!("{}{}", mark(is_unsteady), ratio_text(gpu.rate / other.rate)))
            });
            let figures = rates.chain(ratios).map(|figure| figure.unwrap_or("-".to_owned()));
            table.push([world].into_iter().chain(figures).collect());
        }
        if engines.len() <= MOST_COLUMNS {
            return table;
        }
        (0..table[0].len())
            .map(|column| table.iter().map(|row| row[column].clone()).collect())
            .collect()
    }
}
