//! The options that choose an engine.

use std::num::NonZeroUsize;

use clap::{Args, value_parser};

use super::warn;
use crate::device::GpuError;
use crate::engine::{Backend, Cpu, Engine, EngineOptions, Workload};

#[derive(Debug, Args)]
pub(crate) struct EngineArguments {
    /// The simulation engine
    #[arg(long, value_enum, ignore_case = true, default_value_t = Engine::Auto, help_heading = "Engine")]
    pub engine: Engine,
    /// The graphics adapter to use, given by any part of its name; `cellscope info` lists the
    /// adapters
    #[arg(long, value_name = "NAME", help_heading = "Engine")]
    pub adapter: Option<String>,
    /// The number of threads for the cpu engine [default: one per core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Engine")]
    pub threads: Option<u16>,
}

impl EngineArguments {
    fn options(&self) -> EngineOptions {
        let threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        EngineOptions { engine: self.engine, adapter: self.adapter.clone(), threads }
    }

    pub(crate) fn cpu(&self) -> Cpu {
        self.options().cpu()
    }

    pub(crate) fn backend(&self, workload: Workload) -> Result<Backend, GpuError> {
        self.options().backend(workload, |error| warn(error))
    }
}
