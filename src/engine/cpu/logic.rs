//! Counting and rules on many cells at once: each binary digit of a number is a word or a vector.
//!
//! Everything here is inlined into a caller that was compiled for one instruction set.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::rule::Rule;

pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy, Default)]
pub struct Sum<B> {
    pub ones: B,
    pub twos: B,
}

impl<B: Bits> Sum<B> {
    #[inline(always)]
    pub fn of_two(a: B, b: B) -> Self {
        Self { ones: a ^ b, twos: a & b }
    }

    #[inline(always)]
    pub fn of_three(a: B, b: B, c: B) -> Self {
        Self::of_two(a, b).plus(c)
    }

    /// The total must stay under 4.
    #[inline(always)]
    pub fn plus(self, c: B) -> Self {
        Self { ones: self.ones ^ c, twos: self.twos | (self.ones & c) }
    }
}

/// The binary digits of the total, least significant first.
#[inline(always)]
pub fn digits<B: Bits>([a, b, c]: [Sum<B>; 3]) -> [B; 4] {
    let ones = Sum::of_three(a.ones, b.ones, c.ones);
    let twos = Sum::of_three(a.twos, b.twos, c.twos);
    let carried = Sum::of_two(ones.twos, twos.ones);
    [ones.ones, carried.ones, twos.twos ^ carried.twos, twos.twos & carried.twos]
}

pub trait Decide: Copy {
    /// The next state of cells whose live neighbours number the total of `sums`.
    fn next<B: Bits>(self, alive: B, sums: [Sum<B>; 3]) -> B;
}

#[derive(Clone, Copy)]
pub struct Life;

impl Decide for Life {
    /// Two or three neighbours is exactly one of the four twos. That saves adding them up.
    #[inline(always)]
    fn next<B: Bits>(self, alive: B, [a, b, c]: [Sum<B>; 3]) -> B {
        let ones = Sum::of_three(a.ones, b.ones, c.ones);
        let is_odd = (a.twos ^ b.twos) ^ (c.twos ^ ones.twos);
        let in_one_pair = (a.twos | b.twos) ^ (c.twos | ones.twos);
        is_odd & in_one_pair & (ones.ones | alive)
    }
}

/// The seat rules as the puzzle has them, at a tolerance of 4 or 5.
#[derive(Clone, Copy)]
pub struct Seats<const TOLERANCE: u32>;

impl<const TOLERANCE: u32> Decide for Seats<TOLERANCE> {
    #[inline(always)]
    fn next<B: Bits>(self, alive: B, sums: [Sum<B>; 3]) -> B {
        const { assert!(TOLERANCE == 4 || TOLERANCE == 5) };
        let [ones, twos, fours, eights] = digits(sums);
        let some = ones | twos;
        let crowded = if TOLERANCE == 4 { fours | eights } else { (fours & some) | eights };
        !crowded & (alive | !(some | fours))
    }
}

/// Any rule, as a polynomial over GF(2) in the count's digits. Each coefficient is one of the four
/// functions of the cell's own state, picked by a load, so no rule costs more than another.
#[derive(Clone, Copy)]
pub struct Table {
    /// Bit 0 is the value for a dead cell and bit 1 for a live one.
    coefficients: [u8; 9],
}

impl Table {
    pub fn of(rule: Rule) -> Self {
        let outcome = |count| {
            u8::from(rule.table().lives_with(false, count))
                | u8::from(rule.table().lives_with(true, count)) << 1
        };
        let coefficient = |term: u32| {
            (0..=term).filter(|count| count & !term == 0).fold(0, |sum, count| sum ^ outcome(count))
        };
        Self { coefficients: std::array::from_fn(|term| coefficient(term as u32)) }
    }
}

impl Decide for Table {
    #[inline(always)]
    fn next<B: Bits>(self, alive: B, sums: [Sum<B>; 3]) -> B {
        let [ones, twos, fours, eights] = digits(sums);
        let functions = [alive & !alive, !alive, alive, alive | !alive];
        let term = |index: usize| functions[usize::from(self.coefficients[index] & 3)];
        let low = term(0) ^ (ones & term(1)) ^ (twos & (term(2) ^ (ones & term(3))));
        let high = term(4) ^ (ones & term(5)) ^ (twos & (term(6) ^ (ones & term(7))));
        low ^ (fours & high) ^ (eights & term(8))
    }
}

/// Evaluates `$body` with `$decide` bound to the quickest [`Decide`] for a seat rule.
macro_rules! with_seat_rule {
    ($rule:expr, $decide:ident => $body:expr) => {{
        use $crate::engine::cpu::logic::{Seats, Table};
        match $rule {
            $crate::rule::Rule::SEATS => {
                let $decide = Seats::<4>;
                $body
            }
            $crate::rule::Rule::SEATS_VISIBLE => {
                let $decide = Seats::<5>;
                $body
            }
            rule => {
                let $decide = Table::of(rule);
                $body
            }
        }
    }};
}
pub(super) use with_seat_rule;
