//! Plans passes and distributes them among threads, one time slice at a time.

use std::time::Instant;

use fearless_simd::dispatch;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::aligned::AlignedBuffer;
use super::band::TileBand;
use super::circuit::CompiledCircuit;
use super::general::GeneralStepper;
use super::mosaic::Mosaic;
use super::rim::{InputRows, RimCells};
use super::sight::{self, SightStepper};
use super::tile::{TileConfig, TileLogic};
use super::tiling::{self, Tiling};
use super::{Cpu, narrow};
use crate::engine::general::LayerCircuit;
use crate::engine::in_memory::stamps::{STACK_HEIGHT, TILE, TileStamps};
use crate::engine::in_memory::{Algorithm, InMemoryWorld, bands_mut};
use crate::engine::route::Route;
use crate::engine::sleep::{MAX_TRACKED_GENERATIONS, Tracking};
use crate::rule::Rule;
use crate::world::{Bitmap, Cell, Layer, Region, Size, Soup, Spec};

/// A pass of no fixed length compares the time with its deadline after this many cell updates.
const UPDATES_BETWEEN_CLOCK_READS: u64 = 1 << 18;

/// The SIMD engine's [`Algorithm`].
pub(crate) struct CpuStepper {
    cpu: Cpu,
    /// Scratch memory for each thread.
    scratch: Vec<Mutex<AlignedBuffer>>,
    prepared: Option<Prepared>,
    unfinished: Option<Pass>,
}

/// The cached data that depends on the rule, the edges or the floor.
enum Prepared {
    Tiles {
        logic: Box<TileLogic>,
        /// The spec that tiles use. It has fewer layers than the world's if the upper ones are
        /// empty.
        spec: Spec,
        /// The cached tiling for each pass length that has been used.
        tilings: Vec<Tiling>,
        /// If the edges are twisted, a rim for each power of two that a pass length has been rounded up to.
        rims: FxHashMap<u32, RimCells>,
    },
    Sight(Box<SightStepper>),
    General(Box<GeneralStepper>),
}

/// A planned pass, which may take several slices to finish.
struct Pass {
    generations: u32,
    /// The length to which the pass may be extended, if one tile holds the whole world.
    max_generations: u32,
    tracking: Tracking,
    /// Only for [`Tracking::AwakeTiles`].
    mosaics: Vec<Mosaic>,
    /// Only for [`Route::General`]: the parts to compute in each band.
    parts: Vec<Vec<Region>>,
    /// The number of mosaics, tiles, strips or bands that are finished.
    finished: usize,
}

impl Pass {
    /// The rim that this pass needs, if any. It is filled when the pass starts.
    fn rim<'a>(
        &self,
        rims: &'a mut FxHashMap<u32, RimCells>,
        spec: Spec,
        state: &'a [Bitmap],
    ) -> Option<InputRows<'a>> {
        let generations = spec.edges.is_twisted().then(|| self.generations.next_power_of_two())?;
        let rim = rims.entry(generations).or_insert_with(|| RimCells::new(spec, generations));
        if self.finished == 0 {
            rim.fill(state);
        }
        Some(rim.around(state))
    }
}

impl CpuStepper {
    pub(crate) fn new(cpu: &Cpu) -> Self {
        let scratch = (0..cpu.threads()).map(|_| Mutex::default()).collect();
        Self { cpu: cpu.clone(), scratch, prepared: None, unfinished: None }
    }

    fn prepare(&self, world: &mut InMemoryWorld) -> Prepared {
        let (cpu, spec) = (&self.cpu, world.spec);
        match Route::of(spec) {
            Route::Fused => {
                let (logic, spec) =
                    without_empty_layers(world).unwrap_or_else(|| (TileLogic::of(spec), spec));
                Prepared::Tiles {
                    logic: Box::new(logic),
                    spec,
                    tilings: Vec::new(),
                    rims: FxHashMap::default(),
                }
            }
            Route::Sight => Prepared::Sight(Box::new(SightStepper::new(cpu, spec, &world.now))),
            Route::General => Prepared::General(Box::new(GeneralStepper::new(cpu, spec))),
        }
    }

