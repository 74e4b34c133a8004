//! Colours.

use crate::world::Spec;

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u32);

impl Colour {
    pub fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// What marks a pane in headings and plots.
    pub fn of_pane(index: usize) -> Self {
        const COLOURS: [u32; 9] = [
            0xff9a4d, 0x5cbfff, 0x5fd68f, 0xf58cc8, 0xe0cc40, 0xb79cff, 0xff6060, 0x4fd0c8,
            0xb8bcc4,
        ];
        Self(COLOURS[index % COLOURS.len()])
    }

    /// The colour at `share` of the way along evenly spaced stops.
    pub fn along(ramp: [Self; 5], share: f32) -> Self {
        let at = 4.0 * share.clamp(0.0, 1.0);
        let stop = (at as usize).min(3);
        let [from, to] = [ramp[stop], ramp[stop + 1]].map(|colour| colour.0.to_be_bytes());
        let blend = |channel: usize| {
            let [from, to] = [from, to].map(|colour| f32::from(colour[channel]));
            (from + (to - from) * (at - stop as f32)).round() as u8
        };
        Self(u32::from_be_bytes(std::array::from_fn(blend)))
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
    /// Recent activity, and the seam of a torus.
    pub trail: Colour,
    /// What surrounds a bounded world.
    pub outside: Colour,
    pub grid: Colour,
    /// Dying cells, from the nearly dead to those that were alive a generation ago.
    pub dying: [Colour; 5],
    /// In a difference of two worlds. Without its own, each side has the colour of its pane.
    sides: Option<[Colour; 2]>,
    pub in_both: Colour,
    /// The tint of tiles that are being computed.
    pub awake: Colour,
}

impl Palette {
    /// From no live neighbours to all of them. It gets lighter all the way, and suits any palette.
    pub const HEAT: [Colour; 5] = ramp([0x1c1a4a, 0x6a2fa8, 0xd8456c, 0xfb9f3a, 0xfdf6b8]);

    pub fn named(name: &str) -> Result<&'static Self, String> {
        let wanted = name.trim().to_lowercase().replace("color", "colour");
        PALETTES.iter().find(|palette| palette.name == wanted).ok_or_else(|| {
            let names: Vec<_> = PALETTES.iter().map(|palette| palette.name).collect();
            format!("the palettes are {}", names.join(", "))
        })
    }

    /// For the cells that are only in the first of two panes, and only in the second.
    pub fn sides_of(&self, panes: [usize; 2]) -> [Colour; 2] {
        self.sides.unwrap_or(panes.map(Colour::of_pane))
    }

    /// The colour of a seat or cell in `state`, close up.
    pub fn of_state(&self, spec: Spec, state: u8) -> Colour {
        let states = spec.rule.states();
        match (state, spec.shows_seats()) {
            (0, true) => self.empty_seat,
            (0, false) => self.dead,
            (1, true) => self.occupied_seat,
            (1, false) => self.alive,
            _ => {
                Colour::along(self.dying, (states - u32::from(state)) as f32 / (states - 2) as f32)
            }
        }
    }
}

const fn ramp([a, b, c, d, e]: [u32; 5]) -> [Colour; 5] {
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
        trail: Colour(0xa6408c),
        outside: Colour(0x242933),
        grid: Colour(0x1e2533),
        dying: ramp([0x1a1c45, 0x3b2a7a, 0x6340b0, 0x4f6be0, 0x2f9be0]),
        sides: None,
        in_both: Colour(0x4a5568),
        awake: Colour(0xffc857),
    },
    Palette {
        name: "paper",
        title: "Paper",
        dead: Colour(0xffffff),
        halfway: Colour(0x999999),
        alive: Colour(0x000000),
        empty_seat: Colour(0xb4bcc6),
        occupied_seat: Colour(0x000000),
        trail: Colour(0xf08a4b),
        outside: Colour(0xdedad2),
        grid: Colour(0xd9d9d9),
        dying: ramp([0xfdeccb, 0xfbd08a, 0xf5a55a, 0xe8703f, 0xc8402f]),
        sides: None,
        in_both: Colour(0x50555e),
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
        trail: Colour(0xd55e00),
        outside: Colour(0x2b2b2b),
        grid: Colour(0x242424),
        dying: ramp([0x06223a, 0x064a78, 0x0072b2, 0x2b93ce, 0x56b4e9]),
        sides: Some([Colour(0xe69f00), Colour(0x56b4e9)]),
        in_both: Colour(0x555555),
        awake: Colour(0xcc79a7),
    },
];
