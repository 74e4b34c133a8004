//! A world's past: the script that it follows from, and the keyframes that make going back quick.

pub(super) mod keyframes;
pub(super) mod pane;
pub(super) mod script;
pub(super) mod trace;
