//! Colours.

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u32);

impl Colour {
    pub fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    pub fn halfway_to(self, other: Self) -> Self {
        Self((self.0 >> 1 & 0x7f7f7f) + (other.0 >> 1 & 0x7f7f7f))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Palette {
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
}

/// The first is the default. In each, floor, empty and occupied differ in lightness as well as hue.
pub const PALETTES: &[Palette] = &[
    Palette {
        title: "Night",
        dead: Colour(0x0b0f17),
        halfway: Colour(0x1c7387),
        alive: Colour(0xa4f5e0),
        empty_seat: Colour(0x3a527a),
        occupied_seat: Colour(0xffc857),
        trail: Colour(0xa6408c),
        outside: Colour(0x242933),
        grid: Colour(0x1e2533),
    },
    Palette {
        title: "Paper",
        dead: Colour(0xffffff),
        halfway: Colour(0x999999),
        alive: Colour(0x000000),
        empty_seat: Colour(0xb4bcc6),
        occupied_seat: Colour(0x000000),
        trail: Colour(0xf08a4b),
        outside: Colour(0xdedad2),
        grid: Colour(0xd9d9d9),
    },
    // Hues from Okabe and Ito's set, which the common kinds of colour blindness keep apart.
    Palette {
        title: "Colour-blind safe",
        dead: Colour(0x000000),
        halfway: Colour(0x0072b2),
        alive: Colour(0xf0e442),
        empty_seat: Colour(0x0072b2),
        occupied_seat: Colour(0xf0e442),
        trail: Colour(0xd55e00),
        outside: Colour(0x2b2b2b),
        grid: Colour(0x242424),
    },
];
