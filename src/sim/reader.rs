//! A simulation as files and fingerprints read it.

use std::sync::Arc;

use super::{Activity, Result, SimError, Simulation, Watcher};
use crate::format::{Credits, Saveable};
use crate::world::{Bitmap, Layer, Offset, Region, Spec, WorldReader};

impl Simulation {
    /// The world as files and fingerprints take it.
    pub fn reader<'a>(
        &'a mut self,
        watcher: &'a mut dyn Watcher,
    ) -> impl Saveable<Error = SimError> {
        Reader { simulation: self, watcher }
    }
}

struct Reader<'a> {
    simulation: &'a mut Simulation,
    watcher: &'a mut dyn Watcher,
}

impl Saveable for Reader<'_> {
    fn generation(&self) -> u64 {
        self.simulation.generation
    }

    fn credits(&self) -> Arc<Credits> {
        self.simulation.credits.clone()
    }
}

impl WorldReader for Reader<'_> {
    type Error = SimError;

    fn spec(&self) -> Spec {
        self.simulation.spec()
    }

    fn origin(&self) -> Offset {
        self.simulation.origin
    }

    fn live_bounds(&mut self) -> Result<Option<Region>> {
        self.watcher.on_progress(self.simulation, Activity::BeingRead(0.0))?;
        self.simulation.live_region()
    }

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap> {
        let share = region.y as f32 / self.spec().size.height as f32;
        self.watcher.on_progress(self.simulation, Activity::BeingRead(share))?;
        self.simulation.read(layer, region)
    }
}
