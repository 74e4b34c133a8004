//! Rules to choose from, each running in a little world of its own.

use std::time::{Duration, Instant};

use egui::{Context, TextureHandle, TextureOptions};

use super::thumbnail::image_of;
use crate::engine::{Backend, Cpu};
use crate::rule::{NAMED_RULES, NamedRule, Rule};
use crate::sim::{self, Simulation, Start, Unwatched, WorldOptions};
use crate::view::Palette;
use crate::world::{Density, Size};

pub const THUMBNAIL: Size = Size::new(88, 52);
const FRAME: Duration = Duration::from_millis(80);
/// Most rules have shown what they do by then, and start again from another seed.
const GENERATIONS_A_SHOWING: u64 = 160;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Collection {
    #[default]
    Named,
    OneToggleAway,
}

pub struct Entry {
    pub rule: Rule,
    pub title: String,
    pub description: String,
    /// The density that suits the rule, if that is known.
    pub density: Option<Density>,
    pub texture: Option<TextureHandle>,
    options: WorldOptions,
    simulation: Simulation,
}

#[derive(Default)]
pub struct Gallery {
    pub collection: Collection,
    pub entries: Vec<Entry>,
    last_frame: Option<Instant>,
}

impl Gallery {
    /// The SIMD engine runs them all, as it has no kernel to compile for any.
    pub fn new(
        collection: Collection,
        current: Rule,
        density: Density,
        cpu: &Cpu,
    ) -> sim::Result<Self> {
        let backend = Backend::Cpu(cpu.alone());
        let entry = |rule: Rule, title: String, description: String, suited: Option<Density>| {
            let (size, density) = (Some(THUMBNAIL), suited.or(Some(density)));
            let options =
                WorldOptions { rule: Some(rule), size, density, ..WorldOptions::default() };
            let simulation = Simulation::new(&backend, &Start::soup(options))?;
            Ok(Entry {
                rule,
                title,
                description,
                density: suited,
                texture: None,
                options,
                simulation,
            })
        };
        let named = |named: &NamedRule| {
            entry(
                named.rule(),
                named.title.to_owned(),
                named.description.to_owned(),
                Density::new(named.density),
            )
        };
        let near = |rule: Rule| {
            let known = NamedRule::of(rule).map(|named| format!("; known as {}", named.title));
            entry(
                rule,
                rule.to_string(),
                current.change_to(rule) + &known.unwrap_or_default(),
                None,
            )
        };
        let entries = match collection {
            Collection::Named => NAMED_RULES.iter().map(named).collect::<sim::Result<_>>()?,
            Collection::OneToggleAway => {
                current.one_toggle_away().into_iter().map(near).collect::<sim::Result<_>>()?
            }
        };
        Ok(Self { collection, entries, last_frame: None })
    }

    /// Moves the thumbnails on if it is time to.
    pub fn animate(
        &mut self,
        context: &Context,
        palette: &Palette,
        reduce_flashing: bool,
    ) -> sim::Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        context.request_repaint_after(FRAME);
        if self.last_frame.is_some_and(|last| last.elapsed() < FRAME.mul_f32(0.75)) {
            return Ok(());
        }
        self.last_frame = Some(Instant::now());
        for Entry { rule, texture, options, simulation, .. } in &mut self.entries {
            let generation = simulation.generation();
            let has_died_out = generation >= GENERATIONS_A_SHOWING / 8
                && !rule.fills_empty_space()
                && simulation.population()? == 0;
            if generation >= GENERATIONS_A_SHOWING || has_died_out {
                options.seed = Some(options.seed.map_or(0, |seed| seed + 1));
                simulation.replace(&Start::soup(*options))?;
            } else if texture.is_some() {
                let stride = 1 + u64::from(reduce_flashing && rule.fills_empty_space());
                simulation.advance_to(generation + stride, &mut Unwatched)?;
            }
            let image =
                image_of(&simulation.clip(THUMBNAIL.region().into())?, simulation.spec(), palette);
            match texture {
                Some(texture) => texture.set(image, TextureOptions::NEAREST),
                None => {
                    *texture = Some(context.load_texture("entry", image, TextureOptions::NEAREST))
                }
            }
        }
        Ok(())
    }
}
