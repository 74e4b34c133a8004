//! Splits something periodic into parts that would each do the same alone.
//!
//! Cells that touch, and cells with their parents, make an *island*. Islands then bear on each other
//! only where together they keep a dead cell from being born.

use rustc_hash::FxHashSet;

use super::evolution::{Evolution, Motion};
use super::patch::{LiveCell, Placed};
use crate::rule::{Direction, LifeLike, Neighbours};
use crate::world::{Area, Cell, Offset};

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
        let again = |gap: Gap| Gap::among(gap.table, gap.sides.into_iter(), &mut islands);
        gaps = gaps.into_iter().filter_map(again).collect();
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
    fn among(
        table: LifeLike,
        sides: impl Iterator<Item = Side>,
        islands: &mut Islands,
    ) -> Option<Self> {
        let rooted = |side: Side| Side { island: islands.root(side.island), ..side };
        let mut sides: Vec<Side> = sides.map(rooted).collect();
        sides.sort_by_key(|side| side.island);
        sides.dedup_by(|next, kept| {
            let is_same = next.island == kept.island;
            kept.alive.0 |= if is_same { next.alive.0 } else { 0 };
            is_same
        });
        (sides.len() > 1).then_some(Self { table, sides })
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
    /// The indices of the cells that are not dead. These and the labels are in reading order.
    cells: Vec<usize>,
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
        let mut labelled = Self { area, cells: Vec::with_capacity(32), labels };
        phase.cells().for_each(|LiveCell { place, state }| {
            let (index, island) = (labelled.index(place), labelled.cells.len() as u32);
            labelled.labels[index] = Label { state, is_visited: false, island };
            labelled.cells.push(index);
        });
        labelled
    }

    fn index(&self, place: Offset) -> usize {
        let Offset { x, y } = place - self.area.corner;
        (y * i64::from(self.area.size.width) + x) as usize
    }

    fn place(&self, index: usize) -> Offset {
        let (index, width) = (index as u32, self.area.size.width);
        self.area.corner + Cell { x: index % width, y: index / width }.into()
    }

    /// How far along the labels the neighbour in each of the `directions` is.
    fn steps(&self, directions: &[Direction]) -> Vec<isize> {
        let width = i64::from(self.area.size.width);
        directions.iter().map(|it| (it.y() * width + it.x()) as isize).collect()
    }
}

fn follow_islands(
    evolution: &Evolution,
    shape: &Placed,
    cells: &[LiveCell],
    motion: Motion,
) -> (Islands, FxHashSet<Gap>) {
    let directions = evolution.rule.neighbourhood().directions();
    let (mut islands, mut gaps) = (Islands((0..cells.len()).collect()), FxHashSet::default());
    let mut now = Labelled::of(shape);
    for (generation, next) in (0..motion.period).zip(evolution.phases(shape.clone()).skip(1)) {
        let (mut next, steps) = (Labelled::of(&next), now.steps(directions));
        // A cell joins all that it is made from, and so does one that is about to die.
        let mut join_around = |labels: &[Label], index: usize| {
            let around = steps.iter().map(|&step| labels[index.wrapping_add_signed(step)]);
            let parents = around.chain([labels[index]]).filter(|it| it.state > 0);
            parents.map(|it| it.island).reduce(|first, other| {
                islands.join(first as usize, other as usize);
                first
            })
        };
        for &successor in &next.cells {
            let index = now.index(next.place(successor));
            next.labels[successor].island = join_around(&now.labels, index).unwrap_or(0);
            now.labels[index].is_visited = true;
        }
        for &index in &now.cells {
            if !std::mem::replace(&mut now.labels[index].is_visited, true) {
                join_around(&now.labels, index);
            }
        }
        // Only where some of a dead cell's neighbours could give birth do they bear on each other.
        let mut crowds = vec![0u8; now.labels.len()];
        let (table, fewest) =
            (evolution.rule_at(generation).table(), evolution.fewest_parents(generation));
        for &cell in now.cells.iter().filter(|&&cell| now.labels[cell].state == 1) {
            for index in steps.iter().map(|&step| cell.wrapping_add_signed(step)) {
                crowds[index] += 1;
                if u32::from(crowds[index]) != fewest + 1 || now.labels[index].is_visited {
                    continue;
                }
                let sides = directions.iter().zip(&steps).filter_map(|(&direction, &step)| {
                    let Label { state, island, .. } = now.labels[index.wrapping_add_signed(step)];
                    let alive = std::iter::once(direction).collect();
                    (state == 1).then_some(Side { island: island as usize, alive })
                });
                gaps.extend(Gap::among(table, sides, &mut islands));
            }
        }
        now = next;
    }
    for (index, cell) in cells.iter().enumerate() {
        let label = now.labels[now.index(cell.place + motion.displacement)];
        islands.join(index, label.island as usize);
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
