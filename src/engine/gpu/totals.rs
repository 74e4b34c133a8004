//! Single numbers that are made of a whole world: its population, digests and differences.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::shaders;
use super::tiles::{TileList, TileWork};
use super::world::World;
use crate::device::Resource::{Input, Output, Source};
use crate::device::{Gpu, GpuError, Op, Pace};
use crate::engine::Coverage;
use crate::engine::memo::{Memo, Memos, Total, memos};
use crate::engine::sleep::Stamp;
use crate::engine::textures::layout::Band;
use crate::engine::textures::plane::Plane;

/// `Arguments` of `shaders/difference.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct DifferenceArguments {
    band: Band,
    other_band: Band,
    top: u32,
    bottom: u32,
    item_rows: u32,
    since: u32,
}

pub struct Totals {
    sum: wgpu::Buffer,
    /// Two words for each tile.
    parts: Memos<Total, wgpu::Buffer>,
    /// For work that reads every row it is charged for.
    paces: HashMap<Coverage, Pace>,
}

impl Totals {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        Ok(Self { sum: gpu.storage_buffer("total", 8)?, parts: memos(), paces: HashMap::new() })
    }

    pub fn of(&mut self, total: Total, world: &World, tiles: &TileList) -> Result<u64, GpuError> {
        let (World { gpu, tracker, stamps, .. }, state) = (world, world.state());
        let (shader, salt, coverage) = match total {
            Total::Population => (shaders::population(state.layers), 0, Coverage::Whole),
            Total::Digest { salt, coverage } => (shaders::digest(state.layers), salt, coverage),
        };
        let known = self.parts.pop(&total);
        let since = known.as_ref().and_then(|memo| tracker.changed_since(memo.as_of));
        let bytes = 8 * u64::from(tiles.capacity()) * state.bands.len() as u64;
        let parts =
            known.map_or_else(|| gpu.storage_buffer("parts", bytes), |memo| Ok(memo.value))?;
        let op = |(index, &band): (usize, &Band)| {
            let work = TileWork {
                shader: &shader,
                resources: &[
                    Output(&self.sum),
                    Output(&parts),
                    Input(&stamps.each),
                    Source(&state.textures[index]),
                ],
                extra: &[
                    since.unwrap_or(0),
                    index as u32 * tiles.capacity(),
                    salt,
                    coverage.row_step(),
                ],
                row_cost: state.layers,
            };
            tiles.op(gpu, band, &work)
        };
        let plan = state.bands.iter().enumerate().map(op).collect::<Result<Vec<_>, _>>()?;
        let sum = self.add_up(gpu, &plan, coverage, since)?;
        self.parts.put(total, Memo { value: parts, as_of: tracker.now() });
        Ok(sum)
    }

    /// The cells that differ between the world and `other`, in the parts marked dirty `since` if given.
    pub fn difference(
        &mut self,
        world: &World,
        other: &Plane,
        item_rows: u32,
        since: Option<Stamp>,
    ) -> Result<u64, GpuError> {
        let own = world.state();
        let shader = shaders::difference(own.layers, other.layers);
        let mut plan = Vec::new();
        for shared in own.shared_rows(other) {
            let [band, other_band] = shared.bands;
            let [cells, other_cells] = shared.textures.map(Source);
            let resources = [Output(&self.sum), Input(&world.stamps.each), cells, other_cells];
            let (top, bottom, since) = (shared.rows.start, shared.rows.end, since.unwrap_or(0));
            plan.push(Op::dispatch(
                world.gpu.kernel(&shader, &resources)?,
                &DifferenceArguments { band, other_band, top, bottom, item_rows, since },
                band.columns * (bottom - top).div_ceil(item_rows),
                item_rows * (own.layers + other.layers),
            ));
        }
        self.add_up(&world.gpu, &plan, Coverage::Whole, since)
    }

    fn add_up(
        &mut self,
        gpu: &Gpu,
        plan: &[Op],
        coverage: Coverage,
        since: Option<Stamp>,
    ) -> Result<u64, GpuError> {
        let pace = self.paces.entry(coverage).or_default();
        let work = plan.iter().map(|op| op.clone().uncertain(since.is_some()));
        let plan: Vec<Op> = [Op::clear(&self.sum)].into_iter().chain(work).collect();
        let halves = gpu.run_plan_and_download(&plan, pace, &self.sum)?;
        Ok(u64::from(halves[0]) | u64::from(halves[1]) << 32)
    }
}
