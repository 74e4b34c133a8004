//! The shape of a transposed tile.

/// The dimensions of a tile, halo included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileExtent {
    /// The width in 32-cell words: a whole number of vectors.
    pub words: usize,
    /// The height divided by 32: a multiple of `plane::GROUP`.
    pub depth: usize,
    /// The width of each slab in words: a whole number of vectors that divides `words`.
    pub slab_words: usize,
    /// Whether the left and right sides are joined. Otherwise the cells beyond them are dead.
    pub wraps_across: bool,
    /// The same for the top and bottom.
    pub wraps_down: bool,
}

impl TileExtent {
    /// Whether a tile of some `layers` fits in a small L2 cache.
    pub(crate) fn is_cached(self, layers: usize) -> bool {
        32 * 4 * self.words * self.depth * layers <= 256 << 10
    }
}
