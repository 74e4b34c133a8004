//! Finds the objects that cannot be told one cluster at a time: those of long period, and those
//! whose parts lie apart.
//!
//! Whatever differs from itself two generations later is traced briefly. What that leaves open is
//! traced again, for longer and in larger windows, for as long as the failures stay within a budget.

use std::collections::BTreeMap;

use super::classifier::{Classifier, QUICK_PERIOD};
use super::cluster::{Cluster, INTERACTING, Scan, surround};
use super::counter::Counter;
use super::evolution::is_small_enough;
use super::patch::{Patch, Placed};
use super::tiles::{self, Scratch};
use super::trace::{Periodic, Question, Start, trace};
use crate::world::{Area, Cell, Offset, Region, Size, Topology, WorldReader};

#[derive(Clone, Copy)]
struct Round {
    window: u32,
    generations: u32,
}

/// The last round runs for the longest period that is wanted, if that is longer.
const ROUNDS: [Round; 4] = [
    Round { window: 64, generations: 32 },
    Round { window: 128, generations: 128 },
    Round { window: 256, generations: 384 },
    Round { window: 512, generations: 512 },
];

/// What a tile needs around it for the first round.
pub const MARGIN: u32 = 64;
/// Of each kind. No budget would reach further ones.
const MOST_LEADS: usize = 1 << 16;

/// A cluster that is still to be explained.
#[derive(Clone, Copy)]
struct Lead {
    seed: Offset,
    /// The middle of its next window.
    centre: Offset,
}

impl Lead {
    /// A square of this `side`, as near to the lead's centre as keeps its seed well inside.
    fn window(self, side: u32) -> Area {
        let reach = Offset { x: 1, y: 1 } * i64::from(side / 8 * 3);
        Area::centred_on(
            self.centre.max(self.seed - reach).min(self.seed + reach),
            Size::new(side, side),
        )
    }
}

/// By the seed's row and column.
type Leads = BTreeMap<[u32; 2], Lead>;

#[derive(Default)]
pub struct Groups {
    /// These may overlap, where one is a part of another.
    pub found: Vec<Periodic>,
    unknown: Leads,
    spaceships: Leads,
    /// Whether some cluster was given up for want of time.
    pub is_cut_short: bool,
}

impl Groups {
    /// The first round, for the clusters that have a cell in `core`.
    pub fn in_tile(counter: &mut Counter<'_>, topology: Topology, core: Region) -> Self {
        let Counter { classifier, tile, scratch, .. } = counter;
        let (evolution, mut groups) = (classifier.evolution, Self::default());
        mark_restless(classifier, &tile.patch, scratch);
        let Scratch { unvisited, marked: seeds, .. } = scratch;
        let (mut cluster, mut shape) = (Cluster::default(), Patch::default());
        let mut scan = Scan::of(tiles::within(core, tile));
        while let Some(first) = scan.first_in(seeds) {
            cluster.gather::<INTERACTING>(unvisited, first);
            cluster.erase_from(seeds);
            let bounds = cluster.bounds();
            if !is_small_enough(bounds.size) {
                continue;
            }
            let (seed, centre) = (first.first_place(), Area::from(bounds).centre());
            let lead = Lead { seed: tile.corner + seed, centre: tile.corner + centre };
            let Round { window, generations } = ROUNDS[0];
            let window = Area::centred_on(centre, Size::new(window, window));
            if !Size::new(window.size.width / 2, window.size.height / 2).holds(bounds.size) {
                groups.note(topology, Start::Unknown, lead);
                continue;
            }
            cluster.cut_out(&tile.patch, bounds, &mut shape);
            if classifier.classify(&shape).is_all_spaceships() {
                groups.note(topology, Start::Spaceship, lead);
                continue;
            }
            let question = Question {
                seed: seed - window.corner,
                start: Start::Unknown,
                generations,
                shared_until: 0,
            };
            let trace = trace(evolution, &tile.patch.crop(window), question);
            let corner = tile.corner + window.corner;
            if let Some(centre) = trace.unfinished {
                groups.note(topology, Start::Unknown, Lead { centre: corner + centre, ..lead });
            }
            let is_plain =
                |it: &Periodic| it.motion.period <= QUICK_PERIOD && it.shape.patch == shape;
            groups.keep(trace.found.filter(|it| !is_plain(it)), corner);
        }
        groups
    }

    fn leads(&mut self, start: Start) -> &mut Leads {
        match start {
            Start::Unknown => &mut self.unknown,
            Start::Spaceship => &mut self.spaceships,
        }
    }

