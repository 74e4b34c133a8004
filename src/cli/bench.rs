//! `cellscope bench`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Args, ValueEnum, value_parser};

use super::failures::Failures;
use super::rules::{TableArguments, consistent_edges, size_from_grids};
use super::{Status, UsageError, cannot_write, eprint, print, progress_bar, warn};
use crate::bench::{BatchCase, BenchPlan, BenchReport, Implementation, SparseCase};
use crate::cancel::CancelToken;
use crate::chart::ChartFormat;
use crate::device::{Gpu, GpuError, Urgency};
use crate::engine::{self, Backend, Cpu, KernelShape, SimdLevel, TimedShape};
use crate::format;
use crate::format::RuleName;
use crate::rule::Rule;
use crate::sim::{World, WorldOptions};
use crate::world::{Density, Edges, Size, Spec};

#[derive(Debug, Args)]
pub(crate) struct BenchArguments {
    /// The engines to time, separated by commas [default: all]
    #[arg(
        long = "engine",
        value_name = "ENGINE",
        value_enum,
        value_delimiter = ',',
        conflicts_with = "shapes"
    )]
    engines: Vec<ImplementationChoice>,
    /// The world sizes, separated by commas [default: 64,256,1024,4096,16384]
    #[arg(long = "size", value_name = "WxH", value_delimiter = ',')]
    sizes: Vec<Size>,
    /// The rules, separated by spaces [default: life seats seats-visible]
    #[arg(long = "rule", value_name = "RULE", num_args = 1..)]
    rules: Vec<RuleName>,
    #[command(flatten)]
    tables: TableArguments,
    /// The worlds' topology, as for `run` except plane [default: bounded for seat rules, otherwise
    /// torus]
    #[arg(long)]
    edges: Option<Edges>,
    /// The soup's density [default: 0.5; 0.7 for seat rules]
    #[arg(long, value_name = "P")]
    density: Option<Density>,
    /// The number of generations in each timed run [default: enough for about 160 ms]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Time only the sparse worlds, a gun and a settling soup, in which inactive tiles are skipped
    /// [default: timed last, unless a size, rule, edges, density or steps are given]
    #[arg(long, conflicts_with_all = ["rules", "edges", "density", "shapes", "chart", "no_skip"])]
    sparse: bool,
    /// Time only a batch: many small Life worlds at once, 32x32 for 1000 generations [default:
    /// timed last, unless a size, rule, edges, density or steps are given]
    #[arg(long, conflicts_with_all = ["rules", "edges", "density", "shapes", "chart", "sparse"])]
    batch: bool,
    /// Omit the sparse worlds; no tiles are skipped in the others
    #[arg(long)]
    no_skip: bool,
    /// The number of timed runs of each case
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), default_value_t = BenchPlan::REPEATS as u16)]
    repeats: u16,

    /// The graphics adapter to use, given by any part of its name
    #[arg(long, value_name = "NAME", help_heading = "Hardware")]
    adapter: Option<String>,
    /// The number of threads for the cpu engine [default: one per core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Hardware")]
    threads: Option<u16>,
    /// The cpu engine's instruction set: avx512, avx2, sse4.2, sse2, neon or portable [default: the
    /// best available]
    #[arg(long, value_name = "LEVEL", help_heading = "Hardware")]
    simd: Option<SimdLevel>,
    /// Time every GPU kernel shape instead, and save the fastest for later runs
    #[arg(long, help_heading = "Hardware")]
    shapes: bool,
    /// Print the WGSL kernel for the first rule and size in this shape, and measure nothing; `card`
    /// is the shape that a hardware GPU tries first on a large world
    #[arg(long, value_name = "SHAPE", conflicts_with_all = ["shapes", "json", "markdown", "details", "csv", "chart"], help_heading = "Hardware")]
    wgsl: Option<KernelShape>,

    /// Print one JSON object instead of a table
    #[arg(long, help_heading = "Results")]
    json: bool,
    /// Print a short report as Markdown
    #[arg(long, conflicts_with = "json", help_heading = "Results")]
    markdown: bool,
    /// Print all measurements, including the best rate, the spread and the engine that checked each
    /// result
    #[arg(long, conflicts_with_all = ["json", "markdown"], help_heading = "Results")]
    details: bool,
    /// Also write the results as CSV
    #[arg(long, value_name = "FILE.csv", help_heading = "Results")]
    csv: Option<PathBuf>,
    /// Also draw a log-log chart
    #[arg(long, value_name = "FILE.png|svg", help_heading = "Results")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum ImplementationChoice {
    Gpu,
    Cpu,
    /// The cpu engine on one thread
    #[value(name = "cpu-1")]
    OneThread,
    /// A simple shader with one cell per texel; Life-like Moore rules without floor only
    Textbook,
    Reference,
}

