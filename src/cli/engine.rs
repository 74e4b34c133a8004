//! The options that choose an engine.

use clap::{Args, ValueEnum, value_parser};

use super::warn;
use crate::device::{self, Gpu, GpuError, Urgency};
use crate::engine::{self, Backend, Cpu, SimdLevel};
use crate::world::Spec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum EngineChoice {
    /// The fastest there is here; needs no adapter
    Auto,
    /// WGSL compute shaders, on a software adapter if that is all there is
    Gpu,
    /// SIMD and threads
    Cpu,
    /// Plain and slow, one cell at a time
    Reference,
}

#[derive(Debug, Args)]
pub struct EngineArguments {
    /// What simulates the world
    #[arg(long, value_enum, ignore_case = true, default_value_t = EngineChoice::Auto, help_heading = "Engine")]
    pub engine: EngineChoice,
    /// Part of the name of the adapter to use; `cellscope info` lists them
    #[arg(long, value_name = "NAME", help_heading = "Engine")]
    pub adapter: Option<String>,
    /// Threads for the cpu engine [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Engine")]
    pub threads: Option<u16>,
}

impl EngineArguments {
    pub fn cpu(&self) -> Cpu {
        Cpu::new(SimdLevel::best(), self.threads.map(usize::from), Urgency::Batch)
    }

    /// For a job of so many `generations`, which `auto` weighs against a card's start-up.
    pub fn backend(
        &self,
        spec: Spec,
        generations: u64,
        saved_copies: u32,
    ) -> Result<Backend, GpuError> {
        let adapter = || {
            device::choose_adapter(
                device::adapters(&device::headless_instance()),
                self.adapter.as_deref(),
            )
        };
        Ok(match self.engine {
            EngineChoice::Reference => Backend::Reference,
            EngineChoice::Cpu => Backend::Cpu(self.cpu()),
            EngineChoice::Gpu => Backend::Gpu(Gpu::open(adapter()?, Urgency::Batch)?),
            EngineChoice::Auto => {
                // A mistyped name is reported even if no adapter would have been used.
                let named = self.adapter.as_ref().map(|_| adapter()).transpose()?;
                engine::fastest(spec, generations, saved_copies, self.cpu(), || {
                    let card = named
                        .or_else(|| adapter().ok())
                        .filter(|adapter| !adapter.is_software())?;
                    Gpu::open(card, Urgency::Batch).inspect_err(|error| warn(error)).ok()
                })
            }
        })
    }
}
