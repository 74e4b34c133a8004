//! Benchmarks the engines, and checks every result against another engine.

mod batch;
mod case;
mod chart;
mod details;
mod implementation;
mod rates;
mod report;
mod runner;
mod summary;
#[cfg(test)]
mod tests;
mod textbook;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use batch::BatchCase;
use case::BenchCase;
pub(crate) use case::SparseCase;
pub(crate) use implementation::Implementation;
use rates::Rates;
pub(crate) use report::{BenchReport, Measurement};

use crate::cancel::CancelToken;
use crate::device::{self, Gpu, GpuError};
use crate::engine::{self, Backend, Cpu, EngineError, Skipping, logic_ceiling};
use crate::rule::{Labels, Rule};
use crate::sim::{Error, World, WorldOptions};
use crate::world::{Density, Edges, Size};

/// The target duration of a timed run, unless it would exceed `MAX_GENERATIONS`.
const SAMPLE_TIME: Duration = Duration::from_millis(160);
/// Limits the time that a slower engine needs to check a run.
const MAX_GENERATIONS: u64 = 1920;
/// The sparse cases take seconds each.
const MAX_SPARSE_REPEATS: usize = 3;
/// A baseline is skipped at any size where one generation would take longer than this.
const MAX_GENERATION_TIME: Duration = Duration::from_millis(800);
/// The number of cell reads that the reference may spend on a check, when no other engine is
/// available.
const REFERENCE_BUDGET: u64 = 270_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error(transparent)]
    Sim(#[from] Error),
    #[error(
        "{implementation} and {checker} disagree about {rule} at {size} after {generations} generations"
    )]
    Mismatch { implementation: String, checker: String, rule: String, size: Size, generations: u64 },
}

/// The cases to measure, and the implementations to measure them on.
#[derive(Clone)]
pub(crate) struct BenchPlan {
    pub gpu: Option<Arc<Gpu>>,
    pub cpu: Cpu,
    pub implementations: Vec<Implementation>,
    pub sizes: Vec<Size>,
    pub rules: Vec<Rule>,
    /// Mostly static worlds. Only these are run with tile skipping on.
    pub sparse: Vec<SparseCase>,
    pub batches: Vec<BatchCase>,
    pub edges: Option<Edges>,
    pub density: Option<Density>,
    /// Generations in each timed run. If `None`, it is calibrated for each case.
    pub generations: Option<u64>,
    pub repeats: usize,
    /// Whether to finish kernel tuning first. Otherwise the fastest kernel known so far is used.
    pub tunes: bool,
    /// The window's device. Its queue is locked during each timed run, so that drawing does not
    /// affect the timing.
    pub display: Option<Arc<Gpu>>,
}

impl BenchPlan {
    pub(crate) const REPEATS: usize = 5;

    /// The default benchmark, which takes a minute or two.
    pub(crate) fn standard(gpu: Option<Arc<Gpu>>, cpu: Cpu) -> Self {
        let on_gpu =
            |implementation: fn(Arc<Gpu>) -> Implementation| gpu.clone().map(implementation);
        let implementations = [
            on_gpu(|gpu| Implementation::Engine(Backend::Gpu(gpu))),
            Some(Implementation::Engine(Backend::Cpu(cpu.clone()))),
            (cpu.threads() > 1).then(|| Implementation::OneThread(cpu.single_threaded())),
            on_gpu(Implementation::Textbook),
            Some(Implementation::Engine(Backend::Reference)),
        ];
        Self {
            implementations: implementations.into_iter().flatten().collect(),
            sizes: [64, 256, 1024, 4096, 16_384].map(Size::square).to_vec(),
            rules: vec![Rule::LIFE, Rule::SEATS, Rule::SEATS_VISIBLE],
            sparse: Vec::new(),
            batches: Vec::new(),
            edges: None,
            density: None,
            generations: None,
            repeats: Self::REPEATS,
            tunes: true,
            display: None,
            gpu,
            cpu,
        }
    }

    /// Only the GPU and CPU engines under Life, which takes about 20 seconds.
    pub(crate) fn quick(gpu: Option<Arc<Gpu>>, cpu: Cpu) -> Self {
        let mut plan = Self { rules: vec![Rule::LIFE], tunes: false, ..Self::standard(gpu, cpu) };
        plan.implementations
            .retain(|it| matches!(it, Implementation::Engine(Backend::Gpu(_) | Backend::Cpu(_))));
        plan
    }

