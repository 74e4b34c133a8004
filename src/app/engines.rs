//! The engines available to the window, and the choice between them.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::device::{Gpu, Urgency};
use crate::engine::{self, Backend, Cpu, SimdLevel, Workload};
use crate::world::Spec;

/// Worlds with at least this many cells run on the GPU without timing the engines.
const MIN_LARGE_WORLD_CELLS: u64 = 1_000_000;

/// Identifies an engine, without holding its device or threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EngineKind {
    #[default]
    Gpu,
    Cpu,
    Reference,
    HashLife,
}

impl EngineKind {
    pub(crate) fn of(backend: &Backend) -> Self {
        match backend {
            Backend::WithHashLife(_) if backend.requires_hashlife() => Self::HashLife,
            Backend::WithHashLife(_) => Self::of(backend.dense()),
            Backend::Gpu(_) | Backend::ShapedGpu(..) => Self::Gpu,
            Backend::Cpu(_) => Self::Cpu,
            Backend::Reference => Self::Reference,
        }
    }
}

/// How the engine for a world is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EngineSetting {
    /// The faster engine for a small world, and the GPU for a large one. An endless world also
    /// changes to HashLife whenever that is faster.
    #[default]
    BySize,
    /// Like `BySize`, except that the CPU is always used in place of a software adapter.
    Fastest,
    Fixed(EngineKind),
}

/// The window's GPU device and CPU thread pool. Clones share both.
#[derive(Clone)]
pub(crate) struct Engines {
    /// The device that renders the worlds, whichever engine runs them.
    pub gpu: Arc<Gpu>,
    pub cpu: Cpu,
    /// A cache of the faster engine for each small world that has been timed.
    timed: Arc<Mutex<HashMap<Spec, EngineKind>>>,
}

impl Engines {
    pub(crate) fn new(gpu: Arc<Gpu>) -> Self {
        Self::with(gpu, Cpu::new(SimdLevel::best(), None, Urgency::Interactive))
    }

    pub(crate) fn with(gpu: Arc<Gpu>, cpu: Cpu) -> Self {
        Self { gpu, cpu, timed: Arc::default() }
    }

    /// Returns the backend that `--engine auto` would choose. This may time both engines.
    pub(crate) fn fastest(&self, workload: Workload) -> Backend {
        let hardware_gpu = || (!self.gpu.adapter.is_software()).then(|| self.gpu.clone());
        engine::fastest(workload, self.cpu.clone(), hardware_gpu)
    }

    /// Returns the engine for a world, or `None` if the engines must be timed first.
    pub(crate) fn choice_without_timing(
        &self,
        setting: EngineSetting,
        spec: Spec,
    ) -> Option<EngineKind> {
        match setting {
            EngineSetting::Fixed(kind) => Some(kind),
            EngineSetting::Fastest if self.gpu.adapter.is_software() => Some(EngineKind::Cpu),
            // An endless world follows `--engine auto`, which never uses a software adapter.
            _ if spec.is_on_plane() && self.gpu.adapter.is_software() => Some(EngineKind::Cpu),
            _ if spec.is_on_plane() || spec.size.area() >= MIN_LARGE_WORLD_CELLS => {
                Some(EngineKind::Gpu)
            }
            _ => self.timed.lock().get(&spec).copied(),
        }
    }

    /// Returns one backend for all the panes: the GPU if it is chosen for any of them.
    pub(crate) fn choose(
        &self,
        setting: EngineSetting,
        panes: impl Iterator<Item = Spec>,
    ) -> Backend {
        let choice = |spec| {
            self.choice_without_timing(setting, spec).unwrap_or_else(|| {
                let workload =
                    Workload { spec, generations: u64::MAX, saved_copies: 0, is_sparse: false };
                let kind = EngineKind::of(&self.fastest(workload));
                self.timed.lock().insert(spec, kind);
                kind
            })
        };
        let kind = panes.map(choice).min_by_key(|&kind| kind != EngineKind::Gpu);
        let backend = self.backend(kind.unwrap_or_default());
        if let EngineSetting::Fixed(_) = setting {
            backend
        } else {
            backend.adaptive(self.cpu.clone(), None)
        }
    }

    pub(crate) fn backend(&self, kind: EngineKind) -> Backend {
        match kind {
            EngineKind::Gpu => Backend::Gpu(self.gpu.clone()),
            EngineKind::Cpu => Backend::Cpu(self.cpu.clone()),
            EngineKind::Reference => Backend::Reference,
            EngineKind::HashLife => Backend::hashlife(self.cpu.clone()),
        }
    }

    /// Describes the hardware that runs and renders the worlds, for display.
    pub(crate) fn describe(&self, kind: EngineKind) -> String {
        let adapter = self.gpu.adapter.label();
        match (kind, self.backend(kind).hardware()) {
            (EngineKind::Gpu, _) if self.gpu.adapter.is_software() => adapter,
            (EngineKind::Gpu, _) => format!("GPU: {adapter}"),
            (EngineKind::HashLife, _) => format!("HashLife on the CPU\nDrawn by {adapter}"),
            (_, Some(hardware)) => format!("CPU: {hardware}\nDrawn by {adapter}"),
            (_, None) => format!("Reference engine\nDrawn by {adapter}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{World, WorldOptions};
    use crate::world::Size;

    #[test]
    fn a_large_soup_starts_on_the_gpu_and_a_small_one_follows_auto() {
        let engines = Engines::new(crate::testing::gpu());
        let choice = |setting, side| {
            let options = WorldOptions { size: Some(Size::square(side)), ..Default::default() };
            EngineKind::of(&engines.choose(setting, [World::soup_with(options).spec].into_iter()))
        };
        assert_eq!(choice(EngineSetting::BySize, 1000), EngineKind::Gpu);
        assert_eq!(choice(EngineSetting::BySize, 16), EngineKind::Cpu);
        assert_eq!(choice(EngineSetting::Fixed(EngineKind::Gpu), 16), EngineKind::Gpu);
    }
}
