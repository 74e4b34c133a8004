//! The atlas: a map of every Life-like rule, with one row for each set of birth counts and one
//! column for each set of survival counts.

use std::io::{self, Write};

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use super::preview::Preview;
use super::thumbnail::{colour32, set_texture};
use crate::chart::{Chart, ChartAxis, Figure, HeatMap, Series};
use crate::sim::class::{Class, Outcomes, Trial};
use crate::sim::sweep::LifeLikeIndex;
use crate::view::{Colour, Palette};
use crate::world::{Cell, Density, Size};

/// The number of rules along each side of the map.
pub(crate) const SIDE: u32 = LifeLikeIndex::MASKS as u32;
/// The number of seeds run for each rule. The first fills the map, and the others reduce its noise.
pub(crate) const SEEDS: u32 = 3;
pub(crate) const PREVIEW_SIZE: Size = Size::square(110);

/// The soups that are run for each rule and seed. On a torus whose side is a power of two,
/// replicators would die out.
pub(crate) fn trial() -> Trial {
    Trial { side: 30, generations: 1000, dense: Density::new(0.4).expect("0.4 is a valid density") }
}

/// The measurement that the map's colours show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AtlasColouring {
    #[default]
    Density,
    Class,
    Activity,
}

/// Reverses the bits of a mask of neighbour counts. The lowest counts affect a rule's behaviour
/// most, so they become the most significant bits of its coordinate.
fn reverse_mask(mask: u16) -> u16 {
    mask.reverse_bits() >> (u16::BITS - SIDE.ilog2())
}

/// The position of a rule on the map. This is the inverse of [`rule_at`].
pub(crate) fn position_of_rule(rule: LifeLikeIndex) -> Cell {
    Cell { x: reverse_mask(rule.survival).into(), y: reverse_mask(rule.birth).into() }
}

pub(crate) fn rule_at(position: Cell) -> LifeLikeIndex {
    LifeLikeIndex {
        birth: reverse_mask(position.y as u16),
        survival: reverse_mask(position.x as u16),
    }
}

/// The neighbour counts of a row or a column of the map, as digits.
pub(crate) fn counts_at(coordinate: u32) -> String {
    let mask = reverse_mask(coordinate as u16);
    (0..=8).filter(|count| mask >> count & 1 == 1).map(|count| count.to_string()).collect()
}

/// The colour of a class. The colours differ in lightness as well as in hue.
pub(crate) fn colour_of(class: Class) -> Color32 {
    match class {
        Class::Dies => Color32::from_rgb(0x5b, 0x67, 0x80),
        Class::Settles => Color32::from_rgb(0x3f, 0xc1, 0xb0),
        Class::Chaotic => Color32::from_rgb(0xff, 0xe0, 0x7a),
        Class::Explodes => Color32::from_rgb(0xb8, 0x4d, 0x6e),
    }
}

/// The results so far, and the texture that displays them.
#[derive(Default)]
pub(crate) struct Atlas {
    pub colouring: AtlasColouring,
    /// The accumulated results in row-major order. This grows while the first seed is running.
    outcomes: Vec<Outcomes>,
    /// The number of trials (pairs of soups) that have finished, counted over all rules and seeds.
    pub finished_trials: u32,
    pub texture: Option<TextureHandle>,
    /// The trial count and the colouring when the texture was last updated.
    texture_key: Option<(u32, AtlasColouring)>,
    /// An animation of the rule that the pointer was last over.
    pub preview: Option<Preview>,
}

impl Atlas {
    /// Appends the results of the next trials, in the order in which they were run.
    pub(crate) fn add(&mut self, trials: Vec<Outcomes>) {
        for outcomes in trials {
            match self.outcomes.get_mut((self.finished_trials % LifeLikeIndex::RULES) as usize) {
                Some(total) => total.add(outcomes),
                None => self.outcomes.push(outcomes),
            }
            self.finished_trials += 1;
        }
    }

