//! Splits something periodic into parts that would each do the same alone.
//!
//! Cells that touch, and cells with their parents, make an *island*. Islands then bear on each other
//! only where together they keep a dead cell from being born.

use rustc_hash::FxHashSet;

use super::evolution::{Evolution, Motion};
use super::patch::{LiveCell, Placed};
use crate::rule::{Direction, LifeLike, Neighbours};
use crate::world::{Area, Offset};

/// As on a map, four colours part whatever can be parted.
const MOST_COLOURS: u8 = 4;
/// The search for a colouring gives up after this many tries.
const MOST_TRIES: u32 = 1 << 18;

/// Two or more parts, which may themselves be divisible, or `None` if `shape` is one object.
pub fn split(evolution: &Evolution, shape: &Placed, motion: Motion) -> Option<Vec<Placed>> {
    let cells: Vec<LiveCell> = shape.cells().collect();
    let (mut islands, mut gaps) = follow_islands(evolution, shape, &cells, motion);
    // Two islands that cannot be apart are one, which leaves little to search.
    loop {
        gaps = gaps.iter().filter_map(|gap| gap.among(&mut islands)).collect();
        let is_binding = |gap: &&Gap| gap.sides.len() == 2 && !gap.stays_dead(|island| island);
        let Some(binding) = gaps.iter().find(is_binding) else { break };
        islands.join(binding.sides[0].island, binding.sides[1].island);
    }
    let roots: Vec<usize> = (0..cells.len()).filter(|&cell| islands.root(cell) == cell).collect();
    let mut colours: Vec<usize> = (0..cells.len()).collect();
    if roots.len() < 2 {
        return None;
    } else if !gaps.iter().all(|gap| gap.stays_dead(|island| island)) {
        let mut search = Colouring { roots: &roots, gaps: &gaps, colours, tries_left: MOST_TRIES };
        (2..=MOST_COLOURS).find(|&most| search.extend(0, 0, most.into()))?;
        colours = search.colours;
    }
    let mut parts = std::collections::BTreeMap::<usize, Vec<LiveCell>>::new();
    for (index, &cell) in cells.iter().enumerate() {
        parts.entry(colours[islands.root(index)]).or_default().push(cell);
    }
    Some(parts.values().map(|cells| Placed::of_cells(cells, shape.patch.layers())).collect())
}

/// Disjoint sets of the first generation's cells. The root of each is its first cell.
struct Islands(Vec<usize>);

impl Islands {
    fn root(&mut self, mut cell: usize) -> usize {
        while self.0[cell] != cell {
            self.0[cell] = self.0[self.0[cell]];
            cell = self.0[cell];
        }
        cell
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}

/// A dead cell between islands, which stays dead.
#[derive(PartialEq, Eq, Hash)]
struct Gap {
    table: LifeLike,
    /// In the order of their islands.
    sides: Vec<Side>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Side {
    island: usize,
    /// The gap's live neighbours that belong to the island.
    alive: Neighbours,
}

impl Gap {
    /// With one side for each island, unless there is only one.
    fn among(&self, islands: &mut Islands) -> Option<Self> {
        let rooted = |side: &Side| Side { island: islands.root(side.island), ..*side };
        let mut sides: Vec<Side> = self.sides.iter().map(rooted).collect();
        sides.sort_by_key(|side| side.island);
        sides.dedup_by(|next, kept| {
            let is_same = next.island == kept.island;
            kept.alive.0 |= if is_same { next.alive.0 } else { 0 };
            is_same
        });
        (sides.len() > 1).then_some(Self { table: self.table, sides })
    }

