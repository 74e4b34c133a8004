//! The engines that the window can switch between.

use std::sync::Arc;

use crate::device::{Gpu, Urgency};
use crate::engine::{Backend, Cpu, SimdLevel};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    #[default]
    Gpu,
    Cpu,
    Reference,
}

#[derive(Clone)]
pub struct Engines {
    /// Draws the world, wherever that runs.
    pub gpu: Arc<Gpu>,
    pub cpu: Cpu,
}

impl Engines {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, cpu: Cpu::new(SimdLevel::best(), None, Urgency::Interactive) }
    }

    /// The faster one for a run with no end in view.
    pub fn fastest(&self) -> EngineKind {
        if self.gpu.adapter.is_software() { EngineKind::Cpu } else { EngineKind::Gpu }
    }

    pub fn backend(&self, kind: EngineKind) -> Backend {
        match kind {
            EngineKind::Gpu => Backend::Gpu(self.gpu.clone()),
            EngineKind::Cpu => Backend::Cpu(self.cpu.clone()),
            EngineKind::Reference => Backend::Reference,
        }
    }

    pub fn describe(&self, kind: EngineKind) -> String {
        let adapter = self.gpu.adapter.label();
        match kind {
            EngineKind::Gpu => adapter,
            _ => format!(
                "{}\nDrawn by {adapter}",
                self.backend(kind).hardware().unwrap_or("Cell by cell".to_owned())
            ),
        }
    }
}
