//! Sweeps lines of sight through a strip, one column of vectors at a time. The lines stay in
//! registers for the whole height of the strip.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::carries::CarryBits;
use super::lines::SightLines;
use super::padded::{PaddedLayout, VECTOR_WORDS, Window, window};
use super::{STRIP_ROWS, carries};
use crate::engine::cpu::SimdLevel;
use crate::engine::cpu::aligned::AlignedBuffer;
use crate::engine::cpu::logic::{Beside, Bits, NeighbourSums, Sum, TransitionFn};
use crate::engine::cpu::prefetch::prefetch_at;
use crate::engine::in_memory::Layers;
use crate::world::{Axis, Bitmap, Layer};

/// Beyond a dead edge lie empty seats, which end every line.
const SEATS_OUTSIDE: u64 = !0;

fn wide_row(bitmap: &Bitmap, y: u32) -> &[u64] {
    bytemuck::cast_slice(bitmap.row(y))
}

/// The lines of sight of [`SightLines`] in one column of vectors. Diagonal lines enter each word
/// from an adjacent word, whose lines are propagated too. That is exact for 64 rows.
struct Fan<S: Simd> {
    before: S::u64s,
    lines: [S::u64s; 3],
    after: S::u64s,
}

impl<S: Simd> Fan<S> {
    /// `lines` has a padded row for each direction, from row `first` on.
    #[inline(always)]
    fn load(simd: S, layout: PaddedLayout, lines: &[u64], first: usize, at: usize) -> Self {
        const { assert!(STRIP_ROWS <= 64) };
        let left = window(simd, &lines[layout.before(first, at)..]);
        let straight = window(simd, &lines[layout.before(first + 1, at)..]);
        let right = window(simd, &lines[layout.before(first + 2, at)..]);
        Self { before: left.before, lines: [left.own, straight.own, right.own], after: right.after }
    }

    /// Moves on by one row, and returns the number of occupied seats that its cells see.
    #[inline(always)]
    fn pass(&mut self, occupied: Window<S::u64s>, seats: Window<S::u64s>) -> Sum<S::u64s> {
        let left = self.lines[0] << 1 | self.before >> 63;
        let straight = self.lines[1];
        let right = self.lines[2] >> 1 | self.after << 63;
        self.before = visible(self.before << 1, occupied.before, seats.before);
        self.after = visible(self.after >> 1, occupied.after, seats.after);
        self.lines = [
            visible(left, occupied.own, seats.own),
            visible(straight, occupied.own, seats.own),
            visible(right, occupied.own, seats.own),
        ];
        Sum::of_three(left, straight, right)
    }
}

/// Whether a line ends at an occupied seat in a cell, or else at one `beyond` it.
#[inline(always)]
fn visible<B: Bits>(beyond: B, occupied: B, seats: B) -> B {
    occupied | (beyond & !seats)
}

/// The lines of sight into a strip from one side, and how many of its rows they can reach.
pub(super) struct StripView {
    pub lines: SightLines,
    pub depth: usize,
}

