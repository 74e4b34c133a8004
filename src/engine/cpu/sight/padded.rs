//! Copies of the world's rows that are aligned, and extended by one word beyond each edge.

use std::slice::ChunksExact;

use fearless_simd::{Simd, SimdBase};

use crate::world::{Axis, Boundary};

/// The number of 64-bit words in the widest vector.
pub(super) const VECTOR_WORDS: usize = 8;

/// The layout of padded rows. Each is a whole number of vectors, and its own cells start at the
/// second vector. The word after the last may lie in the following row.
#[derive(Clone, Copy)]
pub(super) struct PaddedLayout {
    pub across: Axis,
    /// The number of words that hold the world's cells.
    pub words: usize,
    pub stride: usize,
}

impl PaddedLayout {
    pub(super) fn new(across: Axis) -> Self {
        let words = across.length.div_ceil(64) as usize;
        // An odd number of cache lines spreads a column over all cache sets.
        let stride = ((1 + words.div_ceil(VECTOR_WORDS)) | 1) * VECTOR_WORDS;
        Self { across, words, stride }
    }

    /// The number of words that some `rows` take.
    pub(super) fn length(self, rows: usize) -> usize {
        rows * self.stride + VECTOR_WORDS
    }

    /// The index of the word before word `at` of a row.
    #[inline(always)]
    pub(super) fn before(self, row: usize, at: usize) -> usize {
        row * self.stride + VECTOR_WORDS - 1 + at
    }

    /// Iterates over every other row from `first` on. Each item starts one word before word `at`.
    #[inline(always)]
    pub(super) fn column(self, padded: &[u64], first: usize, at: usize) -> ChunksExact<'_, u64> {
        padded[self.before(first, at)..].chunks_exact(2 * self.stride)
    }

    /// Copies `cells` to one row of `padded`, and returns the copy with its two extra words.
    /// Beyond a dead edge, every word is `outside`.
    #[inline(always)]
    pub(super) fn copy<'a>(
        self,
        cells: &[u64],
        outside: u64,
        padded: &'a mut [u64],
        row: usize,
    ) -> &'a [u64] {
        let Self { across, words, .. } = self;
        let out = &mut padded[self.before(row, 0)..][..words.next_multiple_of(VECTOR_WORDS) + 2];
        out[1..=words].copy_from_slice(&cells[..words]);
        if out.len() > words + 2 {
            out[words + 2..].fill(outside);
        }
        match across.boundary {
            Boundary::Twisted => unreachable!("lines of sight are refused across twisted edges"),
            Boundary::Dead => {
                (out[0], out[words + 1]) = (outside, outside);
                out[words] |= outside & !across.own_cells(words - 1);
            }
            Boundary::Wrap if across.length.is_multiple_of(64) => {
                (out[0], out[words + 1]) = (cells[words - 1], cells[0]);
            }
            Boundary::Wrap => {
                for at in [0, words, words + 1] {
                    out[at] = across.read(cells, across.normalise(64 * (at as i64 - 1)));
                }
            }
        }
        &out[..words + 2]
    }
}

/// A vector of words, and the vectors that start one word before it and one word after it.
#[derive(Clone, Copy)]
pub(super) struct Window<V> {
    pub before: V,
    pub own: V,
    pub after: V,
}

/// Loads the window at the start of `words`.
#[inline(always)]
pub(super) fn window<S: Simd>(simd: S, words: &[u64]) -> Window<S::u64s> {
    let (words, lanes) = (&words[..S::u64s::LEN + 2], S::u64s::LEN);
    Window {
        before: S::u64s::from_slice(simd, &words[..lanes]),
        own: S::u64s::from_slice(simd, &words[1..=lanes]),
        after: S::u64s::from_slice(simd, &words[2..]),
    }
}
