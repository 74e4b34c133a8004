//! A quadtree that is measured as it is read, and expanded only into a world that has room for it.

use crate::world::{Artwork, Bitmap, Layer, Offset, Pattern, Region, Size, set_bits};

/// A square of `1 << level` cells a side. Quarters are in reading order.
#[derive(Clone, Copy, Debug)]
pub enum Square {
    /// Level 1.
    States([u8; 4]),
    /// Level 3: a byte a row, with the leftmost cell lowest.
    Picture([u8; 8]),
    /// Nodes are numbered from 1, and 0 stands for an empty one.
    Branch { level: u32, quarters: [u32; 4] },
}

#[derive(Clone, Copy, Debug)]
struct Node {
    square: Square,
    bounds: Option<Bounds>,
    highest_state: u8,
}

/// The first and the last cell that is not dead, along each axis.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    first: Offset,
    last: Offset,
}

#[derive(Debug, Default)]
pub struct Tree {
    /// The last is the root.
    nodes: Vec<Node>,
}

impl Square {
    /// Any place in a square of this level fits in an [`Offset`].
    const HIGHEST_LEVEL: u32 = 62;

    fn level(self) -> u32 {
        match self {
            Self::States(_) => 1,
            Self::Picture(_) => 3,
            Self::Branch { level, .. } => level,
        }
    }

    /// Where each quarter starts, if the square starts at `corner`.
    fn corners(self, corner: Offset) -> [Offset; 4] {
        let half = 1 << (self.level() - 1);
        [(0, 0), (half, 0), (0, half), (half, half)].map(|(x, y)| moved(corner, Offset { x, y }))
    }
}

fn moved(place: Offset, by: Offset) -> Offset {
    Offset { x: place.x + by.x, y: place.y + by.y }
}

impl Bounds {
    fn union(self, other: Self) -> Self {
        Self {
            first: Offset {
                x: self.first.x.min(other.first.x),
                y: self.first.y.min(other.first.y),
            },
            last: Offset { x: self.last.x.max(other.last.x), y: self.last.y.max(other.last.y) },
        }
    }

    fn size(self) -> Option<Size> {
        let Self { first, last } = self;
        Size::checked(last.x.abs_diff(first.x) + 1, last.y.abs_diff(first.y) + 1).ok()
    }
}

