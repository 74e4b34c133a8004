//! The state that the panels read and the actions that they return. Nothing here draws widgets or
//! starts threads.

pub(crate) mod action;
pub(crate) mod atlas;
pub(crate) mod browser;
pub(crate) mod census;
pub(crate) mod command_line;
pub(crate) mod curves;
pub(crate) mod editing;
pub(crate) mod gallery;
pub(crate) mod navigation;
pub(crate) mod plots;
pub(crate) mod preferences;
pub(crate) mod preview;
pub(crate) mod recording;
pub(crate) mod scenes;
pub(crate) mod soup_search;
pub(crate) mod state;
pub(crate) mod thumbnail;
