//! What a family's method comes to on the GPU.

use crate::device::Shader;

pub struct Program {
    pub shader: Shader,
    /// The shader's `data`.
    pub data: Vec<u32>,
    /// The times that the shader's loops go round before a tile's first row, and for each row.
    pub first_iterations: u32,
    pub row_iterations: u32,
    /// What one row of one texel costs.
    pub row_cost: u32,
}
