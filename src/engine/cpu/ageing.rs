//! The dying states of a Generations rule, as a binary counter with a word for each digit.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::SimdLevel;
use super::logic::Bits;
use crate::rule::Rule;

/// Takes cells that were `alive` one generation on. `lives` comes in as what the rule's table says
/// and goes out as the next live cells. `dying` has a slice for each digit.
pub fn age(
    level: SimdLevel,
    rule: Rule,
    alive: &[u32],
    lives: &mut [u32],
    dying: &mut [&mut [u32]],
) {
    macro_rules! by_number_of_digits {
        ($($digits:literal)*) => {
            match dying.len() {
                0 => {}
                $($digits => dispatch!(level.level, simd => age_by::<_, $digits>(simd, rule, alive, lives, dying)),)*
                _ => unreachable!("a state fits in a byte"),
            }
        };
    }
    by_number_of_digits!(1 2 3 4 5 6 7 8);
}

#[inline(always)]
fn age_by<S: Simd, const DIGITS: usize>(
    simd: S,
    rule: Rule,
    alive: &[u32],
    lives: &mut [u32],
    dying: &mut [&mut [u32]],
) {
    let (lanes, length) = (S::u32s::LEN, alive.len());
    let (lives, dying) = (&mut lives[..length], &mut dying[..DIGITS]);
    let mut unneeded = [S::u32s::splat(simd, 0); DIGITS];
    for (digit, unneeded) in unneeded.iter_mut().enumerate() {
        *unneeded = S::u32s::splat(simd, ((rule.states() - 2) >> digit & 1).wrapping_sub(1));
    }

    let mut at = 0;
    while at + lanes <= length {
        let (words, mut digits) = (at..at + lanes, unneeded);
        for (digit, plane) in digits.iter_mut().zip(&*dying) {
            *digit = S::u32s::from_slice(simd, &plane[words.clone()]);
        }
        let was_alive = S::u32s::from_slice(simd, &alive[words.clone()]);
        let wanted = S::u32s::from_slice(simd, &lives[words.clone()]);
        count_up(was_alive, wanted, &mut digits, unneeded).store_slice(&mut lives[words.clone()]);
        for (digit, plane) in digits.iter().zip(&mut *dying) {
            digit.store_slice(&mut plane[words.clone()]);
        }
        at += lanes;
    }
    let unneeded = unneeded.map(|vector| vector.as_slice()[0]);
    for at in at..length {
        let mut digits: [u32; DIGITS] = std::array::from_fn(|digit| dying[digit][at]);
        lives[at] = count_up(alive[at], lives[at], &mut digits, unneeded);
        dying.iter_mut().zip(digits).for_each(|(plane, digit)| plane[at] = digit);
    }
}

/// The counter never passes the last state, so having all of that state's ones is being in it.
/// Its other digits are `unneeded` for the test.
#[inline(always)]
fn count_up<B: Bits, const DIGITS: usize>(
    alive: B,
    lives: B,
    digits: &mut [B; DIGITS],
    unneeded: [B; DIGITS],
) -> B {
    let (mut is_dying, mut is_last) = (digits[DIGITS - 1], digits[DIGITS - 1]);
    for index in 0..DIGITS - 1 {
        is_dying = is_dying | digits[index];
        is_last = is_last & (digits[index] | unneeded[index]);
    }
    let mut carry = is_dying | (alive & !lives);
    for digit in digits {
        (*digit, carry) = ((*digit ^ carry) & !is_last, *digit & carry);
    }
    lives & !is_dying
}
