//! Cuts plans into submissions of a measured length, and keeps one queued behind the one that runs.

use std::time::Duration;

use super::kernel::MOST_COMMANDS;
use super::recording::Command;
use super::{Gpu, GpuError, Op, Pace, Readback, Ticket};

/// How far a plan has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    op: usize,
    item: u32,
}

/// One submission being put together.
pub struct Slice<'a> {
    gpu: &'a Gpu,
    pace: &'a mut Pace,
    commands: Vec<Command>,
    likely: Budget,
    /// As if every list were as long as it can be.
    worst: Budget,
    is_typical: bool,
}

#[derive(Clone, Copy)]
struct Budget {
    spent: f64,
    limit: f64,
}

impl Budget {
    fn affordable(self, item_cost: f64) -> u32 {
        ((self.limit - self.spent) / item_cost) as u32
    }
}

impl<'a> Slice<'a> {
    /// What a command costs before it has done anything.
    const OVERHEAD: f64 = 2000.0;
    const MOST_WORKGROUPS: u32 = 65_534;
    /// Well within the two seconds after which Windows resets a device.
    const WORST_TIME: Duration = Duration::from_millis(500);

    pub fn new(gpu: &'a Gpu, pace: &'a mut Pace) -> Self {
        let rate = pace.update(gpu.slice_time());
        let [likely, worst] = [gpu.slice_time(), Self::WORST_TIME]
            .map(|time| Budget { spent: 0.0, limit: rate * time.as_secs_f64() });
        Self { gpu, pace, commands: Vec::new(), likely, worst, is_typical: true }
    }

    /// Whether the work is all that it was charged for, so that its time says what the pace is.
    pub fn is_typical(&self) -> bool {
        self.is_typical
    }

    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    pub fn is_full(&self) -> bool {
        // The rest of a submission is room for a short plan that must go with it.
        self.commands.len() >= MOST_COMMANDS / 2
            || [self.likely, self.worst].iter().any(|budget| budget.spent >= budget.limit)
    }

    /// Takes as much of `plan` as fits, and says whether that was the end of it.
    pub fn take(&mut self, plan: &[Op], cursor: &mut Cursor) -> bool {
        while let Some(op) = plan.get(cursor.op) {
            if self.is_full() {
                return false;
            }
            let likely_left = op.likely_items.unwrap_or(op.items).saturating_sub(cursor.item);
            let likely = self.likely.affordable(op.item_cost);
            let worst = self.worst.affordable(op.item_cost);
            self.take_items(
                op,
                cursor,
                if likely < likely_left { likely.min(worst) } else { worst },
            );
        }
        true
    }

    /// Takes all of a short plan, whether or not it fits.
    pub fn take_all(&mut self, plan: &[Op]) {
        let mut cursor = Cursor::default();
        while let Some(op) = plan.get(cursor.op) {
            self.take_items(op, &mut cursor, u32::MAX);
        }
    }

    fn take_items(&mut self, op: &Op, cursor: &mut Cursor, wanted: u32) {
        let count = (wanted.clamp(1, Self::MOST_WORKGROUPS * op.items_a_workgroup))
            .next_multiple_of(2 * op.items_a_workgroup)
            .min(op.items - cursor.item);
        let before = self.commands.len();
        op.record(cursor.item..cursor.item + count, &mut self.commands);
        let overhead = Self::OVERHEAD * (self.commands.len() - before) as f64;
        let likely = op.likely_items.unwrap_or(op.items).saturating_sub(cursor.item).min(count);
        self.likely.spent += overhead + f64::from(likely) * op.item_cost;
        self.worst.spent += overhead + f64::from(count) * op.item_cost;
        self.is_typical &= op.likely_items.is_some();
        cursor.item += count;
        if cursor.item == op.items {
            *cursor = Cursor { op: cursor.op + 1, item: 0 };
        }
    }

    /// Queues the slice, and then waits for the one before it. So the device always has work, and
    /// the host is never more than two slices ahead.
    pub fn submit(self, readback: Readback<'_>) -> Result<Ticket, GpuError> {
        let ticket = self.gpu.submit(&self.commands, readback)?;
        let previous = self.pace.note(ticket.clone(), self.is_typical.then_some(self.likely.spent));
        previous.map_or(Ok(()), |previous| self.gpu.wait(&previous)).map(|()| ticket)
    }
}

impl Gpu {
    /// Queues a whole plan, slice by slice, with `readback` at the end of the last.
    pub fn queue_plan(
        &self,
        plan: &[Op],
        pace: &mut Pace,
        readback: Readback<'_>,
    ) -> Result<Ticket, GpuError> {
        let mut cursor = Cursor::default();
        loop {
            let mut slice = Slice::new(self, pace);
            if slice.take(plan, &mut cursor) {
                return slice.submit(readback);
            }
            slice.submit(Readback::Nothing)?;
        }
    }

    /// Queues a whole plan. Whatever is asked of the device next comes after it.
    pub fn run_plan(&self, plan: &[Op], pace: &mut Pace) -> Result<(), GpuError> {
        self.queue_plan(plan, pace, Readback::Nothing).map(drop)
    }

    /// Runs a whole plan and returns `result`.
    pub fn run_plan_and_download(
        &self,
        plan: &[Op],
        pace: &mut Pace,
        result: &wgpu::Buffer,
    ) -> Result<Vec<u32>, GpuError> {
        self.collect(&self.queue_plan(plan, pace, Readback::Buffer(result))?)
    }
}
