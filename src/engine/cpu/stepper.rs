//! Plans passes and shares them among threads, slice by slice.

use std::time::Instant;

use fearless_simd::dispatch;
use parking_lot::Mutex;

use super::aligned::Aligned;
use super::band::Band;
use super::circuit::Circuit;
use super::general::General;
use super::mosaic::Mosaic;
use super::sight::{self, Sight};
use super::tile::{Logic, Recipe};
use super::tiling::{self, Tiling};
use super::{Cpu, narrow};
use crate::engine::general::LayerCircuit;
use crate::engine::in_memory::stamps::{SHELF_ROWS, Stamps, TILE};
use crate::engine::in_memory::{Algorithm, World, bands_mut};
use crate::engine::route::Route;
use crate::engine::sleep::{WATCHED_GENERATIONS, Watch};
use crate::rule::Rule;
use crate::world::{Bitmap, Cell, Layer, Region, Size, Soup, Spec};

pub struct Stepper {
    cpu: Cpu,
    /// Working memory for each thread.
    scratch: Vec<Mutex<Aligned>>,
    prepared: Option<Prepared>,
    unfinished: Option<Pass>,
}

/// Everything that depends on the rule, the edges or the floor.
enum Prepared {
    Tiles {
        logic: Box<Logic>,
        /// The world as its tiles see it, which may be with fewer layers.
        spec: Spec,
        /// One for each length of pass that has been run.
        tilings: Vec<Tiling>,
    },
    Sight(Box<Sight>),
    General(Box<General>),
}

struct Pass {
    generations: u32,
    watch: Watch,
    /// Only for [`Watch::AwakeTiles`].
    mosaics: Vec<Mosaic>,
    /// Only for [`Route::General`]: what to compute in each band.
    parts: Vec<Vec<Region>>,
    /// The mosaics, tiles or bands that are done.
    finished: usize,
}

impl Stepper {
    pub fn new(cpu: &Cpu) -> Self {
        let scratch = (0..cpu.threads()).map(|_| Mutex::default()).collect();
        Self { cpu: cpu.clone(), scratch, prepared: None, unfinished: None }
    }

    fn prepare(&self, world: &mut World) -> Prepared {
        let (cpu, spec) = (&self.cpu, world.spec);
        match Route::on_cpu(spec) {
            Route::Fused => {
                let (logic, spec) =
                    without_empty_layers(world).unwrap_or_else(|| (Logic::of(spec), spec));
                Prepared::Tiles { logic: Box::new(logic), spec, tilings: Vec::new() }
            }
            Route::Sight => Prepared::Sight(Box::new(Sight::new(cpu, spec, &world.now))),
            Route::General => Prepared::General(Box::new(General::new(cpu, spec))),
        }
    }

    /// The next pass towards `left` more generations.
    fn plan(&self, prepared: &Prepared, world: &mut World, left: u64) -> Pass {
        let World { spec, tracker, stamps, .. } = world;
        tracker.begin_pass();
        if tracker.is_watching() && tracker.restarts() {
            *stamps = Stamps::new(*spec);
        }
        let whole = |generations, watch| Pass {
            generations,
            watch,
            mosaics: Vec::new(),
            parts: Vec::new(),
            finished: 0,
        };
        if let Prepared::General(general) = prepared {
            let since = tracker.awake_since(1).filter(|_| tracker.is_watching());
            let awake = since.map(|since| general.parts(stamps, Some(since)));
            let area = |parts: &[Vec<Region>]| {
                parts.iter().flatten().map(|part| part.size.area()).sum::<u64>()
            };
            let most = self.cpu.most_awake.max(General::MOST_AWAKE) * spec.size.area() as f64;
            return match awake.filter(|parts| area(parts) as f64 <= most) {
                Some(parts) => Pass { parts, ..whole(1, Watch::AwakeTiles) },
                None => {
                    let watch =
                        if tracker.is_watching() { tracker.when_crowded(1) } else { Watch::Blind };
                    Pass { parts: general.parts(stamps, None), ..whole(1, watch) }
                }
            };
        }
        if tracker.is_watching() {
            let generations = left.min(WATCHED_GENERATIONS.into()) as u32;
            debug_assert!(2 * spec.halo(generations) <= 128 - TILE.width, "the halo fits a patch");
            let awake = tracker.awake_since(generations).map(|since| stamps.dirty_tiles(since));
            if let Some(awake) = awake.and_then(|awake| self.if_few(awake, spec.size)) {
                let cells: u64 = awake.iter().map(|part| part.size.area()).sum();
                let threads = self.cpu.team.threads_for(2 * cells * u64::from(generations));
                let mosaics = Mosaic::deal(self.cpu.level, *spec, &awake, generations, threads);
                return Pass { mosaics, ..whole(generations, Watch::AwakeTiles) };
            }
            if tracker.when_crowded(generations) == Watch::Everything {
                return whole(generations, Watch::Everything);
            }
        }
        // Passes of equal length waste less than full ones followed by a short one.
        whole(left.div_ceil(left.div_ceil(self.pass_length(*spec))) as u32, Watch::Blind)
    }

