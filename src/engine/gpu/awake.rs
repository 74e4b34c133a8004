//! Plans the passes that are watched: they stamp the tiles that they change, and may compute only
//! the awake ones. A kernel lists those, and the list sizes the dispatch that works through it.

use std::collections::HashMap;
use std::sync::Arc;

use super::shaders;
use super::stamps::STAMP_RUN;
use super::tile_kernel::{BandPass, TileKernel};
use super::tiles::{Arguments, TileList, TileWork, tiles_in};
use super::world::World;
use crate::device::Resource::{Input, Output, Source};
use crate::device::{Kernel, ListLength, Op};
use crate::engine::Result;
use crate::engine::sleep::Stamp;
use crate::world::Size;

pub struct Awake {
    kernel: Arc<dyn TileKernel>,
    /// Every tile: at the height that is quickest to step, and at the height that sleeps.
    stepped: TileList,
    watched: TileList,
    /// For each band.
    lists: Vec<AwakeList>,
    /// Counts the awake tiles of all bands, and has no room for their entries.
    counter: AwakeList,
    /// For each band.
    ops: HashMap<OpsKey, Vec<BandOps>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OpsKey {
    front: usize,
    generations: u32,
    is_listed: bool,
}

struct BandOps {
    step: Op,
    watch: Op,
}

/// Which tiles a watched pass computes.
#[derive(Clone, Copy)]
pub enum Computed {
    Everything,
    /// Those marked dirty `since`, which are thought to be `likely_share` of all, if that is known.
    Awake {
        since: Stamp,
        likely_share: Option<f64>,
    },
}

struct AwakeList {
    tiles: TileList,
    length: ListLength,
    fill: Kernel,
}

impl AwakeList {
    fn new(World { gpu, spec, stamps, .. }: &World, capacity: u32, tile: Size) -> Result<Self> {
        let tiles = TileList::empty(gpu, capacity, tile)?;
        let resources = [Output(&tiles.buffer), Input(&stamps.each), Input(&stamps.runs)];
        let fill = gpu.kernel(&shaders::list_awake(*spec), &resources)?;
        Ok(Self { length: ListLength::of(gpu, &tiles.buffer)?, tiles, fill })
    }

    /// Adds the tiles of one band that were marked dirty `since`.
    fn add(&self, world: &World, band: usize, since: Stamp) -> Op {
        let (band, rows) = (world.state().bands[band], self.tiles.tile.height);
        let runs = tiles_in(band, Size::new(STAMP_RUN, rows));
        Op::dispatch(self.fill.clone(), &Arguments::new(band, rows, &[since]), runs, 2 * STAMP_RUN)
    }
}

impl Awake {
    pub fn new(world: &World, kernel: Arc<dyn TileKernel>) -> Result<Self> {
        let (gpu, bands, tile) = (&world.gpu, &world.state().bands, kernel.sleeping_tile(world));
        let lists = bands.iter().map(|&band| AwakeList::new(world, tiles_in(band, tile), tile));
        Ok(Self {
            stepped: TileList::new(gpu, bands, kernel.tile(world))?,
            watched: TileList::new(gpu, bands, tile)?,
            lists: lists.collect::<Result<_>>()?,
            counter: AwakeList::new(world, 1, tile)?,
            ops: HashMap::new(),
            kernel,
        })
    }

    pub fn pass(&mut self, world: &World, generations: u32, computed: Computed) -> Result<Vec<Op>> {
        let is_listed = matches!(computed, Computed::Awake { .. });
        let key = OpsKey { front: world.front, generations, is_listed };
        if !self.ops.contains_key(&key) {
            let ops = (0..self.lists.len()).map(|band| self.band_ops(world, key, band));
            self.ops.insert(key, ops.collect::<Result<_>>()?);
        }
        let mut plan = Vec::new();
        for (index, (BandOps { step, watch }, list)) in
            self.ops[&key].iter().zip(&self.lists).enumerate()
        {
            let (band, rows) = (world.state().bands[index], self.watched.tile.height);
            let watch = watch.with_arguments(&Arguments::new(band, rows, &[world.tracker.stamp()]));
            match computed {
                Computed::Everything => plan.extend([step.clone(), watch]),
                Computed::Awake { since, likely_share } => {
                    // Every band is listed before any is stamped, or a change would wake the next band at once.
                    plan.splice(..0, [list.length.reset(), list.add(world, index, since)]);
                    plan.push(
                        step.clone().followed_by(watch).limited_to(&list.length, likely_share),
                    );
                }
            }
        }
        Ok(plan)
    }

    /// Counts the tiles marked dirty `since` into the first word of [`Self::count`].
    pub fn survey(&self, world: &World, since: Stamp) -> Vec<Op> {
        let counts = (0..self.lists.len()).map(|band| self.counter.add(world, band, since));
        [self.counter.length.reset()].into_iter().chain(counts).collect()
    }

    pub fn count(&self) -> &wgpu::Buffer {
        &self.counter.tiles.buffer
    }

    pub fn tiles_in_world(&self) -> u64 {
        self.lists.iter().map(|list| u64::from(list.tiles.capacity())).sum()
    }

    fn band_ops(&self, world: &World, key: OpsKey, band: usize) -> Result<BandOps> {
        let OpsKey { front, generations, is_listed } = key;
        let (World { gpu, spec, stamps, .. }, [before, after]) = (world, world.planes(front));
        let [stepped, watched] =
            if is_listed { [&self.lists[band].tiles; 2] } else { [&self.stepped, &self.watched] };
        let item = self.kernel.item();
        let work = TileWork {
            shader: &shaders::watch(*spec, item),
            resources: &[
                Output(&stamps.each),
                Output(&stamps.runs),
                Source(&before.textures[band]),
                Source(&after.textures[band]),
            ],
            extra: &[],
            row_cost: 2 * before.layers,
        };
        Ok(BandOps {
            step: self.kernel.step(world, BandPass { front, band, generations }, stepped)?,
            watch: watched.op(gpu, before.bands[band], &work)?.of(item),
        })
    }
}
