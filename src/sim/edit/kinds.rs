//! The edits that a user can make. Positions are in the coordinates of
//! [`crate::sim::Simulation::origin`], so on the plane they stay valid as the extent moves, and may
//! lie outside it.

use std::sync::Arc;

use crate::sim::{Error, Result};
use crate::world::{Area, BoundingBox, Clip, Offset, PlaneError, Size, Soup, Spec, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brush {
    /// A cell in this state, which is not 0. Under a rule that lacks the state, the cell is dead.
    State(u8),
    /// Kills, and leaves the floor as it is.
    Dead,
    EmptySeat,
    Floor,
}

impl Brush {
    /// A live cell, or an occupied seat.
    pub(crate) const ALIVE: Self = Self::State(1);
}

/// How a pattern is combined with the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    /// Only the pattern's cells that are not dead are written.
    #[default]
    Or,
    /// The pattern's dead cells are written too.
    Copy,
    /// Where neither is dead, the cell dies.
    Xor,
    /// Only the cells that are in the same state in both are kept, and the seats that both have.
    And,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// Positions wrap around a torus, and are dropped past a bounded edge.
    Draw(Brush, Vec<Offset>),
    /// Brings a dead cell to life, and kills any other.
    Flip(Offset),
    Clear(Area),
    ClearOutside(Area),
    /// Runs the area for one generation as if all around it were dead, and changes nothing else.
    Advance(Area),
    /// Fills the area with a soup: of seats under a seat rule with a floor, and otherwise of live
    /// cells.
    Fill(Area, Soup),
    /// Pastes a clip at a position. A seat layout replaces all that it covers, including floor.
    Paste(Arc<Clip>, Offset, PasteMode),
    /// Rotates or reflects the area about its centre.
    Turn(Area, Turn),
    /// Clears the area, and adds its cells to those at this offset from it.
    Move(Area, Offset),
}

impl Edit {
    /// Fails if the edit exceeds the clip limit, or does not fit in a world of `size`.
    pub(crate) fn fitted_to(self, size: Size) -> Result<Self> {
        let needed = match &self {
            Self::Paste(clip, ..) => clip.size(),
            Self::Turn(area, _) | Self::Move(area, _) | Self::Advance(area)
                if area.size.area() > Clip::MAX_CELLS =>
            {
                return Err(Error::HugeSelection);
            }
            Self::Turn(area, turn) => turn.size_of(area.size),
            _ => size,
        };
        if size.holds(needed) { Ok(self) } else { Err(Error::HugeClip { needed, world: size }) }
    }

    /// This edit, translated by `by`.
    pub(in crate::sim) fn moved(&self, by: Offset) -> Self {
        match *self {
            Self::Draw(brush, ref positions) => {
                Self::Draw(brush, positions.iter().map(|&place| place + by).collect())
            }
            Self::Flip(place) => Self::Flip(place + by),
            Self::Clear(area) => Self::Clear(area.moved(by)),
            Self::ClearOutside(area) => Self::ClearOutside(area.moved(by)),
            Self::Advance(area) => Self::Advance(area.moved(by)),
            Self::Fill(area, soup) => Self::Fill(area.moved(by), soup),
            Self::Paste(ref clip, corner, mode) => Self::Paste(clip.clone(), corner + by, mode),
            Self::Turn(area, turn) => Self::Turn(area.moved(by), turn),
            Self::Move(area, offset) => Self::Move(area.moved(by), offset),
        }
    }

    pub(super) fn lays_floor(&self) -> bool {
        match self {
            Self::Draw(brush, _) => *brush == Brush::Floor,
            Self::Paste(clip, ..) => clip.has_floor(),
            _ => false,
        }
    }

    /// The area whose cells the edit reads or writes. `ClearOutside` also changes all the others.
    pub(super) fn footprint(&self, world: Spec) -> Result<Option<Area>> {
        let cell_at = |corner| Area { corner, size: Size::square(1) };
        let areas = match *self {
            Self::Draw(_, ref positions) => positions.iter().copied().map(cell_at).collect(),
            Self::Flip(position) => vec![cell_at(position)],
            Self::Clear(area)
            | Self::ClearOutside(area)
            | Self::Advance(area)
            | Self::Fill(area, _) => vec![area],
            Self::Paste(ref clip, corner, _) => vec![Area { corner, size: clip.size() }],
            Self::Turn(area, turn) => vec![area, area.turned(turn, world)],
            Self::Move(area, offset) => vec![area, area.moved(offset)],
        };
        let all = areas.into_iter().map(BoundingBox::from).reduce(BoundingBox::union);
        let is_on_plane = |all: &BoundingBox| BoundingBox::PLANE.contains(*all);
        Ok(all
            .map(|all| {
                Some(all)
                    .filter(is_on_plane)
                    .and_then(BoundingBox::to_area)
                    .ok_or(PlaneError::TooWide)
            })
            .transpose()?)
    }

    /// The area in which cells may come to life.
    pub(super) fn reach(&self, world: Spec) -> Result<Option<Area>> {
        match self {
            Self::Draw(Brush::Dead | Brush::EmptySeat | Brush::Floor, _)
            | Self::Clear(_)
            | Self::ClearOutside(_)
            | Self::Paste(_, _, PasteMode::And) => Ok(None),
            Self::Turn(area, turn) => Ok(Some(area.turned(*turn, world))),
            Self::Move(area, offset) => Ok(Some(area.moved(*offset))),
            _ => self.footprint(world),
        }
    }
}
