//! What is kept of a submission while it is under way, and after.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::readback::Pool;

/// A claim on what a submission reads back.
#[derive(Clone, Default)]
pub struct Ticket(pub(super) Arc<OnceLock<Receipt>>);

pub(super) struct Receipt {
    pub words: Mutex<Vec<u32>>,
    pub duration: Range<Duration>,
}

impl Ticket {
    pub fn is_done(&self) -> bool {
        self.0.get().is_some()
    }

    /// The least and the most time that the device can have spent on it, once it is done. The host
    /// sees exactly when work ends only if it is waiting at the time.
    pub(super) fn duration(&self) -> Option<Range<Duration>> {
        self.0.get().map(|receipt| receipt.duration.clone())
    }
}

pub(super) struct InFlight {
    pub ticket: Ticket,
    pub serial: u32,
    pub index: wgpu::SubmissionIndex,
    pub submitted: Instant,
    /// The serial number once for each command buffer, and then the payload.
    pub buffer: wgpu::Buffer,
    pub proofs: usize,
    pub payload: Range<u64>,
    pub mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

#[derive(Default)]
pub(super) struct Submissions {
    /// The oldest first.
    pub in_flight: Mutex<VecDeque<InFlight>>,
    pub last_serial: Mutex<u32>,
    /// The earliest and the latest that the last retired submission can have ended. It is locked
    /// while one is being retired.
    pub last_end: Mutex<Option<Range<Instant>>>,
    pub pool: Pool,
    #[cfg(test)]
    pub spy: Mutex<Spy>,
}

/// What tests see of the queue, and do to it.
#[cfg(test)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Spy {
    pub submissions: usize,
    pub indirect_dispatches: usize,
    pub waits: usize,
    /// The waits with nothing queued behind, after which the device stands idle.
    pub draining_waits: usize,
    /// This command buffer of the next submission does not run.
    pub lost_command_buffer: Option<usize>,
    /// So many more allocations succeed, and then one fails.
    pub allocations_left: Option<u32>,
    /// Takes the place of the adapter's own.
    pub smallest_skipping: Option<u64>,
}
