//! Slides a Larger than Life rule's sums down a part of the world.
//!
//! A span's sum is the difference of two entries in its row's running totals. All the arithmetic wraps,
//! in lanes that are just wide enough for the whole sum.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, SimdBase, SimdMask, dispatch};

use super::source::{Source, Target, words_of};
use crate::engine::cpu::{SimdLevel, ageing};
use crate::engine::general::SlidingSums;
use crate::rule::{Rule, Span};
use crate::world::Region;

/// Running totals are kept for the next rows if there are no more bytes of them than this, or if many
/// rows use them.
const CACHED_BYTES: usize = 256 << 10;

/// Its numbers are cast to whichever lane is in use.
#[derive(Default)]
pub struct Scratch {
    totals: Vec<u32>,
    /// Which row each of the kept running totals is for.
    cached_rows: Vec<Option<i64>>,
    sums: [Vec<u32>; 2],
    words: Vec<u32>,
    states: Vec<u64>,
    /// Rows of bits.
    alive: Vec<u32>,
    lives: Vec<u32>,
    dying: Vec<u32>,
}

pub struct SumsKernel {
    pub level: SimdLevel,
    pub rule: Rule,
    pub sums: SlidingSums,
}

trait Lane: bytemuck::Pod {
    /// For each byte, how many of its bits are set before each one.
    const BITS_BEFORE: &[[Self; 8]; 256];

