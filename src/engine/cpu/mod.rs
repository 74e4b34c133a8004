//! The SIMD engine: bit-parallel, threaded, and many generations to a cache tile.

mod ceiling;
mod level;
mod logic;
mod narrow;
mod plane;
mod row;
mod sight;
mod team;
mod tile;
mod tiling;
mod transpose;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use ceiling::logic_ceiling;
use fearless_simd::dispatch;
pub use level::SimdLevel;
use parking_lot::Mutex;
use sight::Sight;
use team::Team;
use tiling::Tiling;

use super::in_memory::{InMemory, Layers, Stepping};
use super::{Engine, Result};
use crate::device::Urgency;
use crate::world::{Bitmap, Cell, Layer, Soup, Spec};

/// How the SIMD engine is to use this machine.
#[derive(Clone)]
pub struct Cpu {
    pub level: SimdLevel,
    team: Arc<Team>,
    slice_time: Duration,
    /// The most that one thread's tile should take: about half of a small second-level cache.
    tile_bytes: usize,
}

impl Cpu {
    /// With no number of `threads`, there is one for each core.
    pub fn new(level: SimdLevel, threads: Option<usize>, urgency: Urgency) -> Self {
        let threads =
            threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let slice_time = Duration::from_millis(if urgency == Urgency::Batch { 100 } else { 10 });
        Self { level, team: Arc::new(Team::new(threads)), slice_time, tile_bytes: 256 << 10 }
    }

    /// Tiles so small, and slices so short, that small worlds have seams and broken passes.
    #[cfg(test)]
    pub fn cramped(self) -> Self {
        Self { tile_bytes: 1, slice_time: Duration::ZERO, team: Arc::new(Team::eager(3)), ..self }
    }

    /// The same on one thread.
    pub fn alone(&self) -> Self {
        Self { team: Arc::new(Team::new(1)), ..self.clone() }
    }

    pub fn threads(&self) -> usize {
        self.team.size()
    }

    pub fn engine(&self, spec: Spec) -> Result<impl Engine + use<>> {
        let scratch = (0..self.threads()).map(|_| Mutex::default()).collect();
        InMemory::with(
            spec,
            Stepper {
                cpu: self.clone(),
                scratch,
                tilings: Vec::new(),
                sight: None,
                unfinished: None,
            },
        )
    }
}

struct Stepper {
    cpu: Cpu,
    /// Working memory for each thread.
    scratch: Vec<Mutex<Vec<u64>>>,
    /// One for each length of pass that has been run.
    tilings: Vec<Tiling>,
    sight: Option<Sight>,
    unfinished: Option<Unfinished>,
}

#[derive(Clone, Copy)]
struct Unfinished {
    generations: u32,
    finished_bands: usize,
}

impl Stepper {
    fn tiling(&mut self, spec: Spec, generations: u32) -> Tiling {
        self.tilings
            .iter()
            .copied()
            .find(|tiling| tiling.generations == generations)
            .unwrap_or_else(|| {
                let tiling = Tiling::choose(&self.cpu, spec, generations);
                self.tilings.push(tiling);
                tiling
            })
    }

    /// Works through a pass's bands of rows until the deadline. Returns what is left, if anything.
    fn work_on(
        &mut self,
        pass: Unfinished,
        spec: Spec,
        now: &Layers,
        next: &mut Bitmap,
        deadline: Instant,
    ) -> Option<Unfinished> {
        let tiling = (!spec.looks_across_floor()).then(|| self.tiling(spec, pass.generations));
        let Self { cpu, scratch, sight, .. } = self;
        if tiling.is_none() && pass.finished_bands == 0 {
            sight.get_or_insert_with(|| Sight::new(cpu, spec, now)).look_across_strips(cpu, now);
        }
        let band_rows = tiling.map_or(sight::STRIP_ROWS, |tiling| tiling.kept_rows);
        let bands = next.bands_mut(band_rows).enumerate().skip(pass.finished_bands);
        let updates =
            spec.size.area() * if tiling.is_some() { pass.generations.into() } else { sight::COST };
        let left = cpu.team.share(bands, updates, Some(deadline), |thread, (band, rows)| {
            let scratch = &mut scratch[thread].lock();
            match (tiling, &*sight) {
                (Some(tiling), _) => tile::run_band(
                    cpu.level,
                    &tile::Band { spec, now, tiling, top: band as u32 * band_rows },
                    rows,
                    scratch,
                ),
                (None, sight) => sight
                    .as_ref()
                    .expect("prepared above")
                    .run_strip(cpu.level, now, band, rows, scratch),
            }
        });
        (left > 0).then(|| Unfinished {
            finished_bands: spec.size.height.div_ceil(band_rows) as usize - left,
            ..pass
        })
    }
}

impl Stepping for Stepper {
    fn advance(&mut self, spec: Spec, now: &mut Layers, next: &mut Bitmap, limit: u64) -> u64 {
        if narrow::suits(spec) {
            return narrow::advance(self.cpu.level, spec, now, next, limit);
        }
        let deadline = Instant::now() + self.cpu.slice_time;
        let mut finished = 0;
        while finished < limit {
            let left = limit - finished;
            // Passes of equal length waste less than full ones followed by a short one.
            let generations = left.div_ceil(left.div_ceil(self.pass_length(spec))) as u32;
            let resumed = self.unfinished.take().filter(|pass| u64::from(pass.generations) <= left);
            let pass = resumed.unwrap_or(Unfinished { generations, finished_bands: 0 });
            self.unfinished = self.work_on(pass, spec, now, next, deadline);
            if self.unfinished.is_none() {
                std::mem::swap(&mut now.cells, next);
                finished += u64::from(pass.generations);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        finished
    }

    fn forget(&mut self, layer: Layer) {
        self.unfinished = None;
        if layer == Layer::Seats {
            self.sight = None;
        }
    }

    fn pass_length(&self, spec: Spec) -> u64 {
        if spec.looks_across_floor() { 1 } else { tiling::MOST_GENERATIONS.into() }
    }

    fn sow(&self, bitmap: &mut Bitmap, soup: Soup) {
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
        let tiling = Tiling::choose(&self.cpu, spec, self.pass_length(spec) as u32);
        let rows = if spec.looks_across_floor() { sight::STRIP_ROWS } else { tiling.kept_rows };
        let x = (32 * tiling.kept_words as u32).min(spec.size.width / 2);
        (rows..spec.size.height).step_by(rows as usize).map(|y| Cell { x, y }).collect()
    }
}
