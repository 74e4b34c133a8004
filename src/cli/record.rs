//! `cellscope record`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::WorldArguments;
use super::interrupt;
use super::monitor::Monitor;
use super::{Status, UsageError, cannot_write, eprint, print, warn};
use crate::cancel::CancelToken;
use crate::device::{Gpu, Urgency};
use crate::engine::Engine;
use crate::engine::{self, Backend, Cpu, SimdLevel};
use crate::record::{self, Framing, RecordError, RecordLength, RecordPlan, RecordStage, Recording};
use crate::sim::{self, Activity, Comparison, Error, Observer, Simulation, World};
use crate::view::{Colouring, PALETTES, Palette};
use crate::world::{Region, Size};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  cellscope record --size 100 --frames 60 --title \"Game of Life\" --palette paper --output life.mp4
  cellscope record input.txt --compare seats-visible --until-stable --output seats.gif
  cellscope record xq4_153 --frames 40 --history --output glider.apng
  cellscope record --region 0,0,320,160 --every 10 --resolution 1920x1080 --output part.mp4")]
pub(crate) struct RecordArguments {
    #[command(flatten)]
    world: WorldArguments,

    /// The output file: a .mp4 (requires ffmpeg), .gif or .apng video, or a .png image of the last
    /// frame
    #[arg(long, short, value_name = "FILE", help_heading = "Recording")]
    output: PathBuf,
    /// The number of frames; the first shows the initial state
    #[arg(long, value_name = "N", default_value_t = RecordPlan::DEFAULT_FRAMES, value_parser = value_parser!(u32).range(1..), allow_negative_numbers = true, help_heading = "Recording")]
    frames: u32,
    /// End when every pane has completed one period of its final cycle
    #[arg(long, conflicts_with = "frames", help_heading = "Recording")]
    until_stable: bool,
    /// With --until-stable, end after N generations if no cycle has been found
    #[arg(long, value_name = "N", default_value_t = sim::DEFAULT_MAX_STEPS, requires = "until_stable", conflicts_with = "frames", help_heading = "Recording")]
    max_steps: u64,
    /// The number of generations between frames [default: the smallest step that does not strobe]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), allow_negative_numbers = true, help_heading = "Recording")]
    every: Option<u64>,
    /// Increase --every until the video does not strobe
    #[arg(long, help_heading = "Recording")]
    reduce_flashing: bool,
    /// Frames per second
    #[arg(long, value_name = "N", default_value_t = RecordPlan::DEFAULT_FPS, allow_negative_numbers = true, help_heading = "Recording")]
    fps: u16,

    /// A title to draw at the top
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Picture")]
    title: Option<String>,
    #[arg(long, value_name = "NAME", value_parser = Palette::named, default_value = PALETTES[0].name, help = palette_help(), help_heading = "Picture")]
    palette: &'static Palette,
    /// Colour cells by their history, as in the window: newborn, stable or recently dead
    #[arg(long, help_heading = "Picture")]
    history: bool,
    /// The frame's size in pixels [default: fitted to the world]
    #[arg(long, value_name = "WxH", help_heading = "Picture")]
    resolution: Option<Size>,
    /// The region to show, measured from the world's top left [default: the whole world, or the
    /// area around a pattern if no size is given]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Picture")]
    region: Option<Region>,

    /// The simulation engine; rendering always uses a graphics adapter
    #[arg(long, value_enum, ignore_case = true, default_value_t = Engine::Auto, help_heading = "Engine")]
    engine: Engine,
    /// The graphics adapter to use, given by any part of its name; `cellscope info` lists the
    /// adapters
    #[arg(long, value_name = "NAME", help_heading = "Engine")]
    adapter: Option<String>,
}

fn palette_help() -> String {
    let names: Vec<_> = PALETTES.iter().map(|palette| palette.name).collect();
    format!("The colour palette: {}", names.join(", "))
}

impl RecordArguments {
    fn plan(&self, start: &World) -> RecordPlan {
        let length = if self.until_stable {
            RecordLength::UntilStable { max_steps: self.max_steps }
        } else {
            RecordLength::Frames(self.frames)
        };
        let framing = match self.region {
            Some(region) => Framing::Region(region),
            // A small pattern would be barely visible in the large default world.
            None if self.world.size.is_none() && start.is_pattern_with_room() => Framing::LiveCells,
            None => Framing::World,
        };
        let Self { fps, palette, resolution, .. } = *self;
        let (output, title) = (self.output.clone(), self.title.clone().unwrap_or_default());
        let colouring = if self.history { Colouring::History } else { Colouring::Plain };
        RecordPlan {
            output,
            starts_over: false,
            length,
            every: self.every.unwrap_or(1),
            avoids_strobing: self.reduce_flashing || self.every.is_none(),
            fps,
            title,
            palette,
            colouring,
            resolution,
            framing,
        }
    }

    fn backend(&self, gpu: &Arc<Gpu>, world: &World) -> Backend {
        let cpu = || Cpu::new(SimdLevel::best(), None, Urgency::Batch);
        match self.engine {
            Engine::Reference => Backend::Reference,
            Engine::Cpu => Backend::Cpu(cpu()),
            Engine::HashLife => Backend::hashlife(cpu()),
            Engine::Gpu => Backend::Gpu(gpu.clone()),
            Engine::Auto => {
                let generations = self.every.unwrap_or(1).saturating_mul(self.frames.into());
                let hardware_gpu = || (!gpu.adapter.is_software()).then(|| gpu.clone());
                let workload = world.workload(generations, self.until_stable.into());
                engine::fastest(workload, cpu(), hardware_gpu).adaptive(cpu(), None)
            }
        }
    }

