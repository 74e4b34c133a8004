//! Counts the objects in tiles, one cluster at a time.

use super::classifier::{Classifier, Object};
use super::cluster::{Cluster, INTERACTING, Scan};
use super::evolution::{LONGEST_SIDE, is_small_enough};
use super::patch::{Patch, Placed};
use super::result::{ActivePlaces, Place, Places, Scope};
use super::seams::{Crossing, Seams};
use super::tiles::{self, Scratch};
use super::trace::Periodic;
use crate::world::{Area, Offset, Region, Size, Topology};

/// With this much around a tile, any cluster that is small enough shows whole.
pub const MARGIN: u32 = LONGEST_SIDE + 6;

/// The work of one thread.
pub struct Counter<'a> {
    pub classifier: Classifier<'a>,
    pub totals: Totals,
    /// The one in hand, with its margin.
    pub tile: Placed,
    pub scratch: Scratch,
    cluster: Cluster,
    shape: Patch,
}

pub struct Totals {
    seams: Seams,
    scope: Scope,
    most_places: usize,
    /// By the classifier's numbers for species.
    pub species: Vec<Total>,
    pub unsettled_cells: u64,
    pub active: ActivePlaces,
}

pub struct Total {
    pub count: u64,
    pub cells: u64,
    pub places: Places,
}

impl Totals {
    /// `origin` is the place in the world that the object's own is counted from.
    #[inline]
    fn add(&mut self, object: &Object, origin: Offset) {
        let area = object.area.moved(origin);
        let Some((region, step)) = self.seams.in_world(area, object.motion.displacement) else {
            return;
        };
        if !self.scope.includes(region, self.seams.topology) {
            return;
        }
        while self.species.len() <= object.species {
            self.species.push(Total {
                count: 0,
                cells: 0,
                places: Places::first(self.most_places),
            });
        }
        let total = &mut self.species[object.species];
        total.count += 1;
        total.cells += u64::from(object.cells);
        total.places.add(Place::new(region, step, object.cells));
        if object.motion.is_moving() {
            self.active.add(region.corner());
        }
    }

    fn add_unsettled(&mut self, places: impl Iterator<Item = Offset>) {
        for cell in places.filter_map(|place| self.seams.topology.resolve(place)) {
            if self.scope.counts_cells_of(Region::at(cell, Size::new(1, 1))) {
                self.unsettled_cells += 1;
                self.active.add(cell);
            }
        }
    }
}

impl<'a> Counter<'a> {
    pub fn new(classifier: Classifier<'a>, seams: Seams, scope: Scope, most_places: usize) -> Self {
        let (species, active) = (Vec::new(), ActivePlaces::default());
        let totals = Totals { seams, scope, most_places, species, unsettled_cells: 0, active };
        let (tile, scratch, cluster, shape) = Default::default();
        Self { classifier, totals, tile, scratch, cluster, shape }
    }

    pub fn count_group(&mut self, Periodic { shape, motion }: &Periodic) {
        for object in self.classifier.objects_in(shape, *motion) {
            self.totals.add(&object, Offset::default());
        }
    }

    /// Counts the clusters whose first cell is in `core`, and the unsettled cells that lie there.
    ///
    /// Clusters are told apart by the cells of two generations, so that nothing of period 2 is cut up.
    pub fn count_tile(&mut self, core: Region) {
        let Self { classifier, totals, tile, scratch, cluster, shape } = self;
        let Scratch { unvisited, marked: unsettled, .. } = scratch;
        classifier.evolution.step(0, &tile.patch, unvisited);
        unvisited.flatten();
        unvisited.add_occupied(&tile.patch);
        unsettled.reset(tile.patch.size(), 1);
        let own = tiles::within(core, tile);
        let mut scan = Scan::of(own);
        while let Some(first) = scan.first_in(unvisited) {
            cluster.gather::<INTERACTING>(unvisited, first);
            let bounds = cluster.bounds();
            let crossing = is_small_enough(bounds.size).then(|| {
                let places = cluster.places().map(|place| tile.corner + place);
                totals.seams.crossing(Area::from(bounds).moved(tile.corner), places)
            });
            if crossing.is_none_or(|it| it == Crossing::Unsound) {
                cluster.add_to(unsettled);
                continue;
            }
            cluster.cut_out(&tile.patch, bounds, shape);
            let (contents, corner) = (classifier.classify(shape), Offset::from(bounds.corner()));
            let is_own = own.union(bounds) == own
                || starts_in(cluster, tile.corner, core, totals.seams.topology);
            match &contents.unsettled {
                Some(rest) if crossing == Some(Crossing::None) => {
                    unsettled.add_cells(&rest.patch, corner + rest.corner)
                }
                // Its mirror image might be taken apart in another way, so only one tile does that.
                Some(rest) if is_own => {
                    totals.add_unsettled(rest.cells().map(|it| tile.corner + corner + it.place))
                }
                _ => {}
            }
            if is_own {
                contents.objects.iter().for_each(|object| totals.add(object, tile.corner + corner));
            }
        }
        if totals.scope.counts_cells_of(core) && !unsettled.is_empty() {
            unvisited.set_occupied(&tile.patch);
            unsettled.combine(unvisited, |marked, occupied| marked & occupied);
            let patch = unsettled.crop(own.into());
            totals.unsettled_cells += patch.population();
            totals.active.add_patch(&patch, core.corner());
        }
    }
}

/// Whether the cell of a cluster that comes first in the world is one of those that lie in `core`.
/// Of all the tiles that see the cluster, on any lap, that is so for exactly one.
fn starts_in(cluster: &Cluster, tile_corner: Offset, core: Region, topology: Topology) -> bool {
    let places = cluster.places().map(|place| tile_corner + place);
    let cells = places.filter_map(|place| Some((topology.resolve(place)?, place)));
    let first = cells.min_by_key(|(cell, _)| (cell.y, cell.x));
    first.is_some_and(|(_, place)| Area::from(core).contains(place))
}
