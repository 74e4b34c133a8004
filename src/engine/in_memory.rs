//! A world in main memory. The reference and the SIMD engine differ only in how they step it.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Coverage, Engine, EngineError, Measure, Result, Slot, Tally};
use crate::device::Bytes;
use crate::rule::Rule;
use crate::world::{Bitmap, Blocks, Cell, Edges, Layer, Region, Size, Soup, Spec};

pub struct Layers {
    pub cells: Bitmap,
    pub seats: Option<Bitmap>,
}

impl Layers {
    fn layer_mut(&mut self, layer: Layer) -> &mut Bitmap {
        match layer {
            Layer::Cells => &mut self.cells,
            Layer::Dying(_) => unreachable!("no backend admits dying states"),
            Layer::Seats => self.seats.as_mut().expect("only a world with a floor is given seats"),
        }
    }
}

pub trait Stepping: Send {
    /// As [`Engine::advance`]. A pass is written to `next`, which is then swapped with the cells.
    fn advance(&mut self, spec: Spec, now: &mut Layers, next: &mut Bitmap, limit: u64) -> u64;

    /// Drops whatever was worked out from `layer`. New laws count as new seats.
    fn forget(&mut self, layer: Layer);

    fn pass_length(&self, spec: Spec) -> u64;

    fn sow(&self, bitmap: &mut Bitmap, soup: Soup) {
        let Size { width, height } = bitmap.size();
        bitmap.bands_mut(height).for_each(|words| soup.fill(width, 0, words));
    }

    fn seams(&self, _: Spec) -> Vec<Cell> {
        Vec::new()
    }
}

pub struct InMemory<S> {
    spec: Spec,
    now: Layers,
    next: Bitmap,
    saved: HashMap<Slot, Bitmap>,
    stepping: S,
}

pub fn footprint(spec: Spec, saved_copies: u32) -> Bytes {
    Bytes(Bitmap::bytes_for(spec.size) * u64::from(2 + u32::from(spec.has_floor) + saved_copies))
}

impl<S: Stepping> InMemory<S> {
    pub fn with(spec: Spec, stepping: S) -> Result<Self> {
        let blank = || Bitmap::try_new(spec.size).ok_or(EngineError::OutOfMemory);
        let now = Layers { cells: blank()?, seats: spec.has_floor.then(blank).transpose()? };
        Ok(Self { spec, now, next: blank()?, saved: HashMap::new(), stepping })
    }

    fn layer(&self, layer: Layer) -> Option<&Bitmap> {
        match layer {
            Layer::Cells => Some(&self.now.cells),
            Layer::Dying(_) => unreachable!("no backend admits dying states"),
            Layer::Seats => self.now.seats.as_ref(),
        }
    }
}

impl<S: Stepping> Engine for InMemory<S> {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) {
        self.spec = Spec { rule, edges, ..self.spec };
        self.stepping.forget(Layer::Seats);
    }

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()> {
        self.stepping.forget(layer);
        self.stepping.sow(self.now.layer_mut(layer), soup);
        Ok(())
    }

    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()> {
        self.stepping.forget(layer);
        self.now.layer_mut(layer).write_rows(top, rows);
        Ok(())
    }

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap> {
        Ok(self
            .layer(layer)
            .map_or_else(|| Bitmap::filled(region.size), |bitmap| bitmap.crop(region)))
    }

    fn advance(&mut self, limit: u64) -> Result<u64> {
        Ok(self.stepping.advance(self.spec, &mut self.now, &mut self.next, limit))
    }

    fn pass_length(&self) -> u64 {
        self.stepping.pass_length(self.spec)
    }

    fn population(&mut self) -> Result<u64> {
        Ok(self.now.cells.count())
    }

    fn digest(&mut self, salt: u32, coverage: Coverage) -> Result<u64> {
        let cells = &self.now.cells;
        let hash = |seed: u64, words: &[u32]| xxh3_64_with_seed(bytemuck::cast_slice(words), seed);
        Ok(match coverage {
            Coverage::Whole => hash(salt.into(), cells.words()),
            Coverage::Part => {
                let rows = (0..self.spec.size.height).step_by(Coverage::ONE_ROW_IN as usize);
                rows.fold(salt.into(), |so_far, y| hash(so_far, cells.row(y)))
            }
        })
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let copy = self.saved.remove(&slot).or_else(|| Bitmap::try_new(self.spec.size));
        let mut copy = copy.ok_or(EngineError::OutOfMemory)?;
        copy.write_rows(0, &self.now.cells);
        self.saved.insert(slot, copy);
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.stepping.forget(Layer::Cells);
        self.now.cells.write_rows(0, &self.saved[&slot]);
        Ok(())
    }

    fn equals(&mut self, slot: Slot) -> Result<bool> {
        Ok(self.now.cells == self.saved[&slot])
    }

    fn drop_saved(&mut self) {
        self.saved.clear();
    }

    fn tally(&mut self, measure: Measure, blocks: Blocks) -> Result<Tally> {
        Ok(Tally::OnCpu(blocks.tally(
            self.layer(measure.layer()).expect("only a world with a floor is asked for seats"),
        )))
    }

    fn seams(&self) -> Vec<Cell> {
        self.stepping.seams(self.spec)
    }
}