    fn to_cli_error(&self, error: RecordError) -> anyhow::Error {
        match error {
            RecordError::Invalid(problem) => UsageError(problem).into(),
            RecordError::Io(error) => anyhow::Error::new(error).context(cannot_write(&self.output)),
            RecordError::Sim(error) => self.world.with_file_name(error),
            RecordError::NoFfmpeg(_) | RecordError::Strobes { .. } => error.into(),
        }
    }
}

/// Opens a device for drawing, which is needed whichever engine simulates.
pub(crate) fn open_gpu(adapter: Option<&str>) -> anyhow::Result<Arc<Gpu>> {
    Gpu::open_headless(adapter, Urgency::Batch).context("cannot render images")
}

pub(crate) fn run(arguments: &RecordArguments) -> anyhow::Result<Status> {
    interrupt::catch_interrupts();
    let starts = arguments.world.worlds(super::world::InputUse::Repeatedly)?;
    let (plan, specs) =
        (arguments.plan(&starts[0]), Vec::from_iter(starts.iter().map(|start| start.spec)));
    plan.check(&specs).map_err(|error| arguments.to_cli_error(error))?;
    let gpu = open_gpu(arguments.adapter.as_deref())?;
    let backend = arguments.backend(&gpu, &starts[0]);
    for &spec in &specs {
        backend.check_hashlife_supports(spec).map_err(|error| UsageError(error.to_string()))?;
    }
    backend.check_fit_together(&specs)?;
    let mut comparison = Comparison::new(&backend, &starts)
        .map_err(|error| arguments.world.with_file_name(error))?;

    let mut bar = RecordProgress::new();
    let outcome = record::record(&gpu, &mut comparison, &plan, &mut bar, RecordProgress::update);
    bar.bar.finish_and_clear();
    match outcome {
        Err(RecordError::Sim(Error::Cancelled)) => {
            eprint(format_args!("interrupted; {} was not written", plan.output.display()));
            Ok(Status::Interrupted)
        }
        outcome => report(arguments, &outcome.map_err(|error| arguments.to_cli_error(error))?),
    }
}

fn report(arguments: &RecordArguments, recording: &Recording) -> anyhow::Result<Status> {
    let Recording {
        frames,
        size,
        first_generation,
        last_generation,
        every,
        stability,
        missing_glyphs,
        strobes,
    } = recording;
    if !missing_glyphs.is_empty() {
        warn(format_args!(
            "the font has no glyphs for {missing_glyphs:?}, so the title shows boxes in their place"
        ));
    }
    if *strobes {
        warn(format_args!(
            "the recording strobes, which can harm some viewers; --reduce-flashing prevents that"
        ));
    }
    if *every != arguments.every.unwrap_or(1) {
        eprint(format_args!(
            "frames are {every} generations apart, because a smaller step strobes"
        ));
    }
    let content = match frames {
        1 => format!("generation {last_generation}"),
        _ => format!(
            "{frames} frames at {} per second, generations {first_generation} to {last_generation}",
            arguments.fps
        ),
    };
    print(&format!("{}: {content}, {size} pixels", arguments.output.display()))?;
    if let Some(&pane) = stability.iter().find(|pane| pane.verdict.stable().is_none()) {
        let verdict =
            crate::wording::describe_stability(pane, arguments.max_steps, |it| it.to_string());
        eprint(format_args!("{verdict}; raise --max-steps to search further"));
        return Ok(Status::NotStable);
    }
    Ok(Status::Done)
}

/// Shows progress on a terminal, and stops the recording at Ctrl+C.
struct RecordProgress {
    bar: ProgressBar,
    progress: Option<RecordStage>,
    next_redraw: Instant,
    cancel: CancelToken,
}

impl RecordProgress {
    fn new() -> Self {
        let next_redraw = Instant::now() + Monitor::FIRST_REDRAW;
        interrupt::defer_signals();
        Self {
            bar: ProgressBar::no_length(),
            progress: None,
            next_redraw,
            cancel: interrupt::token(),
        }
    }

    fn update(&mut self, progress: RecordStage) {
        self.progress = Some(progress);
    }

    fn redraw(&self, generation: u64) {
        let style = |template| ProgressStyle::with_template(template).expect("it is valid");
        if let Some(RecordStage::Drawing { done, frames }) = self.progress {
            self.bar.set_style(style("{wide_bar} {human_pos}/{human_len} frames, {eta} left"));
            self.bar.set_length(frames.into());
            self.bar.set_position(done.into());
        } else {
            self.bar.set_style(style("{spinner} searching for a cycle, at generation {human_pos}"));
            self.bar.set_position(generation);
        }
    }
}

impl Observer for RecordProgress {
    fn on_progress(&mut self, simulation: &mut Simulation, _: Activity) -> sim::Result<()> {
        if Instant::now() >= self.next_redraw {
            self.next_redraw = Instant::now() + Monitor::REDRAW;
            self.redraw(simulation.generation());
        }
        Ok(self.cancel.check()?)
    }
}
