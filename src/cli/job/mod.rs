//! Runs one world: validates its outputs, advances it and saves it.

mod output;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use output::Output;

use super::arguments::{CheckChoice, OutputFormat, RunArguments};
use super::failures::Failures;
use super::monitor::{Checkpoints, Monitor};
use super::report::Report;
use super::resume::CheckpointExists;
use super::statistics::{Destination, OnBrokenPipe, Statistics};
use super::{Status, UsageError, cannot_write, eprint, print};
use crate::device::Gpu;
use crate::engine::{Backend, Skipping, Workload};
use crate::format::{self, Format, Leftover, MAX_GENERATION, Target};
use crate::rule::Labels;
use crate::sim::{CheckMode, Error, NoObserver, Simulation, World};

/// A run whose arguments and output paths have been validated.
#[derive(Clone)]
pub(crate) struct RunJob<'a> {
    pub arguments: &'a RunArguments,
    pub world: &'a World,
    /// The generation at which the run ends, unless it finds a repeat first.
    pub last_generation: u64,
    output: Option<Output<'a>>,
    checkpoint: Option<Target>,
    pub statistics: Option<Destination<'a>>,
    pub on_broken_pipe: OnBrokenPipe,
    /// The rule's name in the report.
    pub label: String,
}

pub(crate) struct RunResult {
    pub report: Report,
    pub status: Status,
    /// An error if something was not saved, or if the run stopped for lack of memory.
    pub saved: anyhow::Result<()>,
}

impl<'a> RunJob<'a> {
    /// Creates a job for each pane.
    pub(crate) fn all(
        arguments: &'a RunArguments,
        worlds: &'a [World],
    ) -> anyhow::Result<Vec<Self>> {
        let labels = Labels::new(worlds.iter().map(|world| world.spec.rule));
        worlds.iter().map(|world| Self::new(arguments, world, &labels)).collect()
    }

    fn new(arguments: &'a RunArguments, world: &'a World, labels: &Labels) -> anyhow::Result<Self> {
        let last_generation = match (arguments.steps, arguments.to_generation) {
            (Some(steps), _) => world.generation.saturating_add(steps),
            (_, Some(generation)) => generation,
            _ => world.generation.saturating_add(arguments.max_steps).min(MAX_GENERATION),
        };
        if last_generation < world.generation {
            Err(UsageError(format!(
                "--to-generation {last_generation} is before the file's generation, {}",
                world.generation
            )))?;
        } else if last_generation > MAX_GENERATION {
            Err(UsageError(format!("a run cannot exceed generation {MAX_GENERATION}")))?;
        }

        let mut job = Self {
            arguments,
            world,
            last_generation,
            output: None,
            checkpoint: None,
            statistics: arguments.stats.as_deref().map(Destination::of),
            on_broken_pipe: match (&arguments.output, &arguments.checkpoint) {
                (None, None) => OnBrokenPipe::Stop,
                _ => OnBrokenPipe::Continue,
            },
            label: labels.rulestring(world.spec.rule),
        };
        if let Some(path) = &arguments.output {
            if path == Path::new("-") && matches!(job.statistics, Some(Destination::StandardOutput))
            {
                Err(UsageError(
                    "--output and --stats cannot both go to standard output".to_owned(),
                ))?;
            }
            job.output = Some(Output::new(path, arguments.format, world.spec)?);
        }
        if let Some(path) = &arguments.checkpoint {
            if Format::of(path).is_ok_and(|format| format != Format::Snapshot) {
                Err(UsageError(format!(
                    "--checkpoint {}: a checkpoint must be a .world snapshot",
                    path.display()
                )))?;
            }
            job.checkpoint = Some(
                Target::new(path, Format::Snapshot, world.spec)
                    .with_context(|| cannot_write(path))?,
            );
            let is_input = arguments.world.file.iter().any(|input| is_same_file(input, path));
            if path.exists() && !is_input && !arguments.overwrite {
                Err(CheckpointExists { path: path.clone(), last_generation })?;
            }
        }
        if let Some(Destination::File(path)) = job.statistics {
            let others = [&arguments.world.file, &arguments.output, &arguments.checkpoint];
            if others.into_iter().flatten().any(|other| is_same_file(other, path)) {
                Err(UsageError(format!(
                    "--stats {} would overwrite a world file",
                    path.display()
                )))?;
            }
            format::csv::check_target(path).with_context(|| cannot_write(path))?;
        }
        Ok(job)
    }

