//! What a picture of a world is made from: sums over blocks of cells.

use std::ops::Range;

use crate::rule::Rule;

/// What a tally adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Alive,
    /// Only for a world with a floor.
    Seats,
    /// The cells that are not dead.
    Present,
    /// For each dying cell, the generations until it is dead. It may wrap round in blocks of more
    /// than 4096 cells a side.
    Afterglow,
    /// The red (0), green (1) or blue (2) of each cell that is not dead, in its rule's own colours.
    /// It may wrap round as the afterglow may.
    Colour(u8),
    /// The cells that another pass like the last would compute.
    Awake,
}

/// A number for each of some [`crate::world::Blocks`], in reading order.
pub enum Tally {
    OnGpu(wgpu::Buffer),
    OnCpu(Vec<u32>),
}

/// Adds `weight` for each cell that is set in any of some layers.
pub struct Term {
    /// Counted among the state layers, or for [`Measure::Seats`] among the seats alone.
    pub layers: Range<usize>,
    pub weight: i32,
}

impl Measure {
    /// What a cell adds in each state, for a measure that is no sum over layers.
    pub(super) fn weights(self, rule: Rule) -> Option<Vec<u32>> {
        let Self::Colour(channel) = self else { return None };
        let mut weights = vec![0; Rule::MAX_STATES as usize + 1];
        let colours = rule.colours().unwrap_or_default();
        for (weight, colour) in weights.iter_mut().zip(colours).skip(1) {
            *weight = colour[usize::from(channel)].into();
        }
        Some(weights)
    }

    /// [`Self::Awake`] and those with weights have none.
    pub(super) fn terms(self, rule: Rule) -> Vec<Term> {
        let end = 1 + rule.dying_digits() as usize;
        match self {
            Self::Alive | Self::Seats => vec![Term { layers: 0..1, weight: 1 }],
            Self::Present => vec![Term { layers: 0..end, weight: 1 }],
            Self::Afterglow if end > 1 => {
                let digit = |at: usize| Term { layers: at..at + 1, weight: -(1 << (at - 1)) };
                let dying = Term { layers: 1..end, weight: rule.states() as i32 - 1 };
                (1..end).map(digit).chain([dying]).collect()
            }
            Self::Afterglow | Self::Colour(_) | Self::Awake => Vec::new(),
        }
    }
}