impl Tree {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
    }

    pub fn add(&mut self, square: Square) -> Result<(), String> {
        let mut node = Node { square, bounds: None, highest_state: 1 };
        let mut include = |first, last, state: u8| {
            node.bounds =
                node.bounds.into_iter().chain([Bounds { first, last }]).reduce(Bounds::union);
            node.highest_state = node.highest_state.max(state);
        };
        match square {
            Square::States(states) => {
                let cells = square.corners(Offset::default()).into_iter().zip(states);
                cells
                    .filter(|&(_, state)| state != 0)
                    .for_each(|(at, state)| include(at, at, state));
            }
            Square::Picture(rows) => {
                for (row, y) in rows.into_iter().zip(0..).filter(|&(row, _)| row != 0) {
                    let at = |x: u32| Offset { x: x.into(), y };
                    include(at(row.trailing_zeros()), at(row.ilog2()), 1);
                }
            }
            Square::Branch { level: level @ 2..=Square::HIGHEST_LEVEL, quarters } => {
                for (corner, number) in square.corners(Offset::default()).into_iter().zip(quarters)
                {
                    if let Some(quarter) = self.quarter(number, level)?
                        && let Some(Bounds { first, last }) = quarter.bounds
                    {
                        include(moved(first, corner), moved(last, corner), quarter.highest_state);
                    }
                }
            }
            Square::Branch { level, .. } => {
                let most = Square::HIGHEST_LEVEL;
                return Err(format!(
                    "a node's level must be from 1 to the limit of {most}, not {level}"
                ));
            }
        }
        self.nodes.push(node);
        Ok(())
    }

    /// The nodes, apart from the root, that are not part of any other.
    pub fn loose_nodes(&self) -> usize {
        let mut is_used = vec![false; self.nodes.len() + 1];
        for node in &self.nodes {
            if let Square::Branch { quarters, .. } = node.square {
                quarters.into_iter().for_each(|number| is_used[number as usize] = true);
            }
        }
        is_used[1..].iter().rev().skip(1).filter(|&&is_used| !is_used).count()
    }

    fn quarter(&self, number: u32, parent_level: u32) -> Result<Option<&Node>, String> {
        let Some(index) = number.checked_sub(1) else { return Ok(None) };
        match self.nodes.get(index as usize) {
            None => Err(format!("node {number} is used before it is defined")),
            Some(node) if node.square.level() + 1 == parent_level => Ok(Some(node)),
            Some(node) => Err(format!(
                "node {number} has level {}, so it cannot be a quarter of level {parent_level}",
                node.square.level()
            )),
        }
    }

    /// `None` if no world is large enough for it.
    pub fn into_pattern(self) -> Option<Pattern> {
        let Some(&Node { square, bounds: Some(bounds), .. }) = self.nodes.last() else {
            return Some(Pattern::new(self, Size::default(), None));
        };
        let half = 1 << (square.level() - 1);
        let position = moved(bounds.first, Offset { x: -half, y: 1 - half });
        Some(Pattern::new(self, bounds.size()?, Some(position)))
    }

    /// Draws the part of `node` that `canvas` covers. `corner` is counted from the canvas's.
    fn draw(&self, node: &Node, corner: Offset, layer: Layer, canvas: &mut Canvas) {
        let Some(Bounds { first, last }) = node.bounds else { return };
        if corner.y + last.y < 0 || corner.y + first.y >= canvas.size.height.into() {
            return;
        }
        match node.square {
            Square::States(states) => {
                for (at, state) in node.square.corners(corner).into_iter().zip(states) {
                    canvas.set(at, layer.bit_of(state).into());
                }
            }
            Square::Picture(rows) if layer == Layer::Cells => {
                for (bits, y) in rows.into_iter().zip(corner.y..) {
                    canvas.set(Offset { y, ..corner }, bits);
                }
            }
            Square::Picture(_) => {}
            Square::Branch { quarters, .. } => {
                for (corner, number) in node.square.corners(corner).into_iter().zip(quarters) {
                    if let Some(index) = number.checked_sub(1) {
                        self.draw(&self.nodes[index as usize], corner, layer, canvas);
                    }
                }
            }
        }
    }
}

/// Rows that take no memory until a cell is set in them.
struct Canvas {
    size: Size,
    bitmap: Option<Bitmap>,
}

impl Canvas {
    fn set(&mut self, at: Offset, bits: u8) {
        if bits != 0 && (0..self.size.height.into()).contains(&at.y) {
            let bitmap = self.bitmap.get_or_insert_with(|| Bitmap::new(self.size));
            set_bits(bitmap.row_mut(at.y as u32), at.x, bits.into());
        }
    }
}

/// The pattern's box is that of the root's cells.
impl Artwork for Tree {
    fn has_floor(&self) -> bool {
        false
    }

    fn highest_state(&self) -> u8 {
        self.nodes.last().map_or(1, |root| root.highest_state)
    }

    fn content(&self) -> Option<Region> {
        Some(self.nodes.last()?.bounds?.size()?.region())
    }

    fn rows(&self, layer: Layer, rows: Region, offset: Offset) -> Option<Bitmap> {
        let root = self.nodes.last().filter(|_| layer != Layer::Seats)?;
        let first = root.bounds?.first;
        let corner = Offset { x: offset.x - first.x, y: offset.y - first.y - i64::from(rows.y) };
        let mut canvas = Canvas { size: rows.size, bitmap: None };
        self.draw(root, corner, layer, &mut canvas);
        canvas.bitmap
    }
}
