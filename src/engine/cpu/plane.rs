//! The inner loop: one generation of one plane of a transposed tile.

use fearless_simd::{Simd, SimdBase};

use super::logic::{Bits, Decide, Sum};

/// After three rows, every register is back in its role without having been copied. A
/// column has a whole number of such runs, and one more row.
const UNROLLED_ROWS: usize = 3;

/// The depths that a column may have, from the first that is at least `least`.
pub fn depths(least: usize) -> impl Iterator<Item = usize> {
    ((least - 1).next_multiple_of(UNROLLED_ROWS) + 1..).step_by(UNROLLED_ROWS)
}

/// One row of cells, and what it adds to the neighbour counts of the rows around it.
#[derive(Clone, Copy)]
pub struct Row<B> {
    pub alive: B,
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
        decide.next(self.alive, self.sums(above, below))
    }

    /// The live neighbours of this row's cells number the total of these.
    #[inline(always)]
    pub fn sums(self, above: Self, below: Self) -> [Sum<B>; 3] {
        [above.for_row_below, self.for_itself, below.for_row_above]
    }
}

/// A plane and those on either side of it. Each is a run of columns, `depth` vectors high.
pub struct Columns<'a> {
    pub west: &'a [u32],
    pub centre: &'a [u32],
    pub east: &'a [u32],
    pub depth: usize,
}

impl Columns<'_> {
    /// Walks down each column with the last two rows in registers. The row above the first is the
    /// last, one bit lower, and the row below the last is the first, one bit higher.
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        counting: impl Counting,
        decide: impl Decide,
        seats: Option<&[u32]>,
        out: &mut [u32],
    ) {
        let (lanes, length) = (S::u32s::LEN, self.depth * S::u32s::LEN);
        let (last, run) = (length - lanes, UNROLLED_ROWS * lanes);
        // Macros, because a closure would not inherit the caller's instruction set.
        macro_rules! row {
            ($planes:expr, $at:expr $(, $shift:tt $bits:literal)?) => {
                counting.row(
                    S::u32s::from_slice(simd, &$planes[0][$at..][..lanes]) $($shift $bits)?,
                    S::u32s::from_slice(simd, &$planes[1][$at..][..lanes]) $($shift $bits)?,
                    S::u32s::from_slice(simd, &$planes[2][$at..][..lanes]) $($shift $bits)?,
                )
            };
        }
        let mut start = 0;
        while start < self.centre.len() {
            let column = start..start + length;
            let planes = [
                &self.west[column.clone()],
                &self.centre[column.clone()],
                &self.east[column.clone()],
            ];
            let (room, out) = (&seats.unwrap_or(self.centre)[column.clone()], &mut out[column]);
            let mut rows = [row!(planes, last, << 1), row!(planes, 0)];
            macro_rules! finish_row {
                ($below:expr, $room:expr, $out:expr, $at:expr) => {{
                    let ([above, middle], below) = (rows, $below);
                    let mut next = middle.next(decide, above, below);
                    if seats.is_some() {
                        next &= S::u32s::from_slice(simd, &$room[$at..][..lanes]);
                    }
                    next.store_slice(&mut $out[$at..][..lanes]);
                    [middle, below]
                }};
            }
            let sources = planes[0][lanes..]
                .chunks_exact(run)
                .zip(planes[1][lanes..].chunks_exact(run))
                .zip(planes[2][lanes..].chunks_exact(run));
            let targets = room[..last].chunks_exact(run).zip(out[..last].chunks_exact_mut(run));
            for (((west, centre), east), (room, out)) in sources.zip(targets) {
                for at in [0, lanes, 2 * lanes] {
                    rows = finish_row!(row!([west, centre, east], at), room, out, at);
                }
            }
            finish_row!(row!(planes, 0, >> 1), room, out, last);
            start += length;
        }
    }
}
