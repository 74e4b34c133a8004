//! What the worker tells the window.

use std::sync::Arc;

use super::File;
use crate::app::engines::EngineKind;
use crate::sim::{Probe, Start, Trace};
use crate::view::Picture;
use crate::world::{Region, Size, Spec};

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub shown: Option<Shown>,
    pub engine: EngineKind,
    pub is_running: bool,
    pub generations_per_second: Option<f64>,
    pub job: Option<Progress>,
    /// The outcome of the last job, for as long as the worlds stay as it left them.
    pub verdict: Option<Note>,
    /// The same for each pane, where there are several.
    pub pane_verdicts: Vec<Note>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub has_unsaved_drawing: bool,
    /// The commands that have been carried out, and whose effects are in `shown`.
    pub obeyed: u64,
    /// For the user to read once. Taking the status takes this, and the two that follow.
    pub notice: Option<Note>,
    /// For the clipboard.
    pub copied: Option<String>,
    /// Where the camera is to go.
    pub life: Option<Region>,
}

/// The worlds, and what is known of them.
#[derive(Clone, Debug)]
pub struct Shown {
    pub origin: Arc<Origin>,
    pub generation: u64,
    pub timeline: Timeline,
    /// There is always at least one.
    pub panes: Vec<ShownPane>,
    pub difference: Option<ShownDifference>,
}

impl Shown {
    pub fn size(&self) -> Size {
        self.panes[0].spec.size
    }
}

/// Where the worlds came from. A new one means that they have nothing to do with the last.
#[derive(Debug)]
pub struct Origin {
    pub file: Option<File>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub first: u64,
    pub furthest: u64,
    /// The generations in which something was edited or changed.
    pub events: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct ShownPane {
    pub start: Start,
    /// Differs from the start's once the rule or the edges have been changed.
    pub spec: Spec,
    pub population: u64,
    /// Whether nothing was alive at the start, and nothing has been since.
    pub is_barren: bool,
    /// Whether anything but running the start under `spec` has led here.
    pub is_altered: bool,
    pub pictures: Pictures,
    pub probe: Option<Probe>,
    pub trace: Arc<Trace>,
}

#[derive(Clone, Debug, Default)]
pub struct Pictures {
    pub detail: Option<Arc<Picture>>,
    /// The whole world, coarsely.
    pub overview: Option<Arc<Picture>>,
}

impl Pictures {
    pub fn best_first(&self) -> Vec<Arc<Picture>> {
        self.detail.iter().chain(&self.overview).cloned().collect()
    }
}

#[derive(Clone, Debug)]
pub struct ShownDifference {
    pub panes: [usize; 2],
    pub cells: u64,
    pub parting: Option<u64>,
    pub pictures: Pictures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub text: String,
    /// `None` if there is no telling how much is left.
    pub share: Option<f32>,
    pub can_cancel: bool,
}

impl Progress {
    /// Work that can be neither measured nor cancelled.
    pub(super) fn busy(text: impl Into<String>) -> Self {
        Self { text: text.into(), share: None, can_cancel: false }
    }

    pub(super) fn cancellable(text: impl Into<String>, share: Option<f32>) -> Self {
        Self { text: text.into(), share, can_cancel: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Neutral,
    Bad,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub tone: Tone,
    pub text: String,
}

impl Note {
    pub fn new(tone: Tone, words: impl std::fmt::Display) -> Self {
        Self { tone, text: crate::words::sentence(&words.to_string()) }
    }
}
