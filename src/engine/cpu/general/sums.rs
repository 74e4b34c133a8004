//! Slides a Larger than Life rule's sums down a part of the world.
//!
//! A span's sum is the difference of two entries in its row's running totals. All the arithmetic wraps,
//! in lanes that are just wide enough for the whole sum.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Bytes, Simd, SimdBase, SimdInt, SimdIntElement, SimdMask, dispatch};

use super::source::{Source, Target, words_of};
use crate::engine::cpu::{SimdLevel, ageing};
use crate::engine::general::SlidingSums;
use crate::rule::{Rule, Span};
use crate::world::Region;

/// Running totals are kept for the next rows if there are no more bytes of them than this, or if many
/// rows use them.
const CACHED_BYTES: usize = 128 << 10;

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CacheLine([u32; 16]);

#[derive(Default)]
pub struct Scratch {
    /// The sums of two windows and then the running totals, in whichever lane is in use.
    lanes: Vec<CacheLine>,
    /// Which row each of the kept running totals is for.
    cached_rows: Vec<Option<i64>>,
    words: Vec<u32>,
    states: Vec<u64>,
    /// Rows of bits.
    alive: Vec<u64>,
    lives: Vec<u64>,
    dying: Vec<u32>,
}

/// A row of the world, from word `first` on.
struct Row<'a> {
    source: &'a Source<'a>,
    y: i64,
    first: i64,
}

pub struct SumsKernel {
    pub level: SimdLevel,
    pub rule: Rule,
    pub sums: SlidingSums,
}

trait Lane: Pod + From<u8> + SimdIntElement {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;

    fn wrap(number: u32) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! lane {
    ($number:ty, $vector:ident) => {
        impl Lane for $number {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn wrap(number: u32) -> Self {
                number as _
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    };
}
lane!(u8, u8s);
lane!(u16, u16s);
lane!(u32, u32s);

/// The sums that are at most `more` past `first`, among a `share` of each word's cells.
struct Interval<V> {
    first: V,
    more: V,
    share: u64,
}

impl<V> Interval<V> {
    /// A bit for each of 64 sums.
    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, sums: &[V::Element; 64]) -> u64
    where
        V: SimdInt<S>,
    {
        let mut bits = 0;
        for at in (0..64).step_by(V::LEN) {
            bits |= (V::from_slice(simd, &sums[at..][..V::LEN]) - self.first)
                .simd_le(self.more)
                .to_bitmask()
                << at;
        }
        bits & self.share
    }
}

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
        let is_worth_keeping = windows[0].row_spans().len() > 4
            || (2 * range + 2) * row_length * size_of::<L>() <= CACHED_BYTES;
        // Two spans are added at a time, and each needs its row.
        let slots = if is_worth_keeping { 2 * range + 2 } else { 2 };
        let Scratch { lanes, cached_rows, words: spare, states, alive, lives, dying } = scratch;
        lanes.resize(
            ((slots * row_length + 2 * cells) * size_of::<L>()).div_ceil(64),
            CacheLine::zeroed(),
        );
        let (all_sums, totals) = bytemuck::cast_slice_mut::<_, L>(lanes).split_at_mut(2 * cells);
        cached_rows.clear();
        cached_rows.resize(slots, None);
        [&mut *alive, &mut *lives].into_iter().for_each(|row| row.resize(words / 2, 0));
        dying.resize(words * (source.state.len() - 1), 0);

        for y in part.y..part.bottom() {
            source.row(0, y.into(), own.start as i64, bytemuck::cast_slice_mut(alive));
            lives.fill(0);
            for ((window, sums), parity) in
                windows.iter().zip(all_sums.chunks_exact_mut(cells)).zip(0..)
            {
                let change = window.change.as_ref().filter(|_| y > part.y);
                if change.is_none() {
                    sums.fill(L::wrap(self.sums.empty));
                }
                for pair in change.unwrap_or(&window.whole).chunks(2) {
                    let (mut starts, first) = ([0; 2], own.start as i64 - halo as i64);
                    if let [upper, lower] = pair
                        && (upper.x == lower.x && upper.weight.abs() == lower.weight.abs())
                        && (!is_worth_keeping && self.sums.counts_live_cells())
                    {
                        // The two rows of a rectangle need only one list of running totals between them.
                        let rows = [upper, lower].map(|span| Row {
                            source,
                            y: i64::from(y) + i64::from(span.y),
                            first,
                        });
                        let factor = (lower.weight / upper.weight) as i8;
                        total_up_two(simd, rows, factor, states, &mut totals[..row_length]);
                        cached_rows[0] = None;
                        add_spans(simd, &pair[..1], totals, [32 * halo; 2], sums);
                        continue;
                    }
                    for (index, span) in pair.iter().enumerate() {
                        let row = i64::from(y) + i64::from(span.y);
                        let slot = if is_worth_keeping {
                            (row + slots as i64) as usize % slots
                        } else {
                            index
                        };
                        if cached_rows[slot].replace(row) != Some(row) {
                            let totals = &mut totals[slot * row_length..][..row_length];
                            self.total_up(
                                simd,
                                Row { source, y: row, first },
                                spare,
                                states,
                                totals,
                            );
                        }
                        starts[index] = slot * row_length + 32 * halo;
                    }
                    add_spans(simd, pair, totals, starts, sums);
                }
                // On a triangular grid each window decides every other cell.
                let share = if windows.len() == 1 {
                    !0
                } else {
                    0x5555_5555_5555_5555 << ((y + parity) % 2)
                };
                self.decide(simd, sums, share, alive, lives);
            }
            let lives: &mut [u32] = bytemuck::cast_slice_mut(lives);
            if !dying.is_empty() {
                let mut digits: Vec<&mut [u32]> = dying.chunks_exact_mut(words).collect();
                for (digit, row) in digits.iter_mut().enumerate() {
                    source.row(1 + digit, y.into(), own.start as i64, row);
                }
                ageing::age(self.level, self.rule, bytemuck::cast_slice(alive), lives, &mut digits);
            }
            for (layer, row) in
                [&lives[..]].into_iter().chain(dying.chunks_exact(words)).enumerate()
            {
                target.row(layer, y, own.clone()).copy_from_slice(&row[..own.len()]);
            }
        }
    }