/// Finds what is visible in a strip's `rows` from below and from above. If `cells` is `None`, it
/// finds the lines that meet no seat instead.
pub(super) fn look_into(
    level: SimdLevel,
    cells: Option<&Bitmap>,
    seats: &Bitmap,
    rows: Range<u32>,
    [from_below, from_above]: [&mut StripView; 2],
    scratch: &mut AlignedBuffer,
) {
    /// Sweeps through the given `rows` of `padded`, with every line initially set to `beyond`.
    #[inline(always)]
    fn sweep<S: Simd>(
        simd: S,
        padded: &[u64],
        rows: impl Iterator<Item = usize> + Clone,
        beyond: u64,
        sight: &mut SightLines,
    ) {
        let (layout, beyond) = (PaddedLayout::new(sight.across), S::u64s::splat(simd, beyond));
        sight.lines.iter_mut().for_each(|line| line.resize(layout.words + VECTOR_WORDS, 0));
        for at in (0..layout.words).step_by(S::u64s::LEN) {
            let mut fan = Fan::<S> { before: beyond, lines: [beyond; 3], after: beyond };
            for row in rows.clone() {
                let words = &padded[layout.before(2 * row, at)..];
                fan.pass(window(simd, words), window(simd, &words[layout.stride..]));
            }
            for direction in 0..3 {
                fan.lines[direction].store_slice(&mut sight.lines[direction][at..][..S::u64s::LEN]);
            }
        }
        sight.lines.iter_mut().for_each(|line| line.truncate(layout.words));
        sight.clear_padding();
    }
    let (layout, height) = (PaddedLayout::new(from_below.lines.across), rows.len());
    let (upper, lower) = (0..from_above.depth, height - from_below.depth..height);
    let needed = upper.clone().chain(lower.start.max(upper.end)..height);
    let padded = scratch.with_length(layout.length(2 * height));
    let empty = vec![0; if cells.is_none() { layout.words } else { 0 }];
    for row in needed {
        let y = rows.start + row as u32;
        layout.copy(cells.map_or(&empty, |cells| wide_row(cells, y)), 0, padded, 2 * row);
        layout.copy(wide_row(seats, y), SEATS_OUTSIDE, padded, 2 * row + 1);
    }
    let beyond = if cells.is_some() { 0 } else { !0 };
    dispatch!(level.level, simd => {
        sweep(simd, padded, lower, beyond, &mut from_below.lines);
        sweep(simd, padded, upper.rev(), beyond, &mut from_above.lines);
    });
}

/// Returns a bit for each of a strip's `rows` in which some word has no seat. A horizontal line of
/// sight can pass through such a word.
pub(super) fn sparse_rows(seats: &Bitmap, across: Axis, rows: Range<u32>) -> u64 {
    let layout = PaddedLayout::new(across);
    let mut padded = vec![0; layout.length(1)];
    let is_sparse = |y| layout.copy(wide_row(seats, y), SEATS_OUTSIDE, &mut padded, 0).contains(&0);
    rows.map(is_sparse).enumerate().map(|(row, is_sparse)| u64::from(is_sparse) << row).sum()
}

/// The inputs and the output for stepping one strip.
pub(super) struct StripSweep<'a> {
    pub now: &'a Layers,
    pub top: u32,
    /// The result of [`sparse_rows`].
    pub sparse_rows: u64,
    pub above: &'a SightLines,
    pub below: &'a SightLines,
    pub out: &'a mut [u64],
    pub scratch: &'a mut AlignedBuffer,
}

