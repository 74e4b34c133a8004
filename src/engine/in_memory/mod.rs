//! A world in main memory. The reference and the SIMD engine differ only in how they step it.

mod census;
mod layers;
pub mod stamps;

use std::collections::HashMap;

use census::Selection;
use layers::blank_state;
pub use layers::{Layers, State, bands_mut};
use stamps::Stamps;

use super::memo::{FINEST_KEPT_LEVEL, Memo, Memos, Total};
use super::sleep::{Clock, Stamp};
use super::{Coverage, Engine, EngineError, Measure, Result, Skipping, Slot, Storage, Tally};
use crate::device::Bytes;
use crate::rule::Rule;
use crate::world::{Bitmap, Blocks, Cell, Edges, Layer, Region, Size, Soup, Spec};

/// What stepping works on.
pub struct World {
    pub spec: Spec,
    pub now: Layers,
    /// A pass is written here, and then swapped with the present state.
    pub next: State,
    pub clock: Clock,
    pub stamps: Stamps,
}

pub trait Stepping: Send {
    /// As [`Engine::advance`].
    fn advance(&mut self, world: &mut World, limit: u64) -> u64;

    /// Drops whatever was worked out from `layer`. New laws count as new seats.
    fn forget(&mut self, layer: Layer);

    fn pass_length(&self, spec: Spec) -> u64;

    /// Whether leaving out quiet tiles could ever pay in a world of this size.
    fn could_skip(&self, _: Size) -> bool {
        false
    }

    fn sow(&self, bitmap: &mut Bitmap, soup: Soup) {
        let Size { width, height } = bitmap.size();
        bitmap.bands_mut(height).for_each(|words| soup.fill(width, 0, words));
    }

    fn seams(&self, _: Spec) -> Vec<Cell> {
        Vec::new()
    }
}

pub struct InMemory<S> {
    world: World,
    saved: HashMap<Slot, Memo<State>>,
    /// A number for each of [`census::parts`].
    totals: Memos<Total, Vec<u64>>,
    tallies: Memos<(Measure, Blocks), Vec<u32>>,
    stepping: S,
}

pub fn footprint(spec: Spec, saved_copies: u32) -> Bytes {
    let states = spec.state_layers().len() as u64 * u64::from(2 + saved_copies);
    Bytes(Bitmap::bytes_for(spec.size) * (states + u64::from(spec.has_floor)))
}

impl<S: Stepping> InMemory<S> {
    pub fn with(spec: Spec, stepping: S) -> Result<Self> {
        let world = World {
            spec,
            now: Layers::blank(spec)?,
            next: blank_state(spec)?,
            clock: Clock::new(spec, stepping.could_skip(spec.size)),
            stamps: Stamps::new(spec.size),
        };
        let (totals, tallies) = Default::default();
        Ok(Self { world, saved: HashMap::new(), totals, tallies, stepping })
    }

    fn total(&mut self, total: Total) -> u64 {
        let World { spec, now, clock, stamps, .. } = &self.world;
        let work_out = |part| match total {
            Total::Population => census::differing(&now.state, &[], part),
            Total::Digest { salt, coverage } => census::digest(&now.state, part, salt, coverage),
        };
        let known = self.totals.take(&total);
        let value = match known.and_then(|memo| Some((clock.changed_since(memo.as_of)?, memo))) {
            Some((since, Memo { mut value, .. })) => {
                let parts = census::parts(spec.size).zip(&mut value);
                parts
                    .filter(|&(part, _)| stamps.is_stirred(part, since))
                    .for_each(|(part, value)| *value = work_out(part));
                value
            }
            None => census::parts(spec.size).map(work_out).collect(),
        };
        let sum = value.iter().fold(0, |sum: u64, &part| sum.wrapping_add(part));
        self.totals.keep(total, Memo { value, as_of: clock.now() });
        sum
    }

    /// Brings the `counts` of the blocks that were stirred `since` up to date, or else of all.
    fn recount(&self, measure: Measure, blocks: Blocks, since: Option<Stamp>, counts: &mut [u32]) {
        let World { spec, now, stamps, .. } = &self.world;
        let layers = if measure == Measure::Seats { now.seats.as_slice() } else { &now.state };
        let mut pieces = blocks.pieces(spec.size);
        if let Some(since) = since {
            let squares = pieces.iter().flat_map(|&piece| blocks.squares(piece));
            pieces = squares.filter(|square| stamps.is_stirred(square.cells, since)).collect();
            pieces.iter().for_each(|&square| blocks.clear(square, counts));
        }
        for term in measure.terms(spec.rule) {
            let selection = Selection { layers: &layers[term.layers], others: &[] };
            pieces.iter().for_each(|&piece| selection.tally(blocks, piece, term.weight, counts));
        }
    }

    fn tally_awake(&self, blocks: Blocks) -> Vec<u32> {
        let World { spec, clock, stamps, .. } = &self.world;
        match clock.still_awake_since() {
            Some(since) => blocks.areas(spec.size, stamps.stirred(since)),
            None => blocks.areas(spec.size, [spec.size.region()]),
        }
    }
}

