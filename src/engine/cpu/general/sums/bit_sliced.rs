//! Sums small square neighbourhoods in bit-sliced form: each binary digit of a sum is a vector with
//! one bit for each cell. That takes fewer operations than a byte for each cell does.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, SimdBase, dispatch};

use super::totals::VECTOR_WORDS;
use crate::engine::cpu::SimdLevel;
use crate::engine::cpu::aligned::AlignedBuffer;
use crate::engine::cpu::gate::{Bits, gate};
use crate::engine::cpu::logic::Sum;
use crate::engine::general::SlidingSums;

/// The maximum number of digits in the sum of one row of a square, and of the whole square.
const ROW_DIGITS: usize = 4;
const DIGITS: usize = 8;

/// One binary digit of a number that depends on a cell's state. Each field is all zeros or all ones.
#[derive(Clone, Copy)]
struct Digit {
    if_dead: u64,
    differs_if_alive: u64,
}

/// The ends of one birth range and one survival range, with their digits complemented.
struct Limits {
    lowest: [Digit; DIGITS],
    highest: [Digit; DIGITS],
}

/// A rule that counts the live cells in a square of at most 15x15.
pub(crate) struct SmallSquare {
    range: usize,
    limits: Vec<Limits>,
}

/// The running sums of the squares around one row of cells.
pub(crate) struct SquareSums<'a> {
    square: &'a SmallSquare,
    /// The horizontal sums of the rows in the squares, in a ring. Each vector of cells has
    /// [`ROW_DIGITS`] consecutive vectors here.
    row_sums: &'a mut [u64],
    /// The offset in `row_sums` of the oldest row.
    oldest: usize,
    /// Each vector of cells has [`DIGITS`] consecutive vectors here.
    sums: &'a mut [u64],
    pub lives: &'a mut [u64],
}

impl SmallSquare {
    pub(crate) fn of(sums: &SlidingSums) -> Option<Self> {
        let [above, last] = sums.rectangle()?;
        let range = last.y;
        let is_square = above.y == -range - 1 && last.x == (-range..=range);
        let limits = |index: usize| {
            // A missing range is replaced by an empty one.
            let ends = |ranges: &[RangeInclusive<u32>]| {
                ranges.get(index).map_or([1, 0], |range| [*range.start(), *range.end()])
            };
            let (birth, survival) = (ends(&sums.birth), ends(&sums.survival));
            let [lowest, highest] = [0, 1].map(|end| {
                std::array::from_fn(|digit| {
                    let spread = |number: u32| u64::from(number >> digit & 1).wrapping_neg();
                    Digit {
                        if_dead: spread(!birth[end]),
                        differs_if_alive: spread(birth[end] ^ survival[end]),
                    }
                })
            });
            Limits { lowest, highest }
        };
        (is_square && (2..=7).contains(&range)).then(|| Self {
            range: range as usize,
            limits: (0..sums.birth.len().max(sums.survival.len())).map(limits).collect(),
        })
    }

    pub(crate) fn range(&self) -> i64 {
        self.range as i64
    }
}

impl<'a> SquareSums<'a> {
    /// Starts with every sum at zero. `words` is the length of a row in 64-cell words.
    pub(crate) fn new(
        square: &'a SmallSquare,
        words: usize,
        scratch: &'a mut AlignedBuffer,
    ) -> Self {
        let words = words.next_multiple_of(VECTOR_WORDS);
        let all = scratch.with_length(words * (1 + DIGITS + (2 * square.range + 1) * ROW_DIGITS));
        all.fill(0);
        let (lives, rest) = all.split_at_mut(words);
        let (sums, row_sums) = rest.split_at_mut(words * DIGITS);
        Self { square, row_sums, oldest: 0, sums, lives }
    }

    /// Moves the squares down so that `entering` is their last row, and sets [`Self::lives`] if the
    /// `alive` cells of their middle row are given. Each row starts one word to the left of the
    /// cells, and is at least two words longer than `lives`.
    pub(crate) fn slide(&mut self, level: SimdLevel, entering: &[u64], alive: Option<&[u64]>) {
        macro_rules! by_range {
            ($($range:literal)*) => {
                match self.square.range {
                    $($range => dispatch!(level.level, simd => self.slide_by::<_, $range>(simd, entering, alive)),)*
                    _ => unreachable!("the square is small"),
                }
            };
        }
        by_range!(2 3 4 5 6 7);
    }

