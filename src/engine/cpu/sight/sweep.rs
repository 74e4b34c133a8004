//! Carries lines of sight from row to row, a vector at a time.

use fearless_simd::{Simd, SimdBase, SimdInt, SimdMask, u64x2};

use super::STRIP_ROWS;
use super::carries::Carries;
use super::fan::Fan;
use super::vectors::{load, store, vectors};
use crate::engine::cpu::SimdLevel;
use crate::engine::cpu::aligned::Aligned;
use crate::engine::cpu::logic::{Around, Beside, Decide, Sum};
use crate::engine::cpu::prefetch::prefetch;
use crate::engine::in_memory::Layers;
use crate::world::{Bitmap, Layer};

fn wide_row(bitmap: &Bitmap, y: u32) -> &[u64] {
    bytemuck::cast_slice(bitmap.row(y))
}

/// One row's step: from the fan of the row before to this row's own. Every slice is as long as the
/// row, so that one bounds check serves them all.
struct Passage<'a> {
    before: [&'a [u64]; 3],
    /// The left lines from one word earlier, and the right ones from one word later.
    adjacent: [&'a [u64]; 2],
    after: [&'a mut [u64]; 3],
}

impl<'a> Passage<'a> {
    #[inline(always)]
    fn new(before: &'a mut Fan, after: &'a mut Fan, words: usize) -> Self {
        before.wrap();
        let ([a, b, c], [d, e, f]) = (&before.lines, &mut after.lines);
        Self {
            before: [&a[1..][..words], &b[1..][..words], &c[1..][..words]],
            adjacent: [&a[..words], &c[2..][..words]],
            after: [&mut d[1..][..words], &mut e[1..][..words], &mut f[1..][..words]],
        }
    }

    /// Returns how many occupied seats the cells from word `at` on see in the three directions.
    #[inline(always)]
    fn carry<S: Simd, V: SimdInt<S, Element = u64>>(
        &mut self,
        simd: S,
        at: usize,
        occupied: V,
        seats: V,
    ) -> Sum<V> {
        let ([left, straight, right], [earlier, later]) = (self.before, self.adjacent);
        let left: V = load::<S, V>(simd, left, at) << 1 | load::<S, V>(simd, earlier, at) >> 63;
        let straight: V = load(simd, straight, at);
        let right: V = load::<S, V>(simd, right, at) >> 1 | load::<S, V>(simd, later, at) << 63;
        store(occupied | (left & !seats), self.after[0], at);
        store(occupied | (straight & !seats), self.after[1], at);
        store(occupied | (right & !seats), self.after[2], at);
        Sum::of_three(left, straight, right)
    }
}

/// Carries `fan` through `rows`. With no `cells`, every seat counts as empty.
#[inline(always)]
pub fn look_through<S: Simd>(
    simd: S,
    fan: &mut Fan,
    cells: Option<&Bitmap>,
    seats: &Bitmap,
    rows: &[u32],
) {
    #[inline(always)]
    fn by<S: Simd, V: SimdInt<S, Element = u64>>(
        simd: S,
        fan: &mut Fan,
        cells: Option<&Bitmap>,
        seats: &Bitmap,
        rows: &[u32],
    ) {
        let mut after = Fan::empty(fan.across);
        for &y in rows {
            let (occupied, seats) = (cells.map(|cells| wide_row(cells, y)), wide_row(seats, y));
            let mut passage = Passage::new(fan, &mut after, seats.len());
            for at in vectors(seats.len(), V::LEN) {
                let occupied = match occupied {
                    Some(row) => load(simd, row, at),
                    None => V::splat(simd, 0),
                };
                passage.carry::<S, V>(simd, at, occupied, load(simd, seats, at));
            }
            std::mem::swap(fan, &mut after);
        }
    }
    if wide_row(seats, 0).len() >= S::u64s::LEN {
        by::<S, S::u64s>(simd, fan, cells, seats, rows);
    } else {
        by::<S, u64x2<S>>(simd, fan, cells, seats, rows);
    }
    fan.tidy();
}

pub struct Strip<'a> {
    pub level: SimdLevel,
    pub now: &'a Layers,
    pub top: u32,
    pub above: Fan,
    pub below: Fan,
    pub out: &'a mut [u64],
    pub scratch: &'a mut Aligned,
}

impl Strip<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, decide: impl Decide) {
        if wide_row(&self.now[Layer::Cells], 0).len() >= S::u64s::LEN {
            self.run_by::<S, S::u64s>(simd, decide);
        } else {
            self.run_by::<S, u64x2<S>>(simd, decide);
        }
    }

    /// Sweeps down, keeping what each cell sees above it, and then up, deciding as it goes.
    #[inline(always)]
    fn run_by<S: Simd, V: SimdInt<S, Element = u64>>(&mut self, simd: S, decide: impl Decide) {
        let (cells, floor_plan) = (
            &self.now[Layer::Cells],
            self.now.seats.as_ref().expect("sight is only needed across floor"),
        );
        let words = wide_row(cells, 0).len();
        let (seen_above, carries) = self
            .scratch
            .with_length(2 * (self.out.len() + words + 1))
            .split_at_mut(2 * self.out.len());
        let mut carries = Carries::new(carries, words);
        let rows = self.top..self.top + (self.out.len() / words) as u32;
        let mut after = Fan::empty(self.above.across);

        for ((y, seen), out) in rows
            .clone()
            .zip(seen_above.chunks_exact_mut(2 * words))
            .zip(self.out.chunks_exact(words))
        {
            prefetch(self.level, bytemuck::cast_slice(out));
            let (occupied, seats) =
                (&wide_row(cells, y)[..words], &wide_row(floor_plan, y)[..words]);
            let (ones, twos) = seen.split_at_mut(words);
            let twos = &mut twos[..words];
            let mut passage = Passage::new(&mut self.above, &mut after, words);
            for at in vectors(words, V::LEN) {
                let sum = passage.carry::<S, V>(
                    simd,
                    at,
                    load(simd, occupied, at),
                    load(simd, seats, at),
                );
                store(sum.ones, ones, at);
                store(sum.twos, twos, at);
            }
            std::mem::swap(&mut self.above, &mut after);
        }

        let seen_above = seen_above.chunks_exact(2 * words);
        for ((y, seen), out) in rows.zip(seen_above).zip(self.out.chunks_exact_mut(words)).rev() {
            let (occupied, seats) =
                (&wide_row(cells, y)[..words], &wide_row(floor_plan, y)[..words]);
            let (ones, twos, out) = (&seen[..words], &seen[words..][..words], &mut out[..words]);
            // Going up takes long enough to fetch the strip below.
            if let Some(ahead) = Some(y + STRIP_ROWS).filter(|&y| y < cells.size().height) {
                [cells, floor_plan].iter().for_each(|layer| prefetch(self.level, layer.row(ahead)));
            }
            let [from_west, from_east] =
                carries.along_row::<S, V>(simd, occupied, seats, after.across);
            let (from_west, from_east) = (&from_west[..words], &from_east[..words]);
            let mut passage = Passage::new(&mut self.below, &mut after, words);
            for at in vectors(words, V::LEN) {
                let (occupied, seats): (V, V) = (load(simd, occupied, at), load(simd, seats, at));
                let above = Sum { ones: load(simd, ones, at), twos: load(simd, twos, at) };
                let below = passage.carry(simd, at, occupied, seats);
                // A carry runs through floor and stops at the next seat.
                let west = (occupied << 1 | load::<S, V>(simd, from_west, at)) + !seats;
                // Carries run only one way, so looking east doubles its reach instead.
                let (mut east, mut open) =
                    (occupied >> 1 | load::<S, V>(simd, from_east, at), !seats >> 1);
                for reach in [1, 2, 4, 8, 16, 32] {
                    if reach == 8 && open.simd_eq(0).all_true() {
                        break;
                    }
                    east |= open & (east >> reach);
                    open &= open >> reach;
                }
                store(
                    seats
                        & decide.next(
                            occupied,
                            Around { above, beside: Beside::new(west, east), below },
                        ),
                    out,
                    at,
                );
            }
            std::mem::swap(&mut self.below, &mut after);
        }
    }
}
