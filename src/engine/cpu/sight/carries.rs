//! Propagates horizontal lines of sight between the words of a row.
//!
//! The carry from the west into a word is whether the nearest seat to its west is occupied. It is
//! the lowest bit of a lane, and the carry from the east is the highest.

use fearless_simd::prelude::*;

use super::padded::Window;
use crate::world::Boundary;

/// Returns the carries from the west and from the east, given that the adjacent words have seats.
#[inline(always)]
pub(super) fn from_adjacent_words<S: Simd>(
    simd: S,
    occupied: Window<S::u64s>,
    seats: Window<S::u64s>,
) -> [S::u64s; 2] {
    let zero = S::u64s::splat(simd, 0);
    // The last seat is occupied if the occupied seats, as a number, exceed half of all the seats.
    let last_is_occupied = ((seats.before >> 1) - occupied.before) >> 63;
    let first_if_occupied = occupied.after & (zero - seats.after);
    [last_is_occupied, (zero - first_if_occupied) & 1 << 63]
}

/// The carries into 64 consecutive words, with a bit for each. The bits of words that have no seat
/// are unspecified.
#[derive(Clone, Copy, Default)]
pub(super) struct CarryBits {
    from_west: u64,
    from_east: u64,
    has_seat: u64,
}

/// The number of [`CarryBits`] for a row of some `words`. The last is padding.
pub(super) fn groups(words: usize) -> usize {
    words.div_ceil(64) + 1
}

/// Finds the carries of a row in which lines may pass through whole words. The row's padding must
/// be clear.
#[inline(always)]
pub(super) fn along_row<S: Simd>(
    simd: S,
    occupied: &[u64],
    seats: &[u64],
    boundary: Boundary,
    carries: &mut [CarryBits],
) {
    // First each word is reduced to a single seat, in the state of its last seat or its first.
    let (lanes, zero) = (S::u64s::LEN, S::u64s::splat(simd, 0));
    carries.fill(CarryBits::default());
    for ((occupied, seats), bits) in occupied.chunks(64).zip(seats.chunks(64)).zip(&mut *carries) {
        let vectors = occupied.chunks_exact(lanes).zip(seats.chunks_exact(lanes));
        for ((occupied, seats), at) in vectors.zip((0..).step_by(lanes)) {
            let (occupied, seats) =
                (S::u64s::from_slice(simd, occupied), S::u64s::from_slice(simd, seats));
            bits.has_seat |= seats.simd_ne(zero).to_bitmask() << at;
            bits.from_west |= occupied.simd_gt(seats ^ occupied).to_bitmask() << at;
            bits.from_east |= (occupied & (zero - seats)).simd_ne(zero).to_bitmask() << at;
        }
        for at in seats.len() / lanes * lanes..seats.len() {
            let word = SeatWord { occupied: occupied[at], seats: seats[at] };
            bits.has_seat |= u64::from(word.seats != 0) << at;
            bits.from_west |= word.carry_out(0) << at;
            bits.from_east |= word.reversed().carry_out(0) << at;
        }
    }

    let eastward = |bits: &CarryBits| SeatWord { occupied: bits.from_west, seats: bits.has_seat };
    let westward =
        |bits: &CarryBits| SeatWord { occupied: bits.from_east, seats: bits.has_seat }.reversed();
    let (mut west, mut east) = match boundary {
        Boundary::Wrap => (
            carries.iter().fold(0, |carry, bits| eastward(bits).carry_out(carry)),
            carries.iter().rfold(0, |carry, bits| westward(bits).carry_out(carry)),
        ),
        Boundary::Twisted => unreachable!("lines of sight are refused across twisted edges"),
        Boundary::Dead => (0, 0),
    };
    for bits in carries.iter_mut() {
        let word = eastward(bits);
        (bits.from_west, west) = (word.seen(west), word.carry_out(west));
    }
    for bits in carries.iter_mut().rev() {
        let word = westward(bits);
        (bits.from_east, east) = (word.seen(east).reverse_bits(), word.carry_out(east));
    }
}

/// Returns the carries from the west and from the east into the vector at word `at`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, carries: &[CarryBits], at: usize) -> [S::u64s; 2] {
    let (low, high, zero) = (carries[at / 64], carries[at / 64 + 1], S::u64s::splat(simd, 0));
    let join =
        |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (at % 64)) as u64;
    let west = S::mask64s::from_bitmask(simd, join(low.from_west, high.from_west));
    let east = S::mask64s::from_bitmask(simd, join(low.from_east, high.from_east));
    [west.select(zero | 1, zero), east.select(zero | 1 << 63, zero)]
}

/// A word of seats. Its carries go from the lowest bit to the highest, and are 0 or 1.
#[derive(Clone, Copy)]
struct SeatWord {
    occupied: u64,
    seats: u64,
}

impl SeatWord {
    #[inline(always)]
    fn reversed(self) -> Self {
        Self { occupied: self.occupied.reverse_bits(), seats: self.seats.reverse_bits() }
    }

    #[inline(always)]
    fn carry_out(self, carry: u64) -> u64 {
        if self.seats == 0 { carry } else { u64::from(self.occupied > self.seats ^ self.occupied) }
    }

    /// For each seat, whether the seat before it is occupied.
    #[inline(always)]
    fn seen(self, carry: u64) -> u64 {
        (self.occupied << 1 | carry).wrapping_add(!self.seats)
    }
}
