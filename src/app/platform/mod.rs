//! The window system and the surface.

mod graphics;
mod window;

pub use window::open;
