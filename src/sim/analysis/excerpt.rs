//! Expected cells, and the first one that a world gets wrong.

use crate::engine::Engine;
use crate::sim::{Mismatch, Result, Simulation};
use crate::world::{Bitmap, Cell, Layer, Region};

/// What some layers of a region should be.
pub(super) struct Excerpt {
    pub region: Region,
    pub layers: Vec<(Layer, Bitmap)>,
}

impl Excerpt {
    pub fn of(engine: &mut dyn Engine, layers: &[Layer], region: Region) -> Result<Self> {
        let read = |&layer| Ok((layer, engine.read(layer, region)?));
        Ok(Self { region, layers: layers.iter().map(read).collect::<Result<_>>()? })
    }

    /// The first cell, row by row, in which the world differs.
    pub fn first_mismatch(&self, simulation: &mut Simulation) -> Result<Option<Mismatch>> {
        let mut differences = Vec::new();
        for (layer, expected) in &self.layers {
            differences
                .extend(simulation.engine.read(*layer, self.region)?.first_difference(expected));
        }
        Ok(differences.into_iter().min_by_key(|at| (at.y, at.x)).map(|at| {
            let set = self.layers.iter().filter(|(_, expected)| expected.get(at));
            Mismatch {
                generation: simulation.generation,
                cell: Cell { x: self.region.x + at.x, y: self.region.y + at.y },
                expected: Layer::state_from(set.map(|&(layer, _)| layer)),
            }
        }))
    }
}
