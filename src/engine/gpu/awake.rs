//! Finds a world's awake tiles, and stamps those that a pass changes. The lists stay on the GPU;
//! only their lengths come back, which say whether skipping pays and how to slice the pass.

use super::layout::Band;
use super::plane::Plane;
use super::shaders;
use super::stamps::STAMP_RUN;
use super::tiles::{Arguments, TileList, TileWork};
use super::world::World;
use crate::device::Resource::{Input, Output, Source};
use crate::device::{GpuError, Op, Pace};
use crate::engine::sleep::Stamp;

pub struct Awake {
    /// Every tile, at the height that is listed.
    pub all: TileList,
    /// For each band.
    pub lists: Vec<TileList>,
    lengths: wgpu::Buffer,
    listing: Vec<Op>,
    pace: Pace,
}

impl Awake {
    pub fn new(world: &World, tile_rows: u32) -> Result<Self, GpuError> {
        let (World { gpu, stamps, .. }, bands) = (world, &world.state().bands);
        let lengths = gpu.storage_buffer("awake tiles", 4 * bands.len() as u64)?;
        let (mut lists, mut listing) = (Vec::new(), Vec::new());
        for &band in bands.iter() {
            let list = TileList::empty(gpu, band, tile_rows)?;
            let resources =
                [Output(&list.entries), Output(&lengths), Input(&stamps.each), Input(&stamps.runs)];
            let runs = band.columns.div_ceil(STAMP_RUN) * band.rows.div_ceil(tile_rows);
            let kernel = gpu.kernel(&shaders::list_awake(), &resources)?;
            listing.push(Op::dispatch(kernel, &0u32, runs, 4 * STAMP_RUN));
            lists.push(list);
        }
        let all = TileList::new(gpu, bands, tile_rows)?;
        Ok(Self { all, lists, lengths, listing, pace: Pace::default() })
    }

    /// Lists the tiles stirred `since`, and returns how many each band has.
    pub fn list(&mut self, world: &World, since: Stamp) -> Result<Vec<u32>, GpuError> {
        let World { gpu, .. } = world;
        for ((op, &band), index) in self.listing.iter_mut().zip(world.state().bands.iter()).zip(0..)
        {
            op.set_arguments(&Arguments::new(band, self.all.tile_rows, &[since, index]));
        }
        let none = vec![0; self.lengths.size() as usize];
        gpu.guarded(|| gpu.queue.write_buffer(&self.lengths, 0, &none))?;
        gpu.run_plan_and_download(&self.listing, &mut self.pace, &self.lengths)
    }

    /// Stamps the changes in the listed tiles of one band, once [`Self::stamp_with`] has said how.
    pub fn watch(
        world: &World,
        tiles: &TileList,
        band: usize,
        [before, after]: [&Plane; 2],
    ) -> Result<Op, GpuError> {
        let World { gpu, stamps, .. } = world;
        let work = TileWork {
            shader: &shaders::watch(before.layers),
            resources: &[
                Output(&stamps.each),
                Output(&stamps.runs),
                Source(&before.textures[band]),
                Source(&after.textures[band]),
            ],
            extra: &[],
            row_cost: 2 * before.layers,
        };
        tiles.op(gpu, before.bands[band], &work)
    }

    pub fn stamp_with(&self, watch: &mut Op, band: Band, stamp: Stamp) {
        watch.set_arguments(&Arguments::new(band, self.all.tile_rows, &[stamp]));
    }
}
