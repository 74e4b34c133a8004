//! Shows a world: where the camera points, pictures of what it sees, and the pass that paints them.

mod camera;
mod grid;
mod painter;
mod palette;
mod picture;
mod projection;
#[cfg(test)]
mod tests;

pub use camera::{Camera, Point};
pub use grid::pane_grid;
pub use painter::{Painter, Scene};
pub use palette::{Colour, PALETTES, Palette};
pub use picture::{Lens, Picture, PictureBuilder, PictureOptions};
