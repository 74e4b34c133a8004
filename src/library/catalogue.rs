//! The built-in patterns. Their cells are in `patterns/`, and tests verify each description.

use super::{Entry, PatternKind};

macro_rules! entry {
    ($kind:ident, $name:literal, $file:literal, $description:literal) => {
        Entry {
            name: $name,
            kind: PatternKind::$kind,
            description: $description,
            rle: include_str!(concat!("../../patterns/", $file, ".rle")),
        }
    };
}

/// Grouped by kind.
pub(crate) const PATTERNS: &[Entry] = &[
    entry!(StillLife, "Block", "block", "The most common still life, with four cells."),
    entry!(
        StillLife,
        "Beehive",
        "beehive",
        "A ring of six cells, often left behind in groups of four."
    ),
    entry!(StillLife, "Loaf", "loaf", "A still life of seven cells in a ring."),
    entry!(StillLife, "Boat", "boat", "The only still life with five cells."),
    entry!(StillLife, "Tub", "tub", "A still life of four cells around an empty one."),
    entry!(StillLife, "Pond", "pond", "A still life of eight cells, which two gliders can make."),
    entry!(
        StillLife,
        "Eater",
        "eater",
        "A still life that destroys a glider on the right lane and then recovers."
    ),
    entry!(
        Oscillator,
        "Blinker",
        "blinker",
        "A line of three cells that alternates direction, with period 2."
    ),
    entry!(Oscillator, "Toad", "toad", "Two staggered rows that oscillate with period 2."),
    entry!(Oscillator, "Beacon", "beacon", "Two blocks whose inner corners flash with period 2."),
    entry!(Oscillator, "Clock", "clock", "Six cells that oscillate with period 2."),
    entry!(
        Oscillator,
        "Pulsar",
        "pulsar",
        "A large oscillator with fourfold symmetry and period 3."
    ),
    entry!(Oscillator, "Mold", "mold", "A loaf with a rotor on one side, with period 4."),
    entry!(Oscillator, "Octagon", "octagon", "An octagonal ring that oscillates with period 5."),
    entry!(
        Oscillator,
        "Figure eight",
        "figure-eight",
        "Two squares that touch at a corner, with period 8."
    ),
    entry!(
        Oscillator,
        "Kok's galaxy",
        "koks-galaxy",
        "Four arms that seem to spin, with period 8."
    ),
    entry!(
        Oscillator,
        "Tumbler",
        "tumbler",
        "Two halves that turn upside down and back, with period 14."
    ),
    entry!(
        Oscillator,
        "Pentadecathlon",
        "pentadecathlon",
        "What a row of ten cells becomes, with period 15."
    ),
    entry!(
        Oscillator,
        "Queen bee shuttle",
        "queen-bee-shuttle",
        "Moves between two blocks that remove its beehives, with period 30."
    ),
    entry!(
        Oscillator,
        "Twin bees shuttle",
        "twin-bees-shuttle",
        "Two B-heptominoes that move back and forth between blocks, with period 46."
    ),
    entry!(Spaceship, "Glider", "glider", "The smallest spaceship: c/4 diagonally, with period 4."),
    entry!(
        Spaceship,
        "Lightweight spaceship",
        "lightweight-spaceship",
        "The smallest orthogonal spaceship: c/2 sideways, with period 4."
    ),
    entry!(
        Spaceship,
        "Middleweight spaceship",
        "middleweight-spaceship",
        "One cell longer than the lightweight: c/2 sideways, with period 4."
    ),
    entry!(
        Spaceship,
        "Heavyweight spaceship",
        "heavyweight-spaceship",
        "The longest of its family that needs no escort: c/2 sideways, with period 4."
    ),
    entry!(
        Spaceship,
        "Loafer",
        "loafer",
        "Pushes a loaf ahead of it at c/7 sideways, with period 7."
    ),
    entry!(
        Spaceship,
        "Weekender",
        "weekender",
        "Moves two cells in seven generations: 2c/7 upwards, with period 7."
    ),
    entry!(
        Spaceship,
        "Copperhead",
        "copperhead",
        "Drags a block along at c/10 upwards, with period 10."
    ),
    entry!(
        Gun,
        "Gosper glider gun",
        "gosper-glider-gun",
        "Two queen bees whose collisions fire a glider, with period 30."
    ),
    entry!(
        Gun,
        "Simkin glider gun",
        "simkin-glider-gun",
        "Passes a Herschel between blocks and fires a glider, with period 120."
    ),
    entry!(
        Puffer,
        "Switch engine",
        "switch-engine",
        "Ten cells that lay a trail of blocks for ever, growing with period 144."
    ),
    entry!(
        Methuselah,
        "R-pentomino",
        "r-pentomino",
        "Five cells that settle after 1,103 generations."
    ),
    entry!(Methuselah, "Acorn", "acorn", "Seven cells that settle after 5,206 generations."),
    entry!(Methuselah, "Diehard", "diehard", "Seven cells that vanish after 130 generations."),
    entry!(
        Methuselah,
        "B-heptomino",
        "b-heptomino",
        "Seven cells that move forward and settle after 148 generations."
    ),
    entry!(
        Methuselah,
        "Pi-heptomino",
        "pi-heptomino",
        "A symmetrical pattern that settles after 173 generations."
    ),
    entry!(
        Methuselah,
        "Herschel",
        "herschel",
        "The signal in many circuits; alone, it settles after 128 generations."
    ),
    entry!(
        Methuselah,
        "Thunderbird",
        "thunderbird",
        "Six cells that expand symmetrically and settle after 243 generations."
    ),
];