/// `words` are the arguments as typed, which a Markdown report quotes.
pub(crate) fn run(arguments: &BenchArguments, words: &[OsString]) -> anyhow::Result<Status> {
    let worlds = arguments.worlds()?;
    if let Some(shape) = arguments.wgsl {
        let (rule, size) = (worlds.rules.first().copied(), worlds.sizes.first().copied());
        let spec = World::soup_with(WorldOptions {
            rule,
            size,
            edges: worlds.edges,
            ..WorldOptions::default()
        })
        .spec;
        Backend::Reference.check_fits(Spec { size: Size::square(1), ..spec }, 0)?;
        return print(&engine::step_wgsl(spec, shape)).map(|()| Status::Done);
    }
    let chart = chart_target(arguments.chart.as_deref())?;
    if let Some(path) = &arguments.csv {
        format::csv::check_target(path).with_context(|| cannot_write(path))?;
    }
    if let Some(path) = &arguments.chart {
        format::check_writable(path).with_context(|| cannot_write(path))?;
    }

    let plan = plan(arguments, worlds)?;
    let bar = progress_bar();
    // A benchmark has nothing to save, so Ctrl+C ends the process instead of cancelling it.
    let report = plan.run(&CancelToken::new(), &mut |_, fraction, case| {
        bar.set_position((1000.0 * fraction) as u64);
        bar.set_message(case.to_owned());
    });
    bar.finish_and_clear();
    let report = report?;
    report.skipped_shapes.iter().for_each(warn);
    anyhow::ensure!(
        !arguments.sparse || !report.sparse.is_empty(),
        "nothing was measured: only the gpu and cpu engines skip inactive tiles"
    );
    anyhow::ensure!(
        !arguments.batch || !report.batches.is_empty(),
        "nothing was measured: only the gpu and cpu engines run batches"
    );
    anyhow::ensure!(
        arguments.sparse || arguments.batch || !report.rows.is_empty(),
        "nothing was measured: the textbook shader supports only Life-like Moore rules without \
         floor, up to 8192x8192"
    );
    let mut failures = Failures::default();
    failures.record(print(&match () {
        () if arguments.json => report.json(),
        () if arguments.markdown => report.markdown(&command_line(words)),
        () if arguments.details => report.details(),
        () => report.summary(),
    }));
    if arguments.shapes {
        save_fastest_shapes(&plan, &report);
    }
    if let Some(path) = &arguments.csv {
        let saved = format::replace(path, |out| report.write_csv(out));
        failures.record(saved.with_context(|| cannot_write(path)));
    }
    if let Some((path, format)) = chart {
        let saved = format::replace(path, |out| report.figure().write(format, out));
        failures.record(saved.with_context(|| cannot_write(path)));
    }
    failures.into_result().map(|()| Status::Done)
}

/// The file that `--chart` names, with the format that its extension implies.
pub(crate) fn chart_target(
    path: Option<&Path>,
) -> Result<Option<(&Path, ChartFormat)>, UsageError> {
    let wrong_name =
        || UsageError("--chart writes PNG or SVG, so the name must end in .png or .svg".to_owned());
    path.map(|path| Ok((path, ChartFormat::of(path).ok_or_else(wrong_name)?))).transpose()
}

fn command_line(words: &[OsString]) -> String {
    let words = words.iter().map(|word| crate::words::shell_word(&word.to_string_lossy()));
    format!("cellscope {}", Vec::from_iter(words).join(" "))
}

