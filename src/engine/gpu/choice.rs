//! Which shape a world runs in now, and when it skips.

use std::sync::Arc;

use super::shape::Shape;
use crate::device::{Capacity, Gpu};
use crate::world::Size;

/// What timings on this adapter have shown so far.
#[derive(Default)]
pub struct Advice {
    pub best: Option<Shape>,
    pub failed: Vec<Shape>,
    /// The share of awake tiles up to which leaving out the others pays.
    pub most_awake: Option<f64>,
}

pub trait Adviser: Send + Sync {
    fn advice(&self, world: Size) -> Advice;
}

pub struct Choice {
    /// Those that the adapter has not refused for this world, the most promising first.
    candidates: Vec<Shape>,
    adviser: Option<Arc<dyn Adviser>>,
    capacity: Capacity,
    /// As it is under Life.
    pub shape: Shape,
    /// Zero if no tiles are to be skipped.
    pub most_awake: f64,
}

impl Choice {
    pub fn new(
        candidates: Vec<Shape>,
        adviser: Option<Arc<dyn Adviser>>,
        capacity: Capacity,
        world: Size,
    ) -> Self {
        let mut choice =
            Self { shape: candidates[0], candidates, adviser, capacity, most_awake: 0.0 };
        choice.update(world);
        choice
    }

    /// Among all the shapes that the adapter can run.
    pub fn open(gpu: &Gpu, adviser: Option<Arc<dyn Adviser>>, world: Size) -> Self {
        let capacity = gpu.adapter.capacity();
        #[cfg(test)]
        let capacity = Capacity {
            smallest_skipping: gpu.spy().smallest_skipping.unwrap_or(capacity.smallest_skipping),
            ..capacity
        };
        Self::new(Shape::candidates(&gpu.adapter, world), adviser, capacity, world)
    }

    pub fn capacity(&self) -> Capacity {
        self.capacity
    }

    /// Takes the latest advice.
    pub fn update(&mut self, world: Size) {
        let advice = self.adviser.as_ref().map(|it| it.advice(world)).unwrap_or_default();
        let mut ranked = advice.best.iter().chain(&self.candidates);
        let usable =
            |shape: &&Shape| self.candidates.contains(shape) && !advice.failed.contains(shape);
        self.shape = *ranked.find(usable).unwrap_or(&self.candidates[0]);
        let is_large = world.area() >= self.capacity.smallest_skipping;
        self.most_awake =
            advice.most_awake.unwrap_or(if is_large { self.capacity.most_awake } else { 0.0 });
    }

    /// Gives up the present shape, and says whether there is another to try.
    pub fn refuse(&mut self) -> bool {
        let has_another = self.candidates.len() > 1;
        self.candidates.retain(|&shape| !has_another || shape != self.shape);
        has_another
    }
}
