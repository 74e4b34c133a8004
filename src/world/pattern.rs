//! Cells that have been read from a file, and where they go in a world.

use std::ops::Range;

use super::{Bitmap, Layer, Offset, Region, Size};

/// Set cells, in memory that follows the file's length and not the area that it describes.
#[derive(Clone, Debug, Default)]
pub struct SparseCells {
    spans: Vec<Span>,
    bounds: Option<Region>,
}

/// `repeat` equal words in a row, starting at word `first`.
#[derive(Clone, Copy, Debug)]
struct Span {
    y: u32,
    first: u32,
    repeat: u32,
    bits: u32,
}

impl SparseCells {
    /// Sets a stretch of row `y`. Stretches must arrive in reading order.
    pub fn push(&mut self, y: u32, columns: Range<u32>) {
        if columns.is_empty() {
            return;
        }
        let stretch = Region { x: columns.start, y, size: Size::new(columns.len() as u32, 1) };
        self.bounds = Some(self.bounds.map_or(stretch, |bounds| bounds.union(stretch)));
        let mut x = columns.start;
        while x < columns.end {
            let left = columns.end - x;
            let length = left.min(32 - x % 32);
            let repeat = if length == 32 { left / 32 } else { 1 };
            let span = Span { y, first: x / 32, repeat, bits: !0 >> (32 - length) << (x % 32) };
            match self.spans.last_mut() {
                Some(last) if last.y == y && last.first == span.first => last.bits |= span.bits,
                _ => self.spans.push(span),
            }
            x += length * repeat;
        }
    }

    /// The smallest region around the set cells.
    pub fn bounds(&self) -> Option<Region> {
        self.bounds
    }

    /// Whole rows of a world in which these cells lie at `offset`, or `None` if they are empty.
    pub fn rows(&self, rows: Region, offset: Offset) -> Option<Bitmap> {
        let above =
            |y: u32| self.spans.partition_point(|span| i64::from(span.y) + offset.y < i64::from(y));
        let spans = &self.spans[above(rows.y)..above(rows.bottom())];
        if spans.is_empty() {
            return None;
        }
        let mut bitmap = Bitmap::new(rows.size);
        for span in spans {
            let row = bitmap.row_mut((i64::from(span.y) + offset.y) as u32 - rows.y);
            let shifted = u64::from(span.bits) << offset.x.rem_euclid(32);
            for word in span.first..span.first + span.repeat {
                let low = i64::from(word) + offset.x.div_euclid(32);
                for (index, bits) in [(low, shifted as u32), (low + 1, (shifted >> 32) as u32)] {
                    if bits != 0 {
                        row[index as usize] |= bits;
                    }
                }
            }
        }
        Some(bitmap)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// The box that the file describes, dead margins included.
    pub size: Size,
    /// The box's top left from the world's centre, if the file gives one.
    pub position: Option<Offset>,
    pub cells: SparseCells,
    /// Only a seat layout has these.
    pub seats: Option<SparseCells>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern needs a world of at least {needed}, and this one is {world}")]
pub struct DoesNotFit {
    needed: Size,
    world: Size,
}

impl Pattern {
    pub fn layer(&self, layer: Layer) -> Option<&SparseCells> {
        match layer {
            Layer::Cells => Some(&self.cells),
            Layer::Seats => self.seats.as_ref(),
            Layer::Dying(_) => None,
        }
    }

    /// The part of the box that must lie inside a world.
    pub fn content(&self) -> Option<Region> {
        self.seats.as_ref().unwrap_or(&self.cells).bounds()
    }

    /// The world to use when nobody names one: a layout's own, or room for a pattern to grow.
    pub fn natural_world(&self) -> Size {
        let roomy = |side: u32| (side + 1024).next_multiple_of(128).min(Size::MAX_SIDE);
        match self.seats {
            Some(_) => self.size,
            None => Size::new(roomy(self.size.width), roomy(self.size.height)),
        }
    }

    pub fn place(&self, world: Size) -> Result<Offset, DoesNotFit> {
        Outline { size: self.size, position: self.position, content: self.content() }.place(world)
    }
}

/// All that placing a pattern depends on.
pub struct Outline {
    pub size: Size,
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
    use super::*;

    fn bar(columns: Range<u32>, size: Size, position: Option<Offset>) -> Pattern {
        let mut cells = SparseCells::default();
        cells.push(0, columns);
        Pattern { size, position, cells, seats: None }
    }

    #[test]
    fn stretches_land_where_they_are_put() {
        for (columns, shift) in [(0..1, 0), (5..200, 27), (40..64, -40), (31..97, -3), (0..256, 0)]
        {
            let pattern = bar(columns.clone(), Size::new(256, 1), None);
            let rows =
                pattern.cells.rows(Size::new(256, 3).region(), Offset { x: shift, y: 2 }).unwrap();
            let moved = |x: u32| (i64::from(x) + shift) as u32;
            assert!(rows.runs(2).flatten().eq(columns.clone().map(moved)));
            assert_eq!(rows.count(), columns.len() as u64);
        }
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