    /// Sets those of a `share` of each word's cells that their sums let live. It takes one range for birth and
    /// one for survival at a time.
    #[inline(always)]
    fn decide<S: Simd, L: Lane>(
        &self,
        simd: S,
        sums: &[L],
        share: u64,
        alive: &[u64],
        lives: &mut [u64],
    ) {
        let lists = [&self.sums.birth, &self.sums.survival];
        for index in 0..lists[0].len().max(lists[1].len()) {
            macro_rules! interval {
                ($list:expr) => {{
                    let (range, share) =
                        $list.get(index).map_or((0..=0, 0), |range| (range.clone(), share));
                    let first = L::Vector::<S>::splat(simd, L::wrap(*range.start()));
                    Interval {
                        first,
                        more: L::Vector::<S>::splat(simd, L::wrap(*range.end())) - first,
                        share,
                    }
                }};
            }
            let (birth, survival) = (interval!(lists[0]), interval!(lists[1]));
            for ((sums, alive), lives) in sums.as_chunks().0.iter().zip(alive).zip(&mut *lives) {
                *lives |= birth.holds(simd, sums) & !alive | survival.holds(simd, sums) & alive;
            }
        }
    }

    /// Makes each of `totals` what all the cells before it count, in a row.
    #[inline(always)]
    fn total_up<S: Simd, L: Lane>(
        &self,
        simd: S,
        row: Row<'_>,
        words: &mut Vec<u32>,
        states: &mut Vec<u64>,
        totals: &mut [L],
    ) {
        let (Row { source, y, first }, mut so_far) = (row, L::wrap(0));
        if self.sums.counts_live_cells() {
            let length = totals.len() / 64;
            states.resize(9 * length, 0);
            let (cells, bytes) = states.split_at_mut(length);
            source.row(0, y, first, bytemuck::cast_slice_mut(cells));
            if size_of::<L>() == 1 {
                return total_up_bytes(simd, cells, bytemuck::cast_slice_mut(totals), !0);
            }
            total_up_bytes(simd, cells, bytemuck::cast_slice_mut(bytes), 0);
            let bytes: &[[u8; 64]] = bytemuck::cast_slice::<_, u8>(bytes).as_chunks().0;
            for ((totals, bytes), cells) in
                totals.as_chunks_mut::<64>().0.iter_mut().zip(bytes).zip(&*cells)
            {
                let bytes = *bytes;
                for at in 0..64 {
                    totals[at] = so_far.plus(bytes[at].into());
                }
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
        source.states(simd, y, first, words, states);
        for (total, &state) in totals.iter_mut().zip(bytemuck::cast_slice::<_, u8>(states)) {
            (*total, so_far) = (so_far, so_far.plus(weights[usize::from(state)]));
        }
    }
}

/// Makes each of `totals` the live cells before it in one row, plus `factor` (1 or -1) times those in another.
#[inline(always)]
fn total_up_two<S: Simd, L: Lane>(
    simd: S,
    rows: [Row<'_>; 2],
    factor: i8,
    words: &mut Vec<u64>,
    totals: &mut [L],
) {
    let length = totals.len() / 64;
    words.resize(18 * length, 0);
    let (cells, bytes) = words.split_at_mut(2 * length);
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(bytes);
    for ((row, cells), bytes) in
        rows.iter().zip(cells.chunks_exact_mut(length)).zip(bytes.chunks_exact_mut(64 * length))
    {
        row.source.row(0, row.y, row.first, bytemuck::cast_slice_mut(cells));
        total_up_bytes(simd, cells, bytes, 0);
    }
    let (bytes, negation, mut so_far) = (bytes.as_chunks::<64>().0, (factor >> 1) as u8, 0i32);
    for (word, totals) in totals.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let (first, second) = (bytes[word], bytes[length + word]);
        for at in 0..64 {
            let both = first[at].wrapping_add((second[at] ^ negation).wrapping_sub(negation));
            totals[at] = L::wrap((so_far + i32::from(both as i8)) as u32);
        }
        so_far += cells[word].count_ones() as i32
            + i32::from(factor) * cells[length + word].count_ones() as i32;
    }
}

/// For each bit of some words, how many of those before it are set. `carried` is a mask for the
/// counts of earlier words: all of a byte, or none.
#[inline(always)]
fn total_up_bytes<S: Simd>(simd: S, words: &[u64], totals: &mut [u8], carried: u8) {
    const fn for_each_bit<const IS_MASK: bool>() -> [u8; 64] {
        let (mut table, mut bit) = ([0; 64], 0);
        while bit < 64 {
            table[bit] = if IS_MASK { (1 << (bit % 8)) - 1 } else { bit as u8 / 8 };
            bit += 1;
        }
        table
    }
    let (bytes, masks) = (const { for_each_bit::<false>() }, const { for_each_bit::<true>() });
    let (lanes, mut so_far) = (S::u8s::LEN, 0u8);
    for (&word, totals) in words.iter().zip(totals.as_chunks_mut::<64>().0) {
        let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let in_each_byte = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
        let in_earlier_bytes =
            S::u64s::splat(simd, in_each_byte.wrapping_mul(0x0101_0101_0101_0100))
                .bitcast::<S::u8s>()
                + so_far;
        for at in (0..64).step_by(lanes) {
            let byte = S::u8s::from_slice(simd, &bytes[at..][..lanes]);
            let own =
                S::u64s::splat(simd, word).bitcast::<S::u8s>().swizzle_dyn_within_blocks(byte);
            let in_own_byte = (own & S::u8s::from_slice(simd, &masks[at..][..lanes])).count_ones();
            (in_earlier_bytes.swizzle_dyn_within_blocks(byte) + in_own_byte)
                .store_slice(&mut totals[at..][..lanes]);
        }
        so_far = so_far.wrapping_add(word.count_ones() as u8 & carried);
    }
}

/// Adds one span or two. For each, the first of `sums` is for the cell whose own running total is at
/// its place in `starts`.
#[inline(always)]
fn add_spans<S: Simd, L: Lane>(
    simd: S,
    spans: &[Span],
    totals: &[L],
    starts: [usize; 2],
    sums: &mut [L],
) {
    let (length, lanes) = (sums.len(), L::Vector::<S>::LEN);
    let ends = |index: usize| {
        let Span { x, weight, .. } = &spans[index];
        let at = |x: i32| {
            totals[starts[index].wrapping_add_signed(x as isize)..][..length].chunks_exact(lanes)
        };
        if *weight < 0 {
            at(x.end() + 1).zip(at(*x.start()))
        } else {
            at(*x.start()).zip(at(x.end() + 1))
        }
    };
    // A macro, because a closure would not inherit the caller's instruction set.
    macro_rules! load {
        ($lanes:expr) => {
            L::Vector::<S>::from_slice(simd, $lanes)
        };
    }
    if spans.len() == 2 && spans.iter().all(|span| span.weight.abs() == 1) {
        for ((sums, (a, b)), (c, d)) in sums.chunks_exact_mut(lanes).zip(ends(0)).zip(ends(1)) {
            (load!(sums) + load!(b) - load!(a) + load!(d) - load!(c)).store_slice(sums);
        }
        return;
    }
    for (index, span) in spans.iter().enumerate() {
        let weight = L::Vector::<S>::splat(simd, L::wrap(span.weight.unsigned_abs()));
        for (sums, (before, after)) in sums.chunks_exact_mut(lanes).zip(ends(index)) {
            let cells = load!(after) - load!(before);
            (load!(sums) + if span.weight.abs() == 1 { cells } else { cells * weight })
                .store_slice(sums);
        }
    }
}
