//! Cells that hang together, found a word at a time.

use super::patch::{Patch, set_bits};
use crate::world::{Offset, Region, Size};

/// Cells this near to each other share a neighbour, so each may affect what the other does.
pub const INTERACTING: u32 = 2;
pub const TOUCHING: u32 = 1;

/// Some of the cells in one word of a patch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    pub column: u32,
    pub y: u32,
    pub bits: u64,
}

impl Word {
    pub fn holding(place: Offset) -> Self {
        Self { column: (place.x / 64) as u32, y: place.y as u32, bits: 1 << (place.x % 64) }
    }

    pub fn first_place(self) -> Offset {
        Offset { x: (64 * self.column + self.bits.trailing_zeros()).into(), y: self.y.into() }
    }
}

/// Its memory is used again for one cluster after another.
#[derive(Default)]
pub struct Cluster {
    /// Only the first `count` belong to the cluster. Spare ones let a word be added with no branch.
    words: Vec<Word>,
    count: usize,
}

impl Cluster {
    /// Moves out of `cells`, which has one layer, those of `first` and all that can be reached from
    /// them in hops of at most `REACH`.
    pub fn gather<const REACH: u32>(&mut self, cells: &mut Patch, first: Word) {
        let (stride, height) = (cells.stride() as u32, cells.size().height);
        let cells = cells.words_mut();
        self.count = 0;
        let (mut near, mut done) = (first, 0);
        let mut rows = first.y..first.y + 1;
        let mut spilt = [0; 2];
        loop {
            if self.words.len() < self.count + 16 {
                self.words.resize(2 * self.count + 64, Word::default());
            }
            let mut take = |column: u32, bits: u64| {
                for y in rows.clone() {
                    let word = &mut cells[(y * stride + column) as usize];
                    let found = *word & bits;
                    *word ^= found;
                    self.words[self.count] = Word { column, y, bits: found };
                    self.count += usize::from(found != 0);
                }
            };
            take(near.column, near.bits);
            if spilt[0] != 0 && near.column > 0 {
                take(near.column - 1, spilt[0]);
            }
            if spilt[1] != 0 && near.column + 1 < stride {
                take(near.column + 1, spilt[1]);
            }
            if done == self.count {
                return;
            }
            near = self.words[done];
            done += 1;
            let bits = near.bits;
            rows = near.y.saturating_sub(REACH)..height.min(near.y + REACH + 1);
            spilt = [bits << 63 | bits << (64 - REACH), bits >> 63 | bits >> (64 - REACH)];
            near.bits = bits | bits << 1 | bits >> 1 | bits << REACH | bits >> REACH;
        }
    }

    pub fn words(&self) -> &[Word] {
        &self.words[..self.count]
    }

    pub fn places(&self) -> impl Iterator<Item = Offset> {
        self.words().iter().flat_map(|&word| {
            set_bits(word.bits).map(move |bit| Word { bits: 1 << bit, ..word }.first_place())
        })
    }

    /// The cluster must not be empty.
    pub fn bounds(&self) -> Region {
        let (mut left, mut top, mut right, mut bottom) = (u32::MAX, u32::MAX, 0, 0);
        for &Word { column, y, bits } in self.words() {
            left = left.min(64 * column + bits.trailing_zeros());
            right = right.max(64 * column + 64 - bits.leading_zeros());
            (top, bottom) = (top.min(y), bottom.max(y + 1));
        }
        Region { x: left, y: top, size: Size::new(right - left, bottom - top) }
    }

    /// Makes `shape` what `source` has in the cluster's cells, cut to its `bounds`.
    pub fn cut_out(&self, source: &Patch, bounds: Region, shape: &mut Patch) {
        shape.reset(bounds.size, source.layers());
        for layer in 0..source.layers() {
            for &Word { column, y, bits } in self.words() {
                let bits = bits & source.row(layer, y)[column as usize];
                let row = shape.row_mut(layer, y - bounds.y);
                let Some(x) = (64 * column).checked_sub(bounds.x) else {
                    row[0] |= bits >> (bounds.x % 64);
                    continue;
                };
                row[x as usize / 64] |= bits << (x % 64);
                if let Some(next) = row.get_mut(x as usize / 64 + 1) {
                    *next |= bits.unbounded_shr(64 - x % 64);
                }
            }
        }
    }

    /// Sets the cluster's cells in `mask`, which has one layer.
    pub fn add_to(&self, mask: &mut Patch) {
        self.words().iter().for_each(|it| mask.row_mut(0, it.y)[it.column as usize] |= it.bits);
    }

    /// Kills the cluster's cells in every layer of `patch`.
    pub fn erase_from(&self, patch: &mut Patch) {
        for layer in 0..patch.layers() {
            for word in self.words() {
                patch.row_mut(layer, word.y)[word.column as usize] &= !word.bits;
            }
        }
    }
}

/// The set cells of a patch of one layer that lie in `region`, in reading order. Each is looked for
/// only when it is asked for, so the caller may clear cells meanwhile.
pub struct Scan {
    region: Region,
    next: Word,
}

impl Scan {
    pub fn of(region: Region) -> Self {
        Self { region, next: Word { column: region.x / 64, y: region.y, bits: 0 } }
    }

    /// The first cell that is still set. The caller clears it before asking again.
    #[inline]
    pub fn first_in(&mut self, cells: &Patch) -> Option<Word> {
        let Self { region, next } = self;
        let (first, last) = (region.x / 64, (region.right() - 1) / 64);
        while next.y < region.bottom() {
            let row = &cells.row(0, next.y)[..=last as usize];
            while let Some(skipped) = row[next.column as usize..].iter().position(|&it| it != 0) {
                next.column += skipped as u32;
                let mut bits = row[next.column as usize];
                bits &= if next.column == first { !0 << (region.x % 64) } else { !0 };
                bits &= if next.column == last {
                    !0 >> (region.right().wrapping_neg() % 64)
                } else {
                    !0
                };
                if bits != 0 {
                    return Some(Word { bits: bits & bits.wrapping_neg(), ..*next });
                }
                next.column += 1;
            }
            *next = Word { column: first, y: next.y + 1, bits: 0 };
        }
        None
    }
}

/// Makes `near` the cells within [`INTERACTING`] of those in `cells`. Both have one layer, and as in
/// stepping, a row's end touches the start of the next. `rows` is working memory.
pub fn surround(cells: &Patch, near: &mut Patch, rows: &mut Vec<u64>) {
    let (words, stride) = (cells.words(), cells.stride());
    near.reset(cells.size(), 1);
    rows.clear();
    rows.resize(words.len() + 4 * stride, 0);
    let triples = words.iter().zip(&words[1..]).zip(&words[2..]);
    for (wide, ((before, own), after)) in rows[2 * stride + 1..].iter_mut().zip(triples) {
        let spilt = before >> 63 | before >> 62 | after << 63 | after << 62;
        *wide = own | own << 1 | own << 2 | own >> 1 | own >> 2 | spilt;
    }
    let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|row| &rows[row * stride..][..words.len()]);
    for (index, near) in near.words_mut()[..words.len()].iter_mut().enumerate() {
        *near = a[index] | b[index] | c[index] | d[index] | e[index];
    }
}
