//! The WGSL engine. The world stays on the GPU; only totals and what is asked for come back.

mod layout;
mod plane;
mod shaders;
mod shape;
mod sight;
mod stepper;
mod tally;
mod tiles;
mod tuning;

use std::collections::HashMap;
use std::sync::Arc;

use plane::Plane;
pub use shaders::step_wgsl;
pub use shape::Shape;
use stepper::Stepper;
use tiles::{TileList, TileWork};
pub use tuning::{Tuned, remember as remember_shape, trial_sizes, tuned};

use super::{Coverage, Engine, Measure, Result, Slot, Tally};
use crate::device::Resource::{self, Destination, Output, Source};
use crate::device::{Bytes, Capacity, Gpu, Op, Pace, Shader};
use crate::rule::Rule;
use crate::world::{Bitmap, Blocks, Cell, Edges, Layer, Region, Size, Soup, Spec};

/// The memory for a world and `saved_copies` of its cells.
pub fn footprint(spec: Spec, saved_copies: u32, capacity: Capacity) -> Result<Bytes> {
    let bands = layout::bands(spec.size, capacity)?;
    let plane: u64 = bands.iter().map(|band| layout::texture_bytes(band.texture_size()).0).sum();
    let sight = if spec.looks_across_floor() { sight::footprint(spec.size).0 } else { 0 };
    Ok(Bytes(plane * u64::from(2 + u32::from(spec.has_floor) + saved_copies) + sight))
}

struct Planes {
    cells: [Plane; 2],
    /// Which of `cells` is the current generation.
    front: usize,
    seats: Option<Plane>,
}

impl Planes {
    fn layer(&self, layer: Layer) -> &Plane {
        match layer {
            Layer::Cells => &self.cells[self.front],
            Layer::Dying(_) => unreachable!("no backend admits dying states"),
            Layer::Seats => {
                self.seats.as_ref().expect("only a world with a floor is asked for seats")
            }
        }
    }
}

/// The kinds of work, other than stepping, whose pace is learnt separately.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Chore {
    Sow,
    Total { row_step: u32 },
    Copy,
    Tally { level: u32 },
}

pub struct GpuEngine {
    gpu: Arc<Gpu>,
    spec: Spec,
    shape: Shape,
    planes: Planes,
    saved: HashMap<Slot, Plane>,
    /// For everything but stepping.
    tiles: TileList,
    totals: wgpu::Buffer,
    stepper: Option<Stepper>,
    paces: HashMap<Chore, Pace>,
}

impl GpuEngine {
    pub fn new(gpu: Arc<Gpu>, spec: Spec) -> Result<Self> {
        let (capacity, shape) = (gpu.adapter.capacity(), tuning::shape_for(&gpu, spec.size)?);
        Self::shaped(gpu, spec, capacity, shape)
    }

    pub fn shaped(gpu: Arc<Gpu>, spec: Spec, capacity: Capacity, shape: Shape) -> Result<Self> {
        let bands: Arc<[_]> = layout::bands(spec.size, capacity)?.into();
        let plane = || Plane::new(&gpu, &bands);
        let planes = Planes {
            cells: [plane()?, plane()?],
            front: 0,
            seats: spec.has_floor.then(plane).transpose()?,
        };
        Ok(Self {
            spec,
            shape,
            planes,
            saved: HashMap::new(),
            tiles: TileList::new(&gpu, &bands, shape::walking_rows(&gpu.adapter, spec.size))?,
            totals: gpu.storage_buffer("totals", 8)?,
            stepper: None,
            paces: HashMap::new(),
            gpu,
        })
    }

    fn run(&mut self, chore: Chore, plan: &[Op]) -> Result<()> {
        Ok(self.gpu.run_plan(plan, self.paces.entry(chore).or_default())?)
    }

    /// Runs `shader` on every tile, with the `resources` for each band's index.
    fn on_every_tile<'a>(
        &'a self,
        shader: &Shader,
        extra: [u32; 4],
        resources: impl Fn(usize) -> Vec<Resource<'a>>,
    ) -> Result<Vec<Op>> {
        let op = |(index, &band)| {
            let work = TileWork { shader, resources: &resources(index), extra, row_cost: 1 };
            Ok(self.tiles.op(&self.gpu, band, &work)?)
        };
        self.planes.cells[0].bands.iter().enumerate().map(op).collect()
    }

    /// The 64-bit number that `shader` makes of the cells and, if given, a saved copy.
    fn total(&mut self, shader: &Shader, extra: [u32; 4], against: Option<Slot>) -> Result<u64> {
        let plan = self.on_every_tile(shader, extra, |band| {
            let planes =
                [Some(self.planes.layer(Layer::Cells)), against.map(|slot| &self.saved[&slot])];
            let sources = planes.into_iter().flatten().map(|plane| Source(&plane.textures[band]));
            std::iter::once(Output(&self.totals)).chain(sources).collect()
        })?;
        self.gpu.guarded(|| self.gpu.queue.write_buffer(&self.totals, 0, &[0; 8]))?;
        self.run(Chore::Total { row_step: extra[1] }, &plan)?;
        let halves = self.gpu.download_buffer(&self.totals)?;
        Ok(u64::from(halves[0]) | u64::from(halves[1]) << 32)
    }

    fn about_to_change(&mut self, layer: Layer) {
        match (layer, &mut self.stepper) {
            (Layer::Cells, Some(stepper)) => stepper.abandon_pass(),
            (_, stepper) => *stepper = None,
        }
    }
}

