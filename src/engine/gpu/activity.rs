//! What the host knows of how much of a world is awake. It learns that a slice or two late and never
//! waits for it, so it only ever decides how fast a pass is, and not which cells it gives.

use std::collections::{HashMap, VecDeque};

use crate::device::{Gpu, GpuError, Ticket};

#[derive(Default)]
pub struct Activity {
    /// By generations a pass: the share of tiles that the latest such pass left awake.
    shares: HashMap<u32, f64>,
    /// The oldest first.
    surveys: VecDeque<Survey>,
    passes_since_survey: u32,
}

/// A count of awake tiles that is on its way back.
pub struct Survey {
    pub ticket: Ticket,
    /// Of the pass that it follows.
    pub generations: u32,
    pub tiles_in_world: u64,
}

impl Activity {
    /// Counts a watched pass, and says whether a known share is old enough to be counted again.
    pub fn ages(&mut self) -> bool {
        const PASSES_A_SURVEY: u32 = 8;
        self.passes_since_survey += 1;
        self.passes_since_survey >= PASSES_A_SURVEY
    }

    pub fn expect(&mut self, survey: Survey) {
        self.passes_since_survey = 0;
        self.surveys.push_back(survey);
    }

    /// Takes in the counts that have arrived, and returns the latest as a share.
    pub fn update(&mut self, gpu: &Gpu) -> Result<Option<f64>, GpuError> {
        let mut latest = None;
        while let Some(survey) = self.surveys.pop_front_if(|survey| survey.ticket.is_done()) {
            let share = f64::from(gpu.collect(&survey.ticket)?[0]) / survey.tiles_in_world as f64;
            self.shares.insert(survey.generations, share);
            latest = Some(share);
        }
        Ok(latest)
    }

    pub fn share_after(&self, generations: u32) -> Option<f64> {
        self.shares.get(&generations).copied()
    }
}
