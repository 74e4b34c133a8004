//! Carries lines of sight from row to row, a vector at a time.

use fearless_simd::{Simd, SimdBase, SimdInt, SimdMask, u64x2};

use super::STRIP_ROWS;
use super::fan::Fan;
use crate::engine::cpu::SimdLevel;
use crate::engine::cpu::aligned::Aligned;
use crate::engine::cpu::logic::{Around, Beside, Decide, Sum};
use crate::engine::cpu::prefetch::prefetch;
use crate::engine::in_memory::Layers;
use crate::world::{Axis, Bitmap, Boundary, Layer};

/// Where each vector of a row starts. The last may overlap the one before, which is harmless
/// because nothing is updated in place.
#[inline(always)]
fn vectors(words: usize, lanes: usize) -> impl Iterator<Item = usize> {
    (0..words.div_ceil(lanes)).map(move |index| (index * lanes).min(words - lanes))
}

#[inline(always)]
fn load<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, words: &[u64], at: usize) -> V {
    V::from_slice(simd, &words[at..at + V::LEN])
}

#[inline(always)]
fn store<S: Simd, V: SimdInt<S, Element = u64>>(vector: V, words: &mut [u64], at: usize) {
    vector.store_slice(&mut words[at..at + V::LEN]);
}

fn wide_row(bitmap: &Bitmap, y: u32) -> &[u64] {
    bytemuck::cast_slice(bitmap.row(y))
}

/// One row's step: from the fan of the row before to this row's own.
struct Passage<'a> {
    before: [&'a [u64]; 3],
    after: [&'a mut [u64]; 3],
}

impl<'a> Passage<'a> {
    #[inline(always)]
    fn new(before: &'a mut Fan, after: &'a mut Fan, words: usize) -> Self {
        before.wrap();
        let ([a, b, c], [d, e, f]) = (&before.lines, &mut after.lines);
        let length = words + 2;
        Self {
            before: [&a[..length], &b[..length], &c[..length]],
            after: [&mut d[..length], &mut e[..length], &mut f[..length]],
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
        let [left, straight, right] = self.before;
        let left: V = load::<S, V>(simd, left, at + 1) << 1 | load::<S, V>(simd, left, at) >> 63;
        let straight: V = load(simd, straight, at + 1);
        let right: V =
            load::<S, V>(simd, right, at + 1) >> 1 | load::<S, V>(simd, right, at + 2) << 63;
        store(occupied | (left & !seats), self.after[0], at + 1);
        store(occupied | (straight & !seats), self.after[1], at + 1);
        store(occupied | (right & !seats), self.after[2], at + 1);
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
        let (carries, seen_above) =
            self.scratch.with_length(2 * (self.out.len() + words)).split_at_mut(2 * words);
        let (from_west, from_east) = carries.split_at_mut(words);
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

        let seen_above = seen_above[..2 * self.out.len()].chunks_exact(2 * words);
        for ((y, seen), out) in rows.zip(seen_above).zip(self.out.chunks_exact_mut(words)).rev() {
            let (occupied, seats) =
                (&wide_row(cells, y)[..words], &wide_row(floor_plan, y)[..words]);
            let (ones, twos) = seen.split_at(words);
            // Going up takes long enough to fetch the strip below.
            if let Some(ahead) = Some(y + STRIP_ROWS).filter(|&y| y < cells.size().height) {
                [cells, floor_plan].iter().for_each(|layer| prefetch(self.level, layer.row(ahead)));
            }
            carries_along_row(occupied, seats, after.across, from_west, from_east);
            let mut passage = Passage::new(&mut self.below, &mut after, words);
            for at in vectors(words, V::LEN) {
                let (occupied, seats): (V, V) = (load(simd, occupied, at), load(simd, seats, at));
                let above = Sum { ones: load(simd, ones, at), twos: load(simd, twos, at) };
                let below = passage.carry(simd, at, occupied, seats);
                // A carry runs through floor and stops at the next seat.
                let west = (occupied << 1 | load::<S, V>(simd, from_west, at)) + !seats;
                // Carries run only one way, so looking east doubles its reach instead.
                let (mut east, mut open) =
                    (occupied >> 1 | load::<S, V>(simd, from_east, at) << 63, !seats >> 1);
                for reach in [1, 2, 4, 8, 16, 32] {
                    if reach == 16 && open.simd_eq(0).all_true() {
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

/// For each word, 1 if the nearest seat before it is occupied, and likewise the nearest after it.
#[inline(always)]
fn carries_along_row(
    occupied: &[u64],
    seats: &[u64],
    across: Axis,
    from_west: &mut [u64],
    from_east: &mut [u64],
) {
    let last_is_taken = |(&occupied, &seats): (&u64, &u64)| u64::from(occupied > seats ^ occupied);
    let first_is_taken =
        |(&occupied, &seats): (&u64, &u64)| u64::from(occupied & seats.wrapping_neg() != 0);
    let words = || occupied.iter().zip(seats);
    let has_seat = |word: &(&u64, &u64)| *word.1 != 0;
    let (mut west, mut east) = match across.boundary {
        Boundary::Wrap => (
            words().rfind(has_seat).map_or(0, last_is_taken),
            words().find(has_seat).map_or(0, first_is_taken),
        ),
        Boundary::Twisted => unreachable!("lines of sight are refused across twisted edges"),
        Boundary::Dead => (0, 0),
    };
    // If no carry has to pass through a whole word, the compiler can make vectors of these loops.
    let last = (across.length as usize - 1) / 64;
    if last > 0 && seats[..last].iter().fold(!0, |least, &seats| seats.min(least)) != 0 {
        words().zip(&mut from_west[1..]).for_each(|(word, carry)| *carry = last_is_taken(word));
        occupied[1..]
            .iter()
            .zip(&seats[1..])
            .zip(&mut *from_east)
            .for_each(|(word, carry)| *carry = first_is_taken(word));
        (from_west[0], from_east[last]) = (west, east);
        from_east[last - 1] |= east & u64::from(seats[last] == 0);
        return;
    }
    for (word, carry) in words().zip(from_west) {
        *carry = west;
        west = last_is_taken(word) | (west & u64::from(!has_seat(&word)));
    }
    for (word, carry) in words().zip(from_east).rev() {
        *carry = east;
        east = first_is_taken(word) | (east & u64::from(!has_seat(&word)));
    }
}
