//! What a world keeps on the GPU.

use std::sync::Arc;

use super::shape::Shape;
use super::stamps::Stamps;
use crate::device::{Capacity, Gpu};
use crate::engine::sleep::DirtyTracker;
use crate::engine::textures::layout::{self, Band};
use crate::engine::textures::plane::Plane;
use crate::engine::{Result, state_index};
use crate::world::{Layer, Spec};

pub struct World {
    pub gpu: Arc<Gpu>,
    pub spec: Spec,
    pub states: [Plane; 2],
    /// Which of `states` is the current generation.
    pub front: usize,
    pub seats: Option<Plane>,
    pub tracker: DirtyTracker,
    pub stamps: Stamps,
}

/// The rows that a band needs of its neighbours: for the longest pass of any shape, or for a sum that
/// starts to slide from the row above a tile.
pub fn margin(spec: Spec) -> u32 {
    (spec.rule.range() + 1).max(Shape::MOST_GENERATIONS)
}

pub fn bands(spec: Spec, capacity: Capacity) -> Result<Vec<Band>> {
    let layers = spec.state_layers().len() as u32;
    layout::bands(spec.size, layers, margin(spec), capacity)
}

impl World {
    pub fn new(gpu: Arc<Gpu>, spec: Spec, capacity: Capacity, could_skip: bool) -> Result<Self> {
        let layers = spec.state_layers().len() as u32;
        let bands: Arc<[_]> = bands(spec, capacity)?.into();
        let plane = |layers| Plane::new(&gpu, &bands, layers);
        Ok(Self {
            spec,
            states: [plane(layers)?, plane(layers)?],
            front: 0,
            seats: spec.has_floor.then(|| plane(1)).transpose()?,
            tracker: DirtyTracker::new(spec, could_skip),
            stamps: Stamps::new(&gpu, spec.size)?,
            gpu,
        })
    }

    pub fn state(&self) -> &Plane {
        &self.states[self.front]
    }

    /// The plane that a pass reads when `front` is in front, and the one that it writes.
    pub fn planes(&self, front: usize) -> [&Plane; 2] {
        [&self.states[front], &self.states[1 - front]]
    }

    pub fn seats(&self) -> &Plane {
        self.seats.as_ref().expect("only a world with a floor has seats")
    }

    /// The plane that holds `layer`, and which of its layers that is.
    pub fn locate(&self, layer: Layer) -> (&Plane, u32) {
        state_index(layer).map_or_else(|| (self.seats(), 0), |index| (self.state(), index as u32))
    }
}