    /// The `awake` parts, if running them alone is quicker than running the whole world.
    fn if_few(&self, awake: impl Iterator<Item = Region>, world: Size) -> Option<Vec<Region>> {
        let mut affordable = (self.cpu.most_awake * world.area() as f64) as u64;
        let afford = |part: Region| {
            affordable = affordable.checked_sub(part.size.area())?;
            Some(part)
        };
        awake.map(afford).collect()
    }

    /// Works through a pass until the deadline, and says whether that was the end of it.
    fn work_on(
        &self,
        pass: &mut Pass,
        prepared: &mut Prepared,
        world: &mut World,
        deadline: Instant,
    ) -> bool {
        let World { spec, now, next, tracker, stamps } = world;
        let (spec, now, Self { cpu, scratch, .. }) = (*spec, &*now, self);
        let (deadline, stamps) = (Some(deadline), Mutex::new(stamps));
        let mark_dirty = |changes: Vec<Region>| {
            let mut stamps = stamps.lock();
            changes.into_iter().for_each(|changed| stamps.mark_dirty(changed, tracker.stamp()));
        };
        let updates = spec.size.area() * u64::from(pass.generations);
        let (parts, left) = match prepared {
            Prepared::Sight(sight) => {
                if pass.finished == 0 {
                    sight.look_across_strips(cpu, now);
                }
                let strips = next[0].bands_mut(sight::STRIP_ROWS).enumerate();
                let (count, strips) = (strips.len(), strips.skip(pass.finished));
                let work = |thread: usize, (strip, rows)| {
                    sight.run_strip(cpu.level, now, strip, rows, &mut scratch[thread].lock());
                };
                (count, cpu.team.share(strips, sight::COST * updates, deadline, work))
            }
            Prepared::General(general) => {
                if pass.finished == 0 {
                    general.begin_pass(now);
                }
                let cells: u64 = pass.parts.iter().flatten().map(|part| part.size.area()).sum();
                let bands = bands_mut(next, general.band_rows).zip(&pass.parts).skip(pass.finished);
                let work = |thread: usize, (rows, parts): (Vec<&mut [u32]>, &Vec<Region>)| {
                    let mut changes = (pass.watch != Watch::Blind).then(Vec::new);
                    general.step(thread, now, parts, rows, changes.as_mut());
                    changes.into_iter().for_each(mark_dirty);
                };
                (pass.parts.len(), cpu.team.share(bands, General::COST * cells, deadline, work))
            }
            Prepared::Tiles { logic, spec, .. } if pass.watch == Watch::AwakeTiles => {
                let recipe = Recipe { level: cpu.level, spec: *spec, logic };
                let shelves: Vec<_> = bands_mut(next, SHELF_ROWS).map(Mutex::new).collect();
                let work = |thread: usize, mosaic: &Mosaic| {
                    mark_dirty(mosaic.run(recipe, now, &shelves, &mut scratch[thread].lock()));
                };
                let mosaics = pass.mosaics[pass.finished..].iter();
                (pass.mosaics.len(), cpu.team.share(mosaics, updates, deadline, work))
            }
            Prepared::Tiles { logic, spec, tilings } => {
                let recipe = Recipe { level: cpu.level, spec: *spec, logic };
                let known = tilings.iter().find(|tiling| tiling.generations == pass.generations);
                let tiling = known.copied().unwrap_or_else(|| {
                    *tilings.push_mut(Tiling::choose(cpu, *spec, pass.generations))
                });
                let band = |(rows, top)| Band { recipe, now, tiling, top, out: Mutex::new(rows) };
                let tops = (0..).step_by(tiling.kept_rows as usize);
                let bands: Vec<_> = bands_mut(next, tiling.kept_rows).zip(tops).map(band).collect();
                let pieces = tiling.pieces(spec.size);
                let work = |thread: usize, tile: usize| {
                    let (band, piece) = (&bands[tile / pieces], tile % pieces);
                    band.run(piece, &mut scratch[thread].lock());
                    if pass.watch == Watch::Everything {
                        mark_dirty(band.changes(piece));
                    }
                };
                let count = bands.len() * pieces;
                (count, cpu.team.share(pass.finished..count, updates, deadline, work))
            }
        };
        pass.finished = parts - left;
        left == 0
    }
}

