//! The plain engine that all others are checked against. It visits one cell at a time.

use std::time::{Duration, Instant};

use super::Result;
use super::in_memory::{InMemory, Layers, Stepping, World};
use super::sleep::Watch;
use crate::rule::{Direction, Neighbourhood, Neighbours};
use crate::world::{Cell, Layer, Offset, Spec};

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
    let neighbourhood = spec.rule.neighbourhood();
    let mut neighbours = Neighbours::NONE;
    for &direction in neighbourhood.directions() {
        let mut neighbour = step(spec, cell, direction);
        // On a torus this ends at the latest when the line comes back to its own seat.
        while neighbourhood == Neighbourhood::Sight
            && let Some(floor) = neighbour.filter(|&seen| !world.is_set(Layer::Seats, seen))
        {
            neighbour = step(spec, floor, direction);
        }
        let is_alive = neighbour.is_some_and(|seen| world.is_set(Layer::Cells, seen));
        neighbours.0 |= u8::from(is_alive) * Neighbours::from_iter([direction]).0;
    }
    spec.rule.successor(state, neighbours)
}

#[inline]
fn step(spec: &Spec, from: Cell, direction: Direction) -> Option<Cell> {
    let place =
        Offset { x: i64::from(from.x) + direction.x(), y: i64::from(from.y) + direction.y() };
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
