//! Steps Larger than Life rules, with neighbour sums that are updated incrementally from row to
//! row.

mod bit_sliced;
mod decision;
mod lane;
mod near_rows;
mod totals;

use bit_sliced::{SmallSquare, SquareSums};
use decision::Decision;
use fearless_simd::{Simd, dispatch};
use lane::Lane;
use near_rows::RowRing;
use totals::{PrefixSummer, add_spans, ends_of};

use super::source::{InputRows, OutputRows, words_of};
use crate::engine::cpu::aligned::AlignedBuffer;
use crate::engine::cpu::prefetch::prefetch;
use crate::engine::cpu::{SimdLevel, ageing};
use crate::engine::general::SlidingSums;
use crate::rule::Rule;
use crate::world::Region;

#[derive(Default)]
pub(crate) struct Scratch {
    lanes: AlignedBuffer,
    near_rows: AlignedBuffer,
    row_totals: AlignedBuffer,
    decision: AlignedBuffer,
    /// The row whose prefix sums are cached in each slot.
    kept_rows: Vec<Option<i64>>,
    words: Vec<u32>,
    states: Vec<u64>,
    dying: Vec<u32>,
}

/// One row's live cells, and those whose sums are in the birth or survival ranges.
struct NextRow<'a> {
    y: u32,
    alive: &'a [u64],
    lives: &'a mut [u64],
}

pub(crate) struct SumsKernel {
    level: SimdLevel,
    rule: Rule,
    sums: SlidingSums,
    square: Option<SmallSquare>,
}

impl SumsKernel {
    pub(crate) fn new(level: SimdLevel, rule: Rule, sums: SlidingSums) -> Self {
        Self { level, rule, square: SmallSquare::of(&sums), sums }
    }

    pub(crate) fn step(
        &self,
        source: &InputRows<'_>,
        part: Region,
        target: &mut OutputRows<'_>,
        scratch: &mut Scratch,
    ) {
        if let Some(square) = &self.square {
            return self.slide_square(square, source, part, target, scratch);
        }
        let level = self.level.level;
        match self.sums.max_sum {
            ..0x100 => {
                dispatch!(level, simd => self.slide::<_, u8>(simd, source, part, target, scratch))
            }
            0x100..0x1_0000 => {
                dispatch!(level, simd => self.slide::<_, u16>(simd, source, part, target, scratch))
            }
            _ => {
                dispatch!(level, simd => self.slide::<_, u32>(simd, source, part, target, scratch))
            }
        }
    }

    /// Steps `part` from the top down, with bit-sliced sums.
    fn slide_square(
        &self,
        square: &SmallSquare,
        source: &InputRows<'_>,
        part: Region,
        target: &mut OutputRows<'_>,
        Scratch { lanes, near_rows, dying, .. }: &mut Scratch,
    ) {
        let (own, range, top) = (words_of(part), square.range(), i64::from(part.y));
        let words = own.len().div_ceil(2);
        let with_halo = own.start as i64 - 2..(own.start + 2 * words + 2) as i64;
        let mut near = RowRing::new(source, with_halo, part.y, range as u32, near_rows);
        let mut sums = SquareSums::new(square, words, lanes);
        for y in top - 2 * range..part.bottom().into() {
            near.reach(y + range);
            source.prefetch(self.level, y + range + 2, own.clone());
            let alive = (y >= top).then(|| near.row(y));
            if y >= top {
                prefetch(self.level, target.row(0, y as u32, own.clone()));
            }
            sums.slide(self.level, near.row(y + range), alive);
            if let Some(alive) = alive {
                let row = NextRow {
                    y: y as u32,
                    alive: &alive[1..=words],
                    lives: &mut sums.lives[..words],
                };
                self.write_row(row, source, part, target, dying);
            }
        }
    }

