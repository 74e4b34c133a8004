//! When each tile of a world in main memory was last stirred.

use crate::engine::sleep::{REACH, Stamp, tiles_in_reach};
use crate::world::{Region, Size};

/// With a halo of 16 cells on either side, a tile's row is one 128-bit number.
pub const TILE: Size = Size::new(96, 32);
/// Tiles that lie one below the other in a stack share their halos.
const STACK: usize = 8;
/// The height of a row of stacks.
pub const SHELF_ROWS: u32 = STACK as u32 * TILE.height;

const _: () = assert!(2 * REACH <= 128 - TILE.width);

pub struct Stamps {
    size: Size,
    columns: usize,
    /// In reading order.
    stacks: Vec<[Stamp; STACK]>,
    /// The latest stamp on each shelf.
    shelves: Vec<Stamp>,
}

impl Stamps {
    pub fn new(size: Size) -> Self {
        let columns = size.width.div_ceil(TILE.width) as usize;
        let shelves = size.height.div_ceil(SHELF_ROWS) as usize;
        Self {
            size,
            columns,
            stacks: vec![[0; STACK]; columns * shelves],
            shelves: vec![0; shelves],
        }
    }

    /// Stamps the tiles within reach of `changed`.
    pub fn stir(&mut self, changed: Region, stamp: Stamp) {
        for row in tiles_in_reach(changed.y..changed.bottom(), self.size.height, TILE.height) {
            let (shelf, place) = (row as usize / STACK, row as usize % STACK);
            self.shelves[shelf] = stamp;
            for column in tiles_in_reach(changed.x..changed.right(), self.size.width, TILE.width) {
                self.stacks[shelf * self.columns + column as usize][place] = stamp;
            }
        }
    }

    pub fn is_stirred(&self, cells: Region, since: Stamp) -> bool {
        let columns = (cells.x / TILE.width) as usize..cells.right().div_ceil(TILE.width) as usize;
        (cells.y / TILE.height..cells.bottom().div_ceil(TILE.height)).any(|row| {
            let (shelf, place) = (row as usize / STACK, row as usize % STACK);
            let stacks = &self.stacks[shelf * self.columns..][columns.clone()];
            self.shelves[shelf] >= since && stacks.iter().any(|stack| stack[place] >= since)
        })
    }

    /// The tiles stirred `since`, shelf by shelf. Those that touch within a stack come as one.
    pub fn stirred(&self, since: Stamp) -> impl Iterator<Item = Region> {
        let shelves = self.stacks.chunks_exact(self.columns).zip(&self.shelves).zip(0..);
        shelves.filter(move |&((_, &latest), _)| latest >= since).flat_map(
            move |((stacks, _), shelf)| {
                stacks.iter().zip(0..).flat_map(move |(stack, column)| {
                    let places = (0..STACK).map(|place| u32::from(stack[place] >= since) << place);
                    self.runs(column, shelf, places.sum())
                })
            },
        )
    }

    /// The cells of each run of set bits among a stack's `places`.
    fn runs(&self, column: u32, shelf: u32, mut places: u32) -> impl Iterator<Item = Region> {
        std::iter::from_fn(move || {
            let first = (places != 0).then(|| places.trailing_zeros())?;
            let count = (places >> first).trailing_ones();
            places &= !0 << (first + count);
            let (x, y) = (column * TILE.width, shelf * SHELF_ROWS + first * TILE.height);
            let (width, height) = (self.size.width - x, self.size.height - y);
            Some(Region {
                x,
                y,
                size: Size::new(width.min(TILE.width), height.min(count * TILE.height)),
            })
        })
    }
}
