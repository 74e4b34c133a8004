//! A circuit over the layers, made ready for this engine.

use super::method::Method;
use super::network::Gates;
use crate::engine::general::LayerCircuit;

/// Both sets of gates work on one list of planes: the layers, the outcomes of the tests, and then the
/// gates' own.
pub struct Circuit {
    pub tests: Vec<Method>,
    pub alive: Gates,
    pub next: Gates,
}

impl Circuit {
    pub fn new(LayerCircuit { tests, alive, next }: &LayerCircuit) -> Self {
        Self {
            tests: tests.iter().map(|&rule| Method::of(rule)).collect(),
            alive: Gates::new(alive, next.inputs),
            next: Gates::new(next, next.inputs),
        }
    }

    pub fn planes(&self) -> usize {
        self.alive.planes.max(self.next.planes)
    }
}
