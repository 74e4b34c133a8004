//! How much of one kind of work fits in a slice, learnt from the slices before.

use std::collections::VecDeque;
use std::time::Duration;

use super::Ticket;

pub struct Pace {
    cost_per_second: f64,
    /// The slices that have not been learnt from yet, the oldest first.
    under_way: VecDeque<Sample>,
}

struct Sample {
    ticket: Ticket,
    /// Absent if the slice may have done much less than it was charged for.
    cost: Option<f64>,
    /// The pace that it was cut to.
    assumed: f64,
}

impl Default for Pace {
    /// Slower than any adapter; a few slices correct it.
    fn default() -> Self {
        Self { cost_per_second: 2e7, under_way: VecDeque::new() }
    }
}

impl Pace {
    /// One odd timing must not make the next slice very long or very short.
    const LARGEST_CHANGE: f64 = 4.0;

    /// Takes in the slices that have ended, and says what cost the device gets through in a second.
    pub(super) fn update(&mut self, slice_time: Duration) -> f64 {
        while let Some(Sample { ticket, cost, assumed }) =
            self.under_way.pop_front_if(|sample| sample.ticket.is_done())
        {
            let (Some(cost), Some(duration)) = (cost, ticket.duration()) else { continue };
            let [slowest, fastest] =
                [duration.end, duration.start].map(|time| cost / time.as_secs_f64());
            // A short slice is mostly overhead, so only one that overran shows a slow device.
            self.cost_per_second = if duration.start > slice_time {
                fastest.max(assumed / Self::LARGEST_CHANGE)
            } else {
                slowest.min(assumed * Self::LARGEST_CHANGE).max(self.cost_per_second)
            };
        }
        self.cost_per_second
    }

    /// Notes a slice that has just been submitted, and returns the one before if it is under way.
    pub(super) fn note(&mut self, ticket: Ticket, cost: Option<f64>) -> Option<Ticket> {
        let previous = self.under_way.back().map(|sample| sample.ticket.clone());
        self.under_way.push_back(Sample { ticket, cost, assumed: self.cost_per_second });
        previous
    }
}