impl StripSweep<'_> {
    /// Sweeps each column down, storing the count that each cell sees above it, and then up,
    /// applying the rule.
    #[inline(always)]
    pub(super) fn run<S: Simd>(&mut self, simd: S, transition: impl TransitionFn) {
        let (cells, seats) = (&self.now[Layer::Cells], &self.now[Layer::Seats]);
        let (layout, lanes) = (PaddedLayout::new(self.above.across), S::u64s::LEN);
        let (out_stride, zero) = (wide_row(cells, 0).len(), S::u64s::splat(simd, 0));
        let rows = self.out.len() / out_stride;
        // The rows of cells and seats alternate, and are followed by the six lines.
        let padded = self.scratch.with_length(layout.length(2 * rows + 6));
        let groups = carries::groups(layout.words);
        let mut carries =
            vec![CarryBits::default(); if self.sparse_rows == 0 { 0 } else { rows * groups }];

        for (row, y) in (0..rows).zip(self.top..) {
            let (occupied, seats) = (wide_row(cells, y), wide_row(seats, y));
            layout.copy(occupied, 0, padded, 2 * row);
            layout.copy(seats, SEATS_OUTSIDE, padded, 2 * row + 1);
            if self.sparse_rows >> row & 1 == 1 {
                let (carries, own) = (&mut carries[row * groups..][..groups], ..layout.words);
                carries::along_row(
                    simd,
                    &occupied[own],
                    &seats[own],
                    layout.across.boundary,
                    carries,
                );
            }
        }
        for (row, line) in (2 * rows..).zip(self.above.lines.iter().chain(&self.below.lines)) {
            layout.copy(line, 0, padded, row);
        }

        let mut seen_above = [Sum { ones: zero, twos: zero }; STRIP_ROWS as usize];
        let mut narrow_out = [0; STRIP_ROWS as usize * VECTOR_WORDS];
        let next_strip = (self.top as usize + rows) * 2 * out_stride;
        for at in (0..layout.words).step_by(lanes) {
            // The last column may overlap the one before it.
            let at = at.min(out_stride.saturating_sub(lanes));
            let column = layout.column(padded, 0, at).zip(layout.column(padded, 1, at));
            let mut fan = Fan::load(simd, layout, padded, 2 * rows, at);
            for (row, (seen, (occupied, seats))) in
                seen_above[..rows].iter_mut().zip(column.clone()).enumerate()
            {
                prefetch_at(
                    simd,
                    bytemuck::cast_slice(self.out),
                    2 * (row * out_stride + at + lanes - 1),
                    1,
                );
                *seen = fan.pass(window(simd, occupied), window(simd, seats));
            }

            let (out, stride) = if out_stride < lanes {
                (&mut narrow_out[..], lanes)
            } else {
                (&mut self.out[at..], out_stride)
            };
            let mut fan = Fan::load(simd, layout, padded, 2 * rows + 3, at);
            for (row, (&above, (occupied, seat_words))) in
                seen_above[..rows].iter().zip(column).enumerate().rev()
            {
                // The upward sweep is slow enough to hide the prefetch of the next strip.
                let ahead = next_strip + 2 * (at * rows + row * lanes);
                prefetch_at(simd, cells.words(), ahead, 1);
                prefetch_at(simd, seats.words(), ahead, 1);
                let (occupied, seats) = (window(simd, occupied), window(simd, seat_words));
                let carries = if self.sparse_rows >> row & 1 == 1 {
                    carries::load(simd, &carries[row * groups..], at)
                } else {
                    carries::from_adjacent_words(simd, occupied, seats)
                };
                let beside = seen_beside::<S>(occupied.own, seats.own, carries);
                let around = NeighbourSums { above, beside, below: fan.pass(occupied, seats) };
                let next = seats.own & transition.next(occupied.own, around);
                next.store_slice(&mut out[row * stride..][..lanes]);
            }
        }
        if out_stride < lanes {
            for (out, row) in
                self.out.chunks_exact_mut(out_stride).zip(narrow_out.chunks_exact(lanes))
            {
                out.copy_from_slice(&row[..out_stride]);
            }
        }
        for word in layout.across.length as usize / 64..out_stride {
            let own = layout.across.own_cells(word);
            self.out.chunks_exact_mut(out_stride).for_each(|row| row[word] &= own);
        }
    }
}

/// Returns whether each seat sees an occupied one to its west, and to its east.
#[inline(always)]
fn seen_beside<S: Simd>(
    occupied: S::u64s,
    seats: S::u64s,
    [from_west, from_east]: [S::u64s; 2],
) -> Beside<S::u64s> {
    // The carry of an addition propagates through floor and stops at the next seat.
    let west = (occupied << 1 | from_west) + !seats;
    // Carries propagate in only one direction, so the eastward search doubles its distance instead.
    let (mut east, mut open) = (occupied >> 1 | from_east, !seats >> 1);
    for reach in [1, 2, 4, 8, 16, 32] {
        if reach == 8 && open.simd_eq(0).all_true() {
            break;
        }
        east |= open & (east >> reach);
        open &= open >> reach;
    }
    Beside::new(west, east)
}
