//! What the trials have shown so far, and the cache that keeps it between starts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::LazyLock;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::device::Adapter;
use crate::engine::gpu::Shape;
use crate::world::Size;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tuned {
    pub shape: Shape,
    /// Cell updates a second under Life.
    pub rate: f64,
}

/// What passes cost when they leave out sleeping tiles.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SkippingCosts {
    /// For a generation in which nothing is awake.
    pub idle_seconds: f64,
    /// Cell updates a second when everything is.
    pub awake_rate: f64,
}

impl SkippingCosts {
    /// The share of awake tiles at which skipping takes as long as computing all at `full_rate`.
    pub fn break_even(self, world: Size, full_rate: f64) -> f64 {
        /// Even an exact tie is lost to the passes that watch in vain.
        const MARGIN: f64 = 0.9;
        let share = (1.0 / full_rate - self.idle_seconds / world.area() as f64) * self.awake_rate;
        MARGIN * share.clamp(0.0, 1.0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub best: Option<Tuned>,
    pub timed: BTreeSet<String>,
    /// The shapes that did not compile or gave wrong cells, each with what went wrong.
    pub failed: BTreeMap<String, String>,
    pub skipping: Option<SkippingCosts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    Shape(Shape),
    /// With the best shape for the passes that compute everything.
    Skipping(Shape),
}

/// An adapter, its driver, the release and a size of trial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub text: String,
    pub size: Size,
}

/// A card is short of work in a small world and of bandwidth in a large one, so each has a trial.
pub fn trial_sizes(adapter: &Adapter) -> Vec<Size> {
    let sides: &[u32] =
        if adapter.is_software() { &[2048] } else { &[1024, 2048, 4096, 8192, 16_384] };
    sides.iter().map(|&side| Size::new(side, side)).collect()
}

impl Key {
    /// For the largest trial that is not more than twice the world.
    pub fn new(adapter: &Adapter, world: Size) -> Self {
        let sizes = trial_sizes(adapter);
        let size = *sizes.iter().rfind(|size| size.area() <= 2 * world.area()).unwrap_or(&sizes[0]);
        let (info, release) = (&adapter.info, env!("CARGO_PKG_VERSION"));
        let text =
            format!("{}; {:?}; {}; {release}; {size}", info.name, info.backend, adapter.driver());
        Self { text, size }
    }
}

static KNOWN: LazyLock<Mutex<BTreeMap<String, Findings>>> = LazyLock::new(|| {
    // The cache is only a shortcut: one that is missing or damaged is made again.
    let saved =
        cache_path().and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok());
    Mutex::new(saved.unwrap_or_default())
});

fn cache_path() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "cellscope").filter(|_| !cfg!(test))?;
    Some(folders.cache_dir().join("shapes.json"))
}

impl Findings {
    pub fn of(key: &Key) -> Self {
        KNOWN.lock().get(&key.text).cloned().unwrap_or_default()
    }

    pub fn update(key: &Key, change: impl FnOnce(&mut Self)) {
        let mut known = KNOWN.lock();
        change(known.entry(key.text.clone()).or_default());
        let Some(path) = cache_path() else { return };
        let saved = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| {
            crate::format::replace(&path, |out| Ok(serde_json::to_writer_pretty(out, &*known)?))
        });
        saved.unwrap_or_else(|error| log::warn!("cannot write {}: {error}", path.display()));
    }

    /// Skipping comes right after the first shape that works, because it can gain the most.
    pub fn next_trial(&self, adapter: &Adapter, key: &Key) -> Option<Trial> {
        if let Some(best) = self.best.filter(|_| self.skipping.is_none()) {
            return Some(Trial::Skipping(best.shape));
        }
        let is_new = |shape: &Shape| {
            let name = shape.to_string();
            !self.timed.contains(&name) && !self.failed.contains_key(&name)
        };
        Shape::candidates(adapter, key.size).into_iter().find(is_new).map(Trial::Shape)
    }
}
