//! Runs many small soups side by side, one to each lane of a vector or invocation of a kernel.

mod cpu;
mod gpu;
mod job;
mod kind;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use gpu::GpuBatch;
pub use job::{Counts, Length, Listener, Outcome, Polynomial, Repeat, World};
pub use kind::Kind;

use super::{Backend, Result, SimdLevel};
use crate::device::Gpu;

/// The batch engine of one backend. On the CPU it uses only the thread that calls it.
pub enum Batch {
    Cpu(SimdLevel),
    Gpu(Box<GpuBatch>),
}

impl Batch {
    /// The reference has no batch engine.
    pub fn of(backend: &Backend) -> Option<Self> {
        match backend {
            Backend::Cpu(cpu) => Some(Self::Cpu(cpu.level)),
            _ => Some(Self::Gpu(Box::new(GpuBatch::new(backend.gpu()?.clone())))),
        }
    }

    /// An engine in which a few dozen worlds reach every kernel, for checking them.
    pub fn cramped(gpu: Arc<Gpu>) -> Self {
        Self::Gpu(Box::new(GpuBatch::cramped(gpu)))
    }

    /// How many worlds to give to one call of [`Self::run`]. They keep the lanes busy, and take
    /// little memory.
    pub fn best_count(&self, kind: &Kind, length: Length) -> usize {
        match self {
            Self::Cpu(_) => cpu::best_count(kind, length),
            Self::Gpu(gpu) => gpu.best_count(kind),
        }
    }

    /// Whether so few worlds still run faster side by side than one after another.
    pub fn pays_for(&self, kind: &Kind, count: usize) -> bool {
        match self {
            Self::Cpu(_) => count >= 4 || kind.words() <= 32,
            Self::Gpu(gpu) => count >= gpu.fewest_worlds(kind),
        }
    }

    /// Tells `listener` of each world's outcome, in any order, until it asks to stop.
    pub fn run(
        &mut self,
        kind: &Kind,
        worlds: &[World],
        length: Length,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        match self {
            _ if worlds.is_empty() => {}
            Self::Cpu(level) => cpu::run(*level, kind, worlds, length, listener),
            Self::Gpu(gpu) => gpu.run(kind, worlds, length, listener)?,
        }
        Ok(())
    }
}
