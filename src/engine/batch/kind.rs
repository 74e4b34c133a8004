//! Which worlds the batch engine takes, and what all the worlds of one batch have in common.

use super::job::Length;
use crate::rule::{Map, Neighbourhood, Rule};
use crate::world::{Edges, Size, Spec};

/// Past 256x256 an ordinary engine fills its vectors from one world.
const MOST_WORDS: u64 = 2048;
/// Over all layers, so that a generation stays within lavapipe's limit on loops.
const MOST_STATE_WORDS: u64 = 8192;
/// Generations are counted in 32 bits, and a search may count to twice its limit.
const MOST_STEPS: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Logic {
    /// Each world has its own births and survivals.
    Counts(Neighbourhood),
    /// All the worlds share this table of the 3x3 block.
    Shapes(Map),
}

/// Worlds of equal kinds can run side by side.
///
/// A layer of a world is stored column by column, and a column is a word of 32 cells for each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub(super) size: Size,
    pub(super) wraps: bool,
    pub(super) has_floor: bool,
    pub(super) states: u32,
    /// The live cells, and then the binary digits of the dying states.
    pub(super) layers: usize,
    pub(super) logic: Logic,
}

impl Kind {
    /// The batch engine takes only what is listed here, so a new family of rules or kind of edge
    /// goes to the ordinary engines.
    pub fn of(spec: Spec, length: Length) -> Option<Self> {
        use Neighbourhood::{Hexagonal, Moore, VonNeumann};
        let Spec { rule, size, edges, has_floor, .. } = spec;
        let is_listed = matches!(rule, Rule::LifeLike(_) | Rule::Seats(_))
            && matches!(rule.neighbourhood(), Moore | VonNeumann | Hexagonal)
            && matches!(edges, Edges::Torus | Edges::Bounded);
        if !is_listed {
            return None;
        }
        let layers = spec.state_layers().len();
        let words = u64::from(size.width.div_ceil(32)) * u64::from(size.height);
        let fits = words <= MOST_WORDS
            && words * layers as u64 <= MOST_STATE_WORDS
            && length.limit() <= MOST_STEPS;
        fits.then(|| Self {
            size,
            wraps: edges == Edges::Torus,
            has_floor,
            states: rule.states(),
            layers,
            logic: if rule.is_totalistic() {
                Logic::Counts(rule.neighbourhood())
            } else {
                Logic::Shapes(rule.table().map())
            },
        })
    }

    pub(super) fn columns(&self) -> usize {
        self.size.width.div_ceil(32) as usize
    }

    pub(super) fn rows(&self) -> usize {
        self.size.height as usize
    }

    /// The words in one layer of one world.
    pub(super) fn words(&self) -> usize {
        self.columns() * self.rows()
    }

    pub(super) fn state_words(&self) -> usize {
        self.layers * self.words()
    }

    /// The highest bit that is a cell in the words of `column`.
    pub(super) fn last_bit(&self, column: usize) -> u32 {
        (self.size.width - 32 * column as u32).min(32) - 1
    }

    /// Which bits are cells in the words of `column`.
    pub(super) fn own_cells(&self, column: usize) -> u32 {
        !0 >> (31 - self.last_bit(column))
    }
}