    #[inline(always)]
    fn slide_by<S: Simd, const RANGE: usize>(
        &mut self,
        simd: S,
        entering: &[u64],
        alive: Option<&[u64]>,
    ) {
        let (lanes, words, zero) = (S::u64s::LEN, self.lives.len(), S::u64s::splat(simd, 0));
        let row_digits = const { (2 * RANGE + 1).ilog2() as usize + 1 };
        let digits = const { (2 * RANGE + 1).pow(2).ilog2() as usize + 1 };
        // This is a macro because a closure would not inherit the caller's target features.
        macro_rules! load {
            ($words:expr, $at:expr) => {
                S::u64s::from_slice(simd, &$words[$at..][..lanes])
            };
        }
        let row_sums = &mut self.row_sums[self.oldest..][..words * ROW_DIGITS];
        let columns = row_sums
            .chunks_exact_mut(lanes * ROW_DIGITS)
            .zip(self.sums.chunks_exact_mut(lanes * DIGITS));
        for (at, (row_sum, sum)) in (0..).step_by(lanes).zip(columns) {
            let cells = &entering[at..][..lanes + 2];
            let (before, own, after) = (load!(cells, 0), load!(cells, 1), load!(cells, 2));
            let (mut ones, mut twos) = (own, [zero; RANGE]);
            for (distance, twos) in (1..).zip(&mut twos) {
                let west = own << distance | before >> (64 - distance);
                let east = own >> distance | after << (64 - distance);
                Sum { ones, twos: *twos } = Sum::of_three(ones, west, east);
            }
            let two = add_column(&mut twos, RANGE);
            let four = add_column(&mut twos, RANGE / 2);
            let new = [ones, two, four, twos[0]];

            // The sum grows by the new row's minus the oldest row's. The final borrow is the sign
            // of that difference.
            let (mut borrow, mut carry) = (zero, zero);
            for digit in 0..digits {
                let mut difference = borrow;
                if digit < row_digits {
                    let (new, old) = (new[digit], load!(row_sum, digit * lanes));
                    new.store_slice(&mut row_sum[digit * lanes..][..lanes]);
                    difference = gate!(a = new, b = old, c = borrow => a ^ b ^ c);
                    borrow = gate!(a = new, b = old, c = borrow => (b & !a) | (c & !(a ^ b)));
                }
                let total = Sum::of_three(load!(sum, digit * lanes), difference, carry);
                total.ones.store_slice(&mut sum[digit * lanes..][..lanes]);
                carry = total.twos;
            }
        }
        self.oldest += words * ROW_DIGITS;
        if self.oldest == self.row_sums.len() {
            self.oldest = 0;
        }

        let Some(alive) = alive else { return };
        for (index, Limits { lowest, highest }) in self.square.limits.iter().enumerate() {
            let (lives, sums, alive) =
                (&mut *self.lives, &self.sums[..words * DIGITS], &alive[1..=words]);
            for vector in 0..words / lanes {
                let (at, sum) =
                    (vector * lanes, &sums[vector * lanes * DIGITS..][..lanes * DIGITS]);
                let (lives, alive) = (&mut lives[at..][..lanes], load!(alive, at));
                // Each comparison is the carry out of a subtraction.
                let (mut reaches_lowest, mut exceeds_highest) = (!zero, zero);
                for digit in 0..digits {
                    let sum = load!(sum, digit * lanes);
                    let lowest = alive & lowest[digit].differs_if_alive ^ lowest[digit].if_dead;
                    let highest = alive & highest[digit].differs_if_alive ^ highest[digit].if_dead;
                    reaches_lowest = Sum::of_three(sum, lowest, reaches_lowest).twos;
                    exceeds_highest = Sum::of_three(sum, highest, exceeds_highest).twos;
                }
                let earlier = if index == 0 { zero } else { load!(lives, 0) };
                (earlier | (reaches_lowest & !exceeds_highest)).store_slice(lives);
            }
        }
    }
}

/// Adds the first `count` of some digits of equal weight. Returns the digit of that weight, and
/// replaces the first `count / 2` with the carries.
#[inline(always)]
fn add_column<B: Bits>(digits: &mut [B], count: usize) -> B {
    let mut ones = digits[0];
    for pair in 0..count / 2 {
        let sum = if 2 * pair + 2 < count {
            Sum::of_three(ones, digits[2 * pair + 1], digits[2 * pair + 2])
        } else {
            Sum::of_two(ones, digits[2 * pair + 1])
        };
        (ones, digits[pair]) = (sum.ones, sum.twos);
    }
    ones
}
