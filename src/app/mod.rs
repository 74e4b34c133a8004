//! The window. Panels read the [`state::State`] and return [`action::Action`]s, the
//! [`explorer::Explorer`] applies them, and a worker thread runs the world.

mod action;
mod explorer;
mod files;
mod graphics;
mod state;
#[cfg(test)]
mod tests;
mod ui;
mod window;
mod worker;

pub use files::OpenedFile;
pub use window::open;

use crate::sim::WorldOptions;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    Gpu,
    Reference,
}

/// What the command line asks of the window.
pub struct Launch {
    pub file: Option<OpenedFile>,
    pub options: WorldOptions,
    pub engine: EngineKind,
    pub adapter: Option<String>,
}
