//! Functions of a 3x3 block of cells, as truth tables.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of blocks, numbered as the entries of a [`crate::rule::Map`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Truth([u64; 8]);

impl Truth {
    pub const NEVER: Self = Self([0; 8]);

    pub fn from_fn(holds: impl Fn(usize) -> bool) -> Self {
        let word = |word: usize| (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum();
        Self(std::array::from_fn(word))
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & other != 0)
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// A short stand-in that keeps XOR: that of `a ^ b` is that of `a` XOR that of `b`.
    pub fn signature(self) -> u64 {
        self.0.iter().fold(0, |mut mixed: u64, word| {
            mixed ^= mixed << 13;
            mixed ^= mixed >> 7;
            mixed ^ mixed << 17 ^ word
        })
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Truth {
            type Output = Self;

            fn $method(mut self, other: Self) -> Self {
                for (own, other) in self.0.iter_mut().zip(other.0) {
                    *own = own.$method(other);
                }
                self
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self([!0; 8])
    }
}

/// The blocks for which a function must be true, and those for which it must be false.
#[derive(Clone, Copy)]
pub struct Goal {
    pub ones: Truth,
    pub zeros: Truth,
}

impl Goal {
    pub fn exactly(truth: Truth) -> Self {
        Self { ones: truth, zeros: !truth }
    }

    pub fn within(self, blocks: Truth) -> Self {
        Self { ones: self.ones & blocks, zeros: self.zeros & blocks }
    }

    pub fn negated(self) -> Self {
        Self { ones: self.zeros, zeros: self.ones }
    }

    /// The blocks that matter.
    pub fn cares(self) -> Truth {
        self.ones | self.zeros
    }

    /// How many blocks a constant would get wrong.
    pub fn minority(self) -> u32 {
        self.ones.count().min(self.zeros.count())
    }
}