    /// Plans the next pass, given that `left` generations remain.
    fn plan(&self, prepared: &Prepared, world: &mut InMemoryWorld, left: u64) -> Pass {
        let InMemoryWorld { spec, tracker, stamps, .. } = world;
        tracker.begin_pass();
        if tracker.is_tracking() && tracker.reset_clock_if_needed() {
            *stamps = TileStamps::new(*spec);
        }
        let whole = |generations, tracking| Pass {
            generations,
            max_generations: generations,
            tracking,
            mosaics: Vec::new(),
            parts: Vec::new(),
            finished: 0,
        };
        if let Prepared::General(general) = prepared {
            let since = tracker.awake_since(1).filter(|_| tracker.is_tracking());
            let awake = since.map(|since| general.parts(stamps, Some(since)));
            let area = |parts: &[Vec<Region>]| {
                parts.iter().flatten().map(|part| part.size.area()).sum::<u64>()
            };
            let most = self.cpu.max_awake_fraction.max(GeneralStepper::MAX_AWAKE_FRACTION)
                * spec.size.area() as f64;
            return match awake.filter(|parts| area(parts) as f64 <= most) {
                Some(parts) => Pass { parts, ..whole(1, Tracking::AwakeTiles) },
                None => {
                    let tracking = if tracker.is_tracking() {
                        tracker.tracking_when_busy(1)
                    } else {
                        Tracking::Off
                    };
                    Pass { parts: general.parts(stamps, None), ..whole(1, tracking) }
                }
            };
        }
        if tracker.is_tracking() {
            let generations = left.min(MAX_TRACKED_GENERATIONS.into()) as u32;
            debug_assert!(2 * spec.halo(generations) <= 128 - TILE.width, "the halo fits a patch");
            if spec.edges.is_twisted() {
                stamps.mark_edges_dirty(tracker.stamp());
            }
            let awake = tracker.awake_since(generations).map(|since| stamps.dirty_tiles(since));
            if let Some(awake) = awake.and_then(|awake| self.collect_if_sparse(awake, spec.size)) {
                let cells: u64 = awake.iter().map(|part| part.size.area()).sum();
                let threads = self.cpu.workers.threads_for(2 * cells * u64::from(generations));
                let mosaics = Mosaic::pack(self.cpu.level, *spec, &awake, generations, threads);
                return Pass { mosaics, ..whole(generations, Tracking::AwakeTiles) };
            }
            if tracker.tracking_when_busy(generations) == Tracking::AllTiles {
                return whole(generations, Tracking::AllTiles);
            }
        }
        // Passes of equal length are more efficient than full passes followed by a short one.
        let length = self.pass_length(*spec);
        let untracked = length * u64::from(tracker.untracked_passes_left().max(1));
        Pass {
            max_generations: left.min(untracked).try_into().unwrap_or(u32::MAX),
            ..whole(left.div_ceil(left.div_ceil(length)) as u32, Tracking::Off)
        }
    }

    /// Collects the `awake` parts, unless they are so many that stepping the whole world is faster.
    fn collect_if_sparse(
        &self,
        awake: impl Iterator<Item = Region>,
        world: Size,
    ) -> Option<Vec<Region>> {
        let mut affordable = (self.cpu.max_awake_fraction * world.area() as f64) as u64;
        let afford = |part: Region| {
            affordable = affordable.checked_sub(part.size.area())?;
            Some(part)
        };
        awake.map(afford).collect()
    }

    /// Continues a pass until the deadline, and returns whether it is finished.
    fn continue_pass(
        &self,
        pass: &mut Pass,
        prepared: &mut Prepared,
        world: &mut InMemoryWorld,
        deadline: Instant,
    ) -> bool {
        let InMemoryWorld { spec, now, next, tracker, stamps } = world;
        let (spec, now, Self { cpu, scratch, .. }) = (*spec, &*now, self);
        let (end_of_slice, deadline, stamps) = (deadline, Some(deadline), Mutex::new(stamps));
        let mark_dirty = |changes: Vec<Region>| {
            let mut stamps = stamps.lock();
            changes.into_iter().for_each(|changed| stamps.mark_dirty(changed, tracker.stamp()));
        };
        let updates = spec.size.area() * u64::from(pass.generations);
        let (parts, left) = match prepared {
            Prepared::Sight(sight) => {
                if pass.finished == 0 {
                    sight.summarise_strips(cpu, now, scratch);
                }
                let strips = next[0].bands_mut(sight::STRIP_ROWS).enumerate();
                let (count, strips) = (strips.len(), strips.skip(pass.finished));
                let work = |thread: usize, (strip, rows)| {
                    sight.run_strip(cpu.level, now, strip, rows, &mut scratch[thread].lock());
                };
                (count, cpu.workers.distribute(strips, sight::COST * updates, deadline, work))
            }
            Prepared::General(general) => {
                if pass.finished == 0 {
                    general.begin_pass(now);
                }
                let cells: u64 = pass.parts.iter().flatten().map(|part| part.size.area()).sum();
                let bands = bands_mut(next, general.band_rows).zip(&pass.parts).skip(pass.finished);
                let work = |thread: usize, (rows, parts): (Vec<&mut [u32]>, &Vec<Region>)| {
                    let mut changes = (pass.tracking != Tracking::Off).then(Vec::new);
                    general.step(thread, now, parts, rows, changes.as_mut());
                    changes.into_iter().for_each(mark_dirty);
                };
                (
                    pass.parts.len(),
                    cpu.workers.distribute(bands, GeneralStepper::COST * cells, deadline, work),
                )
            }
            Prepared::Tiles { logic, spec, rims, .. } if pass.tracking == Tracking::AwakeTiles => {
                let config = TileConfig {
                    level: cpu.level,
                    spec: *spec,
                    logic,
                    rim: pass.rim(rims, *spec, &now.state),
                };
                let stack_rows: Vec<_> = bands_mut(next, STACK_HEIGHT).map(Mutex::new).collect();
                let work = |thread: usize, mosaic: &Mosaic| {
                    mark_dirty(mosaic.run(config, now, &stack_rows, &mut scratch[thread].lock()));
                };
                let mosaics = pass.mosaics[pass.finished..].iter();
                (pass.mosaics.len(), cpu.workers.distribute(mosaics, updates, deadline, work))
            }
            Prepared::Tiles { logic, spec, tilings, rims } => {
                let config = TileConfig {
                    level: cpu.level,
                    spec: *spec,
                    logic,
                    rim: pass.rim(rims, *spec, &now.state),
                };
                let known = tilings.iter().find(|tiling| tiling.generations == pass.generations);
                let tiling = known.copied().unwrap_or_else(|| {
                    *tilings.push_mut(Tiling::choose(cpu, *spec, pass.generations))
                });
                let band =
                    |(rows, top)| TileBand { config, now, tiling, top, out: Mutex::new(rows) };
                let tops = (0..).step_by(tiling.kept_rows as usize);
                let bands: Vec<_> = bands_mut(next, tiling.kept_rows).zip(tops).map(band).collect();
                if tiling.is_whole_world() && pass.tracking == Tracking::Off {
                    let interval = (UPDATES_BETWEEN_CLOCK_READS / spec.size.area()).max(1) as u32;
                    let max_generations = pass.max_generations;
                    pass.generations = bands[0].run(0, &mut scratch[0].lock(), &|done| {
                        done == max_generations
                            || (done % interval == 0 && Instant::now() >= end_of_slice)
                    });
                    return true;
                }
                let pieces = tiling.pieces(spec.size);
                let work = |thread: usize, tile: usize| {
                    let (band, piece) = (&bands[tile / pieces], tile % pieces);
                    band.run(piece, &mut scratch[thread].lock(), &|done| {
                        done == tiling.generations
                    });
                    if pass.tracking == Tracking::AllTiles {
                        mark_dirty(band.changes(piece));
                    }
                };
                let count = bands.len() * pieces;
                (count, cpu.workers.distribute(pass.finished..count, updates, deadline, work))
            }
        };
        pass.finished = parts - left;
        left == 0
    }
}