fn state_of(engine: &dyn Engine, size: Size) -> Result<&[Bitmap]> {
    match engine.storage() {
        Storage::InMemory(state) if engine.spec().size == size => Ok(state),
        _ => Err(EngineError::Incomparable),
    }
}

impl<S: Stepping> Engine for InMemory<S> {
    fn spec(&self) -> Spec {
        self.world.spec
    }

    fn storage(&self) -> Storage<'_> {
        Storage::InMemory(&self.world.now.state)
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) {
        let spec = Spec { rule, edges, ..self.world.spec };
        if std::mem::replace(&mut self.world.spec, spec) != spec {
            self.world.clock.set_laws(spec);
            self.stepping.forget(Layer::Seats);
        }
    }

    fn set_skipping(&mut self, skipping: Skipping) {
        if self.world.clock.set_skipping(skipping) {
            self.stepping.forget(Layer::Cells);
        }
    }

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()> {
        self.stepping.forget(layer);
        self.stepping.sow(&mut self.world.now[layer], soup);
        self.world.clock.stir_everything();
        Ok(())
    }

    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()> {
        let World { now, clock, stamps, .. } = &mut self.world;
        self.stepping.forget(layer);
        now[layer].write_rows(top, rows);
        stamps.stir(Region { x: 0, y: top, size: rows.size() }, clock.stamp());
        clock.edited();
        Ok(())
    }

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap> {
        Ok(super::absent_layer(self.spec(), layer, region)
            .unwrap_or_else(|| self.world.now[layer].crop(region)))
    }

    fn advance(&mut self, limit: u64) -> Result<u64> {
        Ok(self.stepping.advance(&mut self.world, limit))
    }

    fn pass_length(&self) -> u64 {
        self.stepping.pass_length(self.spec())
    }

    fn population(&mut self) -> Result<u64> {
        Ok(self.total(Total::Population))
    }

    fn changed_cells(&mut self) -> Result<Option<u64>> {
        let World { spec, now, next, clock, stamps } = &self.world;
        let since = clock.awake_since(1);
        let stirred = census::parts(spec.size)
            .filter(|&part| since.is_none_or(|since| stamps.is_stirred(part, since)));
        let changed = stirred.map(|part| census::differing(&now.state, next, part));
        Ok(clock.knows_previous_generation().then(|| changed.sum()))
    }

    fn differing_cells(&mut self, other: &dyn Engine) -> Result<u64> {
        let size = self.spec().size;
        let (own, other) = (&self.world.now.state, state_of(other, size)?);
        Ok(census::parts(size).map(|part| census::differing(own, other, part)).sum())
    }

    fn digest(&mut self, salt: u32, coverage: Coverage) -> Result<u64> {
        Ok(self.total(Total::Digest { salt, coverage }))
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let used = self.saved.remove(&slot);
        let mut value = used.map_or_else(|| blank_state(self.spec()), |used| Ok(used.value))?;
        copy_state(&self.world.now.state, &mut value);
        self.saved.insert(slot, Memo { value, as_of: self.world.clock.now() });
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        let saved = self.saved.get_mut(&slot).expect("only what was saved is restored");
        self.stepping.forget(Layer::Cells);
        copy_state(&saved.value, &mut self.world.now.state);
        self.world.clock.rewound_to(saved.as_of);
        saved.as_of = self.world.clock.now();
        Ok(())
    }

    fn equals(&mut self, slot: Slot) -> Result<bool> {
        Ok(self.world.now.state == self.saved[&slot].value)
    }

    fn drop_saved(&mut self) {
        self.saved.clear();
    }

    fn tally(&mut self, measure: Measure, blocks: Blocks) -> Result<Tally> {
        if measure == Measure::Awake {
            return Ok(Tally::OnCpu(self.tally_awake(blocks)));
        }
        let (clock, known) = (&self.world.clock, self.tallies.take(&(measure, blocks)));
        let since = known.as_ref().and_then(|memo| clock.changed_since(memo.as_of));
        let mut counts = (known.filter(|_| since.is_some()))
            .map_or_else(|| vec![0; blocks.count.area() as usize], |memo| memo.value);
        self.recount(measure, blocks, since, &mut counts);
        if clock.is_watching() && blocks.level >= FINEST_KEPT_LEVEL {
            self.tallies
                .keep((measure, blocks), Memo { value: counts.clone(), as_of: clock.now() });
        }
        Ok(Tally::OnCpu(counts))
    }

    fn tally_shared(&mut self, other: &dyn Engine, blocks: Blocks) -> Result<Tally> {
        let size = self.spec().size;
        let both = Selection { layers: &self.world.now.state, others: state_of(other, size)? };
        let mut counts = vec![0; blocks.count.area() as usize];
        blocks.pieces(size).into_iter().for_each(|piece| both.tally(blocks, piece, 1, &mut counts));
        Ok(Tally::OnCpu(counts))
    }

    fn seams(&self) -> Vec<Cell> {
        self.stepping.seams(self.spec())
    }
}

fn copy_state(from: &State, to: &mut State) {
    from.iter().zip(to).for_each(|(from, to)| to.write_rows(0, from));
}
