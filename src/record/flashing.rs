//! Notices a recording that strobes.

use crate::world::Spec;

/// Counts the frames in a row in which much of one pane has flipped, and each time the other way.
#[derive(Clone, Copy, Default)]
pub struct FlashWatch {
    last_share: Option<f64>,
    last_swing: f64,
    swings: u32,
    pub has_strobed: bool,
}

impl FlashWatch {
    /// The share of the world that must flip, and how many times.
    const LEAST_SWING: f64 = 0.1;
    const FEWEST_SWINGS: u32 = 3;

    pub fn add_frame(&mut self, spec: Spec, population: u64) {
        let share = population as f64 / spec.size.area() as f64;
        let swing = self.last_share.replace(share).map_or(0.0, |last| share - last);
        self.swings = match () {
            () if swing.abs() < Self::LEAST_SWING => 0,
            () if swing * self.last_swing < 0.0 => self.swings + 1,
            () => 1,
        };
        self.last_swing = swing;
        self.has_strobed |= self.swings >= Self::FEWEST_SWINGS && spec.rule.fills_empty_space();
    }
}
