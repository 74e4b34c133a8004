//! Keeps the cells of traced groups from being counted again.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::groups::Groups;
use super::patch::{Patch, Placed};
use super::tiles;
use crate::world::{Bitmap, Cell, Offset, Size, Spec};

/// The cells of the groups that are counted, in squares of the world. Only squares with some take memory.
#[derive(Default)]
pub struct Claimed(FxHashMap<Cell, Bitmap>);

/// Drops the groups that are part of a larger one, or were found twice.
pub fn claim(groups: &mut Groups, spec: Spec) -> Claimed {
    let mut claimed = Claimed::default();
    groups.found.sort_by_cached_key(|group| std::cmp::Reverse(group.shape.patch.population()));
    groups.found.retain(|group| {
        let cells = || group.shape.cells().filter_map(|cell| spec.topology().resolve(cell.place));
        let is_new = !cells().any(|cell| claimed.has(cell));
        cells().filter(|_| is_new).for_each(|cell| claimed.add(cell));
        is_new
    });
    claimed
}

impl Claimed {
    const SIDE: u32 = 128;

    /// The corner of a cell's square, and its place there.
    fn locate(cell: Cell) -> [Cell; 2] {
        let within = Cell { x: cell.x % Self::SIDE, y: cell.y % Self::SIDE };
        [Cell { x: cell.x - within.x, y: cell.y - within.y }, within]
    }

    fn has(&self, cell: Cell) -> bool {
        let [corner, within] = Self::locate(cell);
        self.0.get(&corner).is_some_and(|square| square.get(within))
    }

    fn add(&mut self, cell: Cell) {
        let [corner, within] = Self::locate(cell);
        let blank = || Bitmap::new(Size::new(Self::SIDE, Self::SIDE));
        self.0.entry(corner).or_insert_with(blank).set(within, true);
    }

    pub fn remove_from(&self, tile: &mut Placed, spec: Spec) {
        if self.0.is_empty() {
            return;
        }
        let mut mask = Patch::new(tile.patch.size(), 1);
        let Ok(()) = tiles::fill(&mut mask, 0, spec.topology(), tile.area(), |region| {
            let (mut cells, [first, _]) =
                (Patch::new(region.size, 1), Self::locate(region.corner()));
            for y in (first.y..region.bottom()).step_by(Self::SIDE as usize) {
                for corner in
                    (first.x..region.right()).step_by(Self::SIDE as usize).map(|x| Cell { x, y })
                {
                    let place = Offset::from(corner) - region.corner().into();
                    self.0
                        .get(&corner)
                        .into_iter()
                        .for_each(|square| cells.add_bitmap(0, square, place));
                }
            }
            Ok::<_, Infallible>(cells.to_bitmap(0))
        });
        tile.patch.combine(&mask, |cells, claimed| cells & !claimed);
    }
}
