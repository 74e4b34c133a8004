//! What becomes of cells that lie across a twisted edge, where the world goes on mirrored or turned.

use rustc_hash::FxHashSet;

use super::species::Symmetry;
use crate::world::{Area, Offset, Orientation, Region, Size, Spec, Topology};

#[derive(Clone, Copy)]
pub struct Seams {
    pub topology: Topology,
    world: Area,
    /// Whether the rule is the same past the left and right edges, and past the top and bottom.
    keep_rule: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// No twisted edge is crossed.
    None,
    /// They do what they would in the open, and look mirrored or turned from the other side.
    Sound,
    /// They meet their own image at a corner, or follow the rule's mirror image on one side.
    Unsound,
}

impl Seams {
    pub fn of(spec: Spec) -> Self {
        let (topology, Size { width, height }) = (spec.topology(), spec.size);
        let symmetries = Symmetry::all_of(spec.rule);
        let beyond = [Offset { x: width.into(), y: 0 }, Offset { x: 0, y: height.into() }];
        let is_symmetry = |it: Orientation| symmetries.contains(&Symmetry::of(it));
        let keep_rule = beyond.map(|it| is_symmetry(topology.orientation_at(it)));
        Self { topology, world: spec.size.region().into(), keep_rule }
    }

    fn are_crossed_by(self, area: Area) -> bool {
        self.topology.edges.is_twisted() && area.margin_in(self.world).is_none()
    }

    /// For cells at these `places`, whose box is `area`.
    #[inline]
    pub fn crossing(self, area: Area, mut places: impl Iterator<Item = Offset>) -> Crossing {
        if !self.are_crossed_by(area) {
            return Crossing::None;
        }
        let mut cells = FxHashSet::default();
        let margins = area.corner.min(self.world.end() - area.end());
        let keeps_rule =
            (self.keep_rule[0] || margins.x >= 0) && (self.keep_rule[1] || margins.y >= 0);
        let is_sound = keeps_rule && places.all(|it| cells.insert(self.topology.resolve(it)));
        if is_sound { Crossing::Sound } else { Crossing::Unsound }
    }

    /// A box and a step as they are in the world. A box across an edge starts on one side of it.
    #[inline]
    pub fn in_world(self, area: Area, step: Offset) -> Option<(Region, Offset)> {
        if !self.are_crossed_by(area) {
            return Some((Region::at(self.topology.resolve(area.corner)?, area.size), step));
        }
        let image = *self.topology.images_in(area).first()?;
        let region = Region::at(image.in_world.corner(), image.orientation.size_of(area.size));
        Some((region, image.orientation.in_world(step)))
    }
}
