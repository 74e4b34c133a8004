//! The options of `sweep`, and the sweep that they describe.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context;
use clap::{ArgGroup, Args, ValueEnum, value_parser};

use super::top::Ranking;
use crate::cli::UsageError;
use crate::cli::engine::EngineArguments;
use crate::cli::rules::{TableArguments, consistent_edges, size_from_grids};
use crate::format::{self, RuleName, Tables};
use crate::rule::{NAMED_RULES, NamedRule, Rule};
use crate::sim::sweep::{Length, List, Quantity, Sweep};
use crate::sim::{DEFAULT_MAX_STEPS, World, WorldOptions};
use crate::world::{Density, Edges, Size, Soup};

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("length").required(true))]
pub(crate) struct SweepArguments {
    /// A rule, in any form that `run` accepts; may be repeated [default: life]
    #[arg(long, help_heading = "Worlds")]
    rule: Vec<RuleName>,
    /// A set of rules: life-like (all 262,144), named (the presets), near:RULE (those that differ
    /// from RULE in one birth or survival condition), or @FILE (one rule per line)
    #[arg(long, value_name = "SET", help_heading = "Worlds")]
    rules: Vec<RuleSet>,
    /// World sizes, as a list (16,32x8) or a range with a step (16..64:16) [default: 4096]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = "Worlds")]
    size: Vec<List<Size>>,
    /// Soup densities, as a list (0.1,0.2) or a range with a step (0.05..0.95:0.05) [default: 0.2;
    /// 0.7 for seat rules]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = "Worlds")]
    density: Vec<List<Density>>,
    /// Random seeds, as a list (1,5) or a range (1..20) [default: 42]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = "Worlds")]
    seed: Vec<List<u64>>,
    /// The worlds' topology, as for `run` [default: bounded for seat rules, otherwise torus]
    #[arg(long, help_heading = "Worlds")]
    edges: Option<Edges>,
    #[command(flatten)]
    tables: TableArguments,

    /// Run each world for N generations
    #[arg(
        long,
        value_name = "N",
        group = "length",
        allow_negative_numbers = true,
        help_heading = "Run length"
    )]
    steps: Option<u64>,
    /// Run each world until its first stable generation
    #[arg(long, group = "length", help_heading = "Run length")]
    until_stable: bool,
    /// With --until-stable, stop a world after N generations even if it is not stable
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS, conflicts_with = "steps", allow_negative_numbers = true, help_heading = "Run length")]
    max_steps: u64,

    #[command(flatten)]
    pub hardware: EngineArguments,

    /// Write one CSV row per world; use - for standard output. The rows go to FILE.csv.partial
    /// until the sweep ends, and repeating the command resumes from that file
    #[arg(long, short, value_name = "FILE.csv", help_heading = "Results")]
    pub output: Option<PathBuf>,
    /// Discard the rows of an unfinished sweep, and start again
    #[arg(long, requires = "output", help_heading = "Results")]
    pub overwrite: bool,
    /// Count the objects in each final world, and write the totals as CSV, with one row per rule
    /// and kind of object
    #[arg(long, value_name = "FILE.csv", help_heading = "Results")]
    pub census: Option<PathBuf>,

    /// Keep only the N highest-ranked rows (see --by)
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), allow_negative_numbers = true, help_heading = "Results")]
    pub top: Option<u64>,
    /// The quantity that --top ranks by [default: lifespan with --until-stable, otherwise
    /// population]
    #[arg(long, value_enum, requires = "top", help_heading = "Results")]
    by: Option<Ranking>,
    /// Plot the results against the parameters that vary
    #[arg(long, value_name = "FILE.png|svg", help_heading = "Results")]
    pub chart: Option<PathBuf>,
    /// The quantity that --chart plots [default: lifespan with --until-stable, otherwise density]
    #[arg(long, value_enum, value_name = "WHAT", requires = "chart", help_heading = "Results")]
    plot: Option<PlotChoice>,
    /// Print a JSON object that includes the rows, instead of text
    #[arg(long, help_heading = "Results")]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum PlotChoice {
    /// The fraction of cells that are not dead
    Density,
    /// The fraction of cells that changed in the last generation
    Activity,
    /// The first stable generation
    Lifespan,
    /// The fraction of worlds that are still changing at the end
    Restless,
}

#[derive(Clone, Debug)]
enum RuleSet {
    Known(List<Rule>),
    File(PathBuf),
}