    /// Whether the islands of no one colour give birth here when they are alone.
    fn stays_dead(&self, colour: impl Fn(usize) -> usize) -> bool {
        self.sides.iter().all(|side| {
            let alike = self.sides.iter().filter(|it| colour(it.island) == colour(side.island));
            !self.table.lives(false, Neighbours(alike.fold(0, |all, it| all | it.alive.0)))
        })
    }
}

/// One generation, with the island of each cell that is not dead.
struct Labelled {
    /// Two cells larger than the generation's box on every side.
    area: Area,
    cells: Vec<LiveCell>,
    /// In reading order.
    labels: Vec<Label>,
}

#[derive(Clone, Copy, Default)]
struct Label {
    state: u8,
    is_visited: bool,
    island: u32,
}

impl Labelled {
    fn of(phase: &Placed) -> Self {
        let area = phase.area().grown(2);
        let labels = vec![Label::default(); area.size.area() as usize];
        let mut labelled = Self { area, cells: phase.cells().collect(), labels };
        for index in 0..labelled.cells.len() {
            let LiveCell { place, state } = labelled.cells[index];
            *labelled.at(place) = Label { state, is_visited: false, island: index as u32 };
        }
        labelled
    }

    fn at(&mut self, place: Offset) -> &mut Label {
        let Offset { x, y } = place - self.area.corner;
        &mut self.labels[(y * i64::from(self.area.size.width) + x) as usize]
    }
}

fn follow_islands(
    evolution: &Evolution,
    shape: &Placed,
    cells: &[LiveCell],
    motion: Motion,
) -> (Islands, FxHashSet<Gap>) {
    let directions = evolution.rule.neighbourhood().directions();
    let step = |direction: &Direction| Offset { x: direction.x(), y: direction.y() };
    let (mut islands, mut gaps) = (Islands((0..cells.len()).collect()), FxHashSet::default());
    let mut gap = Gap { table: evolution.rule.table(), sides: Vec::new() };
    let mut now = Labelled::of(shape);
    for (generation, next) in (0..motion.period).zip(evolution.phases(shape.clone()).skip(1)) {
        let mut next = Labelled::of(&next);
        gap.table = evolution.rule_at(generation).table();
        for LiveCell { place: cell, .. } in std::mem::take(&mut now.cells) {
            let island = now.at(cell).island;
            for place in directions.iter().map(|it| cell + step(it)).chain([cell]) {
                if std::mem::replace(&mut now.at(place).is_visited, true) {
                    continue;
                }
                gap.sides.clear();
                gap.sides.extend(directions.iter().filter_map(|direction| {
                    let Label { state, island, .. } = *now.at(place + step(direction));
                    let alive = Some(*direction).filter(|_| state == 1).into_iter().collect();
                    (state > 0).then_some(Side { island: island as usize, alive })
                }));
                let (own, has_successor) =
                    (*now.at(place), next.area.contains(place) && next.at(place).state > 0);
                if has_successor {
                    next.at(place).island = island;
                }
                let mut around = gap.sides.iter().map(|side| side.island);
                if has_successor || own.state > 0 {
                    let own = (own.state > 0).then_some(own.island as usize);
                    around.chain(own).for_each(|other| islands.join(island as usize, other));
                } else if around.any(|other| islands.root(other) != islands.root(island as usize)) {
                    gaps.extend(gap.among(&mut islands));
                }
            }
        }
        now = next;
    }
    for (index, cell) in cells.iter().enumerate() {
        islands.join(index, now.at(cell.place + motion.displacement).island as usize);
    }
    (islands, gaps)
}

/// A search by backtracking for colours such that the islands of each colour can do without the rest.
struct Colouring<'a> {
    roots: &'a [usize],
    gaps: &'a FxHashSet<Gap>,
    /// By root.
    colours: Vec<usize>,
    tries_left: u32,
}

impl Colouring<'_> {
    /// Colours the islands from the `done`th on. Those before it have `used` colours.
    fn extend(&mut self, done: usize, used: usize, most: usize) -> bool {
        let Some(&root) = self.roots.get(done) else { return used > 1 };
        (0..most.min(used + 1)).rev().any(|colour| {
            self.colours[root] = colour;
            self.tries_left = self.tries_left.saturating_sub(1);
            let mut decided =
                self.gaps.iter().filter(|gap| gap.sides[gap.sides.len() - 1].island == root);
            self.tries_left > 0
                && decided.all(|gap| gap.stays_dead(|island| self.colours[island]))
                && self.extend(done + 1, used.max(colour + 1), most)
        })
    }
}
