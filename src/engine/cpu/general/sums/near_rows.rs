//! A ring buffer of the rows within range of the current row.

use std::ops::Range;

use super::totals::VECTOR_WORDS;
use crate::engine::cpu::aligned::AlignedBuffer;
use crate::engine::cpu::general::source::InputRows;

/// Reads each row of live cells once, with its halo, and keeps it while it is in range.
pub(crate) struct RowRing<'a> {
    source: &'a InputRows<'a>,
    /// Which 32-cell words of the world's rows are kept.
    words: Range<i64>,
    /// The rows that have been read. The last `slots` of them are kept, in a ring.
    read: Range<i64>,
    slots: u32,
    /// The ring, followed by one row of dead cells. Each row is a whole number of vectors.
    rows: &'a mut [u64],
    stride: usize,
}

impl<'a> RowRing<'a> {
    /// Prepares for stepping from row `top` down. The ring also keeps the row that has just left
    /// the `range`.
    pub(crate) fn new(
        source: &'a InputRows<'a>,
        words: Range<i64>,
        top: u32,
        range: u32,
        scratch: &'a mut AlignedBuffer,
    ) -> Self {
        // The extra vector lets whole vectors be read from just after the halo.
        let stride =
            ((words.end - words.start) as usize / 2).next_multiple_of(VECTOR_WORDS) + VECTOR_WORDS;
        let (slots, first) = (2 * range + 2, i64::from(top) - i64::from(range));
        let rows = scratch.with_length((slots as usize + 1) * stride);
        rows[slots as usize * stride..].fill(0);
        Self { source, words, read: first..first, slots, rows, stride }
    }

    /// Reads all rows up to and including `y`.
    #[inline(always)]
    pub(crate) fn reach(&mut self, y: i64) {
        while self.read.end <= y {
            let (start, Range { start: first, end }) =
                (self.start_of(self.read.end), self.words.clone());
            let row = bytemuck::cast_slice_mut(&mut self.rows[start..]);
            self.source.row(0, self.read.end, first, &mut row[..(end - first) as usize]);
            self.read.end += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: i64) -> &[u64] {
        debug_assert!(self.read.contains(&y) && self.read.end - y <= self.slots.into());
        &self.rows[self.start_of(y)..][..self.stride]
    }

    #[inline(always)]
    pub(crate) fn dead_row(&self) -> &[u64] {
        &self.rows[self.slots as usize * self.stride..]
    }

    #[inline(always)]
    fn start_of(&self, y: i64) -> usize {
        ((y - self.read.start) as u32 % self.slots) as usize * self.stride
    }
}
