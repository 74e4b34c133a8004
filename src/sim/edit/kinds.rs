//! What a user can do to the cells. Places are those of [`crate::sim::Simulation::origin`], so on
//! the plane they stay valid as the extent moves, and may lie outside it.

use std::sync::Arc;

use crate::sim::{Result, SimError};
use crate::world::{Area, Cell, Clip, Offset, PlaneError, Size, Soup, Spec, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// A live cell, or an occupied seat.
    Alive,
    /// Kills, and leaves the floor as it is.
    Dead,
    EmptySeat,
    Floor,
}

/// How a pattern is combined with the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(dead_code)]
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
#[allow(dead_code)]
pub enum Edit {
    /// [`Self::DrawAt`], for places that are not negative.
    Draw(Brush, Vec<Cell>),
    /// [`Self::FlipAt`], for a place that is not negative.
    Flip(Cell),
    /// [`Self::PasteAs`], in the usual mode.
    Paste(Arc<Clip>, Offset),
    /// Places wrap round a torus, and are dropped past a bounded edge.
    DrawAt(Brush, Vec<Offset>),
    /// Brings a dead cell to life, and kills any other.
    FlipAt(Offset),
    Clear(Area),
    ClearOutside(Area),
    /// Runs the area for one generation as if all around it were dead, and changes nothing else.
    Advance(Area),
    /// Seats under a seat rule, if the world has a floor; otherwise live cells.
    Fill(Area, Soup),
    /// A layout replaces all that it covers, floor included.
    PasteAs(Arc<Clip>, Offset, PasteMode),
    /// About the area's centre.
    Turn(Area, Turn),
}

impl Edit {
    /// Drops single cells that lie outside a world of `size`, and refuses what is too large.
    pub fn fitted_to(mut self, size: Size) -> Result<Self> {
        let is_inside = |cell: &Cell| cell.x < size.width && cell.y < size.height;
        let needed = match &mut self {
            Self::Draw(_, cells) => {
                cells.retain(is_inside);
                size
            }
            Self::Flip(cell) if !is_inside(cell) => return Ok(Self::Draw(Brush::Dead, Vec::new())),
            Self::Paste(clip, _) | Self::PasteAs(clip, ..) => clip.size(),
            Self::Turn(area, _) | Self::Advance(area) if area.size.area() > Clip::MOST_CELLS => {
                return Err(SimError::HugeSelection);
            }
            Self::Turn(area, turn) => turn.size_of(area.size),
            _ => size,
        };
        if size.holds(needed) { Ok(self) } else { Err(SimError::HugeClip { needed, world: size }) }
    }

    /// The same edit somewhere else, and never in one of the short forms.
    pub(in crate::sim) fn moved(&self, by: Offset) -> Self {
        match *self {
            Self::Draw(brush, ref cells) => {
                Self::DrawAt(brush, cells.iter().map(|&cell| by + cell.into()).collect())
            }
            Self::Flip(cell) => Self::FlipAt(by + cell.into()),
            Self::Paste(ref clip, corner) => {
                Self::PasteAs(clip.clone(), corner + by, PasteMode::Or)
            }
            Self::DrawAt(brush, ref places) => {
                Self::DrawAt(brush, places.iter().map(|&place| place + by).collect())
            }
            Self::FlipAt(place) => Self::FlipAt(place + by),
            Self::Clear(area) => Self::Clear(area.moved(by)),
            Self::ClearOutside(area) => Self::ClearOutside(area.moved(by)),
            Self::Advance(area) => Self::Advance(area.moved(by)),
            Self::Fill(area, soup) => Self::Fill(area.moved(by), soup),
            Self::PasteAs(ref clip, corner, mode) => Self::PasteAs(clip.clone(), corner + by, mode),
            Self::Turn(area, turn) => Self::Turn(area.moved(by), turn),
        }
    }

    pub(super) fn lays_floor(&self) -> bool {
        match self {
            Self::Draw(brush, _) | Self::DrawAt(brush, _) => *brush == Brush::Floor,
            Self::Paste(clip, _) | Self::PasteAs(clip, ..) => clip.has_floor(),
            _ => false,
        }
    }

    /// The area in which cells may come to life.
    pub(super) fn reach(&self, world: Spec) -> Result<Option<Area>> {
        let cell_at = |corner| Area { corner, size: Size::new(1, 1) };
        Ok(match *self {
            Self::Draw(..) | Self::Flip(_) | Self::Paste(..) => {
                self.moved(Offset::default()).reach(world)?
            }
            Self::DrawAt(Brush::Alive, ref places) if let Some(&first) = places.first() => {
                let all = places
                    .iter()
                    .try_fold(cell_at(first), |all, &place| all.joined(cell_at(place)));
                Some(all.ok_or(PlaneError::TooWide)?)
            }
            Self::DrawAt(..)
            | Self::Clear(_)
            | Self::ClearOutside(_)
            | Self::PasteAs(_, _, PasteMode::And) => None,
            Self::FlipAt(place) => Some(cell_at(place)),
            Self::Advance(area) | Self::Fill(area, _) => Some(area),
            Self::PasteAs(ref clip, corner, _) => Some(Area { corner, size: clip.size() }),
            Self::Turn(area, turn) => Some(area.turned(turn, world)),
        })
    }
}
