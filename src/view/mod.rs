//! Rendering: the camera, images of the blocks that it sees, and the render pass that paints them.

mod builder;
mod camera;
mod geometry;
mod grid;
mod history;
mod image;
mod painter;
mod palette;
mod projection;
mod style;
#[cfg(test)]
mod tests;
mod variant;
mod viewpoint;

pub(crate) use builder::{BlockImageBuilder, BlockImageOptions};
pub(crate) use camera::Camera;
pub(crate) use geometry::{BeyondEdge, CellShape, Point};
pub(crate) use grid::pane_grid;
pub(crate) use history::FADING_GENERATIONS;
pub(crate) use image::BlockImage;
pub(crate) use painter::{Painter, Scene, SceneColours, density_ramp};
pub(crate) use palette::{Colour, PALETTES, Palette};
pub(crate) use style::{Colouring, ShadingStyle};
pub(crate) use viewpoint::Viewpoint;