    pub(crate) fn workload(&self) -> Workload {
        self.world.workload(
            self.last_generation - self.world.generation,
            self.arguments.until_stable.into(),
        )
    }

    pub(crate) fn load(&self, backend: &Backend) -> anyhow::Result<Simulation> {
        backend
            .check_hashlife_supports(self.world.spec)
            .map_err(|error| UsageError(error.to_string()))?;
        let mut simulation = Simulation::with_backend(backend, self.world)
            .map_err(|error| self.arguments.world.with_file_name(error))?;
        simulation.set_skipping(if self.arguments.no_skip { Skipping::Off } else { Skipping::On });
        simulation.allow_jumps();
        Ok(simulation)
    }

    pub(crate) fn run(
        &self,
        backend: &Backend,
        simulation: &mut Simulation,
    ) -> anyhow::Result<RunResult> {
        let Self { arguments, world, last_generation, .. } = *self;
        let picture = self.output.filter(|output| output.format == OutputFormat::Picture);
        let render_gpu = picture.map(|_| match backend.dense() {
            Backend::Gpu(gpu) => Ok(gpu.clone()),
            _ => super::record::open_gpu(arguments.hardware.adapter.as_deref()),
        });
        let render_gpu = render_gpu.transpose()?;
        if let Some(check) = arguments.check {
            let mode =
                if check == CheckChoice::Sample { CheckMode::Sample } else { CheckMode::Full };
            simulation.begin_check(mode, Some(world)).context("--check")?;
        }
        // The output or the checkpoint may be the same file.
        world.close_file();
        let counters_before = backend.gpu().map(|gpu| gpu.counters());
        let statistics = self.statistics.map(|destination| {
            Statistics::begin(
                destination,
                simulation,
                arguments.stats_every,
                arguments.until_stable,
                self.on_broken_pipe,
            )
        });
        let statistics = statistics.transpose().with_context(|| self.cannot_write_statistics())?;
        let checkpoints = self
            .checkpoint
            .as_ref()
            .map(|target| Checkpoints::new(target, arguments.checkpoint_every));
        let mut monitor = Monitor::new(world.generation..last_generation, statistics, checkpoints);

        let (began, compiled_before) = (Instant::now(), backend.compile_time());
        let outcome = if arguments.until_stable {
            simulation.run_to_verdict(last_generation - world.generation, &mut monitor).map(Some)
        } else {
            simulation.advance_to(last_generation, &mut monitor).map(|()| None)
        };
        let seconds = began
            .elapsed()
            .saturating_sub(backend.compile_time() - compiled_before + monitor.saving_time());
        let mut statistics = Ok(monitor.finish());
        let mut memory_result = Ok(());
        let (verdict, status) = match outcome {
            Ok(Some(verdict)) if verdict.stable().is_none() => (Some(verdict), Status::NotStable),
            Ok(verdict) => (verdict, Status::Done),
            Err(Error::Cancelled) => (None, Status::Interrupted),
            Err(Error::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {
                (None, Status::Done)
            }
            Err(error @ Error::Io(_)) => {
                statistics = Err(error);
                (None, Status::Interrupted)
            }
            Err(error @ Error::PlaneFull { .. }) => {
                memory_result = Err(error.into());
                (None, Status::Failed)
            }
            Err(error) => return Err(error.into()),
        };

        let finished = statistics.and_then(|it| it.map_or(Ok(()), |it| it.finish(simulation)));
        let finished = finished.with_context(|| self.cannot_write_statistics());
        // A world that has moved to a card is drawn there.
        let render_gpu = simulation.backend().gpu().cloned().or(render_gpu);
        let mut failures = self.save(simulation, finished, render_gpu.as_ref());
        failures.record(memory_result);
        let saved = failures.into_result();
        let fingerprint = simulation.fingerprint()?;
        let report = Report {
            spec: simulation.spec(),
            label: self.label.clone(),
            size: simulation.reported_size()?,
            backend: simulation.active_backend(),
            first_generation: world.generation,
            generation: simulation.generation(),
            population: simulation.population()?,
            fingerprint,
            verdict,
            max_steps: arguments.max_steps,
            check: simulation.end_check(),
            seconds,
            cycle: simulation.cycle(),
            device: (simulation.active_backend().gpu())
                .map(|gpu| gpu.counters().since(counters_before.unwrap_or_default())),
        };
        Ok(RunResult { report, status, saved })
    }

    /// Prints a result, on standard error if standard output has the world or the statistics.
    pub(crate) fn print(&self, text: &str) -> anyhow::Result<()> {
        let destinations = [self.statistics, self.output.map(|output| output.destination)];
        if destinations.iter().any(|it| matches!(it, Some(Destination::StandardOutput))) {
            eprint(text);
            return Ok(());
        }
        print(text)
    }

    /// Prints the reason if a run was interrupted or found no repeat.
    pub(crate) fn explain(&self, status: Status, report: &Report) {
        match status {
            Status::NotStable => eprint(format_args!(
                "{}; raise --max-steps to search further",
                report.stability().unwrap_or_default()
            )),
            Status::Interrupted => {
                eprint(format_args!("interrupted at generation {}", report.generation))
            }
            _ => {}
        }
    }

    /// Writes every output, even if one fails. The checkpoint is skipped if writing the
    /// `statistics` failed, because resuming from it would leave a gap in them.
    fn save(
        &self,
        simulation: &mut Simulation,
        statistics: anyhow::Result<()>,
        render_gpu: Option<&Arc<Gpu>>,
    ) -> Failures {
        let mut failures = Failures::default();
        let checkpointed = statistics.and_then(|()| {
            let Some(target) = &self.checkpoint else { return Ok(()) };
            let saved = target.save(&mut simulation.reader(&mut NoObserver), Leftover::Keep);
            saved.with_context(|| cannot_write(target.path()))
        });
        failures.record(checkpointed);
        failures.record(self.output.map_or(Ok(()), |output| output.save(simulation, render_gpu)));
        failures
    }

    pub(crate) fn cannot_write_statistics(&self) -> String {
        match self.statistics {
            Some(Destination::File(path)) => cannot_write(path),
            _ => "cannot write the statistics".to_owned(),
        }
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    format::resolve(a).is_ok_and(|a| format::resolve(b).is_ok_and(|b| a == b))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::commands::{Arguments, Command};
    use crate::sim::test_engine::with_wrong_cell;
    use crate::world::Cell;

    #[test]
    fn check_names_a_planted_cell_in_the_middle_of_a_pass() {
        let parsed = Arguments::parse_from(
            "cellscope run --size 50x40 --rule replicator --steps 30 --check".split(' '),
        );
        let Some(Command::Run(arguments)) = parsed.command else { panic!("this is a run") };
        let world = arguments.world.worlds(crate::cli::world::InputUse::Once).unwrap().remove(0);
        let mut faulty = with_wrong_cell(&world, 13, Cell { x: 37, y: 21 });

        let error = RunJob::new(&arguments, &world, &Labels::default())
            .unwrap()
            .run(&Backend::Reference, &mut faulty)
            .err()
            .unwrap();
        assert_eq!(Status::of(&error), Status::CheckFailed);
        assert!(error.to_string().contains("generation 13, first at cell 37,21"), "{error}");
    }
}
