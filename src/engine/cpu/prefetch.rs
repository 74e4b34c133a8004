//! Software prefetching, which overlaps memory latency with computation.

use fearless_simd::{Level, Simd};

use super::SimdLevel;
use super::aligned::CACHE_LINE_WORDS;

/// Prefetches `words` into the L2 cache.
#[inline(always)]
pub(crate) fn prefetch(level: SimdLevel, words: &[u32]) {
    // The count covers the last cache line even if `words` is not aligned.
    prefetch_lines(level.level, words.as_ptr(), (words.len() + 30) / CACHE_LINE_WORDS);
}

/// Prefetches `count` of the `words` from index `first` on, which should start a cache line. It
/// does no bounds check, and an index that is out of range is harmless.
#[inline(always)]
pub(crate) fn prefetch_at<S: Simd>(simd: S, words: &[u32], first: usize, count: usize) {
    let first = words.as_ptr().wrapping_add(first);
    prefetch_lines(simd.level(), first, count.div_ceil(CACHE_LINE_WORDS));
}

/// This does nothing except on x86-64, because other targets have no stable intrinsic.
#[inline(always)]
fn prefetch_lines(level: Level, first: *const u32, count: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn lines(_token: Sse2, first: *const u32, count: usize) {
                for line in 0..count {
                    _mm_prefetch::<_MM_HINT_T1>(first.wrapping_add(CACHE_LINE_WORDS * line).cast());
                }
            }
        );
        if let Some(token) = level.as_sse2() {
            lines(token, first, count);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, first, count);
}

/// Prefetches one word into the L1 cache, on x86-64.
#[inline(always)]
pub(in crate::engine) fn prefetch_word(level: SimdLevel, word: &u32) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_token: Sse2, word: &u32) {
                _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast());
            }
        );
        level.level.as_sse2().into_iter().for_each(|token| line(token, word));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, word);
}
