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
                for word in words.iter().step_by(16).chain(words.last()) {
                    _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(word).cast());
                }
            }
        );
        level.level.as_sse2().into_iter().for_each(|token| lines(token, words));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (level, words);
}