impl FromStr for RuleSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(path) = text.strip_prefix('@').filter(|path| !path.is_empty()) {
            return Ok(Self::File(path.into()));
        }
        Ok(Self::Known(match (text, text.strip_prefix("near:")) {
            ("life-like", _) => List::life_like(),
            ("named", _) => NAMED_RULES.iter().map(NamedRule::rule).collect(),
            (_, Some(centre)) => {
                let centre = centre.parse::<Rule>().map_err(|error| error.to_string())?;
                let near = centre.one_toggle_away();
                if near.is_empty() {
                    Err(format!("{centre} has no birth or survival conditions to toggle"))?;
                }
                near.into_iter().collect()
            }
            _ => {
                Err("expected life-like, named, near:RULE or @FILE; use --rule for a single rule")?
            }
        }))
    }
}

/// Reads one rule from each line. Blank lines and those that start with `#` are ignored.
fn read_rules(path: &Path, tables: &Tables) -> anyhow::Result<List<Rule>> {
    let mut rules = Vec::new();
    format::read_lines(path, |number, text| {
        if !text.starts_with('#') {
            let rule = text.parse().map_err(anyhow::Error::msg).and_then(|name: RuleName| {
                anyhow::ensure!(
                    name.grid.is_none(),
                    "a rule in a list cannot have a grid suffix; use --size and --edges"
                );
                Ok(tables.rule(&name, None)?)
            });
            rules.push(rule.with_context(|| format!("line {number}"))?);
        }
        anyhow::Ok(())
    })?;
    anyhow::ensure!(!rules.is_empty(), "the file has no rules");
    Ok(rules.into_iter().collect())
}

/// Concatenates the lists of a repeated option. Returns `None` if it was not given.
fn concatenated<T: Copy>(lists: &[List<T>]) -> Option<List<T>> {
    lists.iter().cloned().reduce(List::followed_by)
}

impl SweepArguments {
    pub(super) fn sweep(&self) -> anyhow::Result<Sweep> {
        let named = self.rule.iter().map(|name| self.tables.rule(name, None).map(List::one));
        let mut rules = named.collect::<anyhow::Result<Vec<_>>>()?;
        for set in &self.rules {
            rules.push(match set {
                RuleSet::Known(rules) => rules.clone(),
                RuleSet::File(path) => read_rules(path, &self.tables.tables())
                    .with_context(|| path.display().to_string())?,
            });
        }
        let default = World::soup_with(WorldOptions::default()).spec;
        let until_stable = Length::UntilStable { max_steps: self.max_steps };
        let sizes = Vec::from_iter(self.size.iter().flat_map(List::ends));
        let size = size_from_grids(&sizes, &self.rule)?.unwrap_or(default.size);
        Ok(Sweep {
            rules: concatenated(&rules).unwrap_or(List::one(default.rule)),
            sizes: concatenated(&self.size).unwrap_or(List::one(size)),
            densities: concatenated(&self.density),
            seeds: concatenated(&self.seed).unwrap_or(List::seeds(Soup::DEFAULT_SEED, 1)),
            edges: consistent_edges(self.edges, &self.rule)?,
            length: self.steps.map_or(until_stable, Length::Steps),
        })
    }

    pub(super) fn rule_files(&self) -> impl Iterator<Item = &Path> {
        self.rules.iter().filter_map(|set| match set {
            RuleSet::File(path) => Some(path.as_path()),
            RuleSet::Known(_) => None,
        })
    }

    pub(super) fn ranking(&self) -> Result<Ranking, UsageError> {
        match (self.by, self.until_stable) {
            (None, true) => Ok(Ranking::Lifespan),
            (None | Some(Ranking::Population), _) => Ok(Ranking::Population),
            (Some(ranking), true) => Ok(ranking),
            (Some(_), false) => {
                Err(UsageError("--by lifespan and --by period need --until-stable".to_owned()))
            }
        }
    }

    pub(super) fn plotted(&self) -> Result<Quantity, UsageError> {
        match (self.plot, self.until_stable) {
            (None | Some(PlotChoice::Lifespan), true) => Ok(Quantity::Lifespan),
            (None | Some(PlotChoice::Density), _) => Ok(Quantity::Density),
            (Some(PlotChoice::Activity), _) => Ok(Quantity::Activity),
            (Some(PlotChoice::Restless), _) => Ok(Quantity::Restless),
            (Some(PlotChoice::Lifespan), false) => {
                Err(UsageError("--plot lifespan needs --until-stable".to_owned()))
            }
        }
    }
}
