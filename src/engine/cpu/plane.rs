//! The inner loop: one generation of one plane of a transposed tile.

use fearless_simd::{Simd, SimdBase};

use super::logic::{Bits, Decide, Sum};

/// One row of cells, and what it adds to the neighbour counts of the rows around it.
#[derive(Clone, Copy)]
pub struct Row<B> {
    alive: B,
    for_row_above: Sum<B>,
    for_itself: Sum<B>,
    for_row_below: Sum<B>,
}

pub trait Counting: Copy {
    fn row<B: Bits>(self, west: B, centre: B, east: B) -> Row<B>;
}

#[derive(Clone, Copy)]
pub struct Moore;

#[derive(Clone, Copy)]
pub struct VonNeumann;

#[derive(Clone, Copy)]
pub struct Hexagonal;

impl Counting for Moore {
    #[inline(always)]
    fn row<B: Bits>(self, west: B, alive: B, east: B) -> Row<B> {
        let sides = Sum::of_two(west, east);
        let whole = sides.plus(alive);
        Row { alive, for_row_above: whole, for_itself: sides, for_row_below: whole }
    }
}

impl Counting for VonNeumann {
    #[inline(always)]
    fn row<B: Bits>(self, west: B, alive: B, east: B) -> Row<B> {
        let middle = Sum { ones: alive, twos: alive & !alive };
        Row {
            alive,
            for_row_above: middle,
            for_itself: Sum::of_two(west, east),
            for_row_below: middle,
        }
    }
}

impl Counting for Hexagonal {
    #[inline(always)]
    fn row<B: Bits>(self, west: B, alive: B, east: B) -> Row<B> {
        Row {
            alive,
            for_row_above: Sum::of_two(alive, east),
            for_itself: Sum::of_two(west, east),
            for_row_below: Sum::of_two(west, alive),
        }
    }
}

impl<B: Bits> Row<B> {
    #[inline(always)]
    pub fn next(self, decide: impl Decide, above: Self, below: Self) -> B {
        decide.next(self.alive, [above.for_row_below, self.for_itself, below.for_row_above])
    }
}

/// A plane and those on either side of it, each with rows of `words` words.
pub struct Columns<'a> {
    pub west: &'a [u32],
    pub centre: &'a [u32],
    pub east: &'a [u32],
    pub words: usize,
}

impl Columns<'_> {
    /// Walks down each column of vectors with the last two rows in registers. The row above the
    /// first is the last, one bit lower, and the row below the last is the first, one bit higher.
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        counting: impl Counting,
        decide: impl Decide,
        seats: Option<&[u32]>,
        out: &mut [u32],
    ) {
        let (lanes, words, length) = (S::u32s::LEN, self.words, self.centre.len());
        // Equal lengths let one bounds check serve all of them.
        let (west, centre, east) = (&self.west[..length], self.centre, &self.east[..length]);
        let (seats, out) = (seats.map(|seats| &seats[..length]), &mut out[..length]);
        let last_row = length - words;
        macro_rules! row {
            ($at:expr $(, $shift:tt $bits:literal)?) => {{
                let place = $at..$at + lanes;
                counting.row(
                    S::u32s::from_slice(simd, &west[place.clone()]) $($shift $bits)?,
                    S::u32s::from_slice(simd, &centre[place.clone()]) $($shift $bits)?,
                    S::u32s::from_slice(simd, &east[place]) $($shift $bits)?,
                )
            }};
        }
        for column in (0..words).step_by(lanes) {
            let (mut above, mut middle) = (row!(last_row + column, << 1), row!(column));
            let mut at = column;
            macro_rules! finish_row {
                ($below:expr) => {{
                    let below = $below;
                    let mut next = middle.next(decide, above, below);
                    if let Some(seats) = seats {
                        next &= S::u32s::from_slice(simd, &seats[at..at + lanes]);
                    }
                    next.store_slice(&mut out[at..at + lanes]);
                    below
                }};
            }
            while at < last_row {
                (above, middle) = (middle, finish_row!(row!(at + words)));
                at += words;
            }
            finish_row!(row!(column, >> 1));
        }
    }
}
