//! Sizes, edges, packed cells, floors and soups.

mod bitmap;
mod blocks;
mod fingerprint;
mod geometry;
mod pattern;
mod soup;

pub use bitmap::Bitmap;
pub use blocks::Blocks;
pub use fingerprint::Fingerprint;
pub use geometry::{Cell, Edges, Offset, Region, Size};
pub use pattern::{DoesNotFit, Outline, Pattern, SparseCells};
pub use soup::{Density, Soup};

use crate::rule::{Neighbourhood, Rule};

/// Everything about a world but its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    pub rule: Rule,
    pub size: Size,
    pub edges: Edges,
    /// Whether there is a [`Layer::Seats`]. Without one, every cell can live.
    pub has_floor: bool,
}

impl Spec {
    /// Whether a neighbour can be far away. With no floor, the first seat in sight is adjacent.
    pub fn looks_across_floor(self) -> bool {
        self.has_floor && self.rule.neighbourhood() == Neighbourhood::Sight
    }

    /// Whether cells are best thought of as floor, empty seats and occupied ones.
    pub fn shows_seats(self) -> bool {
        self.has_floor || self.rule.is_seats()
    }

    /// The layers that this world has, in the order in which they are stored.
    pub fn layers(self) -> &'static [Layer] {
        if self.has_floor { &[Layer::Seats, Layer::Cells] } else { &[Layer::Cells] }
    }
}

/// One bit for each cell of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// Live cells, or occupied seats.
    Cells,
    /// Where life is possible. The rest is floor.
    Seats,
}

/// A world that is read piece by piece, because it may be too large to copy.
pub trait WorldReader {
    type Error;

    fn spec(&self) -> Spec;

    /// The seats of a world without a floor read as all set.
    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap, Self::Error>;

    /// The smallest region around the live cells.
    fn live_bounds(&mut self) -> Result<Option<Region>, Self::Error> {
        let mut bounds: Option<Region> = None;
        for strip in self.spec().size.strips() {
            if let Some(found) = self.read(Layer::Cells, strip)?.bounds() {
                let found = Region { y: strip.y + found.y, ..found };
                bounds = Some(bounds.map_or(found, |bounds| bounds.union(found)));
            }
        }
        Ok(bounds)
    }
}
