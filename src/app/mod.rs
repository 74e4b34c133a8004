//! The window. Panels read the [`state::State`] and return [`action::Action`]s, the
//! [`explorer::Explorer`] applies them, and a worker thread runs the world.

mod action;
mod apply;
mod benchmark;
mod command_line;
mod editing;
mod engines;
mod explorer;
mod files;
mod gallery;
mod graphics;
mod navigation;
mod preferences;
mod recording;
mod state;
#[cfg(test)]
mod tests;
mod thumbnail;
mod ui;
mod window;
mod worker;

pub use engines::EngineKind;
pub use files::OpenedFile;
pub use preferences::preferences_path;
pub use window::open;

use crate::sim::WorldOptions;

/// What the command line asks of the window.
pub struct Launch {
    pub file: Option<OpenedFile>,
    pub panes: Vec<WorldOptions>,
    /// If absent, the faster one.
    pub engine: Option<EngineKind>,
    pub adapter: Option<String>,
    /// Where settings are kept. With none, they last only as long as the window.
    pub preferences: Option<std::path::PathBuf>,
}
