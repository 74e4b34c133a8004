//! The window. Panels read the [`state::State`] and return [`action::Action`]s, the
//! [`explorer::Explorer`] applies them, and a worker thread runs the world.

mod action;
mod benchmark;
mod engines;
mod explorer;
mod files;
mod graphics;
mod navigation;
mod state;
#[cfg(test)]
mod tests;
mod ui;
mod window;
mod worker;

pub use engines::EngineKind;
pub use files::OpenedFile;
pub use window::open;

use crate::sim::WorldOptions;

/// What the command line asks of the window.
pub struct Launch {
    pub file: Option<OpenedFile>,
    pub options: WorldOptions,
    /// The rules of any further panes.
    pub compared: Vec<crate::rule::Rule>,
    /// If absent, the faster one.
    pub engine: Option<EngineKind>,
    pub adapter: Option<String>,
}
