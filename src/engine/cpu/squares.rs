//! Advances many squares of 32x32 cells at once, one in each lane of a vector.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::SimdLevel;
use super::logic::{Life, Seats, TransitionFn};
use super::method::{BlockKernel, MooreKernel};
use super::plane::{Hexagonal, Moore, NeighbourCounter, VonNeumann};
use crate::rule::StepRules;
use crate::world::Leaf;

/// The number of squares that are advanced together, which is the widest vector's.
const LANES: usize = 16;

/// One row of each square.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([u32; LANES]);

/// Computes the centres of squares of four leaves, under a two-state rule.
pub(crate) struct SquareStepper {
    level: SimdLevel,
    /// For steps from even generations, and from odd ones.
    kernels: [BlockKernel; 2],
}

impl SquareStepper {
    /// The most generations for which a square determines its centre.
    pub(crate) const MAX_STEPS: usize = 8;

    pub(crate) fn new(level: SimdLevel, rules: StepRules) -> Self {
        Self { level, kernels: [0, 1].map(|generation| BlockKernel::of(rules.at(generation))) }
    }

    /// Appends the centre of each square to `leaves`, as it is `steps` after an even generation. A square has
    /// the indices in `leaves` of its north-west, north-east, south-west and south-east quarters.
    pub(crate) fn append_centres(
        &self,
        leaves: &mut Vec<Leaf>,
        squares: &[[u32; 4]],
        steps: usize,
    ) {
        dispatch!(self.level.level, simd => self.run(simd, leaves, squares, steps));
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, leaves: &mut Vec<Leaf>, squares: &[[u32; 4]], steps: usize) {
        // Each word has two rows of one leaf.
        let (mut pairs, mut rows) = ([[Row::default(); 8]; 4], [Row::default(); 32]);
        for batch in squares.chunks(LANES) {
            for (lane, square) in (0..LANES).zip(batch) {
                for (pairs, &index) in pairs.iter_mut().zip(square) {
                    let words: &[u32; 8] = bytemuck::cast_ref(&leaves[index as usize].0);
                    pairs.iter_mut().zip(words).for_each(|(pair, &word)| pair.0[lane] = word);
                }
            }
            for lanes in (0..batch.len()).step_by(S::u32s::LEN) {
                for index in 0..16 {
                    let west = load(simd, &pairs[index / 8 * 2][index % 8], lanes);
                    let east = load(simd, &pairs[index / 8 * 2 + 1][index % 8], lanes);
                    store::<S>(west & 0xffff | east << 16, &mut rows[2 * index], lanes);
                    store::<S>(west >> 16 | east & 0xffff_0000, &mut rows[2 * index + 1], lanes);
                }
                for step in 0..steps {
                    let unneeded = Self::MAX_STEPS - steps + step;
                    step_rows(
                        simd,
                        &self.kernels[step % 2],
                        &mut rows[unneeded..32 - unneeded],
                        lanes,
                    );
                }
                for index in 0..8 {
                    let (even, odd) = (
                        load(simd, &rows[8 + 2 * index], lanes),
                        load(simd, &rows[9 + 2 * index], lanes),
                    );
                    store::<S>(
                        even >> 8 & 0xffff | odd << 8 & 0xffff_0000,
                        &mut pairs[0][index],
                        lanes,
                    );
                }
            }
            let centre =
                |lane: usize| Leaf(bytemuck::cast(pairs[0].each_ref().map(|pair| pair.0[lane])));
            leaves.extend((0..batch.len().min(LANES)).map(centre));
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row, first_lane: usize) -> S::u32s {
    S::u32s::from_slice(simd, &row.0[first_lane..][..S::u32s::LEN])
}

#[inline(always)]
fn store<S: Simd>(cells: S::u32s, row: &mut Row, first_lane: usize) {
    cells.store_slice(&mut row.0[first_lane..][..S::u32s::LEN]);
}

/// A row's west neighbours, its cells and its east neighbours.
#[inline(always)]
fn load_shifted<S: Simd>(simd: S, row: &Row, first_lane: usize) -> [S::u32s; 3] {
    let cells = load(simd, row, first_lane);
    [cells << 1, cells, cells >> 1]
}

/// Advances all but the first and last rows by one generation, in place.
#[inline(always)]
fn step_rows<S: Simd>(simd: S, kernel: &BlockKernel, rows: &mut [Row], lanes: usize) {
    match *kernel {
        BlockKernel::Life => step_counted(simd, Moore, Life, rows, lanes),
        BlockKernel::Seats => step_counted(simd, Moore, Seats::<4>, rows, lanes),
        BlockKernel::Moore(MooreKernel { table, .. }) => {
            step_counted(simd, Moore, table, rows, lanes)
        }
        BlockKernel::VonNeumann(table) => step_counted(simd, VonNeumann, table, rows, lanes),
        BlockKernel::Hexagonal(table) => step_counted(simd, Hexagonal, table, rows, lanes),
        BlockKernel::Shapes(ref lookup) => {
            let (mut above, mut middle) =
                (load_shifted(simd, &rows[0], lanes), load_shifted(simd, &rows[1], lanes));
            for y in 1..rows.len() - 1 {
                let below = load_shifted(simd, &rows[y + 1], lanes);
                store::<S>(lookup.next(simd, [above, middle, below]), &mut rows[y], lanes);
                (above, middle) = (middle, below);
            }
        }
    }
}

/// The number of rows must be even.
#[inline(always)]
fn step_counted<S: Simd>(
    simd: S,
    counting: impl NeighbourCounter,
    transition: impl TransitionFn,
    rows: &mut [Row],
    lanes: usize,
) {
    // This is a macro because a closure would not inherit the caller's target features.
    macro_rules! row {
        ($row:expr) => {{
            let [west, centre, east] = load_shifted(simd, $row, lanes);
            counting.row(west, centre, east)
        }};
    }
    let (mut above, mut middle) = (row!(&rows[0]), row!(&rows[1]));
    for y in (1..rows.len() - 1).step_by(2) {
        let [first, second, third] = &mut rows[y..y + 3] else { unreachable!("there are three") };
        let (next, after) = (row!(second), row!(third));
        store::<S>(middle.next(transition, above, next), first, lanes);
        store::<S>(next.next(transition, middle, after), second, lanes);
        (above, middle) = (next, after);
    }
}
