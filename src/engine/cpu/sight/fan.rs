//! One bit for each of the lines of sight that enter a row: three to a cell.

use crate::world::{Axis, Bitmap, Boundary};

/// For each cell of a row and each of three directions, whether someone looking into that cell
/// sees an occupied seat there or beyond.
#[derive(Clone, PartialEq)]
pub struct Fan {
    pub across: Axis,
    /// Looking left, straight and right. Each has a spare word before and after its row.
    pub lines: [Vec<u64>; 3],
}

/// How far right each of those lines moves, coming towards the onlooker, for each row.
const DRIFTS: [i64; 3] = [1, 0, -1];

impl Fan {
    pub fn empty(across: Axis) -> Self {
        Self {
            across,
            lines: std::array::from_fn(|_| vec![0; Bitmap::words_per_row(across.length) / 2 + 2]),
        }
    }

    pub fn full(across: Axis) -> Self {
        let mut fan = Self::empty(across);
        fan.lines.iter_mut().for_each(|line| line.fill(!0));
        fan.tidy();
        fan
    }

    pub fn clear(&mut self) {
        self.lines.iter_mut().for_each(|line| line.fill(0));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.iter().flatten().all(|&word| word == 0)
    }

    /// Clears everything outside the row, as all but the sweeps expect.
    pub fn tidy(&mut self) {
        for line in &mut self.lines {
            line[0] = 0;
            (self.across.length as usize / 64..line.len() - 1)
                .for_each(|index| line[index + 1] &= self.across.own_cells(index));
        }
    }

    /// Puts the far end of a torus where the diagonals look past each end of the row.
    #[inline(always)]
    pub fn wrap(&mut self) {
        match self.across.boundary {
            Boundary::Twisted => unreachable!("lines of sight are refused across twisted edges"),
            Boundary::Dead => {}
            Boundary::Wrap => {
                let ([left, _, right], width) = (&mut self.lines, self.across.length as usize);
                left[0] = left[1 + (width - 1) / 64] << (63 - (width - 1) % 64);
                let first = right[1] & 1;
                let past = &mut right[1 + width / 64];
                *past = *past & !(1 << (width % 64)) | first << (width % 64);
            }
        }
    }

    /// Adds what `beyond`, so many `rows` further off, shows along the `open` lines.
    pub fn join(&mut self, open: &Self, beyond: &Self, rows: i64) {
        for (direction, drift) in DRIFTS.into_iter().enumerate() {
            let arriving = self.across.shifted(&beyond.lines[direction][1..], drift * rows);
            for ((own, open), arriving) in
                self.lines[direction][1..].iter_mut().zip(&open.lines[direction][1..]).zip(arriving)
            {
                *own |= open & arriving;
            }
        }
    }

    pub fn joined(mut self, open: &Self, beyond: &Self, rows: i64) -> Self {
        self.join(open, beyond, rows);
        self
    }

    /// From what one lap of `rows` shows, and the lines it leaves `open`, what any number of laps
    /// shows. The reach doubles until the lines still open are those with no seat at all.
    pub fn round_the_torus(mut self, mut open: Self, mut rows: i64) -> Self {
        loop {
            let still_open = Self::empty(self.across).joined(&open, &open, rows);
            if still_open == open {
                return self;
            }
            self.join(&open, &self.clone(), rows);
            (open, rows) = (still_open, 2 * rows % i64::from(self.across.length));
        }
    }
}
