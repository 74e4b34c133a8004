//! How cells are stored on the GPU.

pub mod layout;
pub mod plane;
