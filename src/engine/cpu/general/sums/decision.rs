//! Finds which cells of a row their sums let live.

use std::ops::RangeInclusive;

use fearless_simd::{Simd, SimdBase, SimdMask};

use super::lane::Lane;
use crate::engine::cpu::aligned::Aligned;
use crate::engine::general::SlidingSums;

pub struct Decision<'a> {
    sums: &'a SlidingSums,
    pub lives: &'a mut [u64],
    /// The cells whose sums lie in one range for birth, and in one for survival.
    born: &'a mut [u64],
    surviving: &'a mut [u64],
}

impl<'a> Decision<'a> {
    /// For rows of so many 64-cell words.
    pub fn new(sums: &'a SlidingSums, words: usize, scratch: &'a mut Aligned) -> Self {
        let (lives, rest) = scratch.with_length(3 * words).split_at_mut(words);
        let (born, surviving) = rest.split_at_mut(words);
        Self { sums, lives, born, surviving }
    }

    /// Sets those of a `share` of each word's cells that live. A sum is one of `after` less one of
    /// `before`. Each turn takes one range for birth and one for survival.
    #[inline(always)]
    pub fn add<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        [before, after]: [&[L]; 2],
        share: u64,
        alive: &[u64],
    ) {
        let (lanes, SlidingSums { birth, survival, .. }) = (L::Vector::<S>::LEN, self.sums);
        for index in 0..birth.len().max(survival.len()) {
            let (birth, survival) = (
                Interval::<S, L>::new(simd, birth.get(index), share),
                Interval::<S, L>::new(simd, survival.get(index), share),
            );
            let ends = before.as_chunks::<64>().0.iter().zip(after.as_chunks::<64>().0);
            for ((before, after), out) in ends.zip(self.born.iter_mut().zip(&mut *self.surviving)) {
                let (mut born, mut surviving) = (0, 0);
                for at in (0..64).step_by(lanes) {
                    let sums = L::Vector::<S>::from_slice(simd, &after[at..][..lanes])
                        - L::Vector::<S>::from_slice(simd, &before[at..][..lanes]);
                    born |= birth.holds(sums) << at;
                    surviving |= survival.holds(sums) << at;
                }
                (*out.0, *out.1) = (born, surviving);
            }
            // In a loop of its own, this takes a vector of words at a time.
            let fates = self.born.iter().zip(&*self.surviving);
            for ((lives, alive), (born, surviving)) in self.lives.iter_mut().zip(alive).zip(fates) {
                *lives |= born & birth.share & !alive | surviving & survival.share & alive;
            }
        }
    }
}

/// The sums that are at most `more` past `first`, for a `share` of each word's cells.
struct Interval<S: Simd, L: Lane> {
    first: L::Vector<S>,
    more: L::Vector<S>,
    share: u64,
}

impl<S: Simd, L: Lane> Interval<S, L> {
    /// With no `range`, it is for no cells.
    #[inline(always)]
    fn new(simd: S, range: Option<&RangeInclusive<u32>>, share: u64) -> Self {
        let (first, last) = range.map_or((0, 0), |range| (*range.start(), *range.end()));
        Self {
            first: SimdBase::splat(simd, L::wrap(first.cast_signed())),
            more: SimdBase::splat(simd, L::wrap((last - first).cast_signed())),
            share: if range.is_some() { share } else { 0 },
        }
    }

    /// A bit for each lane.
    #[inline(always)]
    fn holds(&self, sums: L::Vector<S>) -> u64 {
        (sums - self.first).simd_le(self.more).to_bitmask()
    }
}
