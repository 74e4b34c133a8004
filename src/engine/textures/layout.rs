//! How a world is cut into textures.
//!
//! A band is a run of whole rows. If there are several, each also stores a margin of its
//! neighbours' rows, so a kernel only ever needs one band. A band too wide for a texture is cut
//! into folds, which lie one below the other in that texture. So do the layers of a state.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::device::{Bytes, Capacity};
use crate::engine::{EngineError, Result};
use crate::world::{Cell, Region, Size};

pub const TEXEL_CELLS: u32 = 128;
pub const TEXEL_BYTES: u32 = 16;

/// Bands begin at multiples of this, so no strip of the line-of-sight kernels spans two.
pub const STRIP_ROWS: u32 = 32;

/// The width of a texture of line-of-sight entries, which every adapter allows.
pub const ENTRIES_PER_ROW: u32 = 8192;

/// `Band` of `shaders/shared/band.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Band {
    pub world_width: u32,
    world_height: u32,
    pub columns: u32,
    fold_columns: u32,
    pub top: u32,
    pub rows: u32,
    pub margin: u32,
    stored_rows: u32,
    layer_rows: u32,
    padding: [u32; 3],
}

/// Texels that are one rectangle both in the world and in a band's texture.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    /// Counted in texels across, and in rows down.
    pub in_world: Cell,
    pub in_texture: Region,
}

impl Band {
    pub fn world(self) -> Size {
        Size::new(self.world_width, self.world_height)
    }

    pub fn bottom(self) -> u32 {
        self.top + self.rows
    }

    pub fn texture_size(self, layers: u32) -> Size {
        Size::new(self.fold_columns, layers * self.layer_rows)
    }

    /// The first column of each fold.
    pub fn fold_starts(self) -> impl Iterator<Item = u32> {
        (0..self.columns).step_by(self.fold_columns as usize)
    }

    /// The same stored rows, margins counted, in each fold of each layer.
    pub fn stored(self, rows: Range<u32>, layers: u32) -> impl Iterator<Item = Region> {
        let size = Size::new(self.fold_columns, rows.len() as u32);
        (0..layers * self.fold_starts().count() as u32).map(move |fold| Region {
            x: 0,
            y: fold * self.stored_rows + rows.start,
            size,
        })
    }

    /// Where this band keeps its share of some cells of a layer.
    pub fn patches(self, layer: u32, cells: Region) -> impl Iterator<Item = Patch> {
        let (top, bottom) = (cells.y.max(self.top), cells.bottom().min(self.bottom()));
        self.fold_starts().zip(0..).filter_map(move |(start, fold)| {
            let left = (cells.x / TEXEL_CELLS).max(start);
            let right = cells.right().div_ceil(TEXEL_CELLS).min(start + self.fold_columns);
            (left < right && top < bottom).then(|| Patch {
                in_world: Cell { x: left, y: top },
                in_texture: Region {
                    x: left - start,
                    y: layer * self.layer_rows + fold * self.stored_rows + self.margin + top
                        - self.top,
                    size: Size::new(right - left, bottom - top),
                },
            })
        })
    }
}

/// The bands of a world, top to bottom.
/// Each has room for `margin` of its neighbours' rows on either side.
pub fn bands(size: Size, layers: u32, margin: u32, capacity: Capacity) -> Result<Vec<Band>> {
    let columns = size.width.div_ceil(TEXEL_CELLS);
    let folds = columns.div_ceil(capacity.texture_width);
    let fold_columns = columns.div_ceil(folds);
    let row_bytes = u64::from(layers * folds * fold_columns * TEXEL_BYTES);
    let most_stored = u64::from(capacity.texture_height / folds / layers)
        .min(capacity.texture_bytes / row_bytes) as u32;
    let band = |top, rows, margin| Band {
        world_width: size.width,
        world_height: size.height,
        columns,
        fold_columns,
        top,
        rows,
        margin,
        stored_rows: rows + 2 * margin,
        layer_rows: folds * (rows + 2 * margin),
        padding: [0; 3],
    };
    if size.height <= most_stored {
        return Ok(vec![band(0, size.height, 0)]);
    }

    let most_rows = most_stored.saturating_sub(2 * margin) / STRIP_ROWS * STRIP_ROWS;
    if most_rows == 0 {
        return Err(EngineError::PastTextureLimit {
            size,
            limit: capacity.texture_height,
            purpose: "its rows",
        });
    }
    let rows = size.height.div_ceil(size.height.div_ceil(most_rows)).next_multiple_of(STRIP_ROWS);
    let tops = (0..size.height).step_by(rows as usize);
    Ok(tops.map(|top| band(top, rows.min(size.height - top), margin)).collect())
}

/// The memory for a texture of `rgba32uint` texels. Drivers pad rows to at least four of them.
pub fn texture_bytes(size: Size) -> Bytes {
    Bytes(Size::new(size.width.next_multiple_of(4), size.height).area() * u64::from(TEXEL_BYTES))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn bands_cover_the_world_within_the_limits(
            width in 1..=Size::MAX_SIDE,
            height in prop_oneof![1..2000u32, 1..=Size::MAX_SIDE],
            layers in 1..=5u32,
            side in prop::sample::select(vec![8192, 16384, 32768]),
        ) {
            let capacity = Capacity { texture_width: side, texture_height: side, texture_bytes: 1 << 30, smallest_skipping: 0, most_awake: 1.0 };
            let mut next_row = 0;
            for band in bands(Size::new(width, height), layers, 24, capacity).unwrap() {
                prop_assert_eq!(band.top, next_row);
                prop_assert!(band.top % STRIP_ROWS == 0);
                prop_assert!(Size::new(side, side).holds(band.texture_size(layers)));
                prop_assert!(band.texture_size(layers).area() * 16 <= capacity.texture_bytes);
                next_row = band.bottom();
            }
            prop_assert_eq!(next_row, height);
        }
    }
}