    pub(crate) fn progress(&self) -> f32 {
        self.finished_trials as f32 / (SEEDS * LifeLikeIndex::RULES) as f32
    }

    pub(crate) fn outcomes_of(&self, rule: LifeLikeIndex) -> Option<Outcomes> {
        let Cell { x, y } = position_of_rule(rule);
        self.outcomes.get((y * SIDE + x) as usize).copied()
    }

    /// The map in its current colouring. Rules that have not been measured are blank.
    pub(crate) fn figure(&self) -> Figure {
        let axis = |title, letter| {
            let labels = (0..SIDE).map(|at| format!("{letter}{}", counts_at(at)));
            ChartAxis::categorical(title, labels.collect())
        };
        let all = (0..LifeLikeIndex::RULES as usize).map(|index| self.outcomes.get(index).copied());
        let values = |value: fn(Outcomes) -> f32| {
            HeatMap::Values(all.clone().map(|it| Some(value(it?).into())).collect())
        };
        let colour = |class| {
            let [red, green, blue, _] = colour_of(class).to_array();
            Colour::from_rgb([red, green, blue])
        };
        let (quantity, heat_map) = match self.colouring {
            AtlasColouring::Density => ("final density", values(Outcomes::density)),
            AtlasColouring::Activity => ("fraction of cells changing", values(Outcomes::activity)),
            AtlasColouring::Class => {
                ("class", HeatMap::Colours(all.clone().map(|it| it?.class().map(colour)).collect()))
            }
        };
        let classes = Class::ALL.into_iter().filter(|_| self.colouring == AtlasColouring::Class);
        let key =
            |it: Class| Series { colour: colour(it), ..Series::new(0, it.to_string(), vec![]) };
        let Trial { side, generations, .. } = trial();
        let note = format!(
            "Soups of {} after {generations} generations; {:.0}% of the soups have been run.",
            Size::square(side),
            (100.0 * self.progress()).floor()
        );
        Figure {
            title: format!("Atlas of Life-like rules: {quantity}"),
            notes: vec![note],
            size: Size::new(1000, 860),
            charts: vec![Chart {
                title: String::new(),
                x: axis("survival", 'S'),
                y: axis("birth", 'B'),
                series: classes.map(key).collect(),
                heat_map: Some(heat_map),
            }],
        }
    }

    /// Writes a row for each rule that has been measured.
    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["rule", "class", "density", "activity"])?;
        for (Cell { x, y }, it) in Size::square(SIDE).region().cells().zip(&self.outcomes) {
            let rule = format!("B{}/S{}", counts_at(y), counts_at(x));
            let class = it.class().map(|class| class.to_string().to_lowercase());
            csv.serialize((rule, class, it.density(), it.activity()))?;
        }
        csv.flush()
    }

    /// Releases the texture and the preview, and keeps the results.
    pub(crate) fn close(&mut self) {
        (self.texture, self.texture_key, self.preview) = (None, None, None);
    }

    /// Redraws the texture if the results or the colouring have changed.
    pub(crate) fn update_texture(&mut self, context: &Context) {
        if self.texture_key.replace((self.finished_trials, self.colouring)) == self.texture_key {
            return;
        }
        let ramp: [Color32; 256] = std::array::from_fn(|step| {
            colour32(Colour::from_ramp(Palette::HEAT, step as f32 / 255.0))
        });
        let colour = |outcomes: Outcomes| match self.colouring {
            AtlasColouring::Class => outcomes.class().map(colour_of),
            AtlasColouring::Density => Some(ramp[(255.0 * outcomes.density()) as u8 as usize]),
            AtlasColouring::Activity => Some(ramp[(255.0 * outcomes.activity()) as u8 as usize]),
        };
        let pixels = Size::square(SIDE).region().cells().map(|position| {
            self.outcomes_of(rule_at(position)).and_then(colour).unwrap_or(Color32::TRANSPARENT)
        });
        let image = ColorImage::new([SIDE as usize; 2], pixels.collect());
        let options =
            TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        set_texture(&mut self.texture, context, image, options);
    }
}
