//! Whole rows of a world with all their layers, taken out of the engine to be changed.

use std::ops::Range;

use crate::world::{Bitmap, Cell, Layer, Region, Size, Spec};

#[derive(Clone)]
pub(super) struct RowBuffer {
    pub rows: Range<u32>,
    pub layers: Vec<(Layer, Bitmap)>,
}

impl RowBuffer {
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
            bitmap.merge(y - self.rows.start, columns.clone(), |at| word(*layer, at));
        }
    }

    /// Makes some cells of a row seats in `state`.
    pub fn paint(&mut self, y: u32, columns: Range<u32>, state: u8) {
        self.merge(y, columns, |layer, _| Some(if layer.bit_of(state) { !0 } else { 0 }));
    }

    /// Kills some cells of a row, and leaves the floor as it is.
    pub fn empty(&mut self, y: u32, columns: Range<u32>) {
        self.merge(y, columns, |layer, _| (layer != Layer::Seats).then_some(0));
    }

    pub fn empty_region(&mut self, region: Region) {
        (region.y..region.bottom()).for_each(|y| self.empty(y, region.x..region.right()));
    }

    /// 32 cells of row `y` of the world, if there is such a layer.
    pub fn word(&self, layer: Layer, y: u32, index: usize) -> Option<u32> {
        let (_, bitmap) = self.layers.iter().find(|(own, _)| *own == layer)?;
        Some(bitmap.row(y - self.rows.start)[index])
    }

    pub fn state(&self, cell: Cell) -> u8 {
        let own = Cell { y: cell.y - self.rows.start, ..cell };
        let set = self.layers.iter().filter(|(_, bitmap)| bitmap.get(own));
        Layer::state_from(set.map(|&(layer, _)| layer))
    }

    /// Kills whatever has ended up on floor.
    pub fn clear_floor(&mut self) {
        if let [(Layer::Seats, seats), others @ ..] = &mut self.layers[..] {
            for (_, bitmap) in others {
                let texels = bitmap.texels_mut().iter_mut().zip(seats.texels());
                texels.for_each(|(cells, seats)| *cells &= seats);
            }
        }
    }

    /// Puts every cell that is in an odd state in state 1, before the higher states are dropped.
    pub fn revive_odd_states(&mut self) {
        let first = usize::from(self.layers[0].0 == Layer::Seats);
        let [(_, cells), (_, lowest), higher @ ..] = &mut self.layers[first..] else { return };
        for (_, digit) in higher {
            let texels = cells.texels_mut().iter_mut().zip(digit.texels()).zip(lowest.texels());
            texels.for_each(|((cells, digit), lowest)| *cells |= digit & !lowest);
        }
    }

    /// Gives the buffer the layers of `spec`. Cells in a state that its rule lacks die.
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
