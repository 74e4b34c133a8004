//! Says what objects a shape is made of, and remembers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cluster::{Cluster, INTERACTING, Scan, TOUCHING};
use super::evolution::{Evolution, Motion};
use super::patch::{Patch, Placed};
use super::separation::split;
use super::species::{Species, Symmetry};
use crate::world::Area;

/// The longest period that is looked for in every cluster. Longer ones are found by tracing.
pub const QUICK_PERIOD: u32 = 16;
/// For so many generations at least, an object beside something unsettled must not disturb it.
const UNDISTURBED: u32 = 8;
/// The cache is emptied when its shapes take more words than this.
const MOST_CACHED_WORDS: usize = 1 << 20;
/// About what an entry takes besides its shape.
const ENTRY_WORDS: usize = 24;

#[derive(Clone, Copy)]
pub struct Object {
    /// An index into [`Classifier::species`].
    pub species: usize,
    pub area: Area,
    pub motion: Motion,
    pub cells: u32,
}

/// Places are counted from the shape's top left.
#[derive(Default)]
pub struct Contents {
    pub objects: Vec<Object>,
    /// The cells that are in no object, if there are any.
    pub unsettled: Option<Placed>,
}

impl Contents {
    pub fn is_all_spaceships(&self) -> bool {
        self.unsettled.is_none() && self.objects.iter().all(|object| object.motion.is_moving())
    }
}

pub struct Classifier<'a> {
    pub evolution: &'a Evolution,
    pub species: Vec<Arc<Species>>,
    symmetries: Vec<Symmetry>,
    quick_period: u32,
    by_apgcode: FxHashMap<String, usize>,
    /// Indices into `contents`.
    known: FxHashMap<Patch, usize>,
    contents: Vec<Contents>,
    /// The objects of trimmed shapes that are known to be periodic.
    periodic: FxHashMap<Patch, Vec<Object>>,
    cached_words: usize,
}

impl<'a> Classifier<'a> {
    pub fn new(evolution: &'a Evolution, max_period: u32) -> Self {
        Self {
            evolution,
            species: Vec::new(),
            symmetries: Symmetry::all_of(evolution.rule),
            quick_period: QUICK_PERIOD.min(max_period),
            by_apgcode: FxHashMap::default(),
            known: FxHashMap::default(),
            contents: Vec::new(),
            periodic: FxHashMap::default(),
            cached_words: 0,
        }
    }

    /// What a cluster is, as far as short periods tell.
    #[inline]
    pub fn classify(&mut self, shape: &Patch) -> &Contents {
        let index = self.known.get(shape).copied().unwrap_or_else(|| self.learn(shape));
        &self.contents[index]
    }

    #[cold]
    fn learn(&mut self, shape: &Patch) -> usize {
        if self.cached_words > MOST_CACHED_WORDS {
            self.known.clear();
            self.contents.clear();
            self.periodic.clear();
            self.cached_words = 0;
        }
        let contents = shape.trimmed().map_or_else(Contents::default, |shape| {
            match self.evolution.motion(&shape, self.quick_period) {
                Some(motion) => {
                    Contents { objects: self.objects_in(&shape, motion), unsettled: None }
                }
                None => self.pick_out_objects(shape),
            }
        });
        self.cached_words += 2 * shape.words().len() + ENTRY_WORDS;
        self.contents.push(contents);
        self.known.insert(shape.clone(), self.contents.len() - 1);
        self.contents.len() - 1
    }

    /// The objects that make up a trimmed `shape` that has this `motion`.
    pub fn objects_in(&mut self, shape: &Placed, motion: Motion) -> Vec<Object> {
        if !self.periodic.contains_key(&shape.patch) {
            let objects = self.separate(&shape.clone().moved(-shape.corner), motion);
            self.cached_words += shape.patch.words().len() + ENTRY_WORDS;
            self.periodic.insert(shape.patch.clone(), objects);
        }
        let place = |&object: &Object| Object { area: object.area.moved(shape.corner), ..object };
        self.periodic[&shape.patch].iter().map(place).collect()
    }

    fn separate(&mut self, shape: &Placed, motion: Motion) -> Vec<Object> {
        let evolution = self.evolution;
        if let Some(parts) = split(evolution, shape, motion) {
            let own_motion = |part| evolution.motion(part, motion.period).unwrap_or(motion);
            return parts.iter().flat_map(|part| self.objects_in(part, own_motion(part))).collect();
        }
        let species = Species::of(evolution, &self.symmetries, shape, motion);
        let species = *self.by_apgcode.entry(species.apgcode.clone()).or_insert_with(|| {
            self.species.push(species.into());
            self.species.len() - 1
        });
        vec![Object { species, area: shape.area(), motion, cells: shape.patch.population() as u32 }]
    }

    /// The objects in a shape that is not periodic as a whole, such as a glider passing a block.
    fn pick_out_objects(&mut self, shape: Placed) -> Contents {
        let (mut objects, mut rest) = (Vec::new(), shape);
        self.take_pieces::<INTERACTING>(&mut rest, &mut objects);
        self.take_pieces::<TOUCHING>(&mut rest, &mut objects);
        Contents { objects, unsettled: rest.patch.trimmed().map(|it| it.moved(rest.corner)) }
    }

    fn take_pieces<const REACH: u32>(&mut self, whole: &mut Placed, objects: &mut Vec<Object>) {
        let (mut unvisited, mut cluster) = (whole.patch.occupied(), Cluster::default());
        let (mut scan, mut piece) = (Scan::of(unvisited.size().region()), Patch::default());
        while let Some(first) = scan.first_in(&unvisited) {
            cluster.gather::<REACH>(&mut unvisited, first);
            let bounds = cluster.bounds();
            cluster.cut_out(&whole.patch, bounds, &mut piece);
            let piece =
                Placed { corner: whole.corner + bounds.corner().into(), patch: piece.clone() };
            let Some(motion) = self.evolution.motion(&piece, self.quick_period) else { continue };
            let mut rest = whole.clone();
            cluster.erase_from(&mut rest.patch);
            if self.are_independent(whole, [&piece, &rest], motion.period.max(UNDISTURBED)) {
                objects.extend(self.objects_in(&piece, motion));
                *whole = rest;
            }
        }
    }

    /// Whether `whole` is no more than its two parts, for so many `generations`.
    fn are_independent(&self, whole: &Placed, parts: [&Placed; 2], generations: u32) -> bool {
        let mut parts = parts.map(|part| self.evolution.phases(part.clone()));
        let mut wholes = self.evolution.phases(whole.clone());
        (0..=generations).all(|_| {
            let parts = parts.each_mut().map(Iterator::next);
            let Some(whole) = wholes.next() else { return false };
            let mut left = whole.patch.clone();
            for part in parts.iter().flatten() {
                let within = part.crop(whole.area());
                left.words_mut().iter_mut().zip(within.words()).for_each(|(all, own)| *all ^= own);
            }
            let populations = parts.iter().flatten().map(|part| part.patch.population());
            left.is_empty() && populations.sum::<u64>() == whole.patch.population()
        })
    }
}
