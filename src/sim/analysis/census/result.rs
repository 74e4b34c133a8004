//! What a census is asked, and what it finds.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::patch::Patch;
use super::species::Species;
use crate::world::{Area, Cell, Offset, Region, Size, Topology};

/// Which objects are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    World,
    /// Those whose box has its top left in the region. Unsettled cells count if they lie there.
    StartingIn(Region),
    /// Those whose box holds the cell or touches it, as far as its near surroundings show.
    Covering(Cell),
}

impl Scope {
    pub(super) fn includes(self, object: Region, topology: Topology) -> bool {
        match self {
            Self::World => true,
            Self::StartingIn(region) => region.contains(object.corner()),
            Self::Covering(cell) => topology.shows(Area::from(object).grown(1), cell),
        }
    }

    pub(super) fn counts_cells_of(self, tile: Region) -> bool {
        match self {
            Self::World => true,
            Self::StartingIn(region) => region.contains(tile.corner()),
            Self::Covering(_) => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Census {
    /// The place of the world's top left cell, from which all places here are counted.
    pub origin: Offset,
    /// The commonest first.
    pub entries: Vec<Entry>,
    pub unsettled_cells: u64,
    /// A cell in each part of the world that has a spaceship or anything unsettled, in reading order.
    pub active_places: Vec<Cell>,
    /// Whether the world was too busy for every place to be searched for long periods.
    pub is_cut_short: bool,
}

impl Census {
    pub fn objects(&self) -> u64 {
        self.entries.iter().map(|entry| entry.count).sum()
    }

    /// Every cell that was counted, in objects or not.
    pub fn cells(&self) -> u64 {
        self.unsettled_cells + self.entries.iter().map(|entry| entry.cells).sum::<u64>()
    }

    /// The top left of an object's box as `X,Y`, which on the plane counts from the plane's own 0,0.
    pub fn position(&self, place: Place) -> String {
        let Offset { x, y } = self.origin + place.corner().into();
        format!("{x},{y}")
    }

    pub fn entry(&self, apgcode: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.species.apgcode == apgcode)
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub species: Arc<Species>,
    pub count: u64,
    /// The cells of all of them.
    pub cells: u64,
    /// The first ones, in reading order.
    pub places: Vec<Place>,
}

/// Where one object is, and where it is going. There may be millions, so it is kept small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    y: u32,
    x: u32,
    size: [u8; 2],
    displacement: [i16; 2],
    cells: u16,
}

impl Place {
    pub(super) fn new(Region { x, y, size }: Region, displacement: Offset, cells: u32) -> Self {
        let displacement = [displacement.x, displacement.y].map(|cells| cells as i16);
        Self {
            y,
            x,
            size: [size.width, size.height].map(|side| side as u8),
            displacement,
            cells: cells as u16,
        }
    }

    pub fn corner(self) -> Cell {
        Cell { x: self.x, y: self.y }
    }

    /// Its box, which may reach over the edge of a torus.
    pub fn area(self) -> Area {
        Area {
            corner: self.corner().into(),
            size: Size::new(self.size[0].into(), self.size[1].into()),
        }
    }

    pub fn cells(self) -> u32 {
        self.cells.into()
    }

    /// How far it moves in one period.
    pub fn displacement(self) -> Offset {
        Offset { x: self.displacement[0].into(), y: self.displacement[1].into() }
    }
}

/// Keeps the first so many places, in whatever order they come.
pub(super) struct Places {
    most: usize,
    places: Vec<Place>,
    /// No later place is wanted.
    last: Option<Place>,
}

impl Places {
    pub fn first(most: usize) -> Self {
        Self { most, places: Vec::new(), last: None }
    }

    #[inline]
    pub fn add(&mut self, place: Place) {
        if self.last.is_none_or(|last| place < last) {
            self.places.push(place);
            if self.places.len() / 2 > self.most {
                self.last = Some(*self.places.select_nth_unstable(self.most).1);
                self.places.truncate(self.most);
            }
        }
    }

    pub fn into_sorted(mut self) -> Vec<Place> {
        self.places.sort_unstable();
        self.places.truncate(self.most);
        self.places.shrink_to_fit();
        self.places
    }
}

/// One cell for each square of the world in which there is something to see.
#[derive(Default)]
pub(super) struct ActivePlaces(BTreeMap<[u32; 2], Cell>);

impl ActivePlaces {
    const SQUARE: u32 = 128;
    const MOST: usize = 1 << 16;

    pub fn add(&mut self, cell: Cell) {
        let known = self.0.entry([cell.y, cell.x].map(|at| at / Self::SQUARE)).or_insert(cell);
        *known = std::cmp::min_by_key(*known, cell, |it| (it.y, it.x));
        if self.0.len() > Self::MOST {
            self.0.pop_last();
        }
    }

    /// `cells` has one layer, and its top left at `corner`.
    pub fn add_patch(&mut self, cells: &Patch, corner: Cell) {
        let mut is_new = vec![true; cells.stride()];
        for y in 0..cells.size().height {
            if (corner.y + y).is_multiple_of(Self::SQUARE) {
                is_new.fill(true);
            }
            for ((word, is_new), column) in cells.row(0, y).iter().zip(&mut is_new).zip(0..) {
                if *word != 0 && std::mem::take(is_new) {
                    self.add(Cell {
                        x: corner.x + 64 * column + word.trailing_zeros(),
                        y: corner.y + y,
                    });
                }
            }
        }
    }

    pub fn into_cells(self) -> impl Iterator<Item = Cell> {
        self.0.into_values()
    }
}
