//! The unbounded plane: which rules it supports, and how its coordinates map to a finite world.

use super::{Area, BoundingBox, Edges, Offset, Size, Spec};
use crate::rule::StepRules;

/// Why a world cannot be on the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PlaneError {
    #[error(
        "this rule has births in empty space (B0), which the plane supports only for two-state Life-like and Larger than Life rules; use a torus or bounded edges"
    )]
    FillsEmptySpace,
    #[error("seats and floor need a torus or bounded edges, and cannot be on the plane")]
    Seats,
    #[error("either all panes or none must be unbounded, and in the same directions")]
    MixedPanes,
    #[error("the cells would spread over more than {} columns or rows", Size::MAX_SIDE)]
    TooWide,
}

impl Spec {
    /// Whether the world is unbounded in any direction: the plane, a strip or a tube.
    pub(crate) fn is_on_plane(self) -> bool {
        self.edges.is_endless()
    }

    /// Returns an error if the world is on the plane but its rule or floor is not supported there.
    pub(crate) fn check_plane(self) -> Result<(), PlaneError> {
        self.step_rules().map(drop)
    }

    /// The rules that step the stored cells. A finite world stores the true state.
    pub(crate) fn step_rules(self) -> Result<StepRules, PlaneError> {
        if !self.is_on_plane() {
            Ok(StepRules::always(self.rule))
        } else if self.shows_seats() {
            Err(PlaneError::Seats)
        } else {
            self.rule.step_rules().ok_or(PlaneError::FillsEmptySpace)
        }
    }

    /// Whether cells can be born when none are stored. The plane does not store a live background.
    pub(crate) fn fills_from_nothing(self) -> bool {
        self.rule.fills_empty_space() && !self.is_on_plane()
    }

    /// The nearest position that has a cell, given that the top left cell is at `origin`.
    pub(crate) fn nearest_place(self, position: Offset, origin: Offset) -> Offset {
        let inside = self.topology().nearest(position - origin) + origin;
        self.edges.with_endless_coordinates(inside, position)
    }

    /// The positions that cells can have in an endless world, or in Golly's coordinates for a finite one.
    pub(crate) fn bounds(self) -> BoundingBox {
        let own = BoundingBox::from(Area { corner: -self.size.centre(), size: self.size });
        BoundingBox {
            min: self.edges.with_endless_coordinates(own.min, BoundingBox::PLANE.min),
            max: self.edges.with_endless_coordinates(own.max, BoundingBox::PLANE.max),
        }
    }

    /// The size of the largest selection or paste.
    pub(crate) fn largest_size(self) -> Size {
        self.edges.with_endless_sides(self.size, Size::new(Size::MAX_SIDE, Size::MAX_SIDE))
    }
}

impl Edges {
    /// Whether the world is unbounded along x, and along y.
    pub(crate) fn endless_axes(self) -> [bool; 2] {
        match self {
            Self::Plane => [true; 2],
            Self::Strip(along) | Self::Tube(along) => along.first([true, false]),
            _ => [false; 2],
        }
    }

    pub(crate) fn is_endless(self) -> bool {
        self.endless_axes().contains(&true)
    }

    /// `size`, with the side of `other` along each unbounded axis.
    pub(crate) fn with_endless_sides(self, size: Size, other: Size) -> Size {
        let [across, down] = self.endless_axes().map(|it| if it { other } else { size });
        Size::new(across.width, down.height)
    }

    /// `position`, with the coordinate of `other` along each unbounded axis.
    pub(crate) fn with_endless_coordinates(self, position: Offset, other: Offset) -> Offset {
        let [across, down] = self.endless_axes().map(|it| if it { other } else { position });
        Offset { x: across.x, y: down.y }
    }

    /// `area`, with the extent of `other` along each unbounded axis.
    pub(crate) fn with_endless_spans(self, area: Area, other: Area) -> Area {
        Area {
            corner: self.with_endless_coordinates(area.corner, other.corner),
            size: self.with_endless_sides(area.size, other.size),
        }
    }

    /// The initial position of the top left cell of a world with these edges. The plane uses
    /// Golly's coordinates, in which the world's centre is 0,0.
    pub(crate) fn origin_of(self, size: Size) -> Offset {
        if self.is_endless() { -size.centre() } else { Offset::default() }
    }
}

impl Offset {
    /// Whether a pattern may start at this position. The limit leaves headroom against overflow.
    pub(crate) fn is_within_reach(self) -> bool {
        self.x.unsigned_abs().max(self.y.unsigned_abs()) <= (1 << 62) - (1 << 26)
    }
}
