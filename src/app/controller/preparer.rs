//! Compiles a rule's kernels in the background, while the worlds run on under the old one.

use std::thread::JoinHandle;

use crate::engine::Backend;
use crate::world::Spec;

#[derive(Default)]
pub struct Preparer {
    latest: Option<(Spec, JoinHandle<()>)>,
}

impl Preparer {
    /// Whether the kernels for `spec` are compiled. If they are not, this starts compiling them.
    pub fn is_ready_for(&mut self, spec: Spec, backend: &Backend) -> bool {
        match &self.latest {
            Some((_, thread)) if !thread.is_finished() => false,
            Some((prepared, _)) if *prepared == spec => true,
            _ => {
                let backend = backend.clone();
                // A failure shows when the rule is used.
                let thread = std::thread::spawn(move || backend.prepare(spec).unwrap_or_default());
                self.latest = Some((spec, thread));
                false
            }
        }
    }
}

/// The thread has a hold on the device, which may be about to be replaced.
impl Drop for Preparer {
    fn drop(&mut self) {
        self.latest.take().map(|(_, thread)| thread.join());
    }
}
