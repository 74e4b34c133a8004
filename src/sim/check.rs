//! Cross-checks an engine against the reference, pass by pass.

use serde::Serialize;

use super::{Result, Simulation, Start, sample};
use crate::engine::{Backend, Engine};
use crate::world::{Bitmap, Cell, Layer, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckMode {
    /// The reference runs the whole world.
    Full,
    /// The reference runs patches of it.
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CheckReport {
    pub mode: CheckMode,
    /// The share of the world's cells that were compared after a pass, from 0 to 1.
    pub share: f64,
}

impl CheckReport {
    /// The share in words, to two significant digits.
    pub fn coverage(self) -> String {
        let percent = 100.0 * self.share;
        match self.mode {
            CheckMode::Full => "every cell".to_owned(),
            CheckMode::Sample if percent == 0.0 => "an empty sample (no pass was run)".to_owned(),
            CheckMode::Sample => format!(
                "a sample of {percent:.*}% of the cells",
                (1.0 - percent.log10().floor()).max(0.0) as usize
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the engine differs from the reference in generation {generation}, first at cell {cell}, which should be {}",
    match expected { 0 => "dead".to_owned(), 1 => "alive".to_owned(), state => format!("in state {state}") }
)]
pub struct Mismatch {
    pub generation: u64,
    pub cell: Cell,
    pub expected: u8,
}

/// Lets whoever is watching have a look, or stop the work. The number is the reference's
/// generation, while that is what everything waits for.
pub(super) type Glance<'a> = dyn FnMut(&mut Simulation, Option<u64>) -> Result<()> + 'a;

pub(super) struct Checker {
    /// Absent when sampling.
    mirror: Option<Mirror>,
    passes: u64,
    cells_compared: u64,
}

/// The reference's own copy of the world.
struct Mirror {
    engine: Box<dyn Engine>,
    /// The generation that it holds, unless it was stopped part-way.
    generation: Option<u64>,
}

impl Simulation {
    /// Checks every pass from here on. If the world has just been loaded from `start`, a full
    /// check loads that too, and so also vouches for the soup or the upload.
    pub fn begin_check(&mut self, mode: CheckMode, start: Option<&Start>) -> Result<()> {
        let mut mirror = None;
        if mode == CheckMode::Full {
            // One more copy is held for replaying a pass that went wrong.
            Backend::Reference.admit(self.spec(), 1)?;
            let mut engine = Backend::Reference.create(self.spec())?;
            match start {
                Some(start) => start.write_into(&mut *engine)?,
                None => copy(&mut *self.engine, &mut *engine)?,
            }
            if self.spec().has_floor {
                compare(self, &mut *engine, &[Layer::Seats])?.map_or(Ok(()), Err)?;
            }
            compare(self, &mut *engine, self.spec().state_layers())?.map_or(Ok(()), Err)?;
            mirror = Some(Mirror { engine, generation: Some(self.generation) });
        }
        self.checker = Some(Checker { mirror, passes: 0, cells_compared: 0 });
        Ok(())
    }

    pub fn end_check(&mut self) -> Option<CheckReport> {
        let Checker { mirror, passes, cells_compared } = self.checker.take()?;
        Some(match mirror {
            Some(_) => CheckReport { mode: CheckMode::Full, share: 1.0 },
            None => {
                let share =
                    cells_compared as f64 / passes.max(1) as f64 / self.spec().size.area() as f64;
                CheckReport { mode: CheckMode::Sample, share }
            }
        })
    }

    /// Runs the engine on for exactly `generations`.
    pub(super) fn run_unchecked(
        &mut self,
        generations: u64,
        glance: &mut Glance<'_>,
    ) -> Result<()> {
        let end = self.generation + generations;
        while self.generation < end {
            // Stopping after the last slice would leave a generation that was never compared.
            glance(self, None)?;
            self.advance_briefly(end - self.generation)?;
        }
        Ok(())
    }
}

impl Checker {
    /// Runs and checks one of the engine's passes, of at most `limit` generations.
    pub(super) fn pass(
        &mut self,
        simulation: &mut Simulation,
        limit: u64,
        glance: &mut Glance<'_>,
    ) -> Result<()> {
        let generations = limit.min(simulation.pass_length());
        match &mut self.mirror {
            Some(mirror) => mirror.pass(simulation, generations, glance)?,
            None => {
                self.cells_compared +=
                    sample::check_pass(simulation, generations, self.passes, glance)?
            }
        }
        self.passes += 1;
        Ok(())
    }
}

impl Mirror {
    fn pass(
        &mut self,
        simulation: &mut Simulation,
        generations: u64,
        glance: &mut Glance<'_>,
    ) -> Result<()> {
        let before = simulation.generation;
        if self.generation.take() != Some(before) {
            copy(&mut *simulation.engine, &mut *self.engine)?;
        }
        let agreed = Excerpt::of(
            &mut *self.engine,
            simulation.spec().state_layers(),
            simulation.spec().size.region(),
        )?;
        let Some(mismatch) = self.run_both(simulation, generations, glance)? else {
            self.generation = Some(simulation.generation);
            return Ok(());
        };
        for shorter in 1..generations {
            self.rewind(simulation, &agreed, before)?;
            self.run_both(simulation, shorter, glance)?.map_or(Ok(()), Err)?;
        }
        Err(mismatch.into())
    }

    fn rewind(
        &mut self,
        simulation: &mut Simulation,
        agreed: &Excerpt,
        generation: u64,
    ) -> Result<()> {
        for (layer, cells) in &agreed.layers {
            self.engine.write_rows(*layer, 0, cells)?;
            for strip in cells.size().strips() {
                simulation.engine.write_rows(*layer, strip.y, &cells.crop(strip))?;
            }
        }
        simulation.generation = generation;
        Ok(())
    }

    fn run_both(
        &mut self,
        simulation: &mut Simulation,
        generations: u64,
        glance: &mut Glance<'_>,
    ) -> Result<Option<Mismatch>> {
        let mut left = generations;
        while left > 0 {
            left -= self.engine.advance(left)?;
            glance(simulation, Some(simulation.generation + generations - left))?;
        }
        let reached = Some(simulation.generation + generations);
        simulation.run_unchecked(generations, &mut |simulation, _| glance(simulation, reached))?;
        compare(simulation, &mut *self.engine, simulation.spec().state_layers())
    }
}

pub(super) fn copy(from: &mut dyn Engine, to: &mut dyn Engine) -> Result<()> {
    for strip in from.spec().size.strips() {
        for &layer in from.spec().layers() {
            to.write_rows(layer, strip.y, &from.read(layer, strip)?)?;
        }
    }
    Ok(())
}

fn compare(
    simulation: &mut Simulation,
    reference: &mut dyn Engine,
    layers: &[Layer],
) -> Result<Option<Mismatch>> {
    for strip in simulation.spec().size.strips() {
        if let Some(mismatch) = Excerpt::of(reference, layers, strip)?.first_mismatch(simulation)? {
            return Ok(Some(mismatch));
        }
    }
    Ok(None)
}

/// What some layers of a region should be.
pub(super) struct Excerpt {
    pub region: Region,
    pub layers: Vec<(Layer, Bitmap)>,
}

impl Excerpt {
    pub fn of(engine: &mut dyn Engine, layers: &[Layer], region: Region) -> Result<Self> {
        let read = |&layer| Ok((layer, engine.read(layer, region)?));
        Ok(Self { region, layers: layers.iter().map(read).collect::<Result<_>>()? })
    }

    /// The first cell, row by row, in which the world differs.
    pub fn first_mismatch(&self, simulation: &mut Simulation) -> Result<Option<Mismatch>> {
        let mut differences = Vec::new();
        for (layer, expected) in &self.layers {
            differences
                .extend(simulation.engine.read(*layer, self.region)?.first_difference(expected));
        }
        Ok(differences.into_iter().min_by_key(|at| (at.y, at.x)).map(|at| {
            let set = self.layers.iter().filter(|(_, expected)| expected.get(at));
            Mismatch {
                generation: simulation.generation,
                cell: Cell { x: self.region.x + at.x, y: self.region.y + at.y },
                expected: Layer::state_from(set.map(|&(layer, _)| layer)),
            }
        }))
    }
}
