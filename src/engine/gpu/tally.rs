//! Counts cells in blocks on the GPU, for pictures.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::shaders;
use super::stamps::STAMP_RUN;
use super::world::World;
use crate::device::Resource::{Input, Output, Source};
use crate::device::{GpuError, Op, Pace, Shader};
use crate::engine::Measure;
use crate::engine::measure::Term;
use crate::engine::memo::{FINEST_KEPT_LEVEL, Memo, Memos, memos};
use crate::engine::sleep::Stamp;
use crate::engine::textures::layout::{Band, TEXEL_CELLS};
use crate::engine::textures::plane::Plane;
use crate::world::Blocks;

/// Larger blocks are shared between items.
const LARGEST_UNSHARED_LEVEL: u32 = 5;

/// Roughly how many plain tallies one by states takes.
const WEIGHING_COST: u32 = 32;

/// `Arguments` of `shaders/tally.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Arguments {
    band: Band,
    other_band: Band,
    left: u32,
    right: u32,
    top: u32,
    bottom: u32,
    level: u32,
    start: u32,
    stride: u32,
    first_layer: u32,
    weight: i32,
    since: u32,
    run: u32,
}

pub struct Tallies {
    known: Memos<(Measure, Blocks), wgpu::Buffer>,
    /// By level, for work that reads every row it is charged for.
    paces: HashMap<u32, Pace>,
}

impl Tallies {
    pub fn new() -> Self {
        Self { known: memos(), paces: HashMap::new() }
    }

    pub fn of(
        &mut self,
        world: &World,
        measure: Measure,
        blocks: Blocks,
    ) -> Result<wgpu::Buffer, GpuError> {
        let World { gpu, tracker, .. } = world;
        let plane = if measure == Measure::Seats { world.seats() } else { world.state() };
        if measure == Measure::Awake {
            let mut tally = TallyPlan::new(world, blocks, None, tracker.still_awake_since())?;
            tally.add(&shaders::tally(0, 0), [plane; 2], &Term { layers: 0..0, weight: 1 })?;
            return self.run(tally, false);
        }

        let known = self.known.pop(&(measure, blocks));
        let since = known.as_ref().and_then(|memo| tracker.changed_since(memo.as_of));
        let mut tally =
            TallyPlan::new(world, blocks, since.and(known).map(|memo| memo.value), since)?;
        if since.is_some() {
            tally.add(&shaders::forget_tally(), [plane; 2], &Term { layers: 0..0, weight: 0 })?;
        }
        if let Some(weights) = measure.weights(world.spec.rule) {
            tally.weights = Some(gpu.buffer_of("weights", &weights)?);
            let term = Term { layers: 0..plane.layers as usize, weight: 1 };
            tally.add(&shaders::weighed_tally(plane.layers), [plane; 2], &term)?;
        }
        for term in measure.terms(world.spec.rule) {
            tally.add(&shaders::tally(term.layers.len() as u32, 0), [plane; 2], &term)?;
        }
        let counts = self.run(tally, since.is_none())?;
        if tracker.is_watching() && blocks.level >= FINEST_KEPT_LEVEL {
            let value = gpu.storage_buffer("kept tally", counts.size())?;
            gpu.run_plan(&[Op::copy_buffer(&counts, &value)], &mut Pace::default())?;
            self.known.put((measure, blocks), Memo { value, as_of: tracker.now() });
        }
        Ok(counts)
    }

    /// The cells that are not dead in both the world and `other`.
    pub fn shared(
        &mut self,
        world: &World,
        other: &Plane,
        blocks: Blocks,
    ) -> Result<wgpu::Buffer, GpuError> {
        let (own, mut tally) = (world.state(), TallyPlan::new(world, blocks, None, None)?);
        let term = Term { layers: 0..own.layers as usize, weight: 1 };
        tally.add(&shaders::tally(own.layers, other.layers), [own, other], &term)?;
        self.run(tally, true)
    }

    fn run(
        &mut self,
        tally: TallyPlan<'_>,
        reads_everything: bool,
    ) -> Result<wgpu::Buffer, GpuError> {
        let pace = self.paces.entry(tally.blocks.level).or_default();
        let plan: Vec<Op> =
            tally.plan.into_iter().map(|op| op.uncertain(!reads_everything)).collect();
        tally.world.gpu.run_plan(&plan, pace)?;
        Ok(tally.counts)
    }
}

/// One tally being planned.
struct TallyPlan<'a> {
    world: &'a World,
    blocks: Blocks,
    since: Stamp,
    counts: wgpu::Buffer,
    cleared: wgpu::Buffer,
    /// What a cell adds in each state, if that is how it is counted.
    weights: Option<wgpu::Buffer>,
    plan: Vec<Op>,
}

impl<'a> TallyPlan<'a> {
    /// It works on the parts marked dirty `since`, and adds to the `known` counts.
    fn new(
        world: &'a World,
        blocks: Blocks,
        known: Option<wgpu::Buffer>,
        since: Option<Stamp>,
    ) -> Result<Self, GpuError> {
        let buffer = |words: u64| world.gpu.storage_buffer("tally", 4 * words);
        let clears_shared_blocks = known.is_some() && blocks.level > LARGEST_UNSHARED_LEVEL;
        Ok(Self {
            world,
            blocks,
            since: since.unwrap_or(0),
            cleared: buffer(if clears_shared_blocks { blocks.count.area() } else { 1 })?,
            counts: known.map_or_else(|| buffer(blocks.count.area()), Ok)?,
            weights: None,
            plan: Vec::new(),
        })
    }

    fn add(
        &mut self,
        shader: &Shader,
        [own, other]: [&Plane; 2],
        term: &Term,
    ) -> Result<(), GpuError> {
        let (World { gpu, spec, stamps, .. }, Blocks { level, count, .. }) =
            (self.world, self.blocks);
        let item_rows = 1 << level.min(LARGEST_UNSHARED_LEVEL);
        // Where most is asleep, an item is a whole run, so that it can be passed over at once.
        let run = if self.since > 0 { STAMP_RUN } else { 1 };
        for piece in self.blocks.pieces(spec.size) {
            for shared in own.shared_rows(other) {
                let (top, bottom) = (
                    piece.cells.y.max(shared.rows.start),
                    piece.cells.bottom().min(shared.rows.end),
                );
                if top >= bottom {
                    continue;
                }
                let (left, right) = (piece.cells.x, piece.cells.right());
                let arguments = Arguments {
                    band: shared.bands[0],
                    other_band: shared.bands[1],
                    left,
                    right,
                    top,
                    bottom,
                    level,
                    start: piece.start + ((top - piece.cells.y) >> level) * count.width,
                    stride: count.width,
                    first_layer: term.layers.start as u32,
                    weight: term.weight,
                    since: self.since,
                    run,
                };
                let items = (right.div_ceil(run * TEXEL_CELLS) - left / (run * TEXEL_CELLS))
                    * (bottom - top).div_ceil(item_rows);
                let [cells, other_cells] = shared.textures.map(Source);
                let mut resources = vec![
                    Output(&self.counts),
                    Output(&self.cleared),
                    Input(&stamps.each),
                    Input(&stamps.runs),
                    cells,
                    other_cells,
                ];
                resources.extend(self.weights.iter().map(Input));
                let passes = if self.weights.is_some() { WEIGHING_COST } else { 1 };
                let cost = passes * item_rows * term.layers.len() as u32 + TEXEL_CELLS / item_rows;
                self.plan.push(Op::dispatch(
                    gpu.kernel(shader, &resources)?,
                    &arguments,
                    items,
                    run * cost,
                ));
            }
        }
        Ok(())
    }
}
