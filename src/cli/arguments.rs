//! The options of `run`, which other commands share in part.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueEnum, value_parser};

use super::engine::EngineArguments;
use super::rules::TableArguments;
use crate::format::{Format, RuleName};
use crate::sim::DEFAULT_MAX_STEPS;
use crate::world::{Density, Edges, Size, Soup};

#[derive(Debug, Args)]
pub(crate) struct WorldArguments {
    /// A pattern, board, image, seat layout, .world snapshot or zip archive; an apgcode; or - for
    /// standard input [default: a random soup]
    pub file: Option<PathBuf>,
    /// A rule's name (life, bosco, wireworld, ...), a rulestring (B36/S23, B2-a/S12, 345/2/4,
    /// MAP..., W30, R2,C0,S5-9,B7-8, LifeHistory, dsro:2,3,3,3, seats[:N], seats-visible[:N]), or a
    /// rule table's name or .rule file. A bounded grid suffix such as :T30+5,20 may follow
    /// [default: the file's rule; seats for a seat layout; otherwise life]
    #[arg(long, help_heading = "World")]
    pub rule: Option<RuleName>,
    /// Also run this rule from the same initial state, in another pane; may be given up to 8 times
    #[arg(long, value_name = "RULE", help_heading = "World")]
    pub compare: Vec<RuleName>,
    /// The world's width and height in cells, or one number for a square [default: from the file,
    /// otherwise 4096]
    #[arg(long, value_name = "WxH", allow_negative_numbers = true, help_heading = "World")]
    pub size: Option<Size>,
    /// The world's topology: torus, bounded (dead cells beyond the edges), plane (unbounded),
    /// klein, cross-surface or sphere [default: bounded for seat rules, plane for a pattern with no
    /// size, otherwise torus]
    #[arg(long, help_heading = "World")]
    pub edges: Option<Edges>,
    /// The fraction of live cells (or seats) in a random soup, from 0 to 1 or as a percentage such
    /// as 20% [default: 0.2; 0.7 for seat rules]
    #[arg(
        long,
        value_name = "P",
        allow_negative_numbers = true,
        conflicts_with = "file",
        help_heading = "World"
    )]
    pub density: Option<Density>,
    /// The seed of the random soup [default: 42]
    #[arg(long, value_name = "N", value_parser = Soup::parse_seed, allow_negative_numbers = true, conflicts_with = "file", help_heading = "World")]
    pub seed: Option<u64>,
    /// Swap light and dark when reading an image [default: the commoner of the two is dead]
    #[arg(long, requires = "file", help_heading = "World")]
    pub invert: bool,
    #[command(flatten)]
    pub tables: TableArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum CheckChoice {
    /// Compare every cell after each pass of the engine
    Full,
    /// Compare sample regions only, for very large worlds
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputFormat {
    World(Format),
    Picture,
}

impl OutputFormat {
    /// A format's name is its extension.
    fn parser() -> impl TypedValueParser<Value = Self> {
        let names = Format::ALL.map(Format::extension).into_iter().chain(["png"]);
        PossibleValuesParser::new(names).map(|name| {
            let format =
                Format::ALL.into_iter().find(|it| it.extension().eq_ignore_ascii_case(&name));
            format.map_or(Self::Picture, Self::World)
        })
    }
}

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("length").required(true))]
pub(crate) struct RunArguments {
    #[command(flatten)]
    pub world: WorldArguments,

    /// Run N generations; use 0 with --output to convert a file
    #[arg(
        long,
        value_name = "N",
        group = "length",
        allow_negative_numbers = true,
        help_heading = "Run length"
    )]
    pub steps: Option<u64>,
    /// Run until generation N, for example to finish an interrupted run
    #[arg(
        long,
        value_name = "N",
        group = "length",
        allow_negative_numbers = true,
        help_heading = "Run length"
    )]
    pub to_generation: Option<u64>,
    /// Run until the world is stable: its state repeats or, on the plane, its objects no longer
    /// interact
    #[arg(long, group = "length", help_heading = "Run length")]
    pub until_stable: bool,
    /// With --until-stable, stop after N generations even if the world is not stable
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS, conflicts_with_all = ["steps", "to_generation"], help_heading = "Run length")]
    pub max_steps: u64,

    #[command(flatten)]
    pub hardware: EngineArguments,
    /// Compute every cell of every generation, without skipping inactive regions or repeated cycles
    #[arg(long, help_heading = "Engine")]
    pub no_skip: bool,
    /// Check the result against the reference engine, and exit with status 4 if they differ
    #[arg(long, value_enum, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "full", help_heading = "Engine")]
    pub check: Option<CheckChoice>,

    /// Save the final world as .world, .rle, .rle.gz, .mc, .mc.gz, .cells, .txt or .npy, or as a
    /// .png image; use - for standard output
    #[arg(long, short, value_name = "FILE", help_heading = "Results")]
    pub output: Option<PathBuf>,
    /// The output format, overriding the file's extension [default for standard output: rle]
    #[arg(long, value_name = "NAME", value_parser = OutputFormat::parser(), ignore_case = true, requires = "output", help_heading = "Results")]
    pub format: Option<OutputFormat>,
    /// Save a .world snapshot periodically, so that the run can be resumed
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub checkpoint: Option<PathBuf>,
    /// Start from the beginning and replace an existing checkpoint
    #[arg(long, requires = "checkpoint", help_heading = "Results")]
    pub overwrite: bool,
    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60", requires = "checkpoint", help_heading = "Results")]
    pub checkpoint_every: Duration,
    /// Write the generation and population as CSV during the run, with one population column per
    /// pane under --compare; use - for standard output
    #[arg(long, value_name = "FILE.csv", help_heading = "Results")]
    pub stats: Option<PathBuf>,
    /// The number of generations between rows of --stats
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), default_value_t = 1, requires = "stats", help_heading = "Results")]
    pub stats_every: u64,
    /// Print a JSON object instead of text; with --compare, an array with one object per pane
    #[arg(long, help_heading = "Results")]
    pub json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds, 0 or more")
}
