//! One timing at a time: a shape against the best so far, or the passes that skip.

use std::sync::Arc;

use super::findings::{Findings, Key, SkippingCosts, Trial, Tuned};
use super::is_the_shapes_fault;
use crate::device::{Capacity, Gpu, Urgency};
use crate::engine::gpu::{GpuEngine, Shape};
use crate::engine::{Cells, Cpu, EngineError, Result, SimdLevel, Skipping, Stepping};
use crate::rule::Rule;
use crate::world::{Density, Edges, Layer, Size, Soup, Spec};

/// It has several tiles of every shape, both across and down.
const CHECKED_SIZE: Size = Size::new(512, 1280);
const SOUP: Soup = Soup { seed: 1, density: Density::FOR_LIFE };
/// A challenger must win every round by more than the noise of a short timing. The two take turns,
/// because a card's clock rises under load.
const ROUNDS: usize = 3;
const MARGIN: f64 = 1.05;

pub struct Trials {
    gpu: Arc<Gpu>,
    /// The device that runs the user's worlds. It stands still during a timing.
    in_use: Arc<Gpu>,
}

fn life(size: Size) -> Spec {
    Spec { rule: Rule::LIFE, size, edges: Edges::Torus, has_floor: false }
}

impl Trials {
    pub fn on(gpu: Arc<Gpu>, in_use: Arc<Gpu>) -> Self {
        Self { gpu, in_use }
    }

    pub fn is_usable(&self) -> bool {
        self.gpu.health().is_ok()
    }

    /// Runs the next trial and records what it shows. Says whether there was one.
    pub fn run_next(&mut self, key: &Key) -> Result<bool> {
        let known = Findings::of(key);
        match known.next_trial(&self.gpu.adapter, key) {
            None => return Ok(false),
            Some(Trial::Skipping(shape)) => {
                let costs = self.time_skipping(shape, key.size)?;
                log::debug!("skipping costs {costs:?}");
                Findings::update(key, |findings| findings.skipping = Some(costs));
            }
            Some(Trial::Shape(shape)) => match self.challenge(shape, known.best, key.size) {
                Ok(best) => Findings::update(key, |findings| {
                    findings.timed.insert(shape.to_string());
                    findings.best = Some(best);
                }),
                // A driver that is reset takes every device with it, whatever was the cause.
                Err(error) if is_the_shapes_fault(&error) && self.in_use.health().is_ok() => {
                    log::warn!("the shape {shape} is passed over: {error}");
                    let cause = error.to_string();
                    Findings::update(key, |findings| {
                        _ = findings.failed.insert(shape.to_string(), cause)
                    });
                }
                Err(error) => return Err(error),
            },
        }
        Ok(true)
    }

    /// Gives the faster of `shape` and the `best` so far.
    fn challenge(&self, shape: Shape, best: Option<Tuned>, size: Size) -> Result<Tuned> {
        self.check(shape)?;
        let mut challenger = self.dense(shape, size)?;
        let Some(best) = best else {
            let rate = self.rate(&mut challenger)?.max(self.rate(&mut challenger)?);
            log::debug!("{shape} runs at {rate:.3e} cells a second");
            return Ok(Tuned { shape, rate });
        };
        let mut holder = self.dense(best.shape, size)?;
        let mut rate = 0f64;
        for _ in 0..ROUNDS {
            let [own, other] = [self.rate(&mut challenger)?, self.rate(&mut holder)?];
            log::debug!(
                "{shape} runs at {own:.3e} cells a second, and {} at {other:.3e}",
                best.shape
            );
            if own < MARGIN * other {
                return Ok(Tuned { rate: best.rate.max(other), ..best });
            }
            rate = rate.max(own);
        }
        Ok(Tuned { shape, rate })
    }

    /// A shape that a driver miscompiles must not win, however fast it is.
    fn check(&self, shape: Shape) -> Result<()> {
        let mut witness =
            Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch).engine(life(CHECKED_SIZE))?;
        witness.fill_random(Layer::Cells, SOUP)?;
        let mut engine = self.dense(shape, CHECKED_SIZE)?;
        engine.advance_fully(engine.pass_length())?;
        witness.advance_fully(2 * engine.pass_length())?;
        let whole = CHECKED_SIZE.region();
        let is_right = engine.read(Layer::Cells, whole)? == witness.read(Layer::Cells, whole)?;
        is_right.then_some(()).ok_or(EngineError::WrongCells(shape))
    }

    fn time_skipping(&self, shape: Shape, size: Size) -> Result<SkippingCosts> {
        let always =
            Capacity { smallest_skipping: 0, most_awake: 1.0, ..self.gpu.adapter.capacity() };
        let mut engine = GpuEngine::shaped(self.gpu.clone(), life(size), always, shape)?;
        let best_rate = |engine: &mut GpuEngine| {
            engine.advance_fully(3 * engine.pass_length())?;
            (0..ROUNDS).try_fold(0f64, |best, _| Result::Ok(best.max(self.rate(engine)?)))
        };
        let idle_seconds = size.area() as f64 / best_rate(&mut engine)?;
        engine.fill_random(Layer::Cells, SOUP)?;
        Ok(SkippingCosts { idle_seconds, awake_rate: best_rate(&mut engine)? })
    }

    /// A soup that is computed whole, and has had one pass to compile its kernel.
    fn dense(&self, shape: Shape, size: Size) -> Result<GpuEngine> {
        let capacity = self.gpu.adapter.capacity();
        let mut engine = GpuEngine::shaped(self.gpu.clone(), life(size), capacity, shape)?;
        engine.set_skipping(Skipping::Off);
        engine.fill_random(Layer::Cells, SOUP)?;
        engine.advance_fully(engine.pass_length())?;
        Ok(engine)
    }

    /// Cell updates a second.
    fn rate(&self, engine: &mut GpuEngine) -> Result<f64> {
        let _turn = self.in_use.take_turn();
        self.in_use.finish()?;
        Ok(engine.quick_rate()? * engine.spec().size.area() as f64)
    }
}
