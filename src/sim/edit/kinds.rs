//! What a user can do to the cells. Places are those of [`crate::sim::Simulation::origin`], so on
//! the plane they stay valid as the extent moves, and may lie outside it.

use std::sync::Arc;

use crate::sim::{Result, SimError};
use crate::world::{Area, Clip, Offset, PlaneError, Size, Soup, Spec, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// A cell in this state, which is not 0. Under a rule that lacks the state, the cell is dead.
    State(u8),
    /// Kills, and leaves the floor as it is.
    Dead,
    EmptySeat,
    Floor,
}

impl Brush {
    /// A live cell, or an occupied seat.
    pub const ALIVE: Self = Self::State(1);
}

/// How a pattern is combined with the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// Only its cells that are not dead count.
    #[default]
    Or,
    /// Its dead cells count too.
    Copy,
    /// Where neither is dead, the cell dies.
    Xor,
    /// Only the cells that are in the same state in both are kept, and the seats that both have.
    And,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Places wrap round a torus, and are dropped past a bounded edge.
    Draw(Brush, Vec<Offset>),
    /// Brings a dead cell to life, and kills any other.
    Flip(Offset),
    Clear(Area),
    ClearOutside(Area),
    /// Runs the area for one generation as if all around it were dead, and changes nothing else.
    Advance(Area),
    /// Seats under a seat rule, if the world has a floor; otherwise live cells.
    Fill(Area, Soup),
    /// A layout replaces all that it covers, floor included.
    Paste(Arc<Clip>, Offset, PasteMode),
    /// About the area's centre.
    Turn(Area, Turn),
}

impl Edit {
    /// Refuses what is too large for a world of `size`.
    pub fn fitted_to(self, size: Size) -> Result<Self> {
        let needed = match &self {
            Self::Paste(clip, ..) => clip.size(),
            Self::Turn(area, _) | Self::Advance(area) if area.size.area() > Clip::MOST_CELLS => {
                return Err(SimError::HugeSelection);
            }
            Self::Turn(area, turn) => turn.size_of(area.size),
            _ => size,
        };
        if size.holds(needed) { Ok(self) } else { Err(SimError::HugeClip { needed, world: size }) }
    }

    /// The same edit somewhere else.
    pub(in crate::sim) fn moved(&self, by: Offset) -> Self {
        match *self {
            Self::Draw(brush, ref places) => {
                Self::Draw(brush, places.iter().map(|&place| place + by).collect())
            }
            Self::Flip(place) => Self::Flip(place + by),
            Self::Clear(area) => Self::Clear(area.moved(by)),
            Self::ClearOutside(area) => Self::ClearOutside(area.moved(by)),
            Self::Advance(area) => Self::Advance(area.moved(by)),
            Self::Fill(area, soup) => Self::Fill(area.moved(by), soup),
            Self::Paste(ref clip, corner, mode) => Self::Paste(clip.clone(), corner + by, mode),
            Self::Turn(area, turn) => Self::Turn(area.moved(by), turn),
        }
    }

    pub(super) fn lays_floor(&self) -> bool {
        match self {
            Self::Draw(brush, _) => *brush == Brush::Floor,
            Self::Paste(clip, ..) => clip.has_floor(),
            _ => false,
        }
    }

    /// The area in which cells may come to life.
    pub(super) fn reach(&self, world: Spec) -> Result<Option<Area>> {
        let cell_at = |corner| Area { corner, size: Size::new(1, 1) };
        Ok(match *self {
            Self::Draw(Brush::State(_), ref places) if let Some(&first) = places.first() => {
                let all = places
                    .iter()
                    .try_fold(cell_at(first), |all, &place| all.joined(cell_at(place)));
                Some(all.ok_or(PlaneError::TooWide)?)
            }
            Self::Draw(..)
            | Self::Clear(_)
            | Self::ClearOutside(_)
            | Self::Paste(_, _, PasteMode::And) => None,
            Self::Flip(place) => Some(cell_at(place)),
            Self::Advance(area) | Self::Fill(area, _) => Some(area),
            Self::Paste(ref clip, corner, _) => Some(Area { corner, size: clip.size() }),
            Self::Turn(area, turn) => Some(area.turned(turn, world)),
        })
    }
}