    fn note(&mut self, topology: Topology, start: Start, lead: Lead) {
        let leads = self.leads(start);
        match topology.resolve(lead.seed) {
            Some(Cell { x, y }) if leads.len() < MOST_LEADS => _ = leads.insert([y, x], lead),
            _ => self.is_cut_short |= start == Start::Unknown,
        }
    }

    fn keep(&mut self, found: Option<Periodic>, corner: Offset) {
        self.found.extend(found.map(|it| Periodic { shape: it.shape.moved(corner), ..it }));
    }

    pub fn merge(&mut self, topology: Topology, mut other: Self) {
        self.found.append(&mut other.found);
        self.is_cut_short |= other.is_cut_short;
        for start in [Start::Unknown, Start::Spaceship] {
            other.leads(start).values().for_each(|&lead| self.note(topology, start, lead));
        }
    }

    /// The later rounds. The `budget` is in words stepped, for each kind of lead.
    pub fn follow_leads<W: WorldReader>(
        &mut self,
        world: &mut W,
        counter: &mut Counter<'_>,
        max_period: u32,
        budget: u64,
        mut go_on: impl FnMut() -> Result<(), W::Error>,
    ) -> Result<(), W::Error> {
        let (topology, mut rounds) = (world.spec().topology(), ROUNDS);
        rounds[3].generations = rounds[3].generations.max(max_period);
        for start in [Start::Unknown, Start::Spaceship] {
            let (mut earned, mut spent) = (budget, 0);
            for (before, round) in rounds.iter().zip(&rounds[1..]) {
                let mut leads = std::mem::take(self.leads(start));
                while spent < earned
                    && let Some((_, lead)) = leads.pop_first()
                {
                    go_on()?;
                    let area = lead.window(round.window);
                    tiles::read(world, area, &mut counter.tile)?;
                    let seed = lead.seed - area.corner;
                    if start == Start::Unknown {
                        remove_spaceships(counter, seed);
                    }
                    let question = Question {
                        seed,
                        start,
                        generations: round.generations,
                        shared_until: before.generations,
                    };
                    let trace = trace(counter.classifier.evolution, &counter.tile.patch, question);
                    spent += trace.cost;
                    // A find also pays for the shorter traces that led to it.
                    earned += if trace.found.is_some() { 2 * trace.cost } else { 0 };
                    for cell in trace
                        .answered
                        .cells()
                        .filter_map(|it| topology.resolve(area.corner + it.place))
                    {
                        leads.remove(&[cell.y, cell.x]);
                    }
                    if let Some(centre) = trace.unfinished {
                        self.note(topology, start, Lead { centre: area.corner + centre, ..lead });
                    }
                    self.keep(trace.found, area.corner);
                }
                self.is_cut_short |= start == Start::Unknown && !leads.is_empty();
            }
        }
        self.found.retain(|it| it.motion.period <= max_period);
        Ok(())
    }
}

/// Marks the cells that are near one that is not the same two generations later. All the cells
/// that are not dead become the unvisited ones.
fn mark_restless(classifier: &Classifier<'_>, cells: &Patch, scratch: &mut Scratch) {
    let Scratch { unvisited: changes, marked, rows } = scratch;
    classifier.evolution.step(0, cells, marked);
    classifier.evolution.step(1, marked, changes);
    changes.words_mut().iter_mut().zip(cells.words()).for_each(|(later, now)| *later ^= now);
    changes.flatten();
    surround(changes, marked, rows);
    scratch.unvisited.set_occupied(cells);
    scratch.marked.combine(&scratch.unvisited, |near, occupied| near & occupied);
}

/// An oscillator is one even if a spaceship is about to hit it. The cluster of `seed` stays.
fn remove_spaceships(counter: &mut Counter<'_>, seed: Offset) {
    let Counter { classifier, tile: Placed { patch: window, .. }, scratch, .. } = counter;
    mark_restless(classifier, window, scratch);
    let Scratch { unvisited, marked: restless, .. } = scratch;
    let (mut cluster, mut shape) = (Cluster::default(), Patch::default());
    let mut scan = Scan::of(window.size().region());
    while let Some(first) = scan.first_in(restless) {
        cluster.gather::<INTERACTING>(unvisited, first);
        cluster.erase_from(restless);
        let bounds = cluster.bounds();
        if is_small_enough(bounds.size) && cluster.places().all(|place| place != seed) {
            cluster.cut_out(window, bounds, &mut shape);
            if classifier.classify(&shape).is_all_spaceships() {
                cluster.erase_from(window);
            }
        }
    }
}
