//! The window. Panels read the [`model::state::State`] and return [`model::action::Action`]s, the
//! [`explorer::Explorer`] applies them, and the controller runs the worlds on a thread of its own.

mod benchmark;
mod browsing;
mod controller;
mod engines;
mod explorer;
mod files;
mod job;
mod measurements;
mod model;
mod platform;
mod recovery;
#[cfg(test)]
mod tests;
mod ui;

pub(crate) use engines::{EngineKind, EngineSetting};
pub(crate) use files::OpenedFile;
pub(crate) use model::preferences::{preferences_path, saved_rule_folders};
pub(crate) use platform::open;

use crate::sim::WorldOptions;
use crate::view::Viewpoint;

/// The options that the window is opened with.
pub(crate) struct Launch {
    pub file: Option<OpenedFile>,
    /// The options for each pane. There must be at least one.
    pub panes: Vec<WorldOptions>,
    pub tables: crate::format::Tables,
    /// The generation to open at. If this or `view` is set, the window opens paused.
    pub generation: Option<u64>,
    pub view: Option<Viewpoint>,
    pub engine: EngineSetting,
    pub adapter: Option<String>,
    /// The path of the settings file, whose folder also holds the recovery files. If it is `None`,
    /// neither is written.
    pub preferences: Option<std::path::PathBuf>,
}
