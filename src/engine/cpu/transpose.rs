//! Turns 32 rows into 32 planes and back: in each lane, bit c of row j trades places with bit j of
//! plane c.

use fearless_simd::{Simd, SimdBase};

/// Three or two of the five exchanges that make a transposition, on `N` vectors whose row numbers
/// are `unit` apart. The exchanges can be done in any order, so each half stays in registers.
#[inline(always)]
fn exchange<S: Simd, const N: usize>(simd: S, vectors: &mut [S::u32s; N], unit: u32) {
    for stage in 0..N.ilog2() {
        let (apart, shift) = (1 << stage, unit << stage);
        let mask = S::u32s::splat(simd, u32::MAX / ((1 << shift) + 1));
        for low in 0..N {
            if low & apart == 0 {
                let moved = ((vectors[low] >> shift) ^ vectors[low + apart]) & mask;
                vectors[low + apart] ^= moved;
                vectors[low] ^= moved << shift;
            }
        }
    }
}

/// Exchanges in place among rows 4, 8 and 16 apart.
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

/// Exchanges among four adjacent rows, on the way from `from` to `to`.
#[inline(always)]
fn near_half<S: Simd>(simd: S, from: [&[u32]; 4], mut to: [&mut [u32]; 4], words: usize) {
    let lanes = S::u32s::LEN;
    for at in (0..words).step_by(lanes) {
        let mut vectors = [S::u32s::splat(simd, 0); 4];
        for (vector, row) in vectors.iter_mut().zip(from) {
            *vector = S::u32s::from_slice(simd, &row[at..][..lanes]);
        }
        exchange(simd, &mut vectors, 1);
        for (vector, row) in vectors.iter().zip(&mut to) {
            vector.store_slice(&mut row[at..][..lanes]);
        }
    }
}

fn quarters(rows: &mut [u32]) -> [&mut [u32]; 4] {
    let mut parts = rows.chunks_exact_mut(rows.len() / 4);
    std::array::from_fn(|_| parts.next().expect("there are four"))
}

/// Writes the 32 `rows`, which it scrambles, into each plane from word `at` on.
#[inline(always)]
pub fn to_planes<S: Simd>(simd: S, rows: &mut [u32], planes: &mut [&mut [u32]; 32], at: usize) {
    let words = rows.len() / 32;
    far_half(simd, rows, words);
    for (rows, planes) in rows.chunks_exact_mut(4 * words).zip(planes.as_chunks_mut::<4>().0) {
        near_half(
            simd,
            quarters(rows).map(|row| &*row),
            planes.each_mut().map(|plane| &mut plane[at..]),
            words,
        );
    }
}

#[inline(always)]
pub fn to_rows<S: Simd>(simd: S, planes: &[&mut [u32]; 32], at: usize, rows: &mut [u32]) {
    let words = rows.len() / 32;
    for (rows, planes) in rows.chunks_exact_mut(4 * words).zip(planes.as_chunks::<4>().0) {
        near_half(simd, planes.each_ref().map(|plane| &plane[at..]), quarters(rows), words);
    }
    far_half(simd, rows, words);
}
