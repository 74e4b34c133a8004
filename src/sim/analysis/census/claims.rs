//! Keeps the cells of traced groups from being counted again.

use rustc_hash::FxHashMap;

use super::groups::Groups;
use super::patch::Placed;
use super::seams::{Crossing, Seams};
use crate::world::{Bitmap, Cell, Size, Spec};

/// The cells of the groups that are counted, in squares of the world. Only squares with some take memory.
#[derive(Default)]
pub struct Claimed(FxHashMap<Cell, Bitmap>);

/// Drops the groups that are part of a larger one, or were found twice, or only seem to be there.
pub fn claim(groups: &mut Groups, spec: Spec, seams: Seams) -> Claimed {
    let mut claimed = Claimed::default();
    groups.found.sort_by_cached_key(|group| std::cmp::Reverse(group.shape.patch.population()));
    groups.found.retain(|group| {
        let cells = || group.shape.cells().filter_map(|cell| spec.topology().resolve(cell.place));
        let crossing =
            seams.crossing(group.shape.area(), group.shape.cells().map(|cell| cell.place));
        let is_new = crossing != Crossing::Unsound && !cells().any(|cell| claimed.has(cell));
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
        for image in spec.topology().images_in(tile.area()) {
            let region = image.in_world;
            let [first, _] = Self::locate(region.corner());
            let starts = |from: u32, to: u32| (from..to).step_by(Self::SIDE as usize);
            let corners = starts(first.y, region.bottom())
                .flat_map(|y| starts(first.x, region.right()).map(move |x| Cell { x, y }));
            for (corner, square) in corners.filter_map(|it| Some((it, self.0.get(&it)?))) {
                let cells = (0..Self::SIDE).flat_map(|y| {
                    let columns = square.runs(y).flatten();
                    columns.map(move |x| Cell { x: corner.x + x, y: corner.y + y })
                });
                for cell in cells.filter(|&cell| region.contains(cell)) {
                    tile.patch.kill(image.place_of(cell));
                }
            }
        }
    }
}
