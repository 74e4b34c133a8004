//! The cells around a cell.

use Direction::*;

/// In the order of a MAP rule's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    NW,
    N,
    NE,
    W,
    E,
    SW,
    S,
    SE,
}

impl Direction {
    pub const ALL: [Self; 8] = [NW, N, NE, W, E, SW, S, SE];

    /// How far right one step goes.
    pub fn x(self) -> i64 {
        [-1, 0, 1, -1, 1, -1, 0, 1][self as usize]
    }

    /// How far down one step goes.
    pub fn y(self) -> i64 {
        [-1, -1, -1, 0, 0, 1, 1, 1][self as usize]
    }

    pub(super) fn turned(self) -> Self {
        [NE, E, SE, N, S, NW, W, SW][self as usize]
    }

    pub(super) fn mirrored(self) -> Self {
        [NE, N, NW, E, W, SE, S, SW][self as usize]
    }
}

/// Which cells count as a cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    VonNeumann,
    /// Moore without north-east and south-west.
    Hexagonal,
    /// The first seat in each of the eight directions, at any distance.
    Sight,
}

impl Neighbourhood {
    pub const fn directions(self) -> &'static [Direction] {
        match self {
            Self::Moore | Self::Sight => &Direction::ALL,
            Self::Hexagonal => &[NW, N, W, E, S, SE],
            Self::VonNeumann => &[N, W, E, S],
        }
    }

    pub const fn size(self) -> u32 {
        self.directions().len() as u32
    }
}

/// The directions in which a cell has a live neighbour. North-west is the highest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Neighbours(pub u8);

impl Neighbours {
    pub const NONE: Self = Self(0);

    /// Every arrangement there is.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..=u8::MAX).map(Self)
    }

    pub fn contains(self, direction: Direction) -> bool {
        self.0 & 0x80 >> direction as u8 != 0
    }

    pub fn directions(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.contains(direction))
    }

    /// How many of them `neighbourhood` takes notice of.
    pub fn count_in(self, neighbourhood: Neighbourhood) -> u32 {
        let noticed = match neighbourhood {
            Neighbourhood::Moore | Neighbourhood::Sight => 0b1111_1111,
            Neighbourhood::Hexagonal => 0b1101_1011,
            Neighbourhood::VonNeumann => 0b0101_1010,
        };
        (self.0 & noticed).count_ones()
    }
}

impl FromIterator<Direction> for Neighbours {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        Self(directions.into_iter().fold(0, |set, direction| set | 0x80 >> direction as u8))
    }
}
