//! When to take a digest of the world, so that few digests catch a repeat of any period.
//!
//! The search goes in rounds, each with a longer stride s. A round first takes s samples s + 1
//! generations apart, which fall on every remainder modulo s, and then 2s samples s apart. Some
//! sample of the first kind and some of the second are then a whole number of periods apart,
//! for every period up to about 2s².

/// How the first few hundred generations are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// From a stride of 1, so that a small oscillator is noticed at once.
    Thorough,
    /// From a stride of 12, because short passes over a large, busy world are slow.
    Brisk,
}

/// Generations after the start, ascending, from 0 to `last`.
pub fn samples(opening: Opening, last: u64) -> impl Iterator<Item = u64> {
    let round =
        |stride: u64| (0..3 * stride).map(move |sample| stride + u64::from(sample < stride));
    // The round of 24 must come late enough to notice period 2 within a tenth of the run, so a
    // brisk opening fills the time with even strides.
    let (short_strides, filling): (&[u64], usize) = match opening {
        Opening::Thorough => (&[1, 2, 4, 8, 12, 16], 0),
        Opening::Brisk => (&[12], 18),
    };
    let long_strides = (0..40).flat_map(|doublings| [24 << doublings, 36 << doublings]);
    let gaps = short_strides
        .iter()
        .copied()
        .flat_map(round)
        .chain(std::iter::repeat_n(24, filling))
        .chain(long_strides.flat_map(round));
    // The last three are always taken, so a world that is still or blinking by then is never missed.
    let closing = last.saturating_sub(2);
    let regular =
        gaps.scan(0u64, |next, gap| Some(std::mem::replace(next, next.saturating_add(gap))));
    regular.take_while(move |&at| at < closing).chain(closing..=last)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// When a world that has `period` from generation `from` on is seen to repeat.
    fn noticed(opening: Opening, from: u64, period: u64) -> u64 {
        let mut phases = HashSet::new();
        samples(opening, u64::MAX).find(|&at| at >= from && !phases.insert(at % period)).unwrap()
    }

    #[test]
    fn short_periods_are_noticed_soon() {
        for from in (0..6000).chain((6000..1_000_000).step_by(997)) {
            for (opening, period) in [Opening::Thorough, Opening::Brisk]
                .into_iter()
                .flat_map(|opening| [(opening, 1), (opening, 2)])
            {
                assert!(
                    noticed(opening, from, period) - from <= (from / 10).max(64),
                    "{from} {period}"
                );
            }
        }
    }

    #[test]
    fn any_period_is_noticed_within_a_few_times_its_first_repeat() {
        for from in [0, 1, 7, 50, 333, 1500, 20_000] {
            for period in (1..1200).chain((1200..200_000).step_by(1009)) {
                assert!(
                    noticed(Opening::Thorough, from, period) <= 5 * (from + period),
                    "{from} {period}"
                );
                assert!(
                    noticed(Opening::Brisk, from, period) <= 7 * (from + period) + 200,
                    "{from} {period}"
                );
            }
        }
    }

    #[test]
    fn samples_end_on_the_last_generation() {
        assert_eq!(samples(Opening::Thorough, 0).collect::<Vec<_>>(), [0]);
        assert_eq!(samples(Opening::Thorough, 12).collect::<Vec<_>>(), [0, 2, 3, 4, 7, 10, 11, 12]);
        assert!(samples(Opening::Thorough, 1_000_000).count() < 5000);
    }
}
