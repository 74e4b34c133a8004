//! Follows one cluster among its real surroundings, to find the whole of what it belongs to.
//!
//! The *group* is every cell that the cluster has occupied so far, with whatever has come near any of
//! those. Nothing else can have affected it, so if its cells come back, they do so alone as well.

use super::cluster::{Cluster, INTERACTING, Word, surround};
use super::evolution::{Evolution, Motion, is_small_enough};
use super::patch::{Patch, Placed};
use crate::world::Offset;

/// A group nearer than this to the window's edge may have been affected by the edge.
const MARGIN: u32 = 4;

/// Cells that come back as they are.
pub struct Periodic {
    pub shape: Placed,
    pub motion: Motion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The trace ends when the cluster is seen to be part of anything periodic.
    Unknown,
    /// The trace goes on, because a spaceship may yet be turned back, as part of an oscillator.
    Spaceship,
}

#[derive(Clone, Copy)]
pub struct Question {
    /// A cell of the cluster, in the window.
    pub seed: Offset,
    pub start: Start,
    pub generations: u32,
    /// Clusters that join the group by this generation are answered along with it.
    pub shared_until: u32,
}

/// Places are in the window.
pub struct Trace {
    pub found: Option<Periodic>,
    /// The middle of the group, if a larger window or more generations might show more.
    pub unfinished: Option<Offset>,
    /// The cells that need no trace of their own.
    pub answered: Patch,
    /// The words that were stepped.
    pub cost: u64,
}

/// A generation that later ones are compared with, as in Brent's search for a cycle.
struct Mark {
    generation: u32,
    population: u64,
    shape: Option<Placed>,
}

struct Tracer<'a> {
    evolution: &'a Evolution,
    first: &'a Patch,
    now: Patch,
    generation: u32,
    group: Patch,
    /// Every cell that has been occupied, and is not in the group.
    others: Patch,
    cluster: Cluster,
    /// Working memory.
    spare: Patch,
    near: Patch,
    rows: Vec<u64>,
}

/// The sides of `window` must be whole words.
pub fn trace(evolution: &Evolution, window: &Patch, question: Question) -> Trace {
    let mut tracer = Tracer {
        evolution,
        first: window,
        now: window.clone(),
        generation: 0,
        group: Patch::new(window.size(), 1),
        others: window.occupied(),
        cluster: Cluster::default(),
        spare: Patch::default(),
        near: Patch::default(),
        rows: Vec::new(),
    };
    let mut is_inside = tracer.absorb(Word::holding(question.seed));
    let (mut found, mut answered) = (None, tracer.members());
    let (mut members, mut mark, mut patience) = (answered.population(), tracer.mark(), 4);
    let (mut is_flying, mut is_finished) = (question.start == Start::Spaceship, false);
    while is_inside && !is_finished && tracer.generation < question.generations {
        is_inside = tracer.step();
        if !is_inside || !tracer.generation.is_multiple_of(evolution.shortest_period()) {
            continue;
        }
        let counts = tracer.count();
        let has_grown = std::mem::replace(&mut members, counts.members) != counts.members;
        is_flying &= !has_grown;
        if has_grown && tracer.generation <= question.shared_until {
            answered = tracer.members();
        }
        if is_flying {
            continue;
        }
        let outcome = if counts.are_alike {
            let motion = Motion { period: tracer.generation, displacement: Offset::default() };
            Some(tracer.members().trimmed().map(|shape| Periodic { shape, motion }))
        } else {
            (!has_grown && counts.present == mark.population)
                .then(|| tracer.cycle_since(&mark))
                .flatten()
        };
        if let Some(periodic) = outcome {
            is_flying = periodic.as_ref().is_some_and(|it| it.motion.is_moving());
            is_finished = !is_flying || question.start == Start::Unknown;
            if periodic.is_some() {
                (found, answered) = (periodic, tracer.members());
            }
        } else if has_grown {
            mark = tracer.mark();
        } else if tracer.generation - mark.generation >= patience {
            (mark, patience) = (tracer.mark(), 2 * patience);
        }
    }
    let bounds = tracer.group.bounds().filter(|_| !is_finished);
    Trace {
        found: found.filter(|it| is_small_enough(it.shape.patch.size())),
        unfinished: bounds.map(|bounds| crate::world::Area::from(bounds).centre()),
        answered,
        cost: u64::from(tracer.generation + 8) * window.words().len() as u64,
    }
}

