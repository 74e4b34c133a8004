//! What the panels read.

use std::collections::VecDeque;
use std::time::Duration;

use super::benchmark::BenchmarkStatus;
use super::worker::{Note, Recipe, Shown, Speed, Status};
use crate::view::{Camera, PALETTES, Palette};
use crate::world::{Density, Soup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileTask {
    Open,
    Save,
}

#[derive(Clone, Debug)]
pub enum Dialog {
    Help,
    GoTo,
    Benchmark,
    /// Stands in for the system's file dialog where there is none.
    TypePath(FileTask),
    CellsOrSeats {
        as_cells: Box<Recipe>,
        as_seats: Box<Recipe>,
    },
}

pub struct State {
    pub status: Status,
    /// Absent until a world has been seen.
    pub camera: Option<Camera>,
    /// The soup that "New soup" makes.
    pub soup: Soup,
    pub speed: Speed,
    pub palette: &'static Palette,
    pub trails: bool,
    pub reduce_flashing: bool,
    pub is_full_screen: bool,
    pub dialog: Option<Dialog>,
    pub notice: Option<Note>,
    pub benchmark: BenchmarkStatus,
    /// What runs the world, in words.
    pub hardware: String,
    pub frame_times: FrameTimes,
}

impl Default for State {
    fn default() -> Self {
        Self {
            status: Status::default(),
            camera: None,
            soup: Soup { seed: Soup::DEFAULT_SEED, density: Density::FOR_LIFE },
            speed: Speed::default(),
            palette: &PALETTES[0],
            trails: false,
            reduce_flashing: true,
            is_full_screen: false,
            dialog: None,
            notice: None,
            benchmark: BenchmarkStatus::default(),
            hardware: String::new(),
            frame_times: FrameTimes::default(),
        }
    }
}

impl State {
    pub fn shown(&self) -> Option<&Shown> {
        self.status.shown.as_ref()
    }
}

/// How long the last frames took, from reading the input to handing over the image.
#[derive(Default)]
pub struct FrameTimes(VecDeque<Duration>);

impl FrameTimes {
    const KEPT: usize = 100;

    pub fn push(&mut self, frame_time: Duration) {
        self.0.truncate(Self::KEPT - 1);
        self.0.push_front(frame_time);
    }

    /// The time within which `percent` of them came.
    pub fn percentile(&self, percent: usize) -> Option<Duration> {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort();
        sorted.get(sorted.len().saturating_sub(1) * percent / 100).copied()
    }
}
