//! A rectangle of cells apart from any world: what is copied, pasted or stamped.

use super::{Bitmap, Cell, Layer, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    size: Size,
    /// A layer that is left out is clear, except that without seats there is no floor.
    layers: Vec<(Layer, Bitmap)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Turn {
    /// What a rectangle's size becomes.
    pub fn size_of(self, size: Size) -> Size {
        match self {
            Self::Clockwise | Self::Anticlockwise => Size::new(size.height, size.width),
            Self::FlipLeftRight | Self::FlipTopBottom => size,
        }
    }
}

impl Clip {
    /// 8192x8192, which is tens of megabytes as text.
    pub const MOST_CELLS: u64 = 1 << 26;

    /// Every bitmap must have that size.
    pub fn new(size: Size, layers: impl IntoIterator<Item = (Layer, Bitmap)>) -> Self {
        let mut layers: Vec<_> = layers.into_iter().collect();
        assert!(layers.iter().all(|(_, bitmap)| bitmap.size() == size));
        layers.retain(|(layer, bitmap)| *layer == Layer::Seats || bitmap.count() > 0);
        layers.sort_by_key(|(layer, _)| Layer::ALL.iter().position(|other| other == layer));
        Self { size, layers }
    }

    /// Whether any of it is floor.
    pub fn has_floor(&self) -> bool {
        self.layer(Layer::Seats).is_some_and(|seats| seats.count() < self.size.area())
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn layer(&self, layer: Layer) -> Option<&Bitmap> {
        self.layers.iter().find(|(own, _)| *own == layer).map(|(_, bitmap)| bitmap)
    }

    pub fn is_seat(&self, cell: Cell) -> bool {
        self.layer(Layer::Seats).is_none_or(|seats| seats.get(cell))
    }

    pub fn state(&self, cell: Cell) -> u8 {
        let set = self.layers.iter().filter(|(_, bitmap)| bitmap.get(cell));
        Layer::state_from(set.map(|&(layer, _)| layer))
    }

    pub fn turned(&self, turn: Turn) -> Self {
        let Size { width, height } = self.size;
        let size = turn.size_of(self.size);
        let destination = |x, y| match turn {
            Turn::Clockwise => Cell { x: height - 1 - y, y: x },
            Turn::Anticlockwise => Cell { x: y, y: width - 1 - x },
            Turn::FlipLeftRight => Cell { x: width - 1 - x, y },
            Turn::FlipTopBottom => Cell { x, y: height - 1 - y },
        };
        let layers = self.layers.iter().map(|(layer, bitmap)| {
            let mut turned = Bitmap::new(size);
            for y in 0..height {
                bitmap.runs(y).flatten().for_each(|x| turned.set(destination(x, y), true));
            }
            (*layer, turned)
        });
        Self { size, layers: layers.collect() }
    }
}
