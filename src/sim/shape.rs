//! The cells of a world on the plane apart from where they are, for telling that they came back moved.

use crate::world::Offset;

/// 32 cells of one layer that are not all clear, placed from the corner of the box around all cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Word {
    pub layer: u32,
    pub y: u32,
    pub index: u32,
    pub bits: u32,
}

pub(super) struct Shape {
    corner: Offset,
    words: Vec<Word>,
}

impl Shape {
    pub fn new(corner: Offset, mut words: Vec<Word>) -> Self {
        words.sort_unstable();
        Self { corner, words }
    }

    /// How far this has moved from `earlier`, if the two are one shape.
    pub fn displacement_from(&self, earlier: &Self) -> Option<Offset> {
        (self.words == earlier.words).then(|| self.corner - earlier.corner)
    }
}
