//! Every Life-like rule as one map, with birth down it and survival across.

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use super::preview::Preview;
use super::thumbnail::colour32;
use crate::sim::class::{Class, Outcomes, Trial};
use crate::sim::sweep::LifeLikeIndex;
use crate::view::{Colour, Palette};
use crate::world::{Cell, Density, Size};

/// The rules along each side of the map.
pub const SIDE: u32 = LifeLikeIndex::MASKS as u32;
/// The map is drawn from one seed first, and each further one steadies it.
pub const SEEDS: u32 = 3;
pub const PREVIEW: Size = Size::new(110, 110);

pub fn trial() -> Trial {
    Trial { side: 32, generations: 1000, dense: Density::new(0.4).expect("that is a share") }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    Density,
    Class,
    Activity,
}

/// The lowest counts matter most to what a rule does, so they make the coarsest divisions of the map.
fn reversed(mask: u16) -> u16 {
    mask.reverse_bits() >> (u16::BITS - SIDE.ilog2())
}

pub fn place_of(rule: LifeLikeIndex) -> Cell {
    Cell { x: reversed(rule.survival).into(), y: reversed(rule.birth).into() }
}

pub fn rule_at(place: Cell) -> LifeLikeIndex {
    LifeLikeIndex { birth: reversed(place.y as u16), survival: reversed(place.x as u16) }
}

/// These differ in lightness as well as hue.
pub fn colour_of(class: Class) -> Color32 {
    match class {
        Class::Dies => Color32::from_rgb(0x5b, 0x67, 0x80),
        Class::Settles => Color32::from_rgb(0x3f, 0xc1, 0xb0),
        Class::Chaotic => Color32::from_rgb(0xff, 0xe0, 0x7a),
        Class::Explodes => Color32::from_rgb(0xb8, 0x4d, 0x6e),
    }
}

#[derive(Default)]
pub struct Atlas {
    pub colouring: Colouring,
    /// Row by row of the map, as far as the first seed has got.
    outcomes: Vec<Outcomes>,
    /// The pairs of soups that have been run, through all the rules for each seed.
    pub done: u32,
    pub texture: Option<TextureHandle>,
    /// What the texture shows.
    painted: Option<(u32, Colouring)>,
    /// The rule that was last pointed at.
    pub preview: Option<Preview>,
}

impl Atlas {
    pub fn add(&mut self, more: Vec<Outcomes>) {
        for outcomes in more {
            match self.outcomes.get_mut((self.done % LifeLikeIndex::RULES) as usize) {
                Some(known) => known.add(outcomes),
                None => self.outcomes.push(outcomes),
            }
            self.done += 1;
        }
    }

    pub fn progress(&self) -> f32 {
        self.done as f32 / (SEEDS * LifeLikeIndex::RULES) as f32
    }

    pub fn outcomes_of(&self, rule: LifeLikeIndex) -> Option<Outcomes> {
        let Cell { x, y } = place_of(rule);
        self.outcomes.get((y * SIDE + x) as usize).copied()
    }

    /// Lets go of what is on the device or running, and keeps the results.
    pub fn close(&mut self) {
        (self.texture, self.painted, self.preview) = (None, None, None);
    }

    /// Brings the texture up to date.
    pub fn paint(&mut self, context: &Context) {
        if self.painted.replace((self.done, self.colouring)) == self.painted {
            return;
        }
        let ramp: [Color32; 256] =
            std::array::from_fn(|step| colour32(Colour::along(Palette::HEAT, step as f32 / 255.0)));
        let colour = |outcomes: Outcomes| match self.colouring {
            Colouring::Class => outcomes.class().map(colour_of),
            Colouring::Density => Some(ramp[(255.0 * outcomes.density()) as u8 as usize]),
            Colouring::Activity => Some(ramp[(255.0 * outcomes.activity()) as u8 as usize]),
        };
        let pixels = Size::new(SIDE, SIDE).region().cells().map(|place| {
            self.outcomes_of(rule_at(place)).and_then(colour).unwrap_or(Color32::TRANSPARENT)
        });
        let image = ColorImage::new([SIDE as usize; 2], pixels.collect());
        let options =
            TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        match &mut self.texture {
            Some(texture) => texture.set(image, options),
            None => self.texture = Some(context.load_texture("atlas", image, options)),
        }
    }
}
