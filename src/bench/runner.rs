//! What a benchmark needs of anything that it times.

use super::Observer;
use crate::sim::{Result, SimError};
use crate::world::{Fingerprint, WorldReader};

/// A world that can be run from its start again and again.
pub trait Runner: WorldReader<Error = SimError> {
    fn restart(&mut self) -> Result<()>;

    /// Returns only once the work is finished, on the GPU too.
    fn advance(&mut self, generations: u64, observer: &dyn Observer) -> Result<()>;

    fn pass_length(&self) -> u64;

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        Fingerprint::of(self)
    }
}
