//! Pictures: a texture of what is in each of some blocks. Their cost follows the window's size, and
//! they stay good while the world moves on.

use super::Style;
use super::exposure::Exposure;
use crate::world::{Area, Blocks};

#[derive(Debug)]
pub struct Picture {
    pub blocks: Blocks,
    pub generation: u64,
    /// What the world held, which is what the blocks are counted in.
    pub extent: Area,
    pub style: Style,
    pub tints_awake: bool,
    pub(super) texture: wgpu::TextureView,
    pub(super) exposure: Exposure,
}
