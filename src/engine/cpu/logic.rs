//! Bit-sliced neighbour counting and rule evaluation: each binary digit of a count is a word or a
//! vector, with one bit for each cell.
//!
//! Everything here is inlined into a caller that was compiled for one instruction set.

pub(crate) use super::gate::Bits;
use super::gate::gate;
use crate::rule::Rule;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum<B> {
    pub ones: B,
    pub twos: B,
}

impl<B: Bits> Sum<B> {
    #[inline(always)]
    pub(crate) fn of_two(a: B, b: B) -> Self {
        Self { ones: a ^ b, twos: a & b }
    }

    #[inline(always)]
    pub(crate) fn of_three(a: B, b: B, c: B) -> Self {
        Self {
            ones: gate!(a = a, b = b, c = c => a ^ b ^ c),
            twos: gate!(a = a, b = b, c = c => (a & b) | ((a ^ b) & c)),
        }
    }
}

/// The live neighbours of each cell: in the row above, to the left and right, and in the row below.
#[derive(Clone, Copy)]
pub(crate) struct NeighbourSums<B> {
    pub above: Sum<B>,
    pub beside: Beside<B>,
    pub below: Sum<B>,
}

/// The west and east neighbours, both separately and summed. Three-input gates use the first form
/// and two-input gates the second, and the compiler removes the unused one.
#[derive(Clone, Copy)]
pub(crate) struct Beside<B> {
    cells: [B; 2],
    sum: Sum<B>,
}

impl<B: Bits> Beside<B> {
    #[inline(always)]
    pub(crate) fn new(west: B, east: B) -> Self {
        Self { cells: [west, east], sum: Sum::of_two(west, east) }
    }

    #[inline(always)]
    fn plus(self, other: B) -> Sum<B> {
        let Self { cells: [west, east], sum } = self;
        if B::HAS_TERNARY_LOGIC {
            Sum::of_three(west, east, other)
        } else {
            Sum { ones: sum.ones ^ other, twos: sum.twos | (sum.ones & other) }
        }
    }
}

/// A number from 0 to 8 for each cell, in binary digits.
#[derive(Clone, Copy)]
pub(crate) struct Count<B> {
    pub ones: B,
    pub twos: B,
    pub fours: B,
    /// Set if the count is eight, and clear if it is under four. Otherwise it is unspecified.
    pub perhaps_eights: B,
}

/// A number from 0 to 8 for each cell, in carry-save form: two digits have a weight of one.
#[derive(Clone, Copy)]
pub(crate) struct PartialCount<B> {
    pub ones: [B; 2],
    pub twos: B,
    pub fours: B,
}

impl<B: Bits> NeighbourSums<B> {
    #[inline(always)]
    pub(crate) fn partial_count(self) -> PartialCount<B> {
        let low = self.beside.plus(self.above.ones);
        let high = Sum::of_three(self.above.twos, self.below.twos, low.twos);
        PartialCount { ones: [low.ones, self.below.ones], twos: high.ones, fours: high.twos }
    }

    #[inline(always)]
    pub(crate) fn count(self) -> Count<B> {
        let PartialCount { ones: [p, q], twos: two, fours: four } = self.partial_count();
        let twos = gate!(two = two, a = p, b = q => two ^ (a & b));
        let fours = gate!(four = four, before = two, after = twos => four ^ (before & !after));
        Count { ones: p ^ q, twos, fours, perhaps_eights: four }
    }

    /// The binary digits of the count, least significant first.
    #[inline(always)]
    pub(crate) fn digits(self) -> [B; 4] {
        let Count { ones, twos, fours, perhaps_eights } = self.count();
        [ones, twos, fours, perhaps_eights & !fours]
    }
}

/// A rule's transition function, from a cell and its neighbour counts to its next state.
pub(crate) trait TransitionFn: Copy {
    fn next<B: Bits>(self, alive: B, around: NeighbourSums<B>) -> B;
}

/// B3/S23, as a hand-optimised circuit.
#[derive(Clone, Copy)]
pub(crate) struct Life;

impl TransitionFn for Life {
    #[inline(always)]
    fn next<B: Bits>(
        self,
        alive: B,
        NeighbourSums { above, beside, below }: NeighbourSums<B>,
    ) -> B {
        let partial = beside.plus(above.ones);
        if B::HAS_TERNARY_LOGIC {
            // The same four gates as on the GPU.
            let first = gate!(a = above.twos, c = below.twos, alive = alive => a | c | !alive);
            let second =
                gate!(p = partial.ones, c = below.ones, alive = alive => p ^ c ^ (p | c | !alive));
            let third =
                gate!(p = partial.twos, a = above.twos, c = below.twos => p ^ ((p & a) | (a ^ c)));
            return gate!(first = first, second = second, third = third => second ^ ((first & second) | third));
        }
        // The count is two or three if exactly one of the four twos digits is set, so they need not
        // be added.
        let ones = Sum::of_two(partial.ones, below.ones);
        let is_odd = (above.twos ^ partial.twos) ^ (below.twos ^ ones.twos);
        let in_one_pair = (above.twos | partial.twos) ^ (below.twos | ones.twos);
        is_odd & in_one_pair & (ones.ones | alive)
    }
}

/// The puzzle's two seat rules, which have tolerances of 4 and 5.
#[derive(Clone, Copy)]
pub(crate) struct Seats<const TOLERANCE: u32>;

impl<const TOLERANCE: u32> TransitionFn for Seats<TOLERANCE> {
    #[inline(always)]
    fn next<B: Bits>(self, alive: B, around: NeighbourSums<B>) -> B {
        const { assert!(TOLERANCE == 4 || TOLERANCE == 5) };
        let PartialCount { ones: [p, q], twos, fours } = around.partial_count();
        if TOLERANCE == 4 {
            // Without the fours digit, the count is 1 to 3 unless the other digits are all equal.
            let is_few = gate!(p = p, q = q, two = twos => (p ^ two) | (q ^ two));
            gate!(few = is_few, alive = alive, p = p => (few & alive) | !(few | p)) & !fours
        } else {
            let any = gate!(p = p, q = q, two = twos => p | q | two);
            gate!(any = any, four = fours, alive = alive => (alive & !(any & four)) | !(any | four))
        }
    }
}

/// Any totalistic rule, as a polynomial over GF(2) in the digits of the count. Each coefficient is
/// one of the four functions of the cell's own state, selected by an indexed load, so all rules
/// cost the same.
#[derive(Clone, Copy)]
pub(crate) struct TotalisticTable {
    /// Bit 0 is the value for a dead cell and bit 1 for a live one.
    coefficients: [u8; 9],
}

impl TotalisticTable {
    pub(crate) fn of(rule: Rule) -> Self {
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

impl TransitionFn for TotalisticTable {
    #[inline(always)]
    fn next<B: Bits>(self, alive: B, around: NeighbourSums<B>) -> B {
        let [ones, twos, fours, eights] = around.digits();
        let functions = [alive & !alive, !alive, alive, alive | !alive];
        let term = |index: usize| functions[usize::from(self.coefficients[index] & 3)];
        let low = term(0) ^ (ones & term(1)) ^ (twos & (term(2) ^ (ones & term(3))));
        let high = term(4) ^ (ones & term(5)) ^ (twos & (term(6) ^ (ones & term(7))));
        low ^ (fours & high) ^ (eights & term(8))
    }
}