    /// Measures every case. Between cases, outside the timed runs, `on_progress` receives the
    /// results so far, the fraction of the cases that are done, and a description of the next.
    pub(crate) fn run(
        &self,
        cancel: &CancelToken,
        on_progress: &mut dyn FnMut(&BenchReport, f32, &str),
    ) -> Result<BenchReport, BenchError> {
        let _tuning_paused = engine::pause_tuning();
        let mut report = BenchReport {
            processor: device::processor_name(),
            simd: self.cpu.level.to_string(),
            threads: self.cpu.threads(),
            adapter: self.gpu.as_ref().map(|gpu| gpu.adapter.info.name.clone()),
            driver: self
                .gpu
                .as_ref()
                .map(|gpu| format!("{:?}, {}", gpu.adapter.info.backend, gpu.adapter.driver())),
            software_adapter: self.gpu.as_ref().is_some_and(|gpu| gpu.adapter.is_software()),
            ceiling: self.with_display_paused(|| logic_ceiling(self.cpu.level)),
            rows: Vec::new(),
            sparse: Vec::new(),
            batches: Vec::new(),
            skipped_shapes: Vec::new(),
        };
        if self.tunes {
            self.tune(cancel, |text| on_progress(&report, 0.0, text))?;
        }
        let mut sizes = self.sizes.clone();
        sizes.sort_by_key(|size| size.area());
        let soups = self
            .rules
            .iter()
            .flat_map(|&rule| sizes.iter().map(move |&size| self.soup(rule, size)));
        let sparse: Result<Vec<_>, _> = self.sparse.iter().map(|sparse| sparse.case()).collect();
        let cases: Vec<_> = (soups.chain(sparse?))
            .flat_map(|case| {
                self.implementations
                    .iter()
                    .map(move |implementation| (case.clone(), implementation))
            })
            .filter(|(case, implementation)| {
                case.skipping == Skipping::Off || !implementation.is_baseline()
            })
            .collect();
        let steps = (cases.len() + self.batches.len()) as f32;
        for (index, (case, implementation)) in cases.iter().enumerate() {
            let spec = case.start.spec;
            if implementation.can_run(spec)
                && !self.is_too_slow(implementation, &case.start, &report)
            {
                let description = format!(
                    "{}, {} at {}, on {implementation}",
                    spec.rule.title(),
                    case.name,
                    spec.size
                );
                on_progress(&report, index as f32 / steps, &description);
                let row = match (self.measure(implementation, case, cancel), implementation) {
                    (
                        Err(BenchError::Sim(Error::Engine(EngineError::Gpu(
                            error @ GpuError::Shader { .. },
                        )))),
                        Implementation::Engine(Backend::ShapedGpu(_, shape)),
                    ) => {
                        report
                            .skipped_shapes
                            .push(format!("the shape {shape} was skipped: {error}"));
                        continue;
                    }
                    (row, _) => row?,
                };
                if row.skipping { &mut report.sparse } else { &mut report.rows }.push(row);
            }
        }
        for (index, &case) in (cases.len()..).zip(&self.batches) {
            for implementation in &self.implementations {
                let description = format!("Life, a batch at {}, on {implementation}", case.size);
                on_progress(&report, index as f32 / steps, &description);
                report.batches.extend(self.measure_batch(implementation, case, cancel)?);
            }
        }
        Ok(report)
    }

    /// Finishes kernel tuning on hardware adapters, so that they are measured with their fastest
    /// kernels. Software adapters are skipped, because tuning them takes minutes.
    fn tune(&self, cancel: &CancelToken, mut on_progress: impl FnMut(&str)) -> Result<(), Error> {
        let gpus = self.implementations.iter().filter_map(|implementation| match implementation {
            Implementation::Engine(Backend::Gpu(gpu)) if !gpu.adapter.is_software() => Some(gpu),
            _ => None,
        });
        for (gpu, &size) in gpus.flat_map(|gpu| self.sizes.iter().map(move |size| (gpu, size))) {
            on_progress(&format!("Finding the fastest kernel for {size}"));
            engine::tune_fully(gpu, size, cancel)?;
        }
        Ok(cancel.check()?)
    }

    fn with_display_paused<T>(&self, timing: impl FnOnce() -> T) -> T {
        let _turn = self.display.as_ref().map(|display| display.lock_queue());
        timing()
    }

    fn timed(&self, work: impl FnOnce() -> Result<(), Error>) -> Result<Duration, Error> {
        self.with_display_paused(|| {
            let started = Instant::now();
            work().map(|()| started.elapsed())
        })
    }

    fn label(&self, rule: Rule) -> String {
        Labels::new(self.rules.iter().copied()).rulestring(rule)
    }

