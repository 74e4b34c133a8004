//! What the panels read and what they ask for, with no drawing and no threads.

pub mod action;
pub mod census;
pub mod command_line;
pub mod editing;
pub mod gallery;
pub mod navigation;
pub mod preferences;
pub mod recording;
pub mod state;
pub mod thumbnail;