/// If the upper layers are empty and will stay empty, returns a circuit without them and a spec
/// with only the remaining layers.
fn without_empty_layers(
    InMemoryWorld { spec, now, next, .. }: &mut InMemoryWorld,
) -> Option<(TileLogic, Spec)> {
    const LAYERS: usize = 2;
    let circuit = LayerCircuit::within(*spec, LAYERS)?;
    let is_empty = |layer: &Bitmap| layer.words().iter().all(|&word| word == 0);
    now.state[LAYERS..].iter().all(is_empty).then(|| {
        next[LAYERS..].iter_mut().for_each(|layer| layer.texels_mut().fill(0));
        (
            TileLogic::Circuit(CompiledCircuit::new(&circuit)),
            Spec { rule: Rule::LIFE.with_states(LAYERS as u32 + 1), ..*spec },
        )
    })
}

impl Algorithm for CpuStepper {
    fn advance(&mut self, world: &mut InMemoryWorld, limit: u64) -> u64 {
        if narrow::supports(world.spec) {
            return narrow::advance(self.cpu.level, world, limit);
        }
        let mut prepared = self.prepared.take().unwrap_or_else(|| self.prepare(world));
        let deadline = Instant::now() + self.cpu.slice_time;
        let mut finished = 0;
        while finished < limit {
            let left = limit - finished;
            let resumed = self.unfinished.take().filter(|pass| u64::from(pass.generations) <= left);
            let mut pass = resumed.unwrap_or_else(|| self.plan(&prepared, world, left));
            if self.continue_pass(&mut pass, &mut prepared, world, deadline) {
                std::mem::swap(&mut world.now.state, &mut world.next);
                world.tracker.finish_pass(pass.generations, pass.tracking);
                let length = tiling::pass_length(&self.cpu, world.spec);
                world.tracker.count_untracked_passes((pass.generations - 1) / length);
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

    fn invalidate(&mut self, layer: Layer) {
        self.unfinished = None;
        // Any edit can fill an omitted layer or empty another, which changes the best circuit.
        let is_circuit = matches!(&self.prepared, Some(Prepared::Tiles { logic, .. }) if matches!(**logic, TileLogic::Circuit(_)));
        if layer == Layer::Seats || is_circuit {
            self.prepared = None;
        }
    }

    fn invalidate_rule(&mut self) {
        (self.unfinished, self.prepared) = (None, None);
    }

    fn pass_length(&self, spec: Spec) -> u64 {
        if Route::of(spec) == Route::Fused {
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
        self.cpu.workers.distribute(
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
        let (columns, rows) = match Route::of(spec) {
            Route::Fused => (32 * tiling().kept_words() as u32, tiling().kept_rows),
            Route::Sight => (u32::MAX, sight::STRIP_ROWS),
            Route::General => {
                (GeneralStepper::max_part_width(spec), GeneralStepper::band_rows(&self.cpu, spec))
            }
        };
        let x = columns.min(spec.size.width / 2);
        (rows..spec.size.height).step_by(rows as usize).map(|y| Cell { x, y }).collect()
    }
}
