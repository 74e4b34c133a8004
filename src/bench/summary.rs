//! The short forms of a report, for the terminal and as Markdown: a headline and one table.

use super::details::ratio_text;
use super::{BenchReport, Measurement};
use crate::rule::Rule;
use crate::words::{scaled, sentence};

/// With more engines than this, the table is transposed so that each engine has a row.
const MAX_COLUMNS: usize = 5;
/// Keeps a Markdown report within 30 lines.
const MAX_MARKDOWN_ROWS: usize = 18;

impl BenchReport {
    /// Summarises the benchmark in one sentence, preferably about Life in the largest world.
    pub(crate) fn headline(&self) -> String {
        let life = Rule::LIFE.to_string();
        let first_rule = self.rows.first().map(|row| &row.rule);
        let ranking = |row: &&Measurement| {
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
        let engine = match row.engine.split(':').next() {
            Some("gpu") if self.software_adapter => "the software adapter (not a GPU)",
            Some("gpu") => "the GPU",
            Some("cpu") => "the CPU",
            Some("cpu-1") => "one thread of the CPU",
            Some("textbook") => "the textbook shader",
            _ => "the reference",
        };
        let cpu = self.counterpart(row, "cpu").filter(|_| row.engine == "gpu");
        let claim = match cpu.map(|cpu| row.rate / cpu.rate) {
            Some(ratio @ 1.0..) => {
                format!("{engine} was {} times as fast as the CPU", ratio_text(ratio))
            }
            Some(ratio) => {
                format!("the CPU was {} times as fast as {engine}", ratio_text(ratio.recip()))
            }
            None => format!("{engine} ran at {} cell updates a second", scaled(row.rate)),
        };
        let how = match () {
            () if row.skipping => ", with inactive tiles skipped",
            () if row.is_batch() => ", with many worlds at once",
            () => "",
        };
        let is_noisy = row.is_noisy() || cpu.is_some_and(Measurement::is_noisy);
        let caveat = if is_noisy { ", but the timings varied widely" } else { "" };
        let rule = Self::title_of(&row.rule);
        sentence(&format!("{claim} at {} under {rule}{how}{caveat}", row.size()))
    }

    /// A sentence that can be posted without the rest of the report. It names the hardware, and
    /// gives the rate and the ratio in the largest Life world that both engines ran.
    pub(crate) fn shareable_sentence(&self) -> Option<String> {
        let life = Rule::LIFE.to_string();
        let pairs =
            self.series(&life, "gpu").filter_map(|it| Some((it, self.counterpart(it, "cpu")?)));
        let (gpu, cpu) = pairs.last()?;
        let adapter = match (self.adapter.as_deref()?, self.software_adapter) {
            (_, true) => "a software adapter (not a GPU)".to_owned(),
            (name, false) => format!("the GPU ({name})"),
        };
        let processor = format!("the CPU ({})", self.processor);
        let [(fast, winner), (slow, loser)] = match gpu.rate >= cpu.rate {
            true => [(gpu, adapter), (cpu, processor)],
            false => [(cpu, processor), (gpu, adapter)],
        };
        let is_noisy = gpu.is_noisy() || cpu.is_noisy();
        Some(format!(
            "cellscope ran Life on a {} grid at {} cell updates a second on {winner}, {} times as \
             fast as on {loser}{}.",
            gpu.size(),
            in_words(fast.rate),
            ratio_text(fast.rate / slow.rate),
            if is_noisy { ", but the timings varied widely" } else { "" },
        ))
    }

    /// A warning, if any measurement varied too much to be reliable.
    pub(crate) fn warning(&self) -> Option<String> {
        let noisy = || self.all_rows().filter(|row| row.is_noisy());
        let worst = noisy().map(|row| row.spread).reduce(f64::max)?;
        let figures = match noisy().count() {
            1 => "1 figure is".to_owned(),
            count => format!("{count} figures are"),
        };
        Some(format!(
            "Warning: {figures} unreliable, with a spread of up to {:.0}% between runs. Close other programs and measure again.",
            100.0 * worst
        ))
    }

    /// The report as plain text.
    pub(crate) fn summary(&self) -> String {
        let table = self.table(&["cpu", "textbook", "reference"]);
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

    /// The report as Markdown. `command` is the command line that repeats the benchmark.
    pub(crate) fn markdown(&self, command: &str) -> String {
        let table = self.table(&["cpu"]);
        let line = |row: &Vec<String>| format!("| {} |", row.join(" | "));
        let mut lines: Vec<String> = table.iter().take(1 + MAX_MARKDOWN_ROWS).map(line).collect();
        lines.insert(1, format!("| --- |{}", " ---: |".repeat(table[0].len() - 1)));
        let mut notes = self.notes();
        if let left_out @ 1.. = table.len().saturating_sub(1 + MAX_MARKDOWN_ROWS) {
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
            ("reference", "reference updates cells one by one"),
        ];
        let explained: Vec<_> = baselines.iter().filter(|it| has(it.0)).map(|it| it.1).collect();
        let is_partly_checked = |row: &Measurement| row.checked_generations < row.generations;
        let notes = [
            Some("Median cell updates a second (G is a billion). Another engine confirmed each result.".to_owned()),
            self.all_rows().any(is_partly_checked).then(|| {
                "For some results the reference checked only the first generations; --details says how many.".to_owned()
            }),
            (!explained.is_empty()).then(|| format!("{}.", explained.join("; "))),
            (!self.sparse.is_empty()).then(|| "With skipping, the rates count cells that were not computed.".to_owned()),
            (!self.batches.is_empty()).then(|| "A batch is many small worlds at once; its rate includes making the soups and counting the cells.".to_owned()),
            self.warning().map(|warning| format!("{warning} They are marked ~.")),
        ];
        notes.into_iter().flatten().collect()
    }

    /// The cells of the table: a header, then a row for each world with its rates and the ratio of the
    /// GPU's rate to that of each of `references`.
    fn table(&self, references: &[&str]) -> Vec<Vec<String>> {
        let all = || self.all_rows();
        let engines = super::report::distinct(all().map(|row| &row.engine));
        let is_compared = |name: &&&str| engines.contains(name) && engines.contains(&"gpu");
        let references: Vec<&str> = references.iter().filter(is_compared).copied().collect();
        let heading = ["world".to_owned()]
            .into_iter()
            .chain(engines.iter().map(|&engine| engine.to_owned()))
            .chain(references.iter().map(|name| format!("gpu x {name}")));
        let mut table = vec![heading.collect::<Vec<_>>()];
        let mark = |is_noisy| if is_noisy { "~" } else { "" };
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
                let row = self.counterpart(first, engine)?;
                Some(format!("{}{}", mark(row.is_noisy()), scaled(row.rate)))
            });
            let ratios = references.iter().map(|name| {
                let (gpu, other) =
                    (self.counterpart(first, "gpu")?, self.counterpart(first, name)?);
                let is_noisy = gpu.is_noisy() || other.is_noisy();
                Some(format!("{}{}", mark(is_noisy), ratio_text(gpu.rate / other.rate)))
            });
            let figures = rates.chain(ratios).map(|figure| figure.unwrap_or("-".to_owned()));
            table.push([world].into_iter().chain(figures).collect());
        }
        if engines.len() <= MAX_COLUMNS {
            return table;
        }
        (0..table[0].len())
            .map(|column| table.iter().map(|row| row[column].clone()).collect())
            .collect()
    }
}

/// As [`scaled`], with a word for the prefix: `2.10 trillion`.
fn in_words(amount: f64) -> String {
    let words = [(" k", " thousand"), (" M", " million"), (" G", " billion"), (" T", " trillion")];
    words.iter().fold(scaled(amount), |text, (prefix, word)| text.replace(prefix, word))
}