    /// Steps `part` from the top down. For a rectangular neighbourhood, one array holds the prefix
    /// sums of all its rows added together. For any other shape, the prefix sums of each row are
    /// cached separately, and the neighbour sums are kept in another array.
    #[inline(always)]
    fn slide<S: Simd, L: Lane>(
        &self,
        simd: S,
        source: &InputRows<'_>,
        part: Region,
        target: &mut OutputRows<'_>,
        scratch: &mut Scratch,
    ) {
        let (own, range, windows) =
            (words_of(part), self.rule.range() as usize, &self.sums.windows);
        // The halo also covers the prefix sum just past the furthest span.
        let (words, halo) = (own.len().next_multiple_of(2), 2 * (range + 1).div_ceil(64));
        let (cells, row_words, first) =
            (32 * words, words / 2 + halo, own.start as i64 - halo as i64);
        let (row_length, rectangle) = (64 * row_words, self.sums.rectangle());
        let slots = if rectangle.is_some() { 1 } else { 2 * range + 2 };
        let Scratch {
            lanes,
            near_rows,
            row_totals,
            decision,
            kept_rows,
            words: spare,
            states,
            dying,
        } = scratch;
        let (zeros, rest) =
            lanes.with_length::<L>(3 * cells + slots * row_length).split_at_mut(cells);
        let (all_sums, totals) = rest.split_at_mut(2 * cells);
        zeros.fill(L::wrap(0));
        totals[..row_length].fill(L::wrap(0));
        let mut rows = PrefixSummer::new(row_words, row_totals);
        let with_halo = first..first + 2 * row_words as i64;
        let mut near = RowRing::new(source, with_halo, part.y, range as u32, near_rows);
        let mut decision = Decision::new(&self.sums, words / 2, decision);
        kept_rows.clear();
        kept_rows.resize(slots, None);

        for y in part.y..part.bottom() {
            near.reach(i64::from(y) + range as i64);
            let row_below = |down: i32| near.row(i64::from(y) + i64::from(down));
            let alive = &row_below(0)[halo / 2..][..words / 2];
            decision.lives.fill(0);
            if let Some([above, last]) = rectangle {
                let (first_added, taken) = if y > part.y {
                    (last.y, row_below(above.y))
                } else {
                    (above.y + 1, near.dead_row())
                };
                for down in first_added..=last.y {
                    rows.add_to(simd, row_below(down), taken, totals);
                }
                decision.add(simd, ends_of(last, totals, 32 * halo, cells), !0, alive);
            }
            let others = windows.iter().filter(|_| rectangle.is_none());
            for ((window, sums), parity) in others.zip(all_sums.chunks_exact_mut(cells)).zip(0..) {
                let change = window.change.as_ref().filter(|_| y > part.y);
                if change.is_none() {
                    sums.fill(L::wrap(self.sums.empty.cast_signed()));
                }
                for pair in change.unwrap_or(&window.whole).chunks(2) {
                    let mut starts = [0; 2];
                    for (span, start) in pair.iter().zip(&mut starts) {
                        let row = i64::from(y) + i64::from(span.y);
                        let slot = (row + slots as i64) as usize % slots;
                        *start = slot * row_length + 32 * halo;
                        if kept_rows[slot].replace(row) == Some(row) {
                            continue;
                        }
                        let totals = &mut totals[slot * row_length..][..row_length];
                        if self.sums.counts_live_cells() {
                            totals.fill(L::wrap(0));
                            rows.add_to(simd, near.row(row), near.dead_row(), totals);
                        } else {
                            states.resize(row_length / 8, 0);
                            source.states(self.level, row, first, spare, states);
                            self.sum_state_weights(bytemuck::cast_slice(states), totals);
                        }
                    }
                    add_spans(simd, pair, totals, starts, sums);
                }
                // On a triangular grid, each window applies to alternate cells.
                let cell_mask = if windows.len() == 1 {
                    !0
                } else {
                    0x5555_5555_5555_5555 << ((y + parity) % 2)
                };
                decision.add(simd, [zeros, sums], cell_mask, alive);
            }

            self.write_row(
                NextRow { y, alive, lives: decision.lives },
                source,
                part,
                target,
                dying,
            );
        }
    }

    /// Advances the dying states of one row of `part`, and writes every layer. `dying` is scratch
    /// memory.
    #[inline(always)]
    fn write_row(
        &self,
        NextRow { y, alive, lives }: NextRow<'_>,
        source: &InputRows<'_>,
        part: Region,
        target: &mut OutputRows<'_>,
        dying: &mut Vec<u32>,
    ) {
        let (own, lives): (_, &mut [u32]) = (words_of(part), bytemuck::cast_slice_mut(lives));
        dying.resize(lives.len() * (source.state.len() - 1), 0);
        if !dying.is_empty() {
            let mut digits: Vec<&mut [u32]> = dying.chunks_exact_mut(lives.len()).collect();
            for (digit, row) in digits.iter_mut().enumerate() {
                source.row(1 + digit, y.into(), own.start as i64, row);
            }
            ageing::age(self.level, self.rule, bytemuck::cast_slice(alive), lives, &mut digits);
            for (digit, row) in digits.iter().enumerate() {
                target.row(1 + digit, y, own.clone()).copy_from_slice(&row[..own.len()]);
            }
        }
        target.row(0, y, own.clone()).copy_from_slice(&lives[..own.len()]);
    }

    /// Computes the prefix sums of a row for a rule with state weights.
    fn sum_state_weights<L: Lane>(&self, states: &[u8], totals: &mut [L]) {
        let (mut weights, mut so_far) = ([L::wrap(0); 256], L::wrap(0));
        self.sums.counted.iter().for_each(|it| weights[usize::from(it.state)] = L::wrap(it.weight));
        for (total, &state) in totals.iter_mut().zip(states) {
            (*total, so_far) = (so_far, so_far.plus(weights[usize::from(state)]));
        }
    }
}
