//! Puzzle-sized seat layouts. A whole row fits in one 128-bit number, so there is nothing to set
//! up and a generation takes about a microsecond.

use fearless_simd::dispatch;

use super::SimdLevel;
use super::logic::{Around, Beside, Decide, Sum, with_seat_rule};
use super::plane::{Counting, Moore};
use crate::engine::in_memory::World;
use crate::engine::sleep::Watch;
use crate::world::{Size, Spec};

const LARGEST: Size = Size::new(128, 128);
/// A millisecond or so.
const GENERATIONS_A_SLICE: u64 = 1024;

pub fn suits(spec: Spec) -> bool {
    spec.rule.is_seats()
        && spec.has_floor
        && spec.topology().has_walls()
        && LARGEST.holds(spec.size)
}

pub fn advance(level: SimdLevel, world: &mut World, limit: u64) -> u64 {
    let World { spec, now, next, tracker, .. } = world;
    let seats = now.seats.as_ref().expect("only a layout suits").texels();
    let generations = limit.min(GENERATIONS_A_SLICE);
    for _ in 0..generations {
        let (cells, out) = (now.state[0].texels(), next[0].texels_mut());
        with_seat_rule!(spec.rule, decide => if spec.looks_across_floor() {
            dispatch!(level.level, _ => by_sight(decide, cells, seats, out));
        } else {
            dispatch!(level.level, _ => by_adjacency(decide, cells, seats, out));
        });
        std::mem::swap(&mut now.state, next);
        tracker.finish_pass(1, Watch::Blind);
    }
    generations
}

#[inline(always)]
fn by_adjacency(decide: impl Decide, cells: &[u128], seats: &[u128], out: &mut [u128]) {
    let row = |cells: u128| Moore.row(cells << 1, cells, cells >> 1);
    let (mut above, mut middle) = (row(0), row(cells[0]));
    for (y, (out, seats)) in out.iter_mut().zip(seats).enumerate() {
        let below = row(cells.get(y + 1).copied().unwrap_or(0));
        *out = seats & middle.next(decide, above, below);
        (above, middle) = (middle, below);
    }
}

/// Which cells of a row see an occupied seat in three directions, all up or all down.
#[derive(Clone, Copy, Default)]
struct Fan {
    left: u128,
    straight: u128,
    right: u128,
}

impl Fan {
    /// Counts what this row sees, and moves on to the row that looks through it.
    #[inline(always)]
    fn pass(&mut self, occupied: u128, seats: u128) -> Sum<u128> {
        let Self { left, straight, right } = *self;
        let shown = |seen: u128| occupied | (seen & !seats);
        *self =
            Self { left: shown(left) << 1, straight: shown(straight), right: shown(right) >> 1 };
        Sum::of_three(left, straight, right)
    }
}

#[inline(always)]
fn by_sight(decide: impl Decide, cells: &[u128], seats: &[u128], out: &mut [u128]) {
    let mut twos_above = [0; LARGEST.height as usize];
    let mut fan = Fan::default();
    for (((&occupied, &seats), ones), twos) in
        cells.iter().zip(seats).zip(&mut *out).zip(&mut twos_above)
    {
        Sum { ones: *ones, twos: *twos } = fan.pass(occupied, seats);
    }
    let mut fan = Fan::default();
    for (((&occupied, &seats), out), &twos) in
        cells.iter().zip(seats).zip(out).zip(&twos_above).rev()
    {
        // A carry runs through floor and stops at the next seat.
        let west = (occupied << 1).wrapping_add(!seats);
        // Carries run only one way, so looking east doubles its reach until no seat needs more.
        let (mut east, mut open, mut reach) =
            (occupied >> 1, !seats >> 1 & (!0u128).unbounded_shr(seats.leading_zeros() + 1), 1);
        while open & seats != 0 {
            east |= open & (east >> reach);
            open &= open >> reach;
            reach *= 2;
        }
        *out = seats
            & decide.next(
                occupied,
                Around {
                    above: Sum { ones: *out, twos },
                    beside: Beside::new(west, east),
                    below: fan.pass(occupied, seats),
                },
            );
    }
}
