//! A row of 64-bit words, a vector at a time.

use fearless_simd::{Simd, SimdInt};

/// Where each vector of a row starts. The last may overlap the one before, which is harmless
/// because nothing is updated in place.
#[inline(always)]
pub fn vectors(words: usize, lanes: usize) -> impl Iterator<Item = usize> {
    let last = words.checked_sub(lanes).expect("a row holds at least one vector");
    (0..words.div_ceil(lanes)).map(move |index| (index * lanes).min(last))
}

#[inline(always)]
pub fn load<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, words: &[u64], at: usize) -> V {
    V::from_slice(simd, &words[at..at + V::LEN])
}

#[inline(always)]
pub fn store<S: Simd, V: SimdInt<S, Element = u64>>(vector: V, words: &mut [u64], at: usize) {
    vector.store_slice(&mut words[at..at + V::LEN]);
}
