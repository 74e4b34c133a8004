//! Reads an area of a world, which may lie across its edges.

use crate::sim::row_buffer::merge;
use crate::sim::{Result, SimError, Simulation};
use crate::world::{Area, Bitmap, Clip, Layer};

impl Simulation {
    /// One layer of an area. Past a bounded edge it is clear.
    pub(in crate::sim) fn read_area(&mut self, layer: Layer, area: Area) -> Result<Bitmap> {
        let mut whole = Bitmap::new(area.size);
        for piece in area.pieces(self.spec().size, self.spec().edges) {
            let (part, left) = (self.read(layer, piece.in_world)?, piece.in_area.x);
            for y in 0..part.size().height {
                let row = part.row(y);
                let word = |index: usize| {
                    let at = index - left as usize / 32;
                    let [low, high] =
                        [at.wrapping_sub(1), at].map(|at| row.get(at).copied().unwrap_or(0));
                    Some(high << (left % 32) | low.unbounded_shr(32 - left % 32))
                };
                merge(whole.row_mut(piece.in_area.y + y), left..left + part.size().width, word);
            }
        }
        Ok(whole)
    }

    pub fn clip(&mut self, area: Area) -> Result<Clip> {
        if area.size.area() > Clip::MOST_CELLS {
            return Err(SimError::HugeSelection);
        }
        let layers =
            self.spec().layers().iter().map(|&layer| Ok((layer, self.read_area(layer, area)?)));
        Ok(Clip::new(area.size, layers.collect::<Result<Vec<_>>>()?))
    }
}