    fn wrap(number: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// A bit for each of 64 sums that is in any of the ranges.
    fn within<S: Simd>(simd: S, sums: &[Self], ranges: &[RangeInclusive<u32>]) -> u64;
}

macro_rules! lane {
    ($number:ty, $vector:ident) => {
        impl Lane for $number {
            const BITS_BEFORE: &[[Self; 8]; 256] = &{
                let (mut table, mut index) = ([[0; 8]; 256], 0usize);
                while index < 8 * 256 {
                    table[index / 8][index % 8] =
                        (index / 8 % (1 << (index % 8))).count_ones() as _;
                    index += 1;
                }
                table
            };

            #[inline(always)]
            fn wrap(number: u32) -> Self {
                number as _
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn within<S: Simd>(simd: S, sums: &[Self], ranges: &[RangeInclusive<u32>]) -> u64 {
                let mut bits = 0;
                for range in ranges {
                    let (first, more) =
                        (Self::wrap(*range.start()), Self::wrap(range.end() - range.start()));
                    for (index, lanes) in sums[..64].chunks_exact(S::$vector::LEN).enumerate() {
                        let is_within = (S::$vector::from_slice(simd, lanes) - first).simd_le(more);
                        bits |= is_within.to_bitmask() << (index * S::$vector::LEN);
                    }
                }
                bits
            }
        }
    };
}
lane!(u8, u8s);
lane!(u16, u16s);
lane!(u32, u32s);

impl SumsKernel {
    pub fn step(
        &self,
        source: &Source<'_>,
        part: Region,
        target: &mut Target<'_>,
        scratch: &mut Scratch,
    ) {
        match self.sums.most {
            ..0x100 => {
                dispatch!(self.level.level, simd => self.slide::<_, u8>(simd, source, part, target, scratch))
            }
            0x100..0x1_0000 => {
                dispatch!(self.level.level, simd => self.slide::<_, u16>(simd, source, part, target, scratch))
            }
            _ => {
                dispatch!(self.level.level, simd => self.slide::<_, u32>(simd, source, part, target, scratch))
            }
        }
    }

    #[inline(always)]
    fn slide<S: Simd, L: Lane>(
        &self,
        simd: S,
        source: &Source<'_>,
        part: Region,
        target: &mut Target<'_>,
        scratch: &mut Scratch,
    ) {
        let (own, range, windows) =
            (words_of(part), self.rule.range() as usize, &self.sums.windows);
        // The halo holds the end of the furthest span too.
        let (words, halo) = (own.len().next_multiple_of(2), (range + 1).div_ceil(32));
        let (cells, row_length) = (32 * words, 32 * (words + 2 * halo));
        let is_worth_keeping = windows[0].change.len() > 4
            || (2 * range + 2) * row_length * size_of::<L>() <= CACHED_BYTES;
        let slots = if is_worth_keeping { 2 * range + 2 } else { 1 };
        let Scratch { totals, cached_rows, sums, words: spare, states, alive, lives, dying } =
            scratch;
        totals.resize(slots * row_length * size_of::<L>() / 4, 0);
        cached_rows.clear();
        cached_rows.resize(slots, None);
        let totals: &mut [L] = bytemuck::cast_slice_mut(totals);
        let mut sums = sums.each_mut().map(|sums| {
            sums.resize(cells * size_of::<L>() / 4, 0);
            let sums: &mut [L] = bytemuck::cast_slice_mut(sums);
            sums.fill(L::wrap(self.sums.empty));
            sums
        });
        [&mut *alive, &mut *lives].into_iter().for_each(|row| row.resize(words, 0));
        dying.resize(words * (source.state.len() - 1), 0);

        for y in part.y..part.bottom() {
            for (window, sums) in windows.iter().zip(&mut sums) {
                for span in if y == part.y { &window.whole } else { &window.change } {
                    let row = i64::from(y) + i64::from(span.y);
                    let slot = row.rem_euclid(slots as i64) as usize;
                    let totals = &mut totals[slot * row_length..][..row_length];
                    if cached_rows[slot].replace(row) != Some(row) {
                        self.total_up(
                            source,
                            row,
                            own.start as i64 - halo as i64,
                            spare,
                            states,
                            totals,
                        );
                    }
                    add_span(span, totals, 32 * halo, sums);
                }
            }
            source.row(0, y.into(), own.start as i64, alive);
            // On a triangular grid each window decides every other cell.
            let is_odd = y % 2 == 1;
            let odd_cells = if is_odd { 0x5555_5555_5555_5555 } else { 0xaaaa_aaaa_aaaa_aaaa };
            let shares = if windows.len() == 1 { [!0, 0] } else { [!odd_cells, odd_cells] };
            lives.fill(0);
            for (sums, share) in sums.iter().zip(shares).take(windows.len()) {
                let pairs = alive.chunks_exact(2).zip(lives.chunks_exact_mut(2));
                for (sums, (alive, lives)) in sums.chunks_exact(64).zip(pairs) {
                    let alive = u64::from(alive[0]) | u64::from(alive[1]) << 32;
                    let born = L::within(simd, sums, &self.sums.birth) & !alive;
                    let next = share & (born | L::within(simd, sums, &self.sums.survival) & alive);
                    lives[0] |= next as u32;
                    lives[1] |= (next >> 32) as u32;
                }
            }
            if !dying.is_empty() {
                let mut digits: Vec<&mut [u32]> = dying.chunks_exact_mut(words).collect();
                for (digit, row) in digits.iter_mut().enumerate() {
                    source.row(1 + digit, y.into(), own.start as i64, row);
                }
                ageing::age(self.level, self.rule, alive, lives, &mut digits);
            }
            for (layer, row) in
                [&lives[..]].into_iter().chain(dying.chunks_exact(words)).enumerate()
            {
                target.row(layer, y, own.clone()).copy_from_slice(&row[..own.len()]);
            }
        }
    }

    /// Makes each of `totals` what all the cells before it count, in row `y` from word `first` on.
    #[inline(always)]
    fn total_up<L: Lane>(
        &self,
        source: &Source<'_>,
        y: i64,
        first: i64,
        words: &mut Vec<u32>,
        states: &mut Vec<u64>,
        totals: &mut [L],
    ) {
        let mut so_far = L::wrap(0);
        if self.sums.counts_live_cells() {
            words.resize(totals.len() / 32, 0);
            source.row(0, y, first, words);
            for (totals, &cells) in
                totals.as_chunks_mut::<8>().0.iter_mut().zip(bytemuck::cast_slice::<_, u8>(words))
            {
                *totals = L::BITS_BEFORE[usize::from(cells)];
                totals.iter_mut().for_each(|total| *total = total.plus(so_far));
                so_far = so_far.plus(L::wrap(cells.count_ones()));
            }
            return;
        }
        let mut weights = [L::wrap(0); 256];
        self.sums
            .counted
            .iter()
            .for_each(|it| weights[usize::from(it.state)] = L::wrap(it.weight.cast_unsigned()));
        states.resize(totals.len() / 8, 0);
        source.states(y, first, words, states);
        for (total, &state) in totals.iter_mut().zip(bytemuck::cast_slice::<_, u8>(states)) {
            (*total, so_far) = (so_far, so_far.plus(weights[usize::from(state)]));
        }
    }
}

/// The first of `sums` is for the cell whose own running total is at `origin`.
#[inline(always)]
fn add_span<L: Lane>(span: &Span, totals: &[L], origin: usize, sums: &mut [L]) {
    let [before, after] = [*span.x.start(), span.x.end() + 1]
        .map(|x| &totals[origin.wrapping_add_signed(x as isize)..][..sums.len()]);
    let (before, after) = if span.weight < 0 { (after, before) } else { (before, after) };
    let (ends, weight) = (before.iter().zip(after), L::wrap(span.weight.unsigned_abs()));
    if span.weight.abs() == 1 {
        sums.iter_mut()
            .zip(ends)
            .for_each(|(sum, (before, after))| *sum = sum.plus(after.minus(*before)));
    } else {
        sums.iter_mut()
            .zip(ends)
            .for_each(|(sum, (before, after))| *sum = sum.plus(after.minus(*before).times(weight)));
    }
}
