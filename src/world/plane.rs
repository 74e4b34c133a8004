//! The unbounded plane: what can live on it, and how its coordinates follow from a finite world's.

use super::{Edges, Offset, Size, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlaneError {
    #[error("a B0 rule would fill the whole plane at once, so it needs a torus or bounded edges")]
    FillsEmptySpace,
    #[error("seats and floor need a torus or bounded edges, and cannot be on the plane")]
    Seats,
    #[error("the panes are on the plane all together or not at all")]
    MixedPanes,
    #[error("the cells would spread over more than {} columns or rows", Size::MAX_SIDE)]
    TooWide,
}

impl Spec {
    pub fn is_on_plane(self) -> bool {
        self.edges == Edges::Plane
    }

    /// Refuses a world that is on the plane and cannot be.
    pub fn check_plane(self) -> Result<(), PlaneError> {
        match () {
            () if !self.is_on_plane() => Ok(()),
            () if self.shows_seats() => Err(PlaneError::Seats),
            () if self.rule.fills_empty_space() => Err(PlaneError::FillsEmptySpace),
            () => Ok(()),
        }
    }

    /// The size of the largest selection or paste.
    pub fn largest_size(self) -> Size {
        if self.is_on_plane() { Size::new(Size::MAX_SIDE, Size::MAX_SIDE) } else { self.size }
    }
}

impl Edges {
    /// The place of a world's top left cell when it is first given these edges. The plane has
    /// Golly's coordinates, in which the world's centre is 0,0.
    pub fn origin_of(self, size: Size) -> Offset {
        if self == Self::Plane { -size.centre() } else { Offset::default() }
    }
}

impl Offset {
    /// Whether a pattern may start at this place, which leaves room to count on from it.
    pub fn is_within_reach(self) -> bool {
        self.x.unsigned_abs().max(self.y.unsigned_abs()) <= 1 << 60
    }
}
