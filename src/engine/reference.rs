//! The plain engine that all others are checked against. It visits one cell at a time.

use std::time::{Duration, Instant};

use super::Result;
use super::in_memory::{InMemory, Layers, Stepping};
use crate::rule::Neighbourhood;
use crate::world::{Bitmap, Cell, Layer, Offset, Spec};

/// A world's cells, asked for one by one.
pub trait Lattice {
    fn is_alive(&mut self, cell: Cell) -> bool;
    fn is_seat(&mut self, cell: Cell) -> bool;
}

/// What `cell` will be in the next generation. This is the definition of every rule.
pub fn next_state(spec: &Spec, world: &mut impl Lattice, cell: Cell) -> bool {
    if !world.is_seat(cell) {
        return false;
    }
    let neighbourhood = spec.rule.neighbourhood();
    let mut live_neighbours = 0;
    for &direction in directions(neighbourhood) {
        let mut neighbour = step(spec, cell, direction);
        // On a torus this ends at the latest when the line comes back to its own seat.
        while neighbourhood == Neighbourhood::Sight
            && let Some(floor) = neighbour.filter(|&seen| !world.is_seat(seen))
        {
            neighbour = step(spec, floor, direction);
        }
        live_neighbours += u32::from(neighbour.is_some_and(|seen| world.is_alive(seen)));
    }
    spec.rule.next_state(world.is_alive(cell), live_neighbours)
}

fn directions(neighbourhood: Neighbourhood) -> &'static [Offset] {
    const N: Offset = Offset { x: 0, y: -1 };
    const NE: Offset = Offset { x: 1, y: -1 };
    const E: Offset = Offset { x: 1, y: 0 };
    const SE: Offset = Offset { x: 1, y: 1 };
    const S: Offset = Offset { x: 0, y: 1 };
    const SW: Offset = Offset { x: -1, y: 1 };
    const W: Offset = Offset { x: -1, y: 0 };
    const NW: Offset = Offset { x: -1, y: -1 };
    match neighbourhood {
        Neighbourhood::Moore | Neighbourhood::Sight => &[N, NE, E, SE, S, SW, W, NW],
        Neighbourhood::Hexagonal => &[N, E, SE, S, W, NW],
        Neighbourhood::VonNeumann => &[N, E, S, W],
    }
}

#[inline]
fn step(spec: &Spec, from: Cell, direction: Offset) -> Option<Cell> {
    let place = Offset { x: i64::from(from.x) + direction.x, y: i64::from(from.y) + direction.y };
    spec.edges.resolve(place, spec.size)
}

impl Lattice for Layers {
    fn is_alive(&mut self, cell: Cell) -> bool {
        self.cells.get(cell)
    }

    fn is_seat(&mut self, cell: Cell) -> bool {
        self.seats.as_ref().is_none_or(|seats| seats.get(cell))
    }
}

pub type Reference = InMemory<CellByCell>;

impl Reference {
    pub fn new(spec: Spec) -> Result<Self> {
        Self::with(spec, CellByCell { finished_rows: 0 })
    }
}

pub struct CellByCell {
    finished_rows: u32,
}

impl Stepping for CellByCell {
    fn advance(&mut self, spec: Spec, now: &mut Layers, next: &mut Bitmap, limit: u64) -> u64 {
        let deadline = Instant::now() + Duration::from_millis(10);
        let mut generations = 0;
        while generations < limit && Instant::now() < deadline {
            for x in 0..spec.size.width {
                let cell = Cell { x, y: self.finished_rows };
                next.set(cell, next_state(&spec, now, cell));
            }
            self.finished_rows += 1;
            if self.finished_rows == spec.size.height {
                std::mem::swap(&mut now.cells, next);
                self.finished_rows = 0;
                generations += 1;
            }
        }
        generations
    }

    fn forget(&mut self, _: Layer) {
        self.finished_rows = 0;
    }

    fn pass_length(&self, _: Spec) -> u64 {
        1
    }
}
