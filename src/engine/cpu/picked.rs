//! Any Life-like rule as three gates that are picked at run time, which is nearly as quick as code
//! compiled for that one rule.

use super::gate::{apply, gate, with_table};
use super::logic::{Around, Bits, Count};
use super::plane::{DecideGroup, GROUP};
use crate::rule::Rule;

#[derive(Clone, Copy)]
pub struct PickedGates {
    /// From the count's ones and twos and the cell itself: for counts under four, and from four to seven.
    low: u8,
    high: u8,
    /// Whether a dead cell, and a live one, fares differently among eight than among none.
    eight_differs: [bool; 2],
}

impl PickedGates {
    pub fn of(rule: Rule) -> Self {
        let lives = |alive, count| rule.table().lives_with(alive, count);
        let table =
            |first: u32| (0..8).map(|at| u8::from(lives(at >= 4, first + at % 4)) << at).sum();
        Self {
            low: table(0),
            high: table(4),
            eight_differs: [false, true].map(|alive| lives(alive, 0) != lives(alive, 8)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Counted<B> {
    alive: B,
    count: Count<B>,
}

impl DecideGroup for PickedGates {
    type Begun<B: Bits> = Counted<B>;

    #[inline(always)]
    fn begin<B: Bits>(self, alive: B, around: Around<B>) -> Counted<B> {
        Counted { alive, count: around.count() }
    }

    #[inline(always)]
    fn finish<B: Bits>(self, rows: [Counted<B>; GROUP]) -> [B; GROUP] {
        // A macro, because a closure would not inherit the caller's instruction set.
        macro_rules! for_each_row {
            ($index:ident => $value:expr) => {{
                let mut values = [rows[0].alive; GROUP];
                for $index in 0..GROUP {
                    values[$index] = $value;
                }
                values
            }};
        }
        let inputs = rows.map(|Counted { alive, count }| [count.ones, count.twos, alive]);
        let low = with_table!(self.low, TABLE => apply_to_rows::<TABLE, B>(&inputs));
        let high = with_table!(self.high, TABLE => apply_to_rows::<TABLE, B>(&inputs));
        let eights = rows.map(|row| row.count.perhaps_eights);
        let low = match self.eight_differs {
            [false, false] => low,
            [true, false] => for_each_row!(row => low[row] ^ (eights[row] & !rows[row].alive)),
            [false, true] => for_each_row!(row => low[row] ^ (eights[row] & rows[row].alive)),
            [true, true] => for_each_row!(row => low[row] ^ eights[row]),
        };
        for_each_row!(row => gate!(low = low[row], high = high[row], fours = rows[row].count.fours => low ^ (fours & (low ^ high))))
    }
}

/// Inlining is not forced, or an unoptimised build would put all 512 copies in one stack frame.
#[inline]
fn apply_to_rows<const TABLE: i32, B: Bits>(&[a, b, c, d]: &[[B; 3]; GROUP]) -> [B; GROUP] {
    [apply::<TABLE, B>(a), apply::<TABLE, B>(b), apply::<TABLE, B>(c), apply::<TABLE, B>(d)]
}
