//! The worlds that are timed.

use crate::engine::Skipping;
use crate::sim::{Result, Start, WorldOptions};
use crate::world::{Density, Size};

const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                          2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

#[derive(Clone)]
pub struct Case {
    pub name: &'static str,
    pub start: Start,
    /// For each timed run. If absent, it is chosen by the pace.
    pub generations: Option<u64>,
    pub skipping: Skipping,
}

/// A Life torus that is mostly quiet for most of a run.
#[derive(Clone, Copy)]
pub struct SparseCase {
    pub scene: Scene,
    pub size: Size,
    pub generations: u64,
}

#[derive(Clone, Copy)]
pub enum Scene {
    Gun,
    /// A 50% soup, run until it is mostly ash.
    SettlingSoup,
}

impl SparseCase {
    pub const STANDARD: [Self; 2] = [
        Self { scene: Scene::Gun, size: Size::new(16_384, 16_384), generations: 10_000 },
        Self { scene: Scene::SettlingSoup, size: Size::new(4096, 4096), generations: 30_000 },
    ];

    pub(super) fn case(self) -> Result<Case> {
        let options = WorldOptions { size: Some(self.size), ..WorldOptions::default() };
        let (name, start) = match self.scene {
            Scene::Gun => {
                let gun = crate::format::read(GOSPER_GUN.as_bytes(), None)?;
                ("gun", Start::from_document(&gun, options)?)
            }
            Scene::SettlingSoup => {
                ("settling", Start::soup(WorldOptions { density: Density::new(0.5), ..options }))
            }
        };
        Ok(Case { name, start, generations: Some(self.generations), skipping: Skipping::On })
    }
}
