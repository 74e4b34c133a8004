//! Steps cells stored in ordinary rows, for work that is too small to be worth transposing.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::logic::{Bits, Life, Seats, TransitionFn};
use super::method::{BlockKernel, MooreKernel};
use super::plane::{Hexagonal, Moore, NeighbourCounter, VonNeumann};
use super::{SimdLevel, ageing};
use crate::rule::Rule;

/// Advances small row-major bitmaps under a rule on the 3x3 block, with no edge handling.
pub(crate) struct FlatStepper {
    level: SimdLevel,
    rule: Rule,
    method: BlockKernel,
}

impl FlatStepper {
    /// The minimum height of an input. It fills the widest vector even if rows are one word long.
    pub(crate) const MIN_ROWS: u32 = 12;

    pub(crate) fn new(level: SimdLevel, rule: Rule) -> Self {
        Self { level, rule, method: BlockKernel::of(rule) }
    }

    /// Writes the generation after `now` to `next`. Each holds the state layers consecutively, in
    /// rows of `stride` words.
    ///
    /// The end of a row is treated as adjacent to the start of the next, and the first and last two
    /// rows are not fully computed, so the caller must keep an empty margin.
    pub(crate) fn step(&self, stride: usize, now: &[u64], next: &mut [u64]) {
        let (now, next): (&[u32], &mut [u32]) =
            (bytemuck::cast_slice(now), bytemuck::cast_slice_mut(next));
        let (stride, length) = (2 * stride, now.len() / (1 + self.rule.state_bits() as usize));
        let ((alive, was_dying), (lives, dying)) =
            (now.split_at(length), next.split_at_mut(length));
        lives[..=stride].fill(0);
        lives[length - stride - 1..].fill(0);
        self.method.step_rows(self.level, stride, alive, lives);
        if !dying.is_empty() {
            dying.copy_from_slice(was_dying);
            let mut digits: Vec<_> = dying.chunks_exact_mut(length).collect();
            ageing::age(self.level, self.rule, alive, lives, &mut digits);
        }
    }
}

impl BlockKernel {
    /// Applies the rule's table to `cells` and writes the result to `out`, except for the first and
    /// last `stride + 1` words.
    pub(crate) fn step_rows(
        &self,
        level: SimdLevel,
        stride: usize,
        cells: &[u32],
        out: &mut [u32],
    ) {
        dispatch!(level.level, simd => self.apply_table(simd, stride, cells, out));
    }

    #[inline(always)]
    fn apply_table<S: Simd>(&self, simd: S, stride: usize, cells: &[u32], out: &mut [u32]) {
        let lanes = S::u32s::LEN;
        // These are macros because a closure would not inherit the caller's target features.
        macro_rules! row {
            ($at:expr) => {{
                let words = &cells[$at - 1..][..lanes + 2];
                let before = S::u32s::from_slice(simd, &words[..lanes]);
                let own = S::u32s::from_slice(simd, &words[1..=lanes]);
                let after = S::u32s::from_slice(simd, &words[2..]);
                [own << 1 | before >> 31, own, own >> 1 | after << 31]
            }};
        }
        macro_rules! for_each_vector {
            ($rows:ident => $next:expr) => {{
                let last = cells.len() - stride - 1 - lanes;
                for at in (stride + 1..last + lanes).step_by(lanes) {
                    let at = at.min(last);
                    let $rows = [row!(at - stride), row!(at), row!(at + stride)];
                    $next.store_slice(&mut out[at..][..lanes]);
                }
            }};
        }
        match *self {
            BlockKernel::Life => for_each_vector!(rows => counted(Moore, Life, rows)),
            BlockKernel::Seats => for_each_vector!(rows => counted(Moore, Seats::<4>, rows)),
            BlockKernel::Moore(MooreKernel { table, .. }) => {
                for_each_vector!(rows => counted(Moore, table, rows))
            }
            BlockKernel::VonNeumann(table) => {
                for_each_vector!(rows => counted(VonNeumann, table, rows))
            }
            BlockKernel::Hexagonal(table) => {
                for_each_vector!(rows => counted(Hexagonal, table, rows))
            }
            BlockKernel::Shapes(ref lookup) => for_each_vector!(rows => lookup.next(simd, rows)),
        }
    }
}

#[inline(always)]
fn counted<B: Bits>(
    counting: impl NeighbourCounter,
    transition: impl TransitionFn,
    [above, middle, below]: [[B; 3]; 3],
) -> B {
    let above = counting.row(above[0], above[1], above[2]);
    let below = counting.row(below[0], below[1], below[2]);
    counting.row(middle[0], middle[1], middle[2]).next(transition, above, below)
}
