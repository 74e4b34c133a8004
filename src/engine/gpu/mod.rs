//! The WGSL engine. The world stays on the GPU; only totals and what is asked for come back.

mod awake;
mod layout;
mod logic;
mod plane;
mod shaders;
mod shape;
mod sight;
mod stamps;
mod stepper;
mod tally;
mod tiles;
mod totals;
mod tuning;
mod world;

use std::collections::HashMap;
use std::sync::Arc;

pub use plane::Plane;
pub use shaders::step_wgsl;
pub use shape::Shape;
use stamps::Stamps;
use stepper::Stepper;
use tally::Tallies;
use tiles::{TileList, TileWork};
use totals::Totals;
pub use tuning::{Tuned, remember as remember_shape, shape_for, trial_sizes, tuned};
use world::World;

use super::memo::{Memo, Total};
use super::{Coverage, Engine, EngineError, Measure, Result, Skipping, Slot, Storage, Tally};
use crate::device::Resource::Destination;
use crate::device::{Bytes, Capacity, Gpu, Pace};
use crate::rule::Rule;
use crate::world::{Bitmap, Blocks, Cell, Edges, Layer, Region, Size, Soup, Spec};

/// The memory for a world and `saved_copies` of its cells.
pub fn footprint(spec: Spec, saved_copies: u32, capacity: Capacity) -> Result<Bytes> {
    let layers = spec.state_layers().len() as u32;
    let bands = layout::bands(spec.size, layers, capacity)?;
    let layer: u64 = bands.iter().map(|band| layout::texture_bytes(band.texture_size(1)).0).sum();
    let sight = if spec.looks_across_floor() { sight::footprint(spec.size).0 } else { 0 };
    let copies = layers * (2 + saved_copies) + u32::from(spec.has_floor);
    Ok(Bytes(layer * u64::from(copies) + sight + Stamps::footprint(spec.size).0))
}

/// Compiles what a world like `spec` needs to run and be shown, on a stand-in of one row.
pub fn compile(gpu: &Arc<Gpu>, spec: Spec, shape: Shape) -> Result<()> {
    let capacity = gpu.adapter.capacity();
    let size = Size::new((spec.size.width - 1) % layout::TEXEL_CELLS + 1, 1);
    let mut engine = GpuEngine::shaped(gpu.clone(), Spec { size, ..spec }, capacity, shape)?;
    let could_skip = spec.size.area() >= capacity.smallest_skipping;
    Stepper::new(&engine.world, engine.shape())?.compile_all(&engine.world, could_skip)?;
    engine.population()?;
    engine.advance_fully(1)?;
    engine.changed_cells()?;
    for measure in [Measure::Alive, Measure::Present, Measure::Afterglow] {
        engine.tally(measure, Blocks::whole(size, 0))?;
    }
    Ok(())
}

pub struct GpuEngine {
    world: World,
    /// As it is under Life.
    tuned_shape: Shape,
    saved: HashMap<Slot, Memo<Plane>>,
    /// For everything but stepping.
    tiles: TileList,
    totals: Totals,
    tallies: Tallies,
    stepper: Option<Stepper>,
    copying: Pace,
}

impl GpuEngine {
    pub fn shaped(gpu: Arc<Gpu>, spec: Spec, capacity: Capacity, shape: Shape) -> Result<Self> {
        let world = World::new(gpu.clone(), spec, capacity)?;
        let tile_rows = shape::walking_rows(&gpu.adapter, spec.size);
        Ok(Self {
            tuned_shape: shape,
            saved: HashMap::new(),
            tiles: TileList::new(&gpu, &world.state().bands, tile_rows)?,
            totals: Totals::new(&gpu)?,
            tallies: Tallies::default(),
            stepper: None,
            copying: Pace::default(),
            world,
        })
    }

    fn shape(&self) -> Shape {
        self.tuned_shape.for_rule(self.world.spec.rule, Some(&self.world.gpu.adapter))
    }

    fn about_to_change(&mut self, layer: Layer) {
        match (layer, &mut self.stepper) {
            (Layer::Seats, stepper) => *stepper = None,
            (_, stepper) => stepper.iter_mut().for_each(Stepper::abandon_pass),
        }
    }

    fn state_of<'a>(&self, other: &'a dyn Engine) -> Result<&'a Plane> {
        match other.storage() {
            Storage::OnGpu(gpu, state)
                if std::ptr::eq(gpu, &*self.world.gpu) && other.spec().size == self.spec().size =>
            {
                Ok(state)
            }
            _ => Err(EngineError::Incomparable),
        }
    }
}

impl Engine for GpuEngine {
    fn spec(&self) -> Spec {
        self.world.spec
    }

