//! How the stepping kernel divides its work.

use super::layout::TEXEL_CELLS;
use crate::device::Adapter;
use crate::world::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Generations a pass: at most 16, which is the width of the halo.
    pub generations: u32,
    /// Rows written out in the loop's body.
    pub unrolled_rows: u32,
    /// The tallest tile.
    pub tile_rows: u32,
}

impl Shape {
    /// A CPU wants few long invocations, and pays for every value carried round a loop.
    const SOFTWARE: Self = Self { generations: 12, unrolled_rows: 4, tile_rows: 256 };
    /// A card wants many invocations with few registers each.
    const CARD: Self = Self { generations: 4, unrolled_rows: 1, tile_rows: 128 };

    #[cfg(test)]
    pub const ALL: [Self; 2] = [Self::SOFTWARE, Self::CARD];

    pub fn choose(adapter: &Adapter, size: Size) -> Self {
        let (shape, wanted_tiles) =
            if adapter.is_software() { (Self::SOFTWARE, 64) } else { (Self::CARD, 1 << 15) };
        let texels = u64::from(size.width.div_ceil(TEXEL_CELLS)) * u64::from(size.height);
        let tile_rows = (texels / wanted_tiles).clamp(16, shape.tile_rows.into()) as u32;
        Self { tile_rows, ..shape }
    }

    /// The longest pass of at most `limit` generations. Each length is a kernel to compile, so
    /// there are few of them.
    pub fn within(self, limit: u64) -> Self {
        let generations = [self.generations, 4]
            .into_iter()
            .find(|&length| u64::from(length) <= limit)
            .unwrap_or(1);
        Self { generations, unrolled_rows: self.unrolled_rows.min(generations), ..self }
    }
}