impl Engine for GpuEngine {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) {
        if (rule, edges) != (self.spec.rule, self.spec.edges) {
            self.spec = Spec { rule, edges, ..self.spec };
            self.stepper = None;
        }
    }

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()> {
        self.about_to_change(layer);
        let [low_key, high_key] = soup.keys();
        let threshold = soup.density.threshold();
        let extra =
            [threshold.unwrap_or(0), low_key, high_key, if threshold.is_none() { !0 } else { 0 }];
        let plane = self.planes.layer(layer);
        let plan = self.on_every_tile(&shaders::soup(), extra, |band| {
            vec![Destination(&plane.textures[band])]
        })?;
        // Clearing is far quicker than sowing, so neither may set the other's pace.
        self.paces.remove(&Chore::Sow);
        self.run(Chore::Sow, &plan)
    }

    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()> {
        self.about_to_change(layer);
        Ok(self.planes.layer(layer).write_rows(&self.gpu, top, rows)?)
    }

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap> {
        if layer == Layer::Seats && !self.spec.has_floor {
            return Ok(Bitmap::filled(region.size));
        }
        Ok(self.planes.layer(layer).read(&self.gpu, region)?)
    }

    fn advance(&mut self, limit: u64) -> Result<u64> {
        let stepper = match &mut self.stepper {
            Some(stepper) => stepper,
            unplanned => {
                unplanned.insert(Stepper::new(&self.gpu, self.spec, self.shape, &self.planes)?)
            }
        };
        stepper.advance(&mut self.planes, limit)
    }

    fn pass_length(&self) -> u64 {
        if self.spec.looks_across_floor() { 1 } else { self.shape.generations.into() }
    }

    fn population(&mut self) -> Result<u64> {
        self.total(&shaders::population(), [0; 4], None)
    }

    fn digest(&mut self, salt: u32, coverage: Coverage) -> Result<u64> {
        let row_step = if coverage == Coverage::Part { Coverage::ONE_ROW_IN } else { 1 };
        self.total(&shaders::digest(), [salt, row_step, 0, 0], None)
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let cells = self.planes.layer(Layer::Cells);
        let copy =
            self.saved.remove(&slot).map_or_else(|| Plane::new(&self.gpu, &cells.bands), Ok)?;
        let plan = cells.copy_to(&copy);
        self.saved.insert(slot, copy);
        self.run(Chore::Copy, &plan)
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.about_to_change(Layer::Cells);
        let plan = self.saved[&slot].copy_to(self.planes.layer(Layer::Cells));
        self.run(Chore::Copy, &plan)
    }

    fn equals(&mut self, slot: Slot) -> Result<bool> {
        Ok(self.total(&shaders::difference(), [0; 4], Some(slot))? == 0)
    }

    fn drop_saved(&mut self) {
        self.saved.clear();
    }

    fn tally(&mut self, measure: Measure, blocks: Blocks) -> Result<Tally> {
        let counts = self.gpu.storage_buffer("tally", 4 * blocks.count.area())?;
        let plan = tally::plan(
            &self.gpu,
            self.planes.layer(measure.layer()),
            self.spec.size,
            blocks,
            &counts,
        )?;
        self.run(Chore::Tally { level: blocks.level }, &plan)?;
        Ok(Tally::OnGpu(counts))
    }

    fn seams(&self) -> Vec<Cell> {
        let bands = &self.planes.cells[0].bands;
        let Size { width, height } = self.spec.size;
        let between_bands = bands.iter().skip(1).map(|band| Cell { x: width / 2, y: band.top });
        let between_folds = bands[0]
            .fold_starts()
            .skip(1)
            .map(|column| Cell { x: column * layout::TEXEL_CELLS, y: height / 2 });
        between_bands.chain(between_folds).collect()
    }
}
