//! What is known of a world's cycle.

use std::time::{Duration, Instant};

use super::shape::Shape;
use crate::engine::Saved;
use crate::world::Offset;

/// From generation `from` on, the cells come back after every `length` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub from: u64,
    /// A multiple of the shortest period.
    pub length: u64,
    /// How far they move meanwhile, on the plane.
    pub(super) displacement: Offset,
}

impl Cycle {
    pub(super) fn moves_like(self, other: Self) -> bool {
        let over = |cycle: Self, generations: u64| {
            [cycle.displacement.x, cycle.displacement.y]
                .map(|it| i128::from(it) * i128::from(generations))
        };
        over(self, other.length) == over(other, self.length)
    }
}

/// What is known of a world's cycle since its cells or its rule were last changed.
#[derive(Default)]
pub(super) enum CycleSearch {
    #[default]
    NotBegun,
    Sampling(Sampling),
    Confirming {
        from: u64,
        length: u64,
        cells: Kept,
    },
    Proven(Cycle),
    /// There is no memory for a copy of the cells.
    GivenUp,
}

pub(super) struct Sampling {
    /// The generation whose digest later ones are compared with.
    pub mark: u64,
    pub digest: u64,
    /// How many more samples are compared with the mark, and how many were at first.
    pub samples_left: u64,
    pub patience: u64,
    pub stride: u64,
    pub next: u64,
    pub last_taken: Instant,
    /// What a digest takes. One slow digest may be chance, so this at most doubles at a time.
    pub cost: Duration,
}

pub(super) enum Kept {
    Cells(Saved),
    Shape(Shape),
}
