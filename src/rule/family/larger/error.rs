//! Errors in parsing and validating a Larger than Life rule.

use crate::rule::family::Sums;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LargerError {
    #[error(
        "expected {expected} but found {found:?}; a Larger than Life rule has the form \
         R5,C0,M1,S34..58,B34..45,NM or R2,C0,S5-9,12,B7-8"
    )]
    Expected { expected: &'static str, found: String },
    #[error("the range must be from 1 to {most} for this neighbourhood, not {range}")]
    Range { range: u32, most: u32 },
    #[error("the number of states after C must be from 0 to 256, not {0}")]
    States(u32),
    #[error("{found:?} in the {list} list is not a count such as 12 or a range such as 5-9")]
    Count { list: &'static str, found: String },
    #[error("the {list} range from {first} to {last} ends before it starts")]
    Backwards { list: &'static str, first: i32, last: i32 },
    #[error(
        "the {list} count {count} cannot occur; this neighbourhood allows counts from {least} to {most}"
    )]
    Unreachable { list: &'static str, count: i32, least: i32, most: i32 },
    #[error(
        "unknown neighbourhood {0:?}; N must be followed by one of M N C 2 B D + X * # H A 3 L G W @"
    )]
    Shape(String),
    #[error("unexpected {0:?} among the hexadecimal digits of the neighbourhood")]
    Digit(char),
    #[error("a custom neighbourhood of this range needs {needed} hexadecimal digits, not {found}")]
    CustomLength { needed: usize, found: usize },
    #[error("the weights for this range need {cells} or {} hexadecimal digits, not {found}", 2 * cells)]
    WeightsLength { cells: usize, found: usize },
    #[error("the rule has {states} states, so it needs that many state weights, not {found}")]
    StateWeights { states: u32, found: usize },
    #[error(
        "the neighbourhood has more than the limit of {} runs of equal weight; try a smaller range",
        Sums::MAX_SPANS
    )]
    TooManySpans,
}
