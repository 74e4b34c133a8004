//! When each tile of a world in main memory was last marked dirty.

use crate::engine::route::Route;
use crate::engine::sleep::{Stamp, reach};
use crate::world::{Region, Size, Spec, Topology};

/// With a halo of 16 cells on either side, a tile's row is one 128-bit number.
pub const TILE: Size = Size::new(96, 32);
/// Tiles that lie one below the other in a stack share their halos.
const STACK: usize = 8;
/// The height of a row of stacks.
pub const SHELF_ROWS: u32 = STACK as u32 * TILE.height;

pub struct Stamps {
    size: Size,
    topology: Topology,
    reach: u32,
    columns: usize,
    /// In reading order.
    stacks: Vec<[Stamp; STACK]>,
    /// The latest stamp on each shelf.
    shelves: Vec<Stamp>,
}

impl Stamps {
    pub fn new(spec: Spec) -> Self {
        let size = spec.size;
        let columns = size.width.div_ceil(TILE.width) as usize;
        let shelves = size.height.div_ceil(SHELF_ROWS) as usize;
        Self {
            size,
            topology: spec.topology(),
            reach: reach(spec, Route::on_cpu(spec)),
            columns,
            stacks: vec![[0; STACK]; columns * shelves],
            shelves: vec![0; shelves],
        }
    }

    /// Stamps the tiles within reach of `changed`.
    pub fn mark_dirty(&mut self, changed: Region, stamp: Stamp) {
        let Topology { across, down, .. } = self.topology;
        for row in down.tiles_near(changed.y..changed.bottom(), self.reach, TILE.height) {
            let (shelf, place) = (row as usize / STACK, row as usize % STACK);
            self.shelves[shelf] = stamp;
            for column in across.tiles_near(changed.x..changed.right(), self.reach, TILE.width) {
                self.stacks[shelf * self.columns + column as usize][place] = stamp;
            }
        }
    }

    pub fn is_dirty(&self, cells: Region, since: Stamp) -> bool {
        let columns = (cells.x / TILE.width) as usize..cells.right().div_ceil(TILE.width) as usize;
        (cells.y / TILE.height..cells.bottom().div_ceil(TILE.height)).any(|row| {
            let (shelf, place) = (row as usize / STACK, row as usize % STACK);
            let stacks = &self.stacks[shelf * self.columns..][columns.clone()];
            self.shelves[shelf] >= since && stacks.iter().any(|stack| stack[place] >= since)
        })
    }

    /// The tiles marked dirty `since`, shelf by shelf. Those that touch within a stack come as one.
    pub fn dirty_tiles(&self, since: Stamp) -> impl Iterator<Item = Region> {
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
