//! The plain engine that all others are checked against. It visits one cell at a time.

use std::time::{Duration, Instant};

use super::Result;
use super::in_memory::{InMemory, Layers, Stepping, World};
use super::sleep::Watch;
use crate::rule::Neighbours;
use crate::world::{Cell, Layer, Offset, Spec};

/// In reading order, as the bits of [`Neighbours`] are from the highest down.
const DIRECTIONS: [Offset; 8] = [
    Offset { x: -1, y: -1 },
    Offset { x: 0, y: -1 },
    Offset { x: 1, y: -1 },
    Offset { x: -1, y: 0 },
    Offset { x: 1, y: 0 },
    Offset { x: -1, y: 1 },
    Offset { x: 0, y: 1 },
    Offset { x: 1, y: 1 },
];

/// A world's cells, asked for one by one.
pub trait Lattice {
    fn is_set(&mut self, layer: Layer, cell: Cell) -> bool;
}

/// The state of `cell` in the next generation. This is the definition of every rule.
pub fn next_state(spec: &Spec, world: &mut impl Lattice, cell: Cell) -> u8 {
    if !world.is_set(Layer::Seats, cell) {
        return 0;
    }
    let layers = spec.state_layers().iter().copied();
    let state = Layer::state_from(layers.filter(|&layer| world.is_set(layer, cell)));
    // The rule takes no notice of directions that its neighbourhood lacks.
    let mut neighbours = Neighbours::NONE;
    for direction in DIRECTIONS {
        let mut neighbour = step(spec, cell, direction);
        if spec.looks_across_floor() {
            neighbour = first_seat(spec, world, neighbour, direction);
        }
        let is_alive = neighbour.is_some_and(|seen| world.is_set(Layer::Cells, seen));
        neighbours = Neighbours(neighbours.0 << 1 | u8::from(is_alive));
    }
    spec.rule.successor(state, neighbours)
}

/// On a torus this ends at the latest when the line comes back to the seat that it left.
fn first_seat(
    spec: &Spec,
    world: &mut impl Lattice,
    mut seen: Option<Cell>,
    direction: Offset,
) -> Option<Cell> {
    while let Some(floor) = seen.filter(|&cell| !world.is_set(Layer::Seats, cell)) {
        seen = step(spec, floor, direction);
    }
    seen
}

#[inline]
fn step(spec: &Spec, from: Cell, direction: Offset) -> Option<Cell> {
    let place = Offset { x: i64::from(from.x) + direction.x, y: i64::from(from.y) + direction.y };
    spec.edges.resolve(place, spec.size)
}

impl Lattice for Layers {
    #[inline]
    fn is_set(&mut self, layer: Layer, cell: Cell) -> bool {
        (layer == Layer::Seats && self.seats.is_none()) || self[layer].get(cell)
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
    fn advance(&mut self, world: &mut World, limit: u64) -> u64 {
        let World { spec, now, next, clock, .. } = world;
        let deadline = Instant::now() + Duration::from_millis(10);
        let mut generations = 0;
        while generations < limit && Instant::now() < deadline {
            clock.begin_pass();
            for x in 0..spec.size.width {
                let cell = Cell { x, y: self.finished_rows };
                let state = next_state(spec, now, cell);
                for (layer, bitmap) in spec.state_layers().iter().zip(&mut *next) {
                    bitmap.set(cell, layer.bit_of(state));
                }
            }
            self.finished_rows += 1;
            if self.finished_rows == spec.size.height {
                std::mem::swap(&mut now.state, next);
                clock.finish_pass(1, Watch::Blind);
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
