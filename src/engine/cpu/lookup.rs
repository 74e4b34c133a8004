//! Steps a plane under any 512-entry rule table, at a cost that is independent of the table.
//!
//! A byte shuffle looks up one of 16 bytes for every byte of a vector. Four cells of the 3x3 block
//! form that index, two more select one of four such tables, and the last three select a bit of the
//! result.
//!
//! AVX-512 looks up one of 64 bytes, so there two rows form the index, and the third selects the
//! bit. Each index is used for the cells of both its rows.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::plane::Columns;
use super::transpose::exchange;
use crate::rule::Map;

/// A shuffle operand as long as the widest vector. A 16-byte table is repeated to fill it.
type ShuffleTable = [u8; 64];

/// The shuffle tables of one rule.
pub(crate) struct Lookup {
    /// One table for each value of the centre and east cells. Each is indexed by the row below and
    /// the west cell, and an entry has a bit for each value of the row above.
    outcomes: [ShuffleTable; 4],
    /// Maps an index to the bit that its first three cells select.
    bits: ShuffleTable,
    /// Indexed by two rows, with the upper in the low bits. The first table has a bit for each
    /// value of the row above them, and the second for each value of the row below.
    pair_outcomes: [ShuffleTable; 2],
    /// Maps a two-row index to the bit that its second row selects.
    lower_bits: ShuffleTable,
}

impl Lookup {
    pub(crate) fn of(map: Map) -> Self {
        // Here the west cell is a row's lowest bit, but in a `Map` index it is the highest.
        let mirrored = |row: usize| (row & 1) << 2 | row & 2 | row >> 2 & 1;
        let outcomes = |rest: usize, index: usize| {
            let lower = mirrored(rest << 1 | index >> 3 & 1) << 3 | mirrored(index);
            (0..8).map(|above| u8::from(map.entry(mirrored(above) << 6 | lower)) << above).sum()
        };
        let lives = |rows: [usize; 3]| {
            u8::from(map.entry(rows.iter().fold(0, |index, &row| index << 3 | mirrored(row))))
        };
        Self {
            pair_outcomes: [
                from_fn(|index| {
                    (0..8).map(|above| lives([above, index & 7, index >> 3]) << above).sum()
                }),
                from_fn(|index| {
                    (0..8).map(|below| lives([index & 7, index >> 3, below]) << below).sum()
                }),
            ],
            lower_bits: from_fn(|index| 1 << (index >> 3)),
            outcomes: from_fn(|rest| from_fn(|index| outcomes(rest, index))),
            bits: from_fn(|index| 1 << (index & 7)),
        }
    }

    /// Advances one plane by one generation, like [`Columns::step`].
    #[inline(always)]
    pub(crate) fn step<S: Simd>(&self, simd: S, old: &Columns<'_>, out: &mut [u32]) {
        let (lanes, length) = (S::u32s::LEN, old.depth * S::u32s::LEN);
        let last = length - lanes;
        for (column, out) in out.chunks_exact_mut(length).enumerate() {
            let start = column * length;
            let west = &old.west[start..][..length];
            let centre = &old.centre[start..][..length];
            let east = &old.east[start..][..length];
            // This is a macro because a closure would not inherit the caller's target features.
            macro_rules! row {
                ($at:expr) => {
                    [
                        S::u32s::from_slice(simd, &west[$at..][..lanes]),
                        S::u32s::from_slice(simd, &centre[$at..][..lanes]),
                        S::u32s::from_slice(simd, &east[$at..][..lanes]),
                    ]
                };
            }
            let (above, mut middle) = (old.above_first::<S>(row!(last)), row!(0));
            if const { S::u8s::LEN == size_of::<ShuffleTable>() } {
                let mut before = pair_indices(simd, above, middle);
                for (pair, out) in out.chunks_exact_mut(2 * lanes).enumerate() {
                    let at = (2 * pair + 1) * lanes;
                    let after = pair_indices(
                        simd,
                        row!(at),
                        if at == last { old.below_last::<S>(row!(0)) } else { row!(at + lanes) },
                    );
                    let [upper, lower] = self.decide_between(simd, &before, &after);
                    upper.store_slice(&mut out[..lanes]);
                    lower.store_slice(&mut out[lanes..]);
                    before = after;
                }
                continue;
            }
            let mut recent = [indices(simd, above, above), indices(simd, middle, above)];
            for (y, out) in out.chunks_exact_mut(lanes).enumerate() {
                let at = y * lanes;
                let below =
                    if at == last { old.below_last::<S>(row!(0)) } else { row!(at + lanes) };
                let fresh = indices(simd, below, middle);
                self.decide(simd, &recent[y % 2], middle, &fresh).store_slice(out);
                (recent[y % 2], middle) = (fresh, below);
            }
        }
    }

