//! Propagates horizontal lines of sight between the words of a row.

use crate::world::Boundary;

/// Finds the carries into each word of a row. The lowest bit of `from_west` is whether the nearest
/// seat to the west of the word is occupied, and the highest bit of `from_east` is the same for the
/// east.
pub(super) fn along_row(
    occupied: &[u64],
    seats: &[u64],
    boundary: Boundary,
    from_west: &mut [u64],
    from_east: &mut [u64],
) {
    let words =
        || occupied.iter().zip(seats).map(|(&occupied, &seats)| SeatWord { occupied, seats });
    let (mut west, mut east) = match boundary {
        Boundary::Wrap => (
            words().rfind(|word| word.seats != 0).map_or(0, |word| word.pass_eastward(0)),
            words().find(|word| word.seats != 0).map_or(0, |word| word.pass_westward(0)),
        ),
        Boundary::Twisted => unreachable!("lines of sight are refused across twisted edges"),
        Boundary::Dead => (0, 0),
    };
    for (word, carry) in words().zip(from_west) {
        (*carry, west) = (west, word.pass_eastward(west));
    }
    for (word, carry) in words().zip(from_east).rev() {
        (*carry, east) = (east, word.pass_westward(east));
    }
}

#[derive(Clone, Copy)]
struct SeatWord {
    occupied: u64,
    seats: u64,
}

impl SeatWord {
    /// Returns the carry out of the east end, given the carry into the west end.
    #[inline(always)]
    fn pass_eastward(self, carry: u64) -> u64 {
        if self.seats == 0 { carry } else { u64::from(self.occupied > self.seats ^ self.occupied) }
    }

    #[inline(always)]
    fn pass_westward(self, carry: u64) -> u64 {
        let first_is_occupied = self.occupied & self.seats.wrapping_neg() != 0;
        if self.seats == 0 { carry } else { u64::from(first_is_occupied) << 63 }
    }
}
