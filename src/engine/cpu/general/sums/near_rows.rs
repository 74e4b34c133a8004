//! The rows within range of the one being stepped. Each is read from the world once, with its halo.

use std::ops::Range;

use super::totals::VECTOR_WORDS;
use crate::engine::cpu::aligned::Aligned;
use crate::engine::cpu::general::source::Source;

pub struct NearRows<'a> {
    source: &'a Source<'a>,
    /// Which 32-cell words of the world's rows are kept.
    words: Range<i64>,
    /// The rows that have been read. The last `slots` of them are kept, in a ring.
    read: Range<i64>,
    slots: u32,
    /// The ring, and then a row of dead cells. Each row is whole vectors.
    rows: &'a mut [u64],
    stride: usize,
}

impl<'a> NearRows<'a> {
    /// For steps from row `top` down. They also need the row that has just gone out of `range`.
    pub fn new(
        source: &'a Source<'a>,
        words: Range<i64>,
        top: u32,
        range: u32,
        scratch: &'a mut Aligned,
    ) -> Self {
        let stride = ((words.end - words.start) as usize / 2).next_multiple_of(VECTOR_WORDS);
        let (slots, first) = (2 * range + 2, i64::from(top) - i64::from(range));
        let rows = scratch.with_length((slots as usize + 1) * stride);
        rows[slots as usize * stride..].fill(0);
        Self { source, words, read: first..first, slots, rows, stride }
    }

    /// Reads the rows down to `y`.
    #[inline(always)]
    pub fn reach(&mut self, y: i64) {
        while self.read.end <= y {
            let (start, Range { start: first, end }) =
                (self.start_of(self.read.end), self.words.clone());
            let row = bytemuck::cast_slice_mut(&mut self.rows[start..]);
            self.source.row(0, self.read.end, first, &mut row[..(end - first) as usize]);
            self.read.end += 1;
        }
    }

    #[inline(always)]
    pub fn row(&self, y: i64) -> &[u64] {
        debug_assert!(self.read.contains(&y) && self.read.end - y <= self.slots.into());
        &self.rows[self.start_of(y)..][..self.stride]
    }

    #[inline(always)]
    pub fn dead_row(&self) -> &[u64] {
        &self.rows[self.slots as usize * self.stride..]
    }

    #[inline(always)]
    fn start_of(&self, y: i64) -> usize {
        ((y - self.read.start) as u32 % self.slots) as usize * self.stride
    }
}
