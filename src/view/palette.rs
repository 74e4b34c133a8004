//! Colours.

use crate::world::Spec;

/// Evenly spaced stops.
pub type Ramp = [Colour; 5];

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u32);

impl Colour {
    pub fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    pub fn from_rgb([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// What marks a pane in headings and plots.
    pub fn of_pane(index: usize) -> Self {
        const COLOURS: [u32; 9] = [
            0xff9a4d, 0x5cbfff, 0x5fd68f, 0xf58cc8, 0xe0cc40, 0xb79cff, 0xff6060, 0x4fd0c8,
            0xb8bcc4,
        ];
        Self(COLOURS[index % COLOURS.len()])
    }

    /// The colour at `share` of the way along a ramp.
    pub fn along(ramp: Ramp, share: f32) -> Self {
        let at = 4.0 * share.clamp(0.0, 1.0);
        let stop = (at as usize).min(3);
        ramp[stop].towards(ramp[stop + 1], at - stop as f32)
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self::from_rgb(std::array::from_fn(|channel| {
            let [from, to] = [self, other].map(|colour| f32::from(colour.rgb()[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }

    /// Roughly how different two colours look: 255 for black and white.
    pub fn distance_to(self, other: Self) -> f32 {
        let channels = self.rgb().into_iter().zip(other.rgb()).zip([0.3, 0.5, 0.2]);
        channels
            .map(|((a, b), weight)| weight * f32::from(a.abs_diff(b)).powi(2))
            .sum::<f32>()
            .sqrt()
    }

    pub fn halfway_to(self, other: Self) -> Self {
        Self((self.0 >> 1 & 0x7f7f7f) + (other.0 >> 1 & 0x7f7f7f))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Palette {
    /// For `--palette` and the settings file.
    pub name: &'static str,
    pub title: &'static str,
    /// Dead cells, and floor.
    pub dead: Colour,
    /// A middling density, seen from afar.
    pub halfway: Colour,
    pub alive: Colour,
    pub empty_seat: Colour,
    pub occupied_seat: Colour,
    /// Where a torus joins up.
    pub seam: Colour,
    /// What surrounds a bounded world.
    pub outside: Colour,
    pub grid: Colour,
    /// Dying cells, from the nearly dead to those that were alive a generation ago.
    pub dying: Ramp,
    pub history: HistoryColours,
    /// For the cells that are only in the first of two worlds, and only in the second.
    pub sides: [Colour; 2],
    pub in_both: Colour,
    /// The tint of tiles that are being computed.
    pub awake: Colour,
}

#[derive(Debug, PartialEq, Eq)]
pub struct HistoryColours {
    /// From the long-lived to the newborn.
    pub live: Ramp,
    /// From the long dead to those that have just died.
    pub dead: Ramp,
    /// From afar, by the square root of the density: where all is quiet, and where it is active.
    pub quiet: Ramp,
    pub active: Ramp,
}

/// A blend with black or white that all of a rule's own colours get alike. They stay apart, and
/// it makes no difference whether they are mixed before it or after.
#[derive(Clone, Copy, Debug)]
pub struct Wash {
    pub colour: Colour,
    pub share: f32,
}

impl Palette {
    /// From no live neighbours to all of them. It gets lighter all the way, and suits any palette.
    pub const HEAT: Ramp = ramp([0x1c1a4a, 0x6a2fa8, 0xd8456c, 0xfb9f3a, 0xfdf6b8]);

    pub fn named(name: &str) -> Result<&'static Self, String> {
        let wanted = name.trim().to_lowercase().replace("color", "colour");
        PALETTES.iter().find(|palette| palette.name == wanted).ok_or_else(|| {
            let names: Vec<_> = PALETTES.iter().map(|palette| palette.name).collect();
            format!("the palettes are {}", names.join(", "))
        })
    }

    /// The least that sets every state but the first off from the background.
    pub fn wash_for(&self, colours: &[[u8; 3]]) -> Wash {
        const READABLE: f32 = 45.0;
        let [black, white] = [Colour(0), Colour(0xffffff)];
        let is_dark = self.dead.distance_to(black) < self.dead.distance_to(white);
        let ink = if is_dark { white } else { black };
        let is_enough = |&share: &f32| {
            let mut washed =
                colours[1..].iter().map(|&own| Colour::from_rgb(own).towards(ink, share));
            washed.all(|colour| colour.distance_to(self.dead) >= READABLE)
        };
        let share = [0.0, 0.05, 0.1, 0.15, 0.2, 0.25].into_iter().find(is_enough).unwrap_or(0.3);
        Wash { colour: ink, share }
    }

    /// The colour of a seat or cell in each state, close up.
    pub fn of_states(&self, spec: Spec) -> Vec<Colour> {
        if let Some(own) = spec.rule.colours() {
            let Wash { colour, share } = self.wash_for(own);
            let washed = own[1..].iter().map(|&own| Colour::from_rgb(own).towards(colour, share));
            return [self.dead].into_iter().chain(washed).collect();
        }
        let states = spec.rule.states();
        let of_state = |state| match (state, spec.shows_seats()) {
            (0, true) => self.empty_seat,
            (0, false) => self.dead,
            (1, true) => self.occupied_seat,
            (1, false) => self.alive,
            _ => Colour::along(self.dying, (states - state) as f32 / (states - 2) as f32),
        };
        (0..states).map(of_state).collect()
    }
}

const fn ramp([a, b, c, d, e]: [u32; 5]) -> Ramp {
    [Colour(a), Colour(b), Colour(c), Colour(d), Colour(e)]
}

/// The first is the default. In each, floor, empty and occupied differ in lightness as well as hue.
pub const PALETTES: &[Palette] = &[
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
        sides: [Colour(0xff9a4d), Colour(0x5cbfff)],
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
        sides: [Colour(0xe8701a), Colour(0x1f78d8)],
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
        sides: [Colour(0xe69f00), Colour(0x56b4e9)],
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
        sides: [Colour(0xffa45c), Colour(0x4fe0e0)],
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
        sides: [Colour(0xff9a4d), Colour(0x5cbfff)],
        in_both: Colour(0x5a504c),
        awake: Colour(0xa0c0ff),
    },
];
