//! Any function of three bits. AVX-512 has one instruction for that, and other sets take up to five.
//!
//! A table has a bit for each value of the inputs as a binary number, the first input lowest.

use std::ops::{BitAnd, BitOr, BitXor, Not};

pub trait Bits:
    'static
    + Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// Whether a gate is one instruction. Only AVX-512 has vectors of this size.
    const HAS_GATES: bool = cfg!(target_arch = "x86_64") && size_of::<Self>() == 64;
}

impl<T> Bits for T where
    T: 'static
        + Copy
        + BitAnd<Output = T>
        + BitOr<Output = T>
        + BitXor<Output = T>
        + Not<Output = T>
{
}

#[inline(always)]
pub fn apply<const TABLE: i32, B: Bits>([a, b, c]: [B; 3]) -> B {
    #[cfg(target_arch = "x86_64")]
    if B::HAS_GATES {
        return avx512::apply::<TABLE, B>([a, b, c]);
    }
    macro_rules! of_two {
        ($table:expr) => {
            match const { $table & 15 } {
                0 => a & !a,
                1 => !(a | b),
                2 => a & !b,
                3 => !b,
                4 => !a & b,
                5 => !a,
                6 => a ^ b,
                7 => !(a & b),
                8 => a & b,
                9 => !(a ^ b),
                10 => a,
                11 => a | !b,
                12 => b,
                13 => !a | b,
                14 => a | b,
                _ => a | !a,
            }
        };
    }
    of_two!(TABLE) ^ (c & of_two!(TABLE ^ TABLE >> 4))
}

/// Picks, for each cell, the choice whose index has these binary digits, the lowest first.
#[inline(always)]
pub fn pick<B: Bits, const CHOICES: usize, const DIGITS: usize>(
    mut choices: [B; CHOICES],
    digits: [B; DIGITS],
) -> B {
    for (level, digit) in digits.into_iter().enumerate() {
        for index in 0..CHOICES >> (level + 1) {
            let (clear, set) = (choices[2 * index], choices[2 * index + 1]);
            choices[index] = clear ^ (digit & (clear ^ set));
        }
    }
    choices[0]
}

/// Evaluates a formula in three variables, as one instruction if there is one. Compilers find only
/// the formulas of two operators by themselves.
macro_rules! gate {
    ($a:ident = $x:expr, $b:ident = $y:expr, $c:ident = $z:expr => $formula:expr) => {{
        const TABLE: i32 = {
            let [$a, $b, $c] = [0xaa, 0xcc, 0xf0];
            $formula & 0xff
        };
        #[inline(always)]
        fn evaluate<B: $crate::engine::cpu::gate::Bits>([$a, $b, $c]: [B; 3]) -> B {
            if B::HAS_GATES {
                $crate::engine::cpu::gate::apply::<TABLE, B>([$a, $b, $c])
            } else {
                $formula
            }
        }
        evaluate([$x, $y, $z])
    }};
}
pub(super) use gate;

/// Evaluates `$body` with a table that is known only at run time as the constant `$name`. That costs
/// one jump, which the processor foresees.
macro_rules! with_table {
    ($table:expr, $name:ident => $body:expr) => {
        with_table!($table, $name => $body;
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90
            91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114
            115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135 136
            137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157 158
            159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179 180
            181 182 183 184 185 186 187 188 189 190 191 192 193 194 195 196 197 198 199 200 201 202
            203 204 205 206 207 208 209 210 211 212 213 214 215 216 217 218 219 220 221 222 223 224
            225 226 227 228 229 230 231 232 233 234 235 236 237 238 239 240 241 242 243 244 245 246
            247 248 249 250 251 252 253 254 255)
    };
    ($table:expr, $name:ident => $body:expr; $($each:literal)*) => {
        match $table {
            $($each => {
                const $name: i32 = $each;
                $body
            })*
        }
    };
}
pub(super) use with_table;

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::any::Any;
    use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi32};

    use fearless_simd::{Avx512, SimdFrom, kernel, u32x16, u64x8};

    kernel!(
        #[inline(always)]
        fn instruction<const TABLE: i32>(
            _token: Avx512,
            a: __m512i,
            b: __m512i,
            c: __m512i,
        ) -> __m512i {
            _mm512_ternarylogic_epi32::<TABLE>(c, b, a)
        }
    );

    /// The compiler knows both types, so this costs nothing.
    #[inline(always)]
    fn cast<From: Any, To: Any + Copy>(value: From) -> Option<To> {
        (&value as &dyn Any).downcast_ref().copied()
    }

    #[inline(always)]
    pub fn apply<const TABLE: i32, B: Any + Copy>(inputs: [B; 3]) -> B {
        macro_rules! as_vectors_of {
            ($vector:ident) => {
                match cast::<_, [$vector<Avx512>; 3]>(inputs) {
                    Some([a, b, c]) => cast($vector::simd_from(
                        a.simd,
                        instruction::<TABLE>(a.simd, a.into(), b.into(), c.into()),
                    )),
                    None => None,
                }
            };
        }
        as_vectors_of!(u32x16)
            .or(as_vectors_of!(u64x8))
            .expect("cells are held in lanes of 32 or 64 bits")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_is_its_own_truth_table() {
        for table in 0..=255u8 {
            assert_eq!(with_table!(table, TABLE => apply::<TABLE, u8>([0xaa, 0xcc, 0xf0])), table);
        }
    }
}