struct Counts {
    /// The group's cells in the first generation, and now.
    members: u64,
    present: u64,
    are_alike: bool,
}

impl Tracer<'_> {
    /// Moves the cells that hang together with `first` into the group. Returns whether they all keep
    /// clear of the window's edges.
    fn absorb(&mut self, first: Word) -> bool {
        self.cluster.gather::<INTERACTING>(&mut self.others, first);
        if self.cluster.words().is_empty() {
            return true;
        }
        self.cluster.add_to(&mut self.group);
        let (bounds, size) = (self.cluster.bounds(), self.group.size());
        bounds.x.min(bounds.y) >= MARGIN
            && bounds.right() + MARGIN <= size.width
            && bounds.bottom() + MARGIN <= size.height
    }

    /// Returns whether the group still keeps clear of the window's edges.
    fn step(&mut self) -> bool {
        self.evolution.step(self.generation, &self.now, &mut self.spare);
        std::mem::swap(&mut self.now, &mut self.spare);
        self.generation += 1;
        self.others.add_occupied(&self.now);
        self.others.combine(&self.group, |others, group| others & !group);
        surround(&self.group, &mut self.near, &mut self.rows);
        let (stride, mut index, mut is_inside) = (self.group.stride(), 0, true);
        loop {
            let mut pairs = self.near.words()[index..].iter().zip(&self.others.words()[index..]);
            let Some(skipped) = pairs.position(|(near, others)| near & others != 0) else {
                return is_inside;
            };
            index += skipped;
            let (column, y) = ((index % stride) as u32, (index / stride) as u32);
            is_inside &= self.absorb(Word { column, y, bits: self.near.words()[index] });
        }
    }

    fn count(&self) -> Counts {
        let mut counts = Counts { members: 0, present: 0, are_alike: true };
        for (first, now) in self.first.each_layer().zip(self.now.each_layer()) {
            let words = self.group.words().iter().zip(first).zip(now);
            for ((group, first), now) in words.filter(|((group, _), _)| **group != 0) {
                counts.members += u64::from((group & first).count_ones());
                counts.present += u64::from((group & now).count_ones());
                counts.are_alike &= group & (first ^ now) == 0;
            }
        }
        counts
    }

    fn within_group(&self, cells: &Patch) -> Patch {
        let mut own = cells.clone();
        own.combine(&self.group, |cells, group| cells & group);
        own
    }

    /// The group's cells in the first generation.
    fn members(&self) -> Patch {
        self.within_group(self.first)
    }

    fn mark(&self) -> Mark {
        let shape = self.within_group(&self.now).trimmed();
        Mark { generation: self.generation, population: self.count().present, shape }
    }

    /// `None` unless the group is in a cycle. Then, what it was at first, if that was in the cycle too.
    fn cycle_since(&self, mark: &Mark) -> Option<Option<Periodic>> {
        let Some(now) = self.within_group(&self.now).trimmed() else { return Some(None) };
        let before = mark.shape.as_ref().filter(|before| before.patch == now.patch)?;
        let motion = Motion {
            period: self.generation - mark.generation,
            displacement: now.corner - before.corner,
        };
        // A spaceship may have left sparks behind that were never near the group, and belong to it.
        let periods = self.generation.div_ceil(motion.period);
        let ahead = (periods * motion.period - self.generation) as usize;
        let shape = self.evolution.phases(now).nth(ahead);
        let shape = shape.map(|it| it.moved(motion.displacement * -i64::from(periods)));
        let was_there = |shape: &Placed| {
            let (mut first, mut members) =
                (self.first.crop(shape.area()), self.members().crop(shape.area()));
            let occupied = shape.patch.occupied();
            [&mut first, &mut members]
                .into_iter()
                .for_each(|it| it.combine(&occupied, |a, b| a & b));
            first == shape.patch && members.population() == self.members().population()
        };
        Some(shape.filter(was_there).map(|shape| Periodic { shape, motion }))
    }
}