fn plan(
    arguments: &BenchArguments,
    WorldSelection { rules, sizes, edges }: WorldSelection,
) -> Result<BenchPlan, GpuError> {
    let gpu = Gpu::open_headless(arguments.adapter.as_deref(), Urgency::Batch);
    match &gpu {
        Err(error) if arguments.adapter.is_some() => return Err(error.clone()),
        Err(error) if arguments.engines.is_empty() && !arguments.shapes => warn(error),
        _ => {}
    }
    let cpu = Cpu::new(
        arguments.simd.unwrap_or_else(SimdLevel::best),
        arguments.threads.map(usize::from),
        Urgency::Batch,
    );
    let mut plan = BenchPlan::standard(gpu.clone().ok(), cpu.clone());
    if arguments.shapes {
        let gpu = gpu?;
        let shaped = |shape| Implementation::Engine(Backend::ShapedGpu(gpu.clone(), shape));
        plan.implementations = KernelShape::candidates(&gpu.adapter, Size::square(16_384))
            .into_iter()
            .map(shaped)
            .collect();
        (plan.rules, plan.sizes) = (vec![Rule::LIFE], engine::trial_sizes(&gpu.adapter));
    } else if !arguments.engines.is_empty() {
        let implementation = |choice: &ImplementationChoice| {
            Ok(match choice {
                ImplementationChoice::Gpu => Implementation::Engine(Backend::Gpu(gpu.clone()?)),
                ImplementationChoice::Cpu => Implementation::Engine(Backend::Cpu(cpu.clone())),
                ImplementationChoice::OneThread => Implementation::OneThread(cpu.single_threaded()),
                ImplementationChoice::Textbook => Implementation::Textbook(gpu.clone()?),
                ImplementationChoice::Reference => Implementation::Engine(Backend::Reference),
            })
        };
        plan.implementations =
            arguments.engines.iter().map(implementation).collect::<Result<_, GpuError>>()?;
    }
    if arguments.sparse || arguments.batch {
        plan.rules.clear();
    }
    let BenchArguments { density, steps, repeats, .. } = arguments;
    Ok(BenchPlan {
        sizes: if sizes.is_empty() { plan.sizes } else { sizes },
        rules: if rules.is_empty() { plan.rules } else { rules },
        sparse: sparse_cases(arguments),
        batches: batch_cases(arguments),
        edges,
        density: *density,
        generations: *steps,
        repeats: usize::from(*repeats),
        ..plan
    })
}

/// The worlds that the arguments select. An empty list stands for the default list.
struct WorldSelection {
    rules: Vec<Rule>,
    sizes: Vec<Size>,
    edges: Option<Edges>,
}

impl BenchArguments {
    fn worlds(&self) -> anyhow::Result<WorldSelection> {
        let edges = consistent_edges(self.edges, &self.rules)?;
        if let Some(edges) = edges.filter(|it| it.is_endless()) {
            Err(UsageError(format!(
                "bench measures worlds of a fixed size, so it does not support --edges {edges}"
            )))?;
        }
        let rules = self.rules.iter().map(|name| self.tables.rule(name, None));
        let sizes =
            self.sizes.iter().copied().chain(size_from_grids(&self.sizes, &self.rules)?).collect();
        Ok(WorldSelection { rules: rules.collect::<anyhow::Result<_>>()?, sizes, edges })
    }

    /// Whether no option restricts the benchmark, so that it includes every kind of case.
    fn is_standard(&self) -> bool {
        let Self { sizes, rules, edges, density, steps, shapes, sparse, batch, .. } = self;
        let has_worlds =
            !sizes.is_empty() || !rules.is_empty() || edges.is_some() || density.is_some();
        !(has_worlds || steps.is_some() || *shapes || *sparse || *batch)
    }

    fn sizes_or(&self, default: Size) -> Vec<Size> {
        if self.sizes.is_empty() { vec![default] } else { self.sizes.clone() }
    }
}

fn sparse_cases(arguments: &BenchArguments) -> Vec<SparseCase> {
    let is_wanted = arguments.sparse || (arguments.is_standard() && !arguments.no_skip);
    let with_overrides = |case: SparseCase| {
        let generations = arguments.steps.unwrap_or(case.generations);
        arguments.sizes_or(case.size).into_iter().map(move |size| SparseCase {
            size,
            generations,
            ..case
        })
    };
    SparseCase::STANDARD.into_iter().filter(|_| is_wanted).flat_map(with_overrides).collect()
}

fn batch_cases(arguments: &BenchArguments) -> Vec<BatchCase> {
    if !arguments.batch && !arguments.is_standard() {
        return Vec::new();
    }
    let generations = arguments.steps.unwrap_or(BatchCase::STANDARD.generations);
    let sizes = arguments.sizes_or(BatchCase::STANDARD.size);
    sizes.into_iter().map(|size| BatchCase { size, generations }).collect()
}

/// Saves the fastest shapes in the tuning cache. These timings are more accurate than the short
/// ones that are made in the background.
fn save_fastest_shapes(plan: &BenchPlan, report: &BenchReport) {
    let Some(gpu) = &plan.gpu else { return };
    for size in engine::trial_sizes(&gpu.adapter) {
        let trials = report.rows.iter().filter(|row| {
            (row.size(), row.edges) == (size, Edges::Torus) && row.rule == Rule::LIFE.to_string()
        });
        let timed = trials.filter_map(|row| {
            Some(TimedShape {
                shape: row.engine.strip_prefix("gpu:")?.parse().ok()?,
                rate: row.rate,
            })
        });
        if let Some(best) = timed.max_by(|a, b| a.rate.total_cmp(&b.rate)) {
            engine::record_best_shape(&gpu.adapter, size, best);
            eprint(format_args!("worlds of about {size} will use the kernel shape {}", best.shape));
        }
    }
}
