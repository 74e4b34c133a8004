//! The options of the window.

use anyhow::Context;
use clap::Args;

use super::arguments::WorldArguments;
use super::engine::EngineChoice;
use super::world::input_name;
use crate::app::{EngineKind, Launch};

#[derive(Debug, Args)]
pub struct WindowArguments {
    #[command(flatten)]
    pub world: WorldArguments,
    /// What simulates the world
    #[arg(long, value_enum, ignore_case = true, default_value_t = EngineChoice::Gpu)]
    pub engine: EngineChoice,
    /// Part of the name of the adapter to use; `cellscope info` lists them
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

pub fn launch(arguments: &WindowArguments) -> anyhow::Result<Launch> {
    let WindowArguments { world, engine, adapter } = arguments;
    let file = world.file.as_deref().map(|path| {
        crate::app::OpenedFile::read(path, world.rule).with_context(|| input_name(path))
    });
    let engine = match engine {
        EngineChoice::Auto => None,
        EngineChoice::Gpu => Some(EngineKind::Gpu),
        EngineChoice::Cpu => Some(EngineKind::Cpu),
        EngineChoice::Reference => Some(EngineKind::Reference),
    };
    Ok(Launch {
        file: file.transpose()?,
        panes: world.pane_options()?,
        engine,
        adapter: adapter.clone(),
        preferences: crate::app::preferences_path(),
    })
}
