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

    pub fn if_there_is_room(simulation: &mut Simulation) -> Result<Option<Self>> {
        let admitted = simulation.backend.admit_copy(simulation.spec()).map_err(SimError::from);
        match admitted.and_then(|()| Self::of(simulation, None)) {
            Err(SimError::Engine(
                EngineError::NoRoomForCopy { .. }
                | EngineError::OutOfMemory
                | EngineError::Gpu(GpuError::OutOfMemory),
            )) => Ok(None),
            checkpoint => checkpoint.map(Some),
        }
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
        (simulation.origin, simulation.generation) = (self.extent.corner, self.generation);
        simulation.forget_future();
        Ok(())
    }
}

impl Simulation {
    /// Puts the world back as it is now after `work`, if there is memory for a copy of it.
    pub fn with_restore<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(mut checkpoint) = Checkpoint::if_there_is_room(self)? else { return work(self) };
        let outcome = work(self);
        checkpoint.restore(self)?;
        outcome
    }
}