/// A circuit that leaves out the layers that are empty and will stay so, and a world with just the others.
fn without_empty_layers(World { spec, now, next, .. }: &mut World) -> Option<(Logic, Spec)> {
    const LAYERS: usize = 2;
    let circuit = LayerCircuit::within(*spec, LAYERS)?;
    let is_empty = |layer: &Bitmap| layer.words().iter().all(|&word| word == 0);
    now.state[LAYERS..].iter().all(is_empty).then(|| {
        next[LAYERS..].iter_mut().for_each(|layer| layer.texels_mut().fill(0));
        (
            Logic::Circuit(Circuit::new(&circuit)),
            Spec { rule: Rule::LIFE.with_states(LAYERS as u32 + 1), ..*spec },
        )
    })
}

impl Algorithm for Stepper {
    fn advance(&mut self, world: &mut World, limit: u64) -> u64 {
        if narrow::suits(world.spec) {
            return narrow::advance(self.cpu.level, world, limit);
        }
        let mut prepared = self.prepared.take().unwrap_or_else(|| self.prepare(world));
        let deadline = Instant::now() + self.cpu.slice_time;
        let mut finished = 0;
        while finished < limit {
            let left = limit - finished;
            let resumed = self.unfinished.take().filter(|pass| u64::from(pass.generations) <= left);
            let mut pass = resumed.unwrap_or_else(|| self.plan(&prepared, world, left));
            if self.work_on(&mut pass, &mut prepared, world, deadline) {
                std::mem::swap(&mut world.now.state, &mut world.next);
                world.tracker.finish_pass(pass.generations, pass.watch);
                finished += u64::from(pass.generations);
            } else {
                self.unfinished = Some(pass);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        self.prepared = Some(prepared);
        finished
    }

    fn forget(&mut self, layer: Layer) {
        self.unfinished = None;
        // Any change may fill a layer that was left out, or empty one.
        let is_circuit = matches!(&self.prepared, Some(Prepared::Tiles { logic, .. }) if matches!(**logic, Logic::Circuit(_)));
        if layer == Layer::Seats || is_circuit {
            self.prepared = None;
        }
    }

    fn pass_length(&self, spec: Spec) -> u64 {
        if Route::on_cpu(spec) == Route::Fused {
            tiling::pass_length(&self.cpu, spec).into()
        } else {
            1
        }
    }

    fn could_skip(&self) -> bool {
        self.cpu.can_sleep
    }

    fn fill_random(&self, bitmap: &mut Bitmap, soup: Soup) {
        const BAND_ROWS: u32 = 64;
        let (size, level) = (bitmap.size(), self.cpu.level.level);
        self.cpu.team.share(
            bitmap.bands_mut(BAND_ROWS).enumerate(),
            size.area(),
            None,
            |_, (band, words)| {
                dispatch!(level, _ => soup.fill(size.width, band as u32 * BAND_ROWS, words));
            },
        );
    }

    fn seams(&self, spec: Spec) -> Vec<Cell> {
        let tiling = || Tiling::choose(&self.cpu, spec, tiling::pass_length(&self.cpu, spec));
        let (columns, rows) = match Route::on_cpu(spec) {
            Route::Fused => (32 * tiling().kept_words() as u32, tiling().kept_rows),
            Route::Sight => (u32::MAX, sight::STRIP_ROWS),
            Route::General => (General::widest(spec), General::band_rows(&self.cpu, spec)),
        };
        let x = columns.min(spec.size.width / 2);
        (rows..spec.size.height).step_by(rows as usize).map(|y| Cell { x, y }).collect()
    }
}
