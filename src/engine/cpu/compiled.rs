//! Circuits for the named Life-like rules, which are compiled into the inner loop.
//!
//! Each was found by a search for the fewest three-input gates, and then for the fewest two-input
//! operations. Life has a circuit of its own, and other rules are applied as data.

use fearless_simd::Simd;

use super::gate::gate;
use super::logic::{Bits, NeighbourSums, PartialCount, TransitionFn};
use super::plane::{Columns, Moore};
use crate::rule::Rule;

/// A function of a cell and its partly added neighbour count.
trait CountCircuit: Copy {
    fn output<B: Bits>(count: PartialCount<B>, alive: B) -> B;

    /// Bit `p + 2 * q + 4 * two + 8 * four + 16 * alive` is the output for those inputs.
    fn truth_table() -> u32 {
        let count = PartialCount {
            ones: [0xaaaa_aaaa, 0xcccc_cccc],
            twos: 0xf0f0_f0f0,
            fours: 0xff00_ff00,
        };
        Self::output(count, 0xffff_0000)
    }
}

impl<C: CountCircuit> TransitionFn for C {
    #[inline(always)]
    fn next<B: Bits>(self, alive: B, around: NeighbourSums<B>) -> B {
        Self::output(around.partial_count(), alive)
    }
}

macro_rules! formula {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {
        gate!($a = $a, $b = $b, $c = $c => $formula)
    };
    ($a:ident, $b:ident => $formula:expr) => {
        $formula
    };
}

