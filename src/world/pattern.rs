//! Cells that have been read from a file, and where they go in a world.

use std::fmt::Debug;

use super::{Bitmap, Layer, Offset, Region, Size};

/// A pattern's cells, in whatever compact form suits its file. They are unpacked a few rows at a
/// time, once there is a world to hold them.
pub trait Artwork: Debug + Send + Sync {
    /// Whether there is a [`Layer::Seats`].
    fn has_floor(&self) -> bool;

    /// No cell is in a higher state. It is 1 unless some are dying.
    fn highest_state(&self) -> u8;

    /// The smallest region around everything that is set, which must lie inside a world.
    fn content(&self) -> Option<Region>;

    /// Whole rows of a world in which the pattern lies at `offset`. `None` stands for clear ones.
    fn rows(&self, layer: Layer, rows: Region, offset: Offset) -> Option<Bitmap>;
}

#[derive(Debug)]
pub struct Pattern {
    pub outline: Outline,
    pub artwork: Box<dyn Artwork>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern needs a world of at least {needed}, and this one is {world}")]
pub struct DoesNotFit {
    needed: Size,
    world: Size,
}

impl Pattern {
    /// A `size` that does not hold the cells gives way to the smallest that does.
    pub fn new(artwork: impl Artwork + 'static, size: Size, position: Option<Offset>) -> Self {
        let content = artwork.content();
        let extent = content.map_or(Size::default(), |all| Size::new(all.right(), all.bottom()));
        let size = if size.holds(extent) { size } else { extent };
        Self { outline: Outline { size, position, content }, artwork: Box::new(artwork) }
    }

    /// The world to use when nobody names one: a layout's own, or room for a pattern to grow.
    pub fn natural_world(&self) -> Size {
        let roomy = |side: u32| (side + 1024).next_multiple_of(128).min(Size::MAX_SIDE);
        let size = self.outline.size;
        if self.artwork.has_floor() {
            size
        } else {
            Size::new(roomy(size.width), roomy(size.height))
        }
    }
}

/// All that placing a pattern depends on.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    /// The box that the file describes, dead margins included.
    pub size: Size,
    /// The box's top left from the world's centre, if the file gives one.
    pub position: Option<Offset>,
    pub content: Option<Region>,
}

impl Outline {
    /// Where the box's top left goes in `world`. Only empty margins may hang over the edges.
    pub fn place(&self, world: Size) -> Result<Offset, DoesNotFit> {
        let Some(content) = self.content else {
            return Ok(Offset::default());
        };
        let centre = world.centre();
        let centred = |region: Region| Offset {
            x: centre.x - region.size.centre().x - i64::from(region.x),
            y: centre.y - region.size.centre().y - i64::from(region.y),
        };
        let given = self.position.map(|at| Offset {
            x: at.x.saturating_add(centre.x),
            y: at.y.saturating_add(centre.y),
        });
        let inside = |at: &Offset| {
            (-i64::from(content.x)..=i64::from(world.width) - i64::from(content.right()))
                .contains(&at.x)
                && (-i64::from(content.y)..=i64::from(world.height) - i64::from(content.bottom()))
                    .contains(&at.y)
        };
        given
            .into_iter()
            .chain([centred(self.size.region()), centred(content)])
            .find(inside)
            .ok_or(DoesNotFit { needed: content.size, world })
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn bar(columns: Range<u32>, size: Size, position: Option<Offset>) -> Outline {
        let content = Region { x: columns.start, y: 0, size: Size::new(columns.len() as u32, 1) };
        Outline { size, position, content: Some(content) }
    }

    #[test]
    fn a_position_is_kept_only_if_the_cells_then_fit() {
        let place =
            |x| bar(0..3, Size::new(3, 1), Some(Offset { x, y: 0 })).place(Size::new(10, 8));
        assert_eq!(place(2), Ok(Offset { x: 7, y: 4 }));
        assert_eq!(place(3), Ok(Offset { x: 4, y: 4 }));
        assert_eq!(place(i64::MAX), Ok(Offset { x: 4, y: 4 }));
    }

    #[test]
    fn margins_may_hang_over_but_cells_may_not() {
        let pattern = bar(90..94, Size::new(100, 1), None);
        assert_eq!(pattern.place(Size::new(4, 1)), Ok(Offset { x: -90, y: 0 }));
        assert_eq!(pattern.place(Size::new(3, 1)).unwrap_err().needed, Size::new(4, 1));
    }
}