    fn soup(&self, rule: Rule, size: Size) -> BenchCase {
        let density = self.density.or(Density::new(0.5).filter(|_| !rule.is_seats()));
        let start = World::soup_with(WorldOptions {
            rule: Some(rule),
            size: Some(size),
            edges: self.edges,
            density,
            ..WorldOptions::default()
        });
        BenchCase { name: "soup", start, generations: self.generations, skipping: Skipping::Off }
    }

    fn is_too_slow(
        &self,
        implementation: &Implementation,
        start: &World,
        report: &BenchReport,
    ) -> bool {
        let (rule, engine) = (self.label(start.spec.rule), implementation.to_string());
        let smaller = report.series(&rule, &engine).last();
        implementation.is_baseline()
            && smaller.is_some_and(|row| {
                start.spec.size.area() as f64 / row.rate > MAX_GENERATION_TIME.as_secs_f64()
            })
    }

    fn measure(
        &self,
        implementation: &Implementation,
        case: &BenchCase,
        cancel: &CancelToken,
    ) -> Result<Measurement, BenchError> {
        let (start, skipping) = (&case.start, case.skipping == Skipping::On);
        let repeats = if skipping { self.repeats.min(MAX_SPARSE_REPEATS) } else { self.repeats };
        let mut runner = implementation.prepare(start, case.skipping)?;
        let pass = runner.pass_length();
        let mut time = |generations| {
            runner.restart()?;
            self.timed(|| runner.advance(generations, cancel))
        };
        // A warm-up run compiles shaders and faults pages in. The runs after it calibrate the
        // length.
        time(case.generations.map_or(pass, |steps| steps.min(2 * pass + steps % pass)))?;
        let generations = match case.generations {
            Some(generations) => generations,
            None => {
                // The time of one pass is mostly latency, so a second, longer run refines the
                // estimate.
                let mut passes = 1;
                for _ in 0..2 {
                    let scale = SAMPLE_TIME.div_duration_f64(time(passes * pass)?);
                    passes = ((scale * passes as f64) as u64).clamp(1, MAX_GENERATIONS / pass);
                    if passes == 1 {
                        break;
                    }
                }
                passes * pass
            }
        };
        let (mut times, mut device) = (Vec::new(), None);
        for _ in 0..repeats {
            runner.restart()?;
            let before = implementation.counters();
            times.push(self.timed(|| runner.advance(generations, cancel))?);
            device =
                implementation.counters().zip(before).map(|(after, before)| after.since(before));
        }

        let checker = self.checker_for(implementation);
        let area = start.spec.size.area();
        let max_checked = if checker.is_baseline() {
            (REFERENCE_BUDGET / area / u64::from(start.spec.rule.block_area())).max(1)
        } else {
            u64::MAX
        };
        let checked_generations = generations.min(max_checked);
        if checked_generations < generations {
            runner.restart()?;
            runner.advance(checked_generations, cancel)?;
        }
        let fingerprint = runner.fingerprint()?;
        drop(runner);
        let mut expected = checker.prepare(start, case.skipping)?;
        expected.advance(checked_generations, cancel)?;
        if fingerprint != expected.fingerprint()? {
            let (implementation, checker) = (implementation.to_string(), checker.to_string());
            return Err(BenchError::Mismatch {
                implementation,
                checker,
                rule: self.label(start.spec.rule),
                size: start.spec.size,
                generations: checked_generations,
            });
        }

        let Rates { median, best, spread } = Rates::of(area as f64 * generations as f64, times);
        Ok(Measurement {
            case: case.name,
            skipping,
            engine: implementation.to_string(),
            rule: self.label(start.spec.rule),
            width: start.spec.size.width,
            height: start.spec.size.height,
            edges: start.spec.edges,
            density: start.as_soup().map_or(0.0, |soup| soup.density.fraction()),
            worlds: 1,
            generations,
            repeats,
            rate: median,
            best_rate: best,
            spread,
            fingerprint: fingerprint.to_string(),
            checked_by: checker.to_string(),
            checked_generations,
            device,
        })
    }

    /// The fastest engine that shares no stepping code with `implementation`.
    fn checker_for(&self, implementation: &Implementation) -> Implementation {
        Implementation::Engine(match implementation {
            Implementation::Engine(Backend::Cpu(_)) | Implementation::OneThread(_) => {
                self.gpu.clone().map_or(Backend::Reference, Backend::Gpu)
            }
            _ => Backend::Cpu(self.cpu.clone()),
        })
    }
}