/// Defines a [`CountCircuit`] for each list of gates, and [`NamedCircuit`] with a variant for each.
macro_rules! circuits {
    (
        |$p:ident, $q:ident, $two:ident, $four:ident, $alive:ident| -> $next:ident;
        $($rule:ident { $($gate:ident($($input:ident),+) = $formula:expr;)+ })+
    ) => {
        $(
            #[derive(Clone, Copy)]
            struct $rule;

            impl CountCircuit for $rule {
                #[inline(always)]
                #[allow(unused_variables, reason = "a rule need not depend on every input")]
                fn output<B: Bits>(count: PartialCount<B>, $alive: B) -> B {
                    let PartialCount { ones: [$p, $q], twos: $two, fours: $four } = count;
                    $(let $gate = formula!($($input),+ => $formula);)+
                    $next
                }
            }
        )+

        /// A rule that has a circuit.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum NamedCircuit {
            $($rule),+
        }

        impl NamedCircuit {
            fn with_truth_table(table: u32) -> Option<Self> {
                let all = [$((Self::$rule, $rule::truth_table())),+];
                all.into_iter().find(|circuit| circuit.1 == table).map(|circuit| circuit.0)
            }

            /// Advances one plane by one generation, like [`Columns::step`].
            #[inline(always)]
            pub(crate) fn step<S: Simd>(self, simd: S, old: &Columns<'_>, out: &mut [u32]) {
                // Each loop is a function of its own, which keeps the stack small in an unoptimised
                // build.
                match self {
                    $(Self::$rule => simd.vectorize(#[inline(always)] || old.step(simd, Moore, $rule, out)),)+
                }
            }
        }
    };
}

// The number of live neighbours is `p + q + 2 * two + 4 * four`.
circuits! {
    |p, q, two, four, alive| -> next;
    HighLife {
        x(p, q, two) = two ^ (p & q);
        y(p, q, alive) = alive | (p ^ q);
        next(four, x, y) = x & (four ^ y);
    }
    DayAndNight {
        x(p, two, alive) = (two ^ alive) | (p ^ alive);
        y(p, q, x) = x & !(p ^ q);
        next(two, four, y) = (two | y) ^ (y & !four);
    }
    Seeds {
        x(p, q, two) = (q ^ two) & (p ^ two);
        next(four, alive, x) = x & !(four | alive);
    }
    LifeWithoutDeath {
        x(p, q, four) = (p ^ q) & !four;
        next(two, alive, x) = alive | (two & x);
    }
    Maze {
        x(p, q, four) = (p ^ q) & !four;
        y(p, q, two) = two | (p & q);
        z(alive, x, y) = (alive ^ y) & !(x ^ y);
        next(four, alive, z) = z ^ (alive & !four);
    }
    Mazectric {
        x(p, q, two) = (p & !two) | (p ^ q);
        y(two, alive, x) = (alive ^ x) & !(two ^ x);
        next(four, alive, y) = (alive | (four & !y)) ^ (four ^ y);
    }
    Coral {
        x(p, q, alive) = (alive & !q) | (p ^ q);
        y(four, alive, x) = (x & !four) ^ alive;
        next(two, four, y) = (two | four) & y;
    }
    Diamoeba {
        x(p, q, two) = (two | (p & q)) ^ (p ^ q);
        y(four, alive, x) = (alive | x) & !four;
        next(two, x, y) = (two | x) & !y;
    }
    Anneal {
        x(p, q, two) = (q ^ two) & (p ^ two);
        y(p, q, four) = q ^ (p ^ four);
        z(alive, x, y) = x | (alive ^ y);
        next(two, four, z) = (two | z) ^ (z & !four);
    }
    Morley {
        x(p, q, two) = (p | two) & !(p ^ q);
        y(four, alive) = four ^ alive;
        z(two, four) = two ^ four;
        next(x, y, z) = (x | z) & !(x ^ y);
    }
    TwoByTwo {
        x(p, q, two) = (p | q) ^ two;
        y(p, q) = p ^ q;
        z(four, x, y) = (x ^ y) & (four ^ y);
        next(alive, x, z) = (z | (alive & !x)) ^ alive;
    }
    ThreeFourLife {
        x(p, q, two) = (p | q) ^ two;
        next(two, four, x) = (two ^ four) & !x;
    }
    Replicator {
        next(p, q) = p ^ q;
    }
    Amoeba {
        x(two, four, alive) = (four ^ alive) | (two ^ alive);
        y(q, two, x) = (x | (q & !two)) ^ q;
        next(p, x, y) = (p | x) & !(p ^ y);
    }
    WalledCities {
        x(p, q, two) = two ^ (p & q);
        y(two, alive, x) = (two ^ alive) & !x;
        next(four, alive, y) = (alive | (four & y)) ^ (four ^ y);
    }
    Coagulations {
        x(p, q, two) = two ^ (p & q);
        y(p, q) = p | q;
        z(two, alive, y) = (alive | (two & y)) & (two | y);
        next(four, x, z) = (four | x) & z;
    }
    Gnarl {
        x(two, four) = two | four;
        next(p, q, x) = (p ^ q) & !x;
    }
    StarWars {
        x(p, q, two) = (q ^ two) & (p ^ two);
        y(two, four, alive) = (alive & !two) ^ four;
        next(alive, x, y) = (alive ^ x) & !y;
    }
}

impl NamedCircuit {
    /// Finds the circuit of a totalistic rule on the Moore neighbourhood.
    pub(crate) fn of(rule: Rule) -> Option<Self> {
        let lives =
            |entry: u32| rule.table().lives_with(entry >= 16, (entry & 1) + (entry >> 1 & 7));
        Self::with_truth_table((0..32).map(|entry| u32::from(lives(entry)) << entry).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::{NAMED_RULES, Neighbourhood};

    #[test]
    fn every_named_life_like_rule_has_a_circuit() {
        let rules = NAMED_RULES.iter().map(|named| named.rule()).filter(|&rule| {
            rule.block().is_some()
                && rule.states() == 2
                && rule.is_totalistic()
                && rule.neighbourhood() == Neighbourhood::Moore
                && ![Rule::LIFE, Rule::SEATS].contains(&rule)
        });
        let found: Vec<_> = rules.map(|rule| (rule, NamedCircuit::of(rule))).collect();
        assert!(found.len() >= 17 && found.iter().all(|(_, it)| it.is_some()), "{found:?}");
    }
}
