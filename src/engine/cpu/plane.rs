//! The inner loop: one generation of one plane of a transposed tile.

use fearless_simd::{Simd, SimdBase};

use super::logic::{Beside, Bits, NeighbourSums, Sum, TransitionFn};
use super::prefetch::prefetch_at;

/// The number of rows that are evaluated together. A column's depth is a multiple of this.
pub(crate) const GROUP: usize = 4;

/// A transition function in two stages: `begin` runs for each row, and `finish` once for a group of
/// rows, which amortises any branches.
pub(crate) trait GroupTransitionFn: Copy {
    type Partial<B: Bits>: Copy;

    fn begin<B: Bits>(self, alive: B, around: NeighbourSums<B>) -> Self::Partial<B>;

    fn finish<B: Bits>(self, rows: [Self::Partial<B>; GROUP]) -> [B; GROUP];
}

impl<D: TransitionFn> GroupTransitionFn for D {
    type Partial<B: Bits> = B;

    #[inline(always)]
    fn begin<B: Bits>(self, alive: B, around: NeighbourSums<B>) -> B {
        self.next(alive, around)
    }

    #[inline(always)]
    fn finish<B: Bits>(self, rows: [B; GROUP]) -> [B; GROUP] {
        rows
    }
}

/// One row of cells, and what it adds to the neighbour counts of the rows around it.
#[derive(Clone, Copy)]
pub(crate) struct Row<B> {
    pub alive: B,
    for_row_above: Sum<B>,
    beside: Beside<B>,
    for_row_below: Sum<B>,
}

/// A neighbourhood, which determines what each row contributes to the counts.
pub(crate) trait NeighbourCounter: Copy {
    fn row<B: Bits>(self, west: B, centre: B, east: B) -> Row<B>;
}

#[derive(Clone, Copy)]
pub(crate) struct Moore;

#[derive(Clone, Copy)]
pub(crate) struct VonNeumann;

#[derive(Clone, Copy)]
pub(crate) struct Hexagonal;

impl NeighbourCounter for Moore {
    #[inline(always)]
    fn row<B: Bits>(self, west: B, alive: B, east: B) -> Row<B> {
        let whole = Sum::of_three(west, east, alive);
        Row { alive, for_row_above: whole, beside: Beside::new(west, east), for_row_below: whole }
    }
}

impl NeighbourCounter for VonNeumann {
    #[inline(always)]
    fn row<B: Bits>(self, west: B, alive: B, east: B) -> Row<B> {
        let middle = Sum { ones: alive, twos: alive & !alive };
        Row { alive, for_row_above: middle, beside: Beside::new(west, east), for_row_below: middle }
    }
}

impl NeighbourCounter for Hexagonal {
    #[inline(always)]
    fn row<B: Bits>(self, west: B, alive: B, east: B) -> Row<B> {
        Row {
            alive,
            for_row_above: Sum::of_two(alive, east),
            beside: Beside::new(west, east),
            for_row_below: Sum::of_two(west, alive),
        }
    }
}

impl<B: Bits> Row<B> {
    #[inline(always)]
    pub(crate) fn next(self, transition: impl TransitionFn, above: Self, below: Self) -> B {
        transition.next(self.alive, self.around(above, below))
    }

    #[inline(always)]
    pub(crate) fn around(self, above: Self, below: Self) -> NeighbourSums<B> {
        NeighbourSums {
            above: above.for_row_below,
            beside: self.beside,
            below: below.for_row_above,
        }
    }
}

/// A plane and its west and east neighbours. Each is a sequence of columns, `depth` vectors high.
pub(crate) struct Columns<'a> {
    pub west: &'a [u32],
    pub centre: &'a [u32],
    pub east: &'a [u32],
    pub depth: usize,
    /// Whether the tile's top and bottom are joined. Otherwise the cells beyond them are dead.
    pub wraps_down: bool,
    /// The plane that the next call reads first, which is prefetched. It is empty if it is
    /// probably cached.
    pub upcoming: &'a [u32],
}

impl Columns<'_> {
    /// Returns the row above a column's first, given its `last` row.
    #[inline(always)]
    pub(crate) fn above_first<S: Simd>(&self, [a, b, c]: [S::u32s; 3]) -> [S::u32s; 3] {
        if self.wraps_down {
            [a << 1 | a >> 31, b << 1 | b >> 31, c << 1 | c >> 31]
        } else {
            [a << 1, b << 1, c << 1]
        }
    }

    /// Returns the row below a column's last, given its `first` row.
    #[inline(always)]
    pub(crate) fn below_last<S: Simd>(&self, [a, b, c]: [S::u32s; 3]) -> [S::u32s; 3] {
        if self.wraps_down {
            [a >> 1 | a << 31, b >> 1 | b << 31, c >> 1 | c << 31]
        } else {
            [a >> 1, b >> 1, c >> 1]
        }
    }

    /// Advances the centre plane by one generation. It iterates down each column with the previous
    /// two rows in registers.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(
        &self,
        simd: S,
        counting: impl NeighbourCounter,
        transition: impl GroupTransitionFn,
        out: &mut [u32],
    ) {
        let (lanes, length) = (S::u32s::LEN, self.depth * S::u32s::LEN);
        let (last, group) = (length - lanes, GROUP * lanes);
        // These are macros because a closure would not inherit the caller's target features.
        macro_rules! row {
            ($planes:expr, $at:expr) => {
                [
                    S::u32s::from_slice(simd, &$planes[0][$at..][..lanes]),
                    S::u32s::from_slice(simd, &$planes[1][$at..][..lanes]),
                    S::u32s::from_slice(simd, &$planes[2][$at..][..lanes]),
                ]
            };
        }
        macro_rules! counted {
            ($row:expr) => {{
                let [west, centre, east] = $row;
                counting.row(west, centre, east)
            }};
        }
        // Equal lengths let the compiler share the bounds checks of all the planes.
        let total = out.len();
        let [west, centre, east] =
            [&self.west[..total], &self.centre[..total], &self.east[..total]];
        let mut start = 0;
        while start < total {
            let column = start..start + length;
            let planes = [&west[column.clone()], &centre[column.clone()], &east[column.clone()]];
            let (mut above, mut middle) =
                (counted!(self.above_first::<S>(row!(planes, last))), counted!(row!(planes, 0)));
            macro_rules! begin {
                ($below:expr) => {{
                    let below = counted!($below);
                    let begun = transition.begin(middle.alive, middle.around(above, below));
                    (above, middle) = (middle, below);
                    begun
                }};
            }
            let mut rest = planes;
            for (index, out) in out[column].chunks_exact_mut(group).enumerate() {
                if !self.upcoming.is_empty() {
                    prefetch_at(simd, self.upcoming, start + index * group, group);
                }
                let own = [&rest[0][..group], &rest[1][..group], &rest[2][..group]];
                rest = [&rest[0][group..], &rest[1][group..], &rest[2][group..]];
                let rows = transition.finish([
                    begin!(row!(own, lanes)),
                    begin!(row!(own, 2 * lanes)),
                    begin!(row!(own, 3 * lanes)),
                    begin!(if rest[0].is_empty() {
                        self.below_last::<S>(row!(planes, 0))
                    } else {
                        row!(rest, 0)
                    }),
                ]);
                for (index, next) in rows.iter().enumerate() {
                    next.store_slice(&mut out[index * lanes..][..lanes]);
                }
            }
            start += length;
        }
    }
}
