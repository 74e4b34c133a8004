//! Steps cells that lie in plain rows, for work that is too small or too brief to repay transposing.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::logic::{Bits, Decide, Life, Seats};
use super::method::Method;
use super::plane::{Counting, Hexagonal, Moore, VonNeumann};
use super::{SimdLevel, ageing};
use crate::rule::Rule;

pub struct FlatStepper {
    level: SimdLevel,
    rule: Rule,
    method: Method,
}

impl FlatStepper {
    /// The fewest rows that fill the widest vector, whatever their length.
    pub const FEWEST_ROWS: u32 = 12;

    pub fn new(level: SimdLevel, rule: Rule) -> Self {
        Self { level, rule, method: Method::of(rule) }
    }

    /// Writes the generation after `now` to `next`. Each holds the state layers one after another,
    /// in rows of `stride` words. A row's end touches the start of the next, and the first and last
    /// two rows are not all computed, so the caller keeps a margin.
    pub fn step(&self, stride: usize, now: &[u64], next: &mut [u64]) {
        let (now, next): (&[u32], &mut [u32]) =
            (bytemuck::cast_slice(now), bytemuck::cast_slice_mut(next));
        let (stride, length) = (2 * stride, now.len() / (1 + self.rule.dying_digits() as usize));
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

impl Method {
    /// Writes to `out` which `cells` the rule's table lets live, for all but the first and last
    /// `stride` words and one more.
    pub fn step_rows(&self, level: SimdLevel, stride: usize, cells: &[u32], out: &mut [u32]) {
        dispatch!(level.level, simd => self.apply_table(simd, stride, cells, out));
    }

    #[inline(always)]
    fn apply_table<S: Simd>(&self, simd: S, stride: usize, cells: &[u32], out: &mut [u32]) {
        let lanes = S::u32s::LEN;
        // Macros, because a closure would not inherit the caller's instruction set.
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
            Method::Life => for_each_vector!(rows => counted(Moore, Life, rows)),
            Method::Seats => for_each_vector!(rows => counted(Moore, Seats::<4>, rows)),
            Method::Moore(_, table) => {
                for_each_vector!(rows => counted(Moore, table, rows))
            }
            Method::VonNeumann(table) => {
                for_each_vector!(rows => counted(VonNeumann, table, rows))
            }
            Method::Hexagonal(table) => {
                for_each_vector!(rows => counted(Hexagonal, table, rows))
            }
            Method::Shapes(ref lookup) => for_each_vector!(rows => lookup.next(simd, rows)),
        }
    }
}

#[inline(always)]
fn counted<B: Bits>(
    counting: impl Counting,
    decide: impl Decide,
    [above, middle, below]: [[B; 3]; 3],
) -> B {
    let above = counting.row(above[0], above[1], above[2]);
    let below = counting.row(below[0], below[1], below[2]);
    counting.row(middle[0], middle[1], middle[2]).next(decide, above, below)
}
