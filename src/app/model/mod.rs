//! What the panels read and what they ask for, with no drawing and no threads.

pub mod action;
pub mod atlas;
pub mod browser;
pub mod census;
pub mod command_line;
pub mod curves;
pub mod editing;
pub mod gallery;
pub mod navigation;
pub mod preferences;
pub mod preview;
pub mod recording;
pub mod scenes;
pub mod state;
pub mod thumbnail;