    /// Returns the next states of the lower row of `before` and the upper row of `after`.
    #[inline(always)]
    fn decide_between<S: Simd>(
        &self,
        simd: S,
        before: &[S::u8s; 8],
        after: &[S::u8s; 8],
    ) -> [S::u32s; 2] {
        macro_rules! look_up {
            ($table:expr, $indices:expr) => {
                S::u8s::from_slice(simd, &$table[..S::u8s::LEN]).swizzle_dyn($indices)
            };
        }
        let mut next = [S::u8s::splat(simd, 0); 2];
        for bit in 0..8 {
            let lives = [
                look_up!(self.pair_outcomes[1], before[bit]) & look_up!(self.bits, after[bit]),
                look_up!(self.pair_outcomes[0], after[bit])
                    & look_up!(self.lower_bits, before[bit]),
            ];
            for row in 0..2 {
                next[row] = lives[row].simd_eq(0).select(next[row], next[row] + (1u8 << bit));
            }
        }
        [next[0].bitcast(), next[1].bitcast()]
    }

    /// The next state of one vector of cells, from three rows of west, centre and east.
    #[inline(always)]
    pub(crate) fn next<S: Simd>(
        &self,
        simd: S,
        [above, middle, below]: [[S::u32s; 3]; 3],
    ) -> S::u32s {
        self.decide(simd, &indices(simd, above, above), middle, &indices(simd, below, middle))
    }

    #[inline(always)]
    fn decide<S: Simd>(
        &self,
        simd: S,
        above: &[S::u8s; 8],
        [_, centre, east]: [S::u32s; 3],
        below: &[S::u8s; 8],
    ) -> S::u32s {
        macro_rules! look_up {
            ($table:expr, $indices:expr) => {
                S::u8s::from_slice(simd, &$table[..S::u8s::LEN]).swizzle_dyn_within_blocks($indices)
            };
        }
        let (mut centre, mut east) = (centre.bitcast::<S::i8s>(), east.bitcast::<S::i8s>());
        let mut next = S::u8s::splat(simd, 0);
        // Doubling moves each bit of a byte in turn into the sign bit, which a comparison can test.
        for bit in (0..8).rev() {
            let ([a, b, c, d], index) = (&self.outcomes, below[bit]);
            let (is_alive, has_east) = (centre.simd_lt(0), east.simd_lt(0));
            let outcomes = has_east.select(
                is_alive.select(look_up!(d, index), look_up!(c, index)),
                is_alive.select(look_up!(b, index), look_up!(a, index)),
            );
            next = next + next + (outcomes & look_up!(self.bits, above[bit])).min(1);
            (centre, east) = (centre + centre, east + east);
        }
        next.bitcast()
    }
}

/// Returns the lookup indices for each bit position in a byte. An index is the three cells of `row`
/// and the west cell of `before`.
#[inline(always)]
fn indices<S: Simd>(simd: S, row: [S::u32s; 3], before: [S::u32s; 3]) -> [S::u8s; 8] {
    let mut nibbles = [row[0], row[1], row[2], before[0]];
    exchange(simd, &mut nibbles, 1);
    let mut indices = [S::u8s::splat(simd, 0); 8];
    for (bit, index) in indices.iter_mut().enumerate() {
        *index = (nibbles[bit % 4] >> (bit & 4) as u32 & 0x0f0f_0f0f).bitcast();
    }
    indices
}

/// Returns the two-row lookup indices for each bit position in a byte. An index is the three cells
/// of `upper`, followed by those of `lower`.
#[inline(always)]
fn pair_indices<S: Simd>(simd: S, upper: [S::u32s; 3], lower: [S::u32s; 3]) -> [S::u8s; 8] {
    let none = S::u32s::splat(simd, 0);
    let mut bytes = [upper[0], upper[1], upper[2], lower[0], lower[1], lower[2], none, none];
    exchange(simd, &mut bytes, 1);
    let mut indices = [S::u8s::splat(simd, 0); 8];
    for (index, bytes) in indices.iter_mut().zip(bytes) {
        *index = bytes.bitcast();
    }
    indices
}
