//! Colours and palettes.

use crate::world::Spec;

/// A gradient with evenly spaced stops.
pub(crate) type Ramp = [Colour; 5];

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(u32);

impl Colour {
    const BLACK: Self = Self(0);
    const WHITE: Self = Self(0xffffff);

    pub(crate) fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// Red, green, blue and an alpha of 1, each from 0 to 1 and still gamma-encoded.
    pub(crate) fn rgba_f32(self) -> [f32; 4] {
        let [red, green, blue] = self.rgb().map(|channel| f32::from(channel) / 255.0);
        [red, green, blue, 1.0]
    }

    pub(crate) fn from_rgb([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// The colour at `fraction` of the way along `ramp`.
    pub(crate) fn from_ramp(ramp: Ramp, fraction: f32) -> Self {
        let at = 4.0 * fraction.clamp(0.0, 1.0);
        let stop = (at as usize).min(3);
        ramp[stop].lerp(ramp[stop + 1], at - stop as f32)
    }

    /// Interpolates linearly between gamma-encoded colours.
    pub(crate) fn lerp(self, other: Self, fraction: f32) -> Self {
        Self::from_rgb(std::array::from_fn(|channel| {
            let [from, to] = [self, other].map(|colour| f32::from(colour.rgb()[channel]));
            (from + (to - from) * fraction).round() as u8
        }))
    }

    /// Roughly how different two colours look: 255 for black and white.
    pub(crate) fn distance_to(self, other: Self) -> f32 {
        let channels = self.rgb().into_iter().zip(other.rgb()).zip([0.3, 0.5, 0.2]);
        channels
            .map(|((a, b), weight)| weight * f32::from(a.abs_diff(b)).powi(2))
            .sum::<f32>()
            .sqrt()
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self((self.0 >> 1 & 0x7f7f7f) + (other.0 >> 1 & 0x7f7f7f))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    /// For `--palette` and the settings file.
    pub name: &'static str,
    pub title: &'static str,
    /// Dead cells, and floor.
    pub dead: Colour,
    /// The middle of the density gradient, when zoomed out.
    pub halfway: Colour,
    pub alive: Colour,
    pub empty_seat: Colour,
    pub occupied_seat: Colour,
    /// The line where a torus wraps around.
    pub seam: Colour,
    /// What surrounds a bounded world.
    pub outside: Colour,
    pub grid: Colour,
    /// Dying cells, from the nearly dead to those that were alive a generation ago.
    pub dying: Ramp,
    pub history: HistoryColours,
    /// In a difference, the cells that are in both worlds.
    pub in_both: Colour,
    /// The tint of tiles that are being computed.
    pub awake: Colour,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct HistoryColours {
    /// Live cells, from long-lived to newborn.
    pub live: Ramp,
    /// Dead cells, from long dead to just died.
    pub dead: Ramp,
    /// When zoomed out, indexed by the square root of the density: `quiet` for settled regions and
    /// `active` for changing ones.
    pub quiet: Ramp,
    pub active: Ramp,
}

/// A blend towards black or white that is applied equally to all of a rule's own colours. It keeps
/// them distinct and is linear, so it commutes with averaging.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tint {
    pub colour: Colour,
    pub fraction: f32,
}

impl Palette {
    /// The gradient for neighbour counts and heat maps. Its lightness rises monotonically.
    pub(crate) const HEAT: Ramp = ramp([0x1c1a4a, 0x6a2fa8, 0xd8456c, 0xfb9f3a, 0xfdf6b8]);

    pub(crate) fn named(name: &str) -> Result<&'static Self, String> {
        let wanted = name.trim().to_lowercase().replace("color", "colour");
        PALETTES.iter().find(|palette| palette.name == wanted).ok_or_else(|| {
            let names: Vec<_> = PALETTES.iter().map(|palette| palette.name).collect();
            format!("the palettes are {}", names.join(", "))
        })
    }

    pub(crate) fn is_dark(&self) -> bool {
        self.dead.distance_to(Colour::BLACK) < self.dead.distance_to(Colour::WHITE)
    }

    /// The colour around the world in a picture or a recording.
    pub(crate) fn margin_colour(&self) -> Colour {
        if self.is_dark() { self.dead.lerp(self.contrast_colour(), 0.045) } else { self.dead }
    }

    /// Black or white, whichever contrasts more with the background.
    pub(crate) fn contrast_colour(&self) -> Colour {
        if self.is_dark() { Colour::WHITE } else { Colour::BLACK }
    }

    /// The weakest tint that makes every state except 0 distinguishable from the background.
    pub(crate) fn tint_for(&self, colours: &[[u8; 3]]) -> Tint {
        const MIN_DISTANCE: f32 = 45.0;
        let contrast = self.contrast_colour();
        let is_enough = |&fraction: &f32| {
            let mut tinted =
                colours[1..].iter().map(|&own| Colour::from_rgb(own).lerp(contrast, fraction));
            tinted.all(|colour| colour.distance_to(self.dead) >= MIN_DISTANCE)
        };
        let fraction = [0.0, 0.05, 0.1, 0.15, 0.2, 0.25].into_iter().find(is_enough).unwrap_or(0.3);
        Tint { colour: contrast, fraction }
    }

    /// The colour of each state when zoomed in.
    pub(crate) fn state_colours(&self, spec: Spec) -> Vec<Colour> {
        if let Some(own) = spec.rule.colours() {
            let Tint { colour, fraction } = self.tint_for(own);
            let tinted = own[1..].iter().map(|&own| Colour::from_rgb(own).lerp(colour, fraction));
            return [self.dead].into_iter().chain(tinted).collect();
        }
        let states = spec.rule.states();
        let of_state = |state| match (state, spec.shows_seats()) {
            (0, true) => self.empty_seat,
            (0, false) => self.dead,
            (1, true) => self.occupied_seat,
            (1, false) => self.alive,
            _ => Colour::from_ramp(self.dying, (states - state) as f32 / (states - 2) as f32),
        };
        (0..states).map(of_state).collect()
    }
}

const fn ramp([a, b, c, d, e]: [u32; 5]) -> Ramp {
    [Colour(a), Colour(b), Colour(c), Colour(d), Colour(e)]
}

/// The first is the default. In each, floor, empty and occupied differ in lightness as well as hue.
pub(crate) const PALETTES: &[Palette] = &[
    Palette {
        name: "night",
        title: "Night",
        dead: Colour(0x0b0f17),
        halfway: Colour(0x1c7387),
        alive: Colour(0xa4f5e0),
        empty_seat: Colour(0x3a527a),
        occupied_seat: Colour(0xffc857),
        seam: Colour(0xa6408c),
        outside: Colour(0x242933),
        grid: Colour(0x1e2533),
        dying: ramp([0x1a1c45, 0x3b2a7a, 0x6340b0, 0x4f6be0, 0x2f9be0]),
        history: HistoryColours {
            live: ramp([0x2f9db4, 0x4fc4c0, 0xa2e6a8, 0xffd35c, 0xfff0b0]),
            dead: ramp([0x0b0f17, 0x14142f, 0x251749, 0x491a63, 0x962a6c]),
            quiet: ramp([0x0b0f17, 0x123f57, 0x1f7f96, 0x55c2bf, 0xa4f5e0]),
            active: ramp([0x0b0f17, 0x9c2f70, 0xe8784c, 0xffcf5e, 0xfffbe0]),
        },
        in_both: Colour(0x4a5568),
        awake: Colour(0x8fb4ff),
    },
    Palette {
        name: "paper",
        title: "Paper",
        dead: Colour(0xffffff),
        halfway: Colour(0x999999),
        alive: Colour(0x000000),
        empty_seat: Colour(0xb4bcc6),
        occupied_seat: Colour(0x000000),
        seam: Colour(0xf08a4b),
        outside: Colour(0xdedad2),
        grid: Colour(0xd9d9d9),
        dying: ramp([0xfdeccb, 0xfbd08a, 0xf5a55a, 0xe8703f, 0xc8402f]),
        history: HistoryColours {
            live: ramp([0x66788c, 0x465774, 0x2c3358, 0x1c1433, 0x000000]),
            dead: ramp([0xffffff, 0xfff6e0, 0xfee6b8, 0xfcc88c, 0xf79862]),
            quiet: ramp([0xffffff, 0xc4d0dc, 0x8093a8, 0x465774, 0x141c2c]),
            active: ramp([0xffffff, 0xf9b060, 0xdc4a32, 0x80183c, 0x200814]),
        },
        in_both: Colour(0xb4b9c2),
        awake: Colour(0x2fa4e0),
    },
    // Hues from Okabe and Ito's set, which the common kinds of colour blindness keep apart.
    Palette {
        name: "colour-blind",
        title: "Colour-blind safe",
        dead: Colour(0x000000),
        halfway: Colour(0x0072b2),
        alive: Colour(0xf0e442),
        empty_seat: Colour(0x0072b2),
        occupied_seat: Colour(0xf0e442),
        seam: Colour(0xd55e00),
        outside: Colour(0x2b2b2b),
        grid: Colour(0x242424),
        dying: ramp([0x06223a, 0x064a78, 0x0072b2, 0x2b93ce, 0x56b4e9]),
        history: HistoryColours {
            live: ramp([0x1f86c6, 0x56b4e9, 0xb4d4d0, 0xf0e442, 0xfffcd0]),
            dead: ramp([0x000000, 0x1a0b00, 0x361700, 0x5e2800, 0x9c4400]),
            quiet: ramp([0x000000, 0x063a60, 0x0072b2, 0x56b4e9, 0xc8e8fa]),
            active: ramp([0x000000, 0x8a3c00, 0xe69f00, 0xf0e442, 0xfffcd0]),
        },
        in_both: Colour(0x555555),
        awake: Colour(0xcc79a7),
    },
    Palette {
        name: "ocean",
        title: "Ocean",
        dead: Colour(0x040c1c),
        halfway: Colour(0x1f62b0),
        alive: Colour(0xd8f6ff),
        empty_seat: Colour(0x2a5690),
        occupied_seat: Colour(0xd8f6ff),
        seam: Colour(0x3f7fc0),
        outside: Colour(0x1c2638),
        grid: Colour(0x12203a),
        dying: ramp([0x081a3c, 0x0c3068, 0x1058a0, 0x1690c0, 0x30cfd0]),
        history: HistoryColours {
            live: ramp([0x7468d8, 0x6c92ec, 0x58c8f4, 0x90f4f0, 0xf4ffff]),
            dead: ramp([0x040c1c, 0x06172f, 0x08264c, 0x0a426e, 0x0c7894]),
            quiet: ramp([0x040c1c, 0x262a68, 0x544cb0, 0x9288e8, 0xdcd6ff]),
            active: ramp([0x040c1c, 0x0c7894, 0x2cc4c8, 0x90f4f0, 0xf4ffff]),
        },
        in_both: Colour(0x3c4a70),
        awake: Colour(0xa0c8ff),
    },
    Palette {
        name: "ember",
        title: "Ember",
        dead: Colour(0x100b0a),
        halfway: Colour(0xa83c18),
        alive: Colour(0xffe2a8),
        empty_seat: Colour(0x664c44),
        occupied_seat: Colour(0xffc860),
        seam: Colour(0x9a5a3a),
        outside: Colour(0x2c2624),
        grid: Colour(0x261e1b),
        dying: ramp([0x2c0e10, 0x5a1414, 0x962414, 0xd04c14, 0xf48c20]),
        history: HistoryColours {
            live: ramp([0x84807e, 0xc08060, 0xf88c30, 0xffc848, 0xfff4c8]),
            dead: ramp([0x100b0a, 0x220d0c, 0x3c100e, 0x66160f, 0xa82c10]),
            quiet: ramp([0x100b0a, 0x3a3634, 0x706c6a, 0xa8a4a0, 0xe4e0dc]),
            active: ramp([0x100b0a, 0xa82c10, 0xf07c1c, 0xffc848, 0xfff4c8]),
        },
        in_both: Colour(0x5a504c),
        awake: Colour(0xa0c0ff),
    },
];
