//! Picks a kernel shape by timing the candidates on the adapter at hand, and remembers the winner.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::GpuEngine;
use super::shape::Shape;
use crate::device::{Adapter, Gpu, GpuError, Urgency};
use crate::engine::{Cells, Cpu, Result, SimdLevel, Skipping, Stepping};
use crate::rule::Rule;
use crate::world::{Density, Edges, Layer, Size, Soup, Spec};

/// What a first start may spend on timing.
const BUDGET: Duration = Duration::from_secs(1);
/// Whole passes in every shape.
const TRIAL_GENERATIONS: u64 = 24;
/// Below this many cells no shape is worth a wait.
const SMALLEST_TUNED: u64 = 1 << 20;
/// A later, less promising shape must win by more than the noise of a short timing.
const MARGIN: f64 = 1.1;

#[derive(Clone, Copy, Debug)]
pub struct Tuned {
    pub shape: Shape,
    /// Cell updates a second under Life.
    pub rate: f64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    shape: String,
    rate: f64,
}

/// By adapter, driver, release and size of trial.
static KNOWN: LazyLock<Mutex<BTreeMap<String, Entry>>> = LazyLock::new(|| {
    // The cache is only a shortcut: one that is missing or damaged is made again.
    let saved =
        cache_path().and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok());
    Mutex::new(saved.unwrap_or_default())
});

fn cache_path() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "cellscope").filter(|_| !cfg!(test))?;
    Some(folders.cache_dir().join("shapes.json"))
}

/// A card is short of work in a small world and of bandwidth in a large one, so each has a trial.
pub fn trial_sizes(adapter: &Adapter) -> Vec<Size> {
    let sides: &[u32] = if adapter.is_software() { &[4096] } else { &[2048, 8192] };
    sides.iter().map(|&side| Size::new(side, side)).collect()
}

/// The largest trial that is not more than twice the world.
fn trial_size(adapter: &Adapter, world: Size) -> Size {
    let trials = trial_sizes(adapter);
    *trials.iter().rfind(|trial| trial.area() <= 2 * world.area()).unwrap_or(&trials[0])
}

fn key(adapter: &Adapter, world: Size) -> String {
    let info = &adapter.info;
    let (release, trial) = (env!("CARGO_PKG_VERSION"), trial_size(adapter, world));
    format!(
        "{}; {:?}; {} {}; {release}; {trial}",
        info.name, info.backend, info.driver, info.driver_info
    )
}

pub fn shape_for(gpu: &Arc<Gpu>, world: Size) -> Result<Shape> {
    // A software adapter spends the whole budget compiling one shape, which a window should not wait for.
    let is_in_a_hurry = gpu.urgency == Urgency::Interactive && gpu.adapter.is_software();
    let likeliest = Shape::candidates(&gpu.adapter)[0];
    Ok(match () {
        () if world.area() < SMALLEST_TUNED => likeliest,
        () if is_in_a_hurry => {
            remembered(&gpu.adapter, world).map_or(likeliest, |tuned| tuned.shape)
        }
        () => tuned(gpu, world)?.shape,
    })
}

fn remembered(adapter: &Adapter, world: Size) -> Option<Tuned> {
    let Entry { shape, rate } = KNOWN.lock().get(&key(adapter, world)).cloned()?;
    let shape = shape.parse().ok().filter(|shape| Shape::candidates(adapter).contains(shape))?;
    Some(Tuned { shape, rate })
}

pub fn tuned(gpu: &Arc<Gpu>, world: Size) -> Result<Tuned> {
    if let Some(tuned) = remembered(&gpu.adapter, world) {
        return Ok(tuned);
    }
    let tuned = time_candidates(gpu, trial_size(&gpu.adapter, world))?;
    remember(&gpu.adapter, world, tuned);
    Ok(tuned)
}

/// Makes `tuned` the shape for worlds of about this size from now on.
pub fn remember(adapter: &Adapter, world: Size, tuned: Tuned) {
    let mut known = KNOWN.lock();
    known.insert(key(adapter, world), Entry { shape: tuned.shape.to_string(), rate: tuned.rate });
    let Some(path) = cache_path() else { return };
    let saved = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| {
        crate::format::replace(&path, |out| Ok(serde_json::to_writer_pretty(out, &*known)?))
    });
    saved.unwrap_or_else(|error| log::warn!("cannot write {}: {error}", path.display()));
}

/// Goes down the candidates for as long as one more is likely to fit in the budget.
fn time_candidates(gpu: &Arc<Gpu>, size: Size) -> Result<Tuned> {
    let began = Instant::now();
    let spec = Spec { rule: Rule::LIFE, size, edges: Edges::Torus, has_floor: false };
    let soup = Soup { seed: 1, density: Density::FOR_LIFE };
    // A shape that a driver miscompiles must not win, however fast it is.
    let mut witness = Cpu::new(SimdLevel::best(), None, Urgency::Batch).engine(spec)?;
    witness.fill_random(Layer::Cells, soup)?;
    witness.advance_fully(TRIAL_GENERATIONS)?;
    let expected = witness.read(Layer::Cells, size.region())?;

    let (mut best, mut longest): (Option<Tuned>, _) = (None, Duration::ZERO);
    for shape in Shape::candidates(&gpu.adapter) {
        let mut engine = GpuEngine::shaped(gpu.clone(), spec, gpu.adapter.capacity(), shape)?;
        engine.set_skipping(Skipping::Off);
        engine.fill_random(Layer::Cells, soup)?;
        let started = Instant::now();
        engine.advance_fully(TRIAL_GENERATIONS)?;
        if engine.read(Layer::Cells, size.region())? == expected {
            let rate = engine.quick_rate()? * size.area() as f64;
            log::debug!("{shape} runs at {rate:.3e} cells a second");
            best = best.filter(|best| MARGIN * best.rate > rate).or(Some(Tuned { shape, rate }));
        }
        longest = longest.max(started.elapsed());
        if best.is_some() && began.elapsed() + longest.mul_f64(1.5) > BUDGET {
            break;
        }
    }
    Ok(best.ok_or(GpuError::Fault("no kernel gives the right cells on it".to_owned()))?)
}
