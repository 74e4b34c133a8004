//! Square blocks of cells: the unit in which a zoomed-out picture is counted.

use super::{Bitmap, Cell, Region, Size};

/// A rectangle of blocks that may run over the world's right and bottom edges and go on from the
/// other side. The blocks along those edges are cut short unless the world is a whole number of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// Blocks are `1 << level` cells a side.
    pub level: u32,
    /// The top left block, counted in blocks.
    pub first: Cell,
    /// How many there are, which is no more than the world has.
    pub count: Size,
}

/// Blocks that lie side by side in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockPiece {
    pub cells: Region,
    /// The first block's place among all the blocks, in reading order.
    pub start: u32,
}

impl Blocks {
    pub fn whole(world: Size, level: u32) -> Self {
        let count = Size::new(world.width.div_ceil(1 << level), world.height.div_ceil(1 << level));
        Self { level, first: Cell { x: 0, y: 0 }, count }
    }

    /// Whether every block of `other` is one of these.
    pub fn covers(self, other: Self, world: Size) -> bool {
        let all = Self::whole(world, self.level).count;
        let along = |first: u32, count: u32, other_first: u32, other_count: u32, all: u32| {
            count == all || (other_first + all - first) % all + other_count <= count
        };
        self.level == other.level
            && along(self.first.x, self.count.width, other.first.x, other.count.width, all.width)
            && along(self.first.y, self.count.height, other.first.y, other.count.height, all.height)
    }

    /// The number of set cells of `world` in each block, in reading order.
    pub fn tally(self, world: &Bitmap) -> Vec<u32> {
        let mut counts = vec![0; self.count.area() as usize];
        let side = 1u32 << self.level;
        for BlockPiece { cells, start } in self.pieces(world.size()) {
            let across = cells.size.width.div_ceil(side) as usize;
            for y in cells.y..cells.bottom() {
                let first = start + ((y - cells.y) >> self.level) * self.count.width;
                let (counts, row) = (&mut counts[first as usize..][..across], world.row(y));
                if side >= 32 {
                    for (count, words) in counts
                        .iter_mut()
                        .zip(row[cells.x as usize / 32..].chunks(side as usize / 32))
                    {
                        *count += words.iter().map(|word| word.count_ones()).sum::<u32>();
                    }
                } else {
                    for (count, x) in counts.iter_mut().zip((cells.x..).step_by(side as usize)) {
                        *count +=
                            (row[x as usize / 32] >> (x % 32) & ((1 << side) - 1)).count_ones();
                    }
                }
            }
        }
        counts
    }

    /// Up to four pieces, cut along the world's edges.
    pub fn pieces(self, world: Size) -> Vec<BlockPiece> {
        let all = Self::whole(world, self.level).count;
        let cut = |first: u32, count: u32, all: u32, length: u32| {
            let before_edge = count.min(all - first);
            [(0, first..first + before_edge), (before_edge, 0..count - before_edge)]
                .into_iter()
                .filter(|(_, blocks)| !blocks.is_empty())
                .map(move |(skipped, blocks)| {
                    (skipped, blocks.start << self.level..length.min(blocks.end << self.level))
                })
        };
        let mut pieces = Vec::new();
        for (above, rows) in cut(self.first.y, self.count.height, all.height, world.height) {
            for (left, columns) in cut(self.first.x, self.count.width, all.width, world.width) {
                let size = Size::new(columns.len() as u32, rows.len() as u32);
                let cells = Region { x: columns.start, y: rows.start, size };
                pieces.push(BlockPiece { cells, start: above * self.count.width + left });
            }
        }
        pieces
    }
}
