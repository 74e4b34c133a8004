//! Asks for memory that will be needed soon, so that fetching it overlaps with logic.

use super::SimdLevel;

/// Into the second-level cache. Only x86 has a stable way to ask.
#[inline(always)]
pub fn prefetch(level: SimdLevel, words: &[u32]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn lines(_token: Sse2, words: &[u32]) {
                // The last line is reached even if the words start late in their first.
                for line in 0..(words.len() + 30) / 16 {
                    _mm_prefetch::<_MM_HINT_T1>(words.as_ptr().wrapping_add(16 * line).cast());
                }
            }
        );
        level.level.as_sse2().into_iter().for_each(|token| lines(token, words));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, words);
}
