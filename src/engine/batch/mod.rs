//! Runs many small soups side by side, one to each lane of a vector or invocation of a kernel.

mod cpu;
mod job;
mod kind;

pub use job::{Counts, Length, Listener, Outcome, Polynomial, Repeat, World};
pub use kind::Kind;

use super::{Backend, Result, SimdLevel};

/// The batch engine of one backend. On the CPU it uses only the thread that calls it.
pub enum Batch {
    Cpu(SimdLevel),
}

impl Batch {
    /// The reference has no batch engine.
    pub fn of(backend: &Backend) -> Option<Self> {
        match backend {
            Backend::Cpu(cpu) => Some(Self::Cpu(cpu.level)),
            Backend::Gpu(_) | Backend::ShapedGpu(..) | Backend::Reference => None,
        }
    }

    /// How many worlds to give to one call of [`Self::run`]. They keep the lanes busy, and take
    /// little memory.
    pub fn best_count(&self, kind: &Kind, length: Length) -> usize {
        match self {
            Self::Cpu(_) => cpu::best_count(kind, length),
        }
    }

    /// Whether so few worlds still run faster side by side than one after another.
    pub fn pays_for(&self, kind: &Kind, count: usize) -> bool {
        count >= 4 || kind.words() <= 32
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
            Self::Cpu(level) => {
                cpu::run(*level, kind, worlds, length, listener);
                Ok(())
            }
        }
    }
}
