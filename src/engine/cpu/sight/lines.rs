//! The state of the vertical and diagonal lines of sight at one row.

use crate::world::Axis;

/// For each cell of a row and each of three directions, whether a line of sight that enters the
/// cell ends at an occupied seat, there or beyond.
#[derive(Clone, PartialEq)]
pub(crate) struct SightLines {
    pub across: Axis,
    /// The left, straight and right directions.
    pub lines: [Vec<u64>; 3],
}

/// The horizontal step per row of each direction, moving towards the observer.
const DRIFTS: [i64; 3] = [1, 0, -1];

impl SightLines {
    pub(crate) fn empty(across: Axis) -> Self {
        Self {
            across,
            lines: std::array::from_fn(|_| vec![0; across.length.div_ceil(64) as usize]),
        }
    }

    pub(crate) fn full(across: Axis) -> Self {
        let mut sight = Self::empty(across);
        sight.lines.iter_mut().for_each(|line| line.fill(!0));
        sight.clear_padding();
        sight
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.iter().flatten().all(|&word| word == 0)
    }

    /// Clears the bits past the end of the row. The other methods rely on their being clear.
    pub(crate) fn clear_padding(&mut self) {
        for line in &mut self.lines {
            let last = line.len() - 1;
            line[last] &= self.across.own_cells(last);
        }
    }

    /// Adds what is visible in `beyond`, which is `rows` rows further away, along the lines that
    /// are `open`.
    pub(crate) fn join(&mut self, open: &Self, beyond: &Self, rows: i64) {
        for (direction, drift) in DRIFTS.into_iter().enumerate() {
            let arriving = self.across.shifted(&beyond.lines[direction], drift * rows);
            for ((own, open), arriving) in
                self.lines[direction].iter_mut().zip(&open.lines[direction]).zip(arriving)
            {
                *own |= open & arriving;
            }
        }
    }

    pub(crate) fn joined(mut self, open: &Self, beyond: &Self, rows: i64) -> Self {
        self.join(open, beyond, rows);
        self
    }

    /// Extends the result of one lap of `rows` rows round a torus to any number of laps, given the
    /// lines that one lap leaves `open`. The distance doubles until only lines with no seat remain
    /// open.
    pub(crate) fn extend_around_torus(mut self, mut open: Self, mut rows: i64) -> Self {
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
