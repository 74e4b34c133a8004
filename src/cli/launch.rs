//! Opens the window with the options from the command line.

use anyhow::Context;

use super::window::WindowArguments;
use super::world::input_name;
use super::{Status, interrupt};
use crate::app::{EngineKind, EngineSetting, Launch, OpenedFile};
use crate::engine::Engine;

pub(crate) fn run(arguments: &WindowArguments) -> anyhow::Result<Status> {
    interrupt::catch_interrupts();
    crate::app::open(launch(arguments)?, interrupt::on_interrupt)?;
    Ok(if interrupt::token().is_cancelled() { Status::Interrupted } else { Status::Done })
}

pub(crate) fn launch(arguments: &WindowArguments) -> anyhow::Result<Launch> {
    let WindowArguments { world, generation, view, engine, adapter } = arguments;
    let (mut tables, preferences) = (world.tables.tables(), crate::app::preferences_path());
    for folder in crate::app::saved_rule_folders(preferences.as_deref()) {
        tables.add_folder(folder);
    }
    let file = world.file.as_deref().map(|path| {
        OpenedFile::read(path, world.rule_for_opening(path)?, &tables)
            .with_context(|| input_name(path))
    });
    let mut file = file.transpose()?;
    let inverse = world.inverse_of(file.as_ref().and_then(OpenedFile::document))?;
    if let (Some(inverse), Some(OpenedFile::Plain(file))) = (inverse, &mut file) {
        file.document = inverse.into();
    }
    let engine = match engine {
        None => EngineSetting::BySize,
        Some(Engine::Auto) => EngineSetting::Fastest,
        Some(Engine::Gpu) => EngineSetting::Fixed(EngineKind::Gpu),
        Some(Engine::Cpu) => EngineSetting::Fixed(EngineKind::Cpu),
        Some(Engine::HashLife) => EngineSetting::Fixed(EngineKind::HashLife),
        Some(Engine::Reference) => EngineSetting::Fixed(EngineKind::Reference),
    };
    Ok(Launch {
        panes: world.pane_options(file.as_ref().and_then(OpenedFile::document))?,
        file,
        tables,
        generation: *generation,
        view: *view,
        engine,
        adapter: adapter.clone(),
        preferences,
    })
}
