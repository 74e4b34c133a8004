//! Turns the world options into a world.

use std::path::Path;

use anyhow::Context;

use super::arguments::{EngineChoice, WindowArguments, WorldArguments};
use super::warn;
use crate::app::{EngineKind, Launch};
use crate::format;
use crate::sim::{Start, WorldOptions};

impl WorldArguments {
    fn options(&self) -> WorldOptions {
        let Self { rule, size, edges, density, seed, .. } = *self;
        WorldOptions { rule, size, edges, density, seed }
    }

    pub(super) fn start(&self) -> anyhow::Result<Start> {
        let Some(path) = &self.file else { return Ok(Start::soup(self.options())) };
        let document = format::open(path, self.rule).with_context(|| input_name(path))?;
        document
            .warnings
            .iter()
            .for_each(|warning| warn(format_args!("{}: {warning}", input_name(path))));
        Start::from_document(&document, self.options()).with_context(|| input_name(path))
    }
}

pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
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
        options: world.options(),
        engine,
        adapter: adapter.clone(),
    })
}
