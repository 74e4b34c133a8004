//! Reads an area of a world, which may lie across its edges.

use crate::sim::{Result, SimError, Simulation};
use crate::world::{Area, Bitmap, Cell, Clip, Layer};

impl Simulation {
    /// One layer of an area that is counted from the top left cell. Past a bounded edge it is clear.
    pub(in crate::sim) fn read_area(&mut self, layer: Layer, area: Area) -> Result<Bitmap> {
        let mut whole = Bitmap::new(area.size);
        for piece in area.pieces(self.spec().size, self.spec().edges) {
            whole.write_patch(piece.in_area, &self.read(layer, piece.in_world)?);
        }
        Ok(whole)
    }

    /// The same with what a cell sees past the edges, however twisted they are and however far it looks.
    pub(in crate::sim) fn read_unfolded(&mut self, layer: Layer, area: Area) -> Result<Bitmap> {
        let mut whole = Bitmap::new(area.size);
        self.spec().topology().unfold(
            area,
            |region| self.read(layer, region),
            |cells, at| {
                whole.write_patch(Cell { x: at.x as u32, y: at.y as u32 }, cells);
            },
        )?;
        Ok(whole)
    }

    /// On the plane the area may lie anywhere.
    pub fn clip(&mut self, area: Area) -> Result<Clip> {
        self.clip_of_extent(area.moved(-self.origin()))
    }

    /// The same for an area that is counted from the top left cell.
    pub(in crate::sim) fn clip_of_extent(&mut self, area: Area) -> Result<Clip> {
        if area.size.area() > Clip::MOST_CELLS {
            return Err(SimError::HugeSelection);
        }
        let layers =
            self.spec().layers().iter().map(|&layer| Ok((layer, self.read_area(layer, area)?)));
        Ok(Clip::new(area.size, layers.collect::<Result<Vec<_>>>()?))
    }
}
