//! A copy of one generation to come back to, kept where the engine keeps the world.

use super::{Result, SimError, Simulation};
use crate::device::GpuError;
use crate::engine::{EngineError, Saved};
use crate::world::{Area, Spec};

pub(super) struct Checkpoint {
    pub generation: u64,
    extent: Area,
    pub saved: Saved,
}

impl Checkpoint {
    /// The copy takes over the memory of an `unwanted` one if it can.
    pub fn of(simulation: &mut Simulation, unwanted: Option<Self>) -> Result<Self> {
        let saved = simulation.engine.save(unwanted.map(|copy| copy.saved))?;
        Ok(Self { generation: simulation.generation, extent: simulation.extent(), saved })
    }

    pub fn restore(&mut self, simulation: &mut Simulation) -> Result<()> {
        let spec = Spec { size: self.extent.size, ..simulation.spec() };
        if spec != simulation.spec() {
            let mut engine = simulation.new_engine(&simulation.backend, spec)?;
            engine.restore(&mut self.saved)?;
            simulation.engine = engine;
        } else {
            simulation.engine.restore(&mut self.saved)?;
        }
        (simulation.origin, simulation.safe_until) = (self.extent.corner, 0);
        simulation.generation = self.generation;
        Ok(())
    }
}

impl Simulation {
    /// Puts the world back as it is now after `work`, if there is memory for a copy of it.
    pub fn with_restore<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let admitted = self.backend.admit_copy(self.spec()).map_err(SimError::from);
        let mut checkpoint = match admitted.and_then(|()| Checkpoint::of(self, None)) {
            Err(SimError::Engine(
                EngineError::NoRoomForCopy { .. }
                | EngineError::OutOfMemory
                | EngineError::Gpu(GpuError::OutOfMemory),
            )) => return work(self),
            checkpoint => checkpoint?,
        };
        let outcome = work(self);
        checkpoint.restore(self)?;
        outcome
    }
}