    fn storage(&self) -> Storage<'_> {
        Storage::OnGpu(&self.world.gpu, self.world.state())
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) {
        let spec = Spec { rule, edges, ..self.world.spec };
        if std::mem::replace(&mut self.world.spec, spec) != spec {
            self.world.clock.set_laws(spec);
            self.stepper = None;
        }
    }

    fn set_skipping(&mut self, skipping: Skipping) {
        if self.world.clock.set_skipping(skipping) {
            self.about_to_change(Layer::Cells);
        }
    }

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()> {
        self.about_to_change(layer);
        self.world.clock.stir_everything();
        let ([low_key, high_key], threshold) = (soup.keys(), soup.density.threshold());
        let solid = if threshold.is_none() { !0 } else { 0 };
        let (gpu, (plane, layer)) = (&self.world.gpu, self.world.locate(layer));
        let op = |(&band, texture)| {
            let work = TileWork {
                shader: &shaders::soup(),
                resources: &[Destination(texture)],
                extra: &[threshold.unwrap_or(0), low_key, high_key, solid, layer],
                row_cost: 1,
            };
            self.tiles.op(gpu, band, &work)
        };
        let plan: std::result::Result<Vec<_>, _> =
            plane.bands.iter().zip(&plane.textures).map(op).collect();
        // Clearing is far quicker than sowing, so neither may set the other's pace.
        Ok(gpu.run_plan(&plan?, &mut Pace::default())?)
    }

    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()> {
        self.about_to_change(layer);
        let World { gpu, clock, stamps, .. } = &mut self.world;
        stamps.stir_rows(gpu, top..top + rows.size().height, clock.stamp())?;
        clock.edited();
        let (plane, layer) = self.world.locate(layer);
        Ok(plane.write_rows(&self.world.gpu, layer, top, rows)?)
    }

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap> {
        if let Some(implied) = super::absent_layer(self.spec(), layer, region) {
            return Ok(implied);
        }
        let (plane, layer) = self.world.locate(layer);
        Ok(plane.read(&self.world.gpu, layer, region)?)
    }

    fn advance(&mut self, limit: u64) -> Result<u64> {
        let shape = self.shape();
        let stepper = match &mut self.stepper {
            Some(stepper) => stepper,
            unplanned => unplanned.insert(Stepper::new(&self.world, shape)?),
        };
        stepper.advance(&mut self.world, limit)
    }

    fn pass_length(&self) -> u64 {
        if self.spec().looks_across_floor() { 1 } else { self.shape().generations.into() }
    }

    fn population(&mut self) -> Result<u64> {
        Ok(self.totals.of(Total::Population, &self.world, &self.tiles)?)
    }

    fn changed_cells(&mut self) -> Result<Option<u64>> {
        let World { states, front, clock, .. } = &self.world;
        let (previous, since) = (&states[1 - front], clock.awake_since(1));
        let count = || self.totals.difference(&self.world, previous, self.tiles.tile_rows, since);
        Ok(clock.knows_previous_generation().then(count).transpose()?)
    }

    fn differing_cells(&mut self, other: &dyn Engine) -> Result<u64> {
        let other = self.state_of(other)?;
        Ok(self.totals.difference(&self.world, other, self.tiles.tile_rows, None)?)
    }

    fn digest(&mut self, salt: u32, coverage: Coverage) -> Result<u64> {
        Ok(self.totals.of(Total::Digest { salt, coverage }, &self.world, &self.tiles)?)
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let (gpu, state) = (&self.world.gpu, self.world.state());
        let value = match self.saved.remove(&slot) {
            Some(used) => used.value,
            None => Plane::new(gpu, &state.bands, state.layers)?,
        };
        gpu.run_plan(&state.copy_to(&value), &mut self.copying)?;
        self.saved.insert(slot, Memo { value, as_of: self.world.clock.now() });
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.about_to_change(Layer::Cells);
        let saved = self.saved.get_mut(&slot).expect("only what was saved is restored");
        self.world.clock.rewound_to(saved.as_of);
        saved.as_of = self.world.clock.now();
        Ok(self.world.gpu.run_plan(&saved.value.copy_to(self.world.state()), &mut self.copying)?)
    }

    fn equals(&mut self, slot: Slot) -> Result<bool> {
        let saved = &self.saved[&slot].value;
        Ok(self.totals.difference(&self.world, saved, self.tiles.tile_rows, None)? == 0)
    }

    fn drop_saved(&mut self) {
        self.saved.clear();
    }

    fn tally(&mut self, measure: Measure, blocks: Blocks) -> Result<Tally> {
        Ok(Tally::OnGpu(self.tallies.of(&self.world, measure, blocks)?))
    }

    fn tally_shared(&mut self, other: &dyn Engine, blocks: Blocks) -> Result<Tally> {
        let other = self.state_of(other)?;
        Ok(Tally::OnGpu(self.tallies.shared(&self.world, other, blocks)?))
    }

    fn seams(&self) -> Vec<Cell> {
        let bands = &self.world.state().bands;
        let Size { width, height } = self.spec().size;
        let between_bands = bands.iter().skip(1).map(|band| Cell { x: width / 2, y: band.top });
        let between_folds = bands[0]
            .fold_starts()
            .skip(1)
            .map(|column| Cell { x: column * layout::TEXEL_CELLS, y: height / 2 });
        between_bands.chain(between_folds).collect()
    }
}
