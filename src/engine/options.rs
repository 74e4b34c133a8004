//! The public choice of engine, and the backend that it selects for a workload.

use std::sync::Arc;

use super::{Backend, Cpu, HashLife, SimdLevel, Workload, fastest};
use crate::device::{self, Gpu, GpuError, Urgency};

/// What computes the generations. Every engine gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// The fastest for the job on this computer; needs no graphics adapter
    #[default]
    Auto,
    /// WGSL compute shaders, on a software adapter if there is no other
    Gpu,
    /// SIMD and threads
    Cpu,
    /// Caches the results of repeated regions; for unbounded worlds only
    #[cfg_attr(feature = "cli", value(name = "hashlife"))]
    HashLife,
    /// Simple and slow, one cell at a time
    Reference,
}

/// An engine and the hardware that it may use. A plain [`Engine`] converts into this.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The engine.
    pub engine: Engine,
    /// Part of the name of the graphics adapter. By default the best adapter is used.
    pub adapter: Option<String>,
    /// The number of threads of the CPU engine. By default there is one for each core.
    pub threads: Option<std::num::NonZeroUsize>,
}

impl From<Engine> for EngineOptions {
    fn from(engine: Engine) -> Self {
        Self { engine, ..Self::default() }
    }
}

impl EngineOptions {
    pub(crate) fn cpu(&self) -> Cpu {
        Cpu::new(SimdLevel::best(), self.threads.map(usize::from), Urgency::Batch)
    }

    /// Opens the engine. If `Auto` finds a card and cannot open it, it passes the error to
    /// `on_fallback` and uses the CPU.
    pub(crate) fn backend(
        &self,
        workload: Workload,
        on_fallback: impl FnOnce(&GpuError),
    ) -> Result<Backend, GpuError> {
        let name = self.adapter.as_deref();
        let adapters =
            || device::adapters_named(device::adapters(&device::headless_instance()), name);
        Ok(match self.engine {
            Engine::Reference => Backend::Reference,
            Engine::Cpu => Backend::Cpu(self.cpu()),
            Engine::HashLife => Backend::hashlife(self.cpu()),
            Engine::Gpu => Backend::Gpu(Gpu::open_headless(name, Urgency::Batch)?),
            Engine::Auto => {
                // A mistyped name is reported even if no adapter would have been used.
                let named = name.map(|_| adapters()).transpose()?;
                let has_hashlife = HashLife::supports(workload.spec);
                if has_hashlife && workload.is_sparse {
                    let options = self.clone();
                    let upgrade = move |workload| options.backend(workload, log_fallback).ok();
                    return Ok(
                        Backend::Cpu(self.cpu()).adaptive(self.cpu(), Some(Arc::new(upgrade)))
                    );
                }
                let dense = fastest(workload, self.cpu(), || {
                    let mut cards = named.or_else(|| adapters().ok())?;
                    cards.retain(|adapter| !adapter.is_software());
                    let opened =
                        (!cards.is_empty()).then(|| Gpu::open_first(cards, Urgency::Batch));
                    opened?.inspect_err(on_fallback).ok()
                });
                if has_hashlife { dense.adaptive(self.cpu(), None) } else { dense }
            }
        })
    }
}

fn log_fallback(error: &GpuError) {
    log::warn!("{error}");
}

impl Backend {
    /// The dense engine.
    pub(crate) fn engine(&self) -> Engine {
        match self {
            Self::Gpu(_) | Self::ShapedGpu(..) => Engine::Gpu,
            Self::Cpu(_) => Engine::Cpu,
            Self::Reference => Engine::Reference,
            Self::WithHashLife(_) => self.dense().engine(),
        }
    }
}
