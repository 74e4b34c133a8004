//! Transposes 32 rows into 32 planes and back: in each lane, bit c of row j is swapped with bit j
//! of plane c.

use fearless_simd::{Simd, SimdBase};

use super::aligned::CACHE_LINE_WORDS;
use super::extent::TileExtent;
use super::gate::{Bits, gate};
use super::prefetch::prefetch_at;

/// Runs two or three of the five stages of a 32x32 bit transposition, on `N` vectors whose row
/// numbers are `unit` apart. The stages commute, so they are split into two groups that each fit in
/// registers.
#[inline(always)]
pub(crate) fn exchange<S: Simd, const N: usize>(simd: S, vectors: &mut [S::u32s; N], unit: u32) {
    for stage in 0..N.ilog2() {
        let (apart, shift) = (1 << stage, unit << stage);
        let mask = S::u32s::splat(simd, u32::MAX / ((1 << shift) + 1));
        for low in 0..N {
            if low & apart == 0 && S::u32s::HAS_TERNARY_LOGIC {
                let (first, second) = (vectors[low], vectors[low + apart]);
                vectors[low] =
                    gate!(a = first, b = second << shift, mask = mask => (a & mask) | (b & !mask));
                vectors[low + apart] =
                    gate!(a = first >> shift, b = second, mask = mask => (a & mask) | (b & !mask));
            } else if low & apart == 0 {
                let moved = ((vectors[low] >> shift) ^ vectors[low + apart]) & mask;
                vectors[low + apart] ^= moved;
                vectors[low] ^= moved << shift;
            }
        }
    }
}

/// Runs the stages for rows 4, 8 and 16 apart, in place.
#[inline(always)]
fn far_half<S: Simd>(simd: S, rows: &mut [u32], words: usize) {
    let lanes = S::u32s::LEN;
    for at in (0..4 * words).step_by(lanes) {
        let mut vectors = [S::u32s::splat(simd, 0); 8];
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = S::u32s::from_slice(simd, &rows[at + 4 * words * index..][..lanes]);
        }
        exchange(simd, &mut vectors, 4);
        for (index, vector) in vectors.iter().enumerate() {
            vector.store_slice(&mut rows[at + 4 * words * index..][..lanes]);
        }
    }
}

/// Runs the stages for rows 1 and 2 apart, while copying `count` vectors per row from `from` to
/// `to` with the given strides.
#[inline(always)]
fn near_half<S: Simd>(
    simd: S,
    from: [&[u32]; 4],
    mut to: [&mut [u32]; 4],
    [from_stride, to_stride]: [usize; 2],
    count: usize,
) {
    let lanes = S::u32s::LEN;
    for index in 0..count {
        let mut vectors = [S::u32s::splat(simd, 0); 4];
        for (vector, row) in vectors.iter_mut().zip(from) {
            *vector = S::u32s::from_slice(simd, &row[index * from_stride..][..lanes]);
        }
        exchange(simd, &mut vectors, 1);
        for (vector, row) in vectors.iter().zip(&mut to) {
            vector.store_slice(&mut row[index * to_stride..][..lanes]);
        }
    }
}

#[inline(always)]
fn quarters(rows: &mut [u32]) -> [&mut [u32]; 4] {
    let quarter = rows.len() / 4;
    let (front, back) = rows.split_at_mut(2 * quarter);
    let ((a, b), (c, d)) = (front.split_at_mut(quarter), back.split_at_mut(quarter));
    [a, b, c, d]
}

/// Transposes 32 `rows` into row `r` of the `planes` of all slabs. It overwrites `rows`.
#[inline(always)]
pub(crate) fn to_planes<S: Simd>(
    simd: S,
    rows: &mut [u32],
    planes: &mut [&mut [u32]],
    r: usize,
    TileExtent { words, depth, slab_words, .. }: TileExtent,
) {
    let lanes = S::u32s::LEN;
    far_half(simd, rows, words);
    for (index, four) in planes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        prefetch_row(simd, four, r);
        let (left, at, [a, b, c, d]) = (index / 8 * slab_words, r * lanes, four);
        let [e, f, g, h] = quarters(&mut rows[4 * words * (index % 8)..][..4 * words]);
        near_half(
            simd,
            [&e[left..], &f[left..], &g[left..], &h[left..]],
            [&mut a[at..], &mut b[at..], &mut c[at..], &mut d[at..]],
            [lanes, depth * lanes],
            slab_words / lanes,
        );
    }
}

/// The inverse of [`to_planes`].
#[inline(always)]
pub(crate) fn to_rows<S: Simd>(
    simd: S,
    planes: &[&mut [u32]],
    r: usize,
    TileExtent { words, depth, slab_words, .. }: TileExtent,
    rows: &mut [u32],
) {
    let lanes = S::u32s::LEN;
    for (index, four) in planes.as_chunks::<4>().0.iter().enumerate() {
        prefetch_row(simd, four, r);
        let (left, at, [a, b, c, d]) = (index / 8 * slab_words, r * lanes, four);
        let [e, f, g, h] = quarters(&mut rows[4 * words * (index % 8)..][..4 * words]);
        near_half(
            simd,
            [&a[at..], &b[at..], &c[at..], &d[at..]],
            [&mut e[left..], &mut f[left..], &mut g[left..], &mut h[left..]],
            [depth * lanes, lanes],
            slab_words / lanes,
        );
    }
    far_half(simd, rows, words);
}

/// Prefetches the cache line after row `r` in the first column of each plane. Only the planes of a
/// large tile can miss the cache, and they have few columns.
#[inline(always)]
fn prefetch_row<S: Simd>(simd: S, planes: &[&mut [u32]; 4], r: usize) {
    for plane in planes {
        prefetch_at(simd, plane, r * S::u32s::LEN + CACHE_LINE_WORDS, 1);
    }
}
