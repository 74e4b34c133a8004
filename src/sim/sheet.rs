//! Whole rows of a world with all their layers, taken out of the engine to be changed.

use std::ops::Range;

use super::{Result, SimError, Simulation};
use crate::world::{Area, Bitmap, Cell, Clip, Layer, Region, Size, Spec};

#[derive(Clone)]
pub(super) struct Sheet {
    pub rows: Range<u32>,
    layers: Vec<(Layer, Bitmap)>,
}

impl Sheet {
    /// `rows` in stretches of a few megabytes a layer.
    pub fn stretches(world: Size, rows: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let strips = Size::new(world.width, rows.len() as u32).strips();
        strips.map(move |strip| rows.start + strip.y..rows.start + strip.bottom())
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(|(_, bitmap)| size_of_val(bitmap.words())).sum()
    }

    /// Replaces a stretch of row `y` of the world by the same stretch of `word(layer, index)`.
    /// A layer for which that gives `None` is left as it is.
    pub fn merge(
        &mut self,
        y: u32,
        columns: Range<u32>,
        word: impl Fn(Layer, usize) -> Option<u32>,
    ) {
        for (layer, bitmap) in &mut self.layers {
            merge(bitmap.row_mut(y - self.rows.start), columns.clone(), |at| word(*layer, at));
        }
    }

    /// Puts seats in `state` there.
    pub fn paint(&mut self, y: u32, columns: Range<u32>, state: u8) {
        self.merge(y, columns, |layer, _| Some(if layer.bit_of(state) { !0 } else { 0 }));
    }

    /// Kills the cells there, and leaves the floor as it is.
    pub fn empty(&mut self, y: u32, columns: Range<u32>) {
        self.merge(y, columns, |layer, _| (layer != Layer::Seats).then_some(0));
    }

    pub fn state(&self, cell: Cell) -> u8 {
        let own = Cell { y: cell.y - self.rows.start, ..cell };
        let set = self.layers.iter().filter(|(_, bitmap)| bitmap.get(own));
        Layer::state_from(set.map(|&(layer, _)| layer))
    }

    /// Kills whatever has ended up on floor.
    pub fn sweep_floor(&mut self) {
        if let [(Layer::Seats, seats), others @ ..] = &mut self.layers[..] {
            for (_, bitmap) in others {
                let texels = bitmap.texels_mut().iter_mut().zip(seats.texels());
                texels.for_each(|(cells, seats)| *cells &= seats);
            }
        }
    }

    /// Gives the sheet the layers of `spec`. Cells in a state that its rule lacks die.
    pub fn convert(&mut self, spec: Spec) {
        let size = self.layers[0].1.size();
        let oldest = spec.rule.states() - 2;
        let has_dying = self.layers.iter().any(|(layer, _)| matches!(layer, Layer::Dying(_)));
        for index in 0..if has_dying { self.layers[0].1.texels().len() } else { 0 } {
            // A comparison from the lowest digit up, in which each digit overrules those before.
            let too_old = (0..8).fold(0, |so_far, digit| {
                let own = self.layers.iter().find(|(layer, _)| *layer == Layer::Dying(digit));
                let set = own.map_or(0, |(_, bitmap)| bitmap.texels()[index]);
                if oldest >> digit & 1 == 1 { so_far & set } else { so_far | set }
            });
            for (layer, bitmap) in &mut self.layers {
                if matches!(layer, Layer::Dying(_)) {
                    bitmap.texels_mut()[index] &= !too_old;
                }
            }
        }
        let mut old = std::mem::take(&mut self.layers);
        for &layer in spec.layers() {
            let bitmap = match old.iter().position(|(own, _)| *own == layer) {
                Some(at) => old.swap_remove(at).1,
                None if layer == Layer::Seats => Bitmap::filled(size),
                None => Bitmap::new(size),
            };
            self.layers.push((layer, bitmap));
        }
    }
}

fn merge(row: &mut [u32], columns: Range<u32>, word: impl Fn(usize) -> Option<u32>) {
    let before = |x: u32, index: u32| !(!0u32).unbounded_shl(x.saturating_sub(32 * index));
    for index in columns.start / 32..columns.end.div_ceil(32) {
        let Some(word) = word(index as usize) else { return };
        let mask = before(columns.end, index) & !before(columns.start, index);
        row[index as usize] = row[index as usize] & !mask | word & mask;
    }
}

impl Simulation {
    pub(super) fn take_sheet(&mut self, rows: Range<u32>) -> Result<Sheet> {
        let size = Size::new(self.spec().size.width, rows.len() as u32);
        let region = Region { x: 0, y: rows.start, size };
        let layers =
            self.spec().layers().iter().map(|&layer| Ok((layer, self.read(layer, region)?)));
        Ok(Sheet { layers: layers.collect::<Result<_>>()?, rows })
    }

    pub(super) fn put_sheet(&mut self, sheet: &Sheet) -> Result<()> {
        for (layer, bitmap) in &sheet.layers {
            self.engine.write_rows(*layer, sheet.rows.start, bitmap)?;
        }
        Ok(())
    }

    /// One layer of an area. Past a bounded edge it is clear.
    pub(super) fn read_area(&mut self, layer: Layer, area: Area) -> Result<Bitmap> {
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
