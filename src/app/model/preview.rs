//! An animated preview of a rule, which runs in a small world of its own.

use std::time::{Duration, Instant};

use egui::{Context, TextureHandle, TextureOptions};

use super::preferences::Preferences;
use super::thumbnail::{image_of_torus, set_texture};
use crate::engine::{Backend, Cpu};
use crate::rule::Rule;
use crate::sim::{self, NoObserver, Simulation, World, WorldOptions};
use crate::world::{Density, Size};

const FRAME_INTERVAL: Duration = Duration::from_millis(80);
/// A preview restarts from a new seed after this many generations.
const RESTART_GENERATION: u64 = 160;

pub(crate) struct Preview {
    pub texture: Option<TextureHandle>,
    options: WorldOptions,
    simulation: Simulation,
    last_frame: Option<Instant>,
    /// The number of generations that are skipped before the first frame.
    warm_up: u64,
}

impl Preview {
    /// Creates a preview on the CPU engine, which needs no shader compilation.
    pub(crate) fn new(rule: Rule, size: Size, density: Density, cpu: &Cpu) -> sim::Result<Self> {
        let options = WorldOptions {
            rule: Some(rule),
            size: Some(size),
            density: Some(density),
            ..WorldOptions::default()
        };
        let simulation = Simulation::with_backend(
            &Backend::Cpu(cpu.single_threaded()),
            &World::soup_with(options),
        )?;
        Ok(Self { texture: None, options, simulation, last_frame: None, warm_up: 0 })
    }

    /// Starts at `generation`, and never restarts. This is for a rule whose structures are slow to
    /// form and then permanent.
    pub(crate) fn warmed_up_to(self, generation: u64) -> Self {
        Self { warm_up: generation, ..self }
    }

    pub(crate) fn rule(&self) -> Rule {
        self.simulation.spec().rule
    }

    /// Advances the world and updates the texture, if a frame is due.
    pub(crate) fn animate(
        &mut self,
        context: &Context,
        preferences: &Preferences,
    ) -> sim::Result<()> {
        context.request_repaint_after(FRAME_INTERVAL);
        if self.last_frame.is_some_and(|last| last.elapsed() < FRAME_INTERVAL.mul_f32(0.75)) {
            return Ok(());
        }
        self.last_frame = Some(Instant::now());
        let Self { texture, options, simulation, warm_up, .. } = self;
        let (generation, spec) = (simulation.generation(), simulation.spec());
        let has_died_out = generation >= RESTART_GENERATION / 8
            && !spec.rule.fills_empty_space()
            && simulation.population()? == 0;
        if generation < *warm_up {
            simulation.advance_to(*warm_up, &mut NoObserver)?;
        } else if *warm_up == 0 && (generation >= RESTART_GENERATION || has_died_out) {
            options.seed = Some(options.seed.map_or(0, |seed| seed + 1));
            simulation.replace(&World::soup_with(*options))?;
        } else if texture.is_some() {
            let stride = 1 + u64::from(
                preferences.display_options().reduce_flashing && spec.rule.can_flash(),
            );
            simulation.advance_to(generation + stride, &mut NoObserver)?;
        }
        let image = image_of_torus(
            &simulation.clip(spec.size.region().into())?,
            spec,
            preferences.palette(),
        );
        set_texture(texture, context, image, TextureOptions::NEAREST);
        Ok(())
    }
}

#[cfg(test)]
impl Preview {
    pub(crate) fn cells(&mut self) -> crate::world::Clip {
        self.simulation.clip(self.simulation.extent()).unwrap()
    }
}
