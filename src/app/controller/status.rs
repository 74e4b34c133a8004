//! The status and the events that the controller publishes to the window.

use std::path::Path;
use std::sync::Arc;

use super::{Drawing, ObjectQuery, WorldOrigin};
use crate::app::engines::{EngineKind, EngineSetting};
use crate::wording::short_name;

use crate::sim::NoCensus;
use crate::sim::census::{Census, FoundObject};
use crate::sim::{PaneId, Probe, Trace, World};
use crate::view::{BlockImage, Camera};
use crate::world::{Area, BoundingBox, Cell, Offset, Size, Spec};

/// The controller's latest published state.
#[derive(Clone, Debug, Default)]
pub(crate) struct ControllerStatus {
    pub shown: Option<ShownWorlds>,
    pub engine_setting: EngineSetting,
    /// The engine that runs the open worlds.
    pub engine: EngineKind,
    pub is_running: bool,
    pub generations_per_second: Option<f64>,
    pub job: Option<JobProgress>,
    /// The result of the last task. It is cleared when the worlds change.
    pub verdict: Option<Notice>,
    /// The number of verdicts so far, which distinguishes two that have the same text.
    pub verdict_count: u64,
    /// The results of "Run until stable" in pane order. A cancelled search omits the later panes.
    pub pane_verdicts: Vec<PaneVerdict>,
    /// The last census, which may be of worlds that have since been replaced.
    pub censuses: Option<Arc<CensusResults>>,
    /// Whether the running task is a census.
    pub is_taking_census: bool,
    /// Whether nothing has run or been changed since the last census.
    pub is_census_current: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// The unsaved drawings, oldest first.
    pub drawings: Vec<Drawing>,
    /// Whether there is an unsaved drawing or a queued edit.
    pub has_unsaved_drawing: bool,
    /// The names of the files whose writes are queued or in progress, in order.
    pub pending_files: Vec<String>,
    /// Whether the first of those files is being written now.
    pub is_writing: bool,
    /// Whether `shown` reflects every command sent so far.
    pub is_up_to_date: bool,
}

impl ControllerStatus {
    pub(super) fn set_verdict(&mut self, verdict: Notice) {
        (self.verdict, self.verdict_count) = (Some(verdict), self.verdict_count + 1);
    }
}

/// One pane's result of "Run until stable".
#[derive(Clone, Debug)]
pub(crate) struct PaneVerdict {
    pub notice: Notice,
    /// A short form of `notice`, for a small pane.
    pub summary: String,
    /// The final population, if the world became still without any change in mid-run.
    pub answer: Option<u64>,
}

/// A one-off notification from the controller.
#[derive(Clone, Debug)]
pub(crate) enum ControllerEvent {
    Notice(Notice),
    /// A file write has failed or been cancelled, so a pending close must be abandoned.
    NotWritten(Notice),
    /// Text for the clipboard.
    Copied(String),
    /// The bounding box of a pane's live cells.
    FoundLife(BoundingBox),
    /// The selection `from` has been shrunk to the bounding box of its live cells.
    Shrunk {
        from: Area,
        to: Area,
    },
}

impl ControllerEvent {
    pub(crate) fn write_failed(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::NotWritten(Notice::new(
            Severity::Error,
            format_args!("cannot write {}: {cause}", short_name(path)),
        ))
    }

    pub(super) fn write_cancelled(path: &Path) -> Self {
        let message = format_args!("cancelled; {} was not written", short_name(path));
        Self::NotWritten(Notice::new(Severity::Info, message))
    }
}

/// The pictures and statistics of the open worlds, as the window displays them.
#[derive(Clone, Debug)]
pub(crate) struct ShownWorlds {
    pub origin: Arc<WorldOrigin>,
    pub generation: u64,
    /// Whether the populations were counted too long ago to describe the displayed cells.
    pub are_populations_stale: bool,
    pub timeline: Timeline,
    /// There is always at least one pane.
    pub panes: Vec<ShownPane>,
    pub difference: Option<ShownDifference>,
    #[cfg(test)]
    pub scenario: crate::sim::Scenario,
}

impl ShownWorlds {
    pub(crate) fn size(&self) -> Size {
        self.panes[0].spec.size
    }

    pub(crate) fn is_on_plane(&self) -> bool {
        self.panes[0].spec.is_on_plane()
    }

    /// Whether the world is unbounded in x and in y. The coordinate system changes when this does.
    pub(crate) fn endless_axes(&self) -> [bool; 2] {
        self.panes[0].spec.edges.endless_axes()
    }

    /// The bounding box of all panes' live cells. It is known only while the camera keeps them in
    /// view.
    pub(crate) fn live_bounds(&self) -> Option<BoundingBox> {
        self.panes.iter().filter_map(|pane| pane.live_bounds).reduce(BoundingBox::union)
    }
}

/// The range of generations in the history.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub first: u64,
    pub furthest: u64,
    /// The generations in which something was edited or changed.
    pub events: Vec<u64>,
}

/// The pictures and statistics of one pane.
#[derive(Clone, Debug)]
pub(crate) struct ShownPane {
    pub id: PaneId,
    pub start: World,
    /// The current spec, which differs from the start's after a change of rule or edges.
    pub spec: Spec,
    /// The coordinates of the top left cell.
    pub corner: Offset,
    pub population: u64,
    /// The bounding box of the live cells. It is known only while the camera keeps them in view.
    pub live_bounds: Option<BoundingBox>,
    /// Whether it runs on HashLife.
    pub is_sparse: bool,
    /// Whether the population has been zero at every refresh since the first generation.
    pub is_always_empty: bool,
    /// Whether the pane has been edited, or changed in mid-run.
    pub is_altered: bool,
    pub pictures: Pictures,
    pub probe: Option<Probe>,
    pub objects: IdentifiedObjects,
    pub trace: Arc<Trace>,
}

impl ShownPane {
    pub(crate) fn extent(&self) -> Area {
        Area { corner: self.corner, size: self.spec.size }
    }

    /// Whether `simulation` still has the extent and the kind of storage that the pictures were made for.
    pub(crate) fn has_storage_of(&self, simulation: &crate::sim::Simulation) -> bool {
        (self.extent(), self.is_sparse) == (simulation.extent(), simulation.is_sparse())
    }

    /// Adapts the shared camera to this pane. Returns `None` if the camera is still set up for
    /// another world.
    pub(crate) fn adapt_camera(&self, camera: Camera) -> Option<Camera> {
        let is_for_this = if self.spec.is_on_plane() {
            camera.edges().endless_axes() == self.spec.edges.endless_axes()
        } else {
            camera.extent() == self.extent()
        };
        is_for_this.then(|| camera.with_extent(self.extent()).with_spec(self.spec))
    }

    /// The cell at `position`, relative to the top left cell.
    pub(crate) fn cell_at(&self, position: Offset) -> Option<Cell> {
        let Offset { x, y } = self.corner;
        self.spec
            .topology()
            .resolve(Offset { x: position.x.saturating_sub(x), y: position.y.saturating_sub(y) })
    }

    /// Wraps `position` to the world's own coordinates. Returns `None` if it is outside the world.
    pub(crate) fn resolve(&self, position: Offset) -> Option<Offset> {
        let (edges, corner) = (self.spec.edges, self.corner);
        let cell = self.cell_at(edges.with_endless_coordinates(position, corner))?;
        let is_shown = self.spec.nearest_place(position, corner) == position;
        is_shown.then(|| edges.with_endless_coordinates(corner + cell.into(), position))
    }
}

/// The answers to an [`ObjectQuery`] for one pane.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdentifiedObjects {
    /// The query that the other fields answer.
    pub query: ObjectQuery,
    pub hovered: Option<FoundObject>,
    pub selected: Option<Arc<Census>>,
    /// Whether the pinned object has been destroyed or deflected.
    pub has_lost_pinned: bool,
}

/// A census of every pane at one generation.
#[derive(Debug)]
pub(crate) struct CensusResults {
    pub origin: Arc<WorldOrigin>,
    pub generation: u64,
    pub panes: Vec<PaneCensus>,
}

#[derive(Debug)]
pub(crate) struct PaneCensus {
    pub id: PaneId,
    pub spec: Spec,
    pub census: Result<Census, NoCensus>,
}

/// The rendered textures of one view.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pictures {
    /// The area around the viewport, at the camera's resolution.
    pub detail: Option<Arc<BlockImage>>,
    /// The whole world, at low resolution.
    pub overview: Option<Arc<BlockImage>>,
}

impl Pictures {
    pub(crate) fn finest_first(&self) -> Vec<Arc<BlockImage>> {
        self.detail.iter().chain(&self.overview).cloned().collect()
    }
}

/// The pictures and statistics of the difference between two panes.
#[derive(Clone, Debug)]
pub(crate) struct ShownDifference {
    pub panes: [usize; 2],
    /// The number of cells that differ.
    pub cells: u64,
    /// The first generation in which any cell differed.
    pub divergence: Option<u64>,
    pub pictures: Pictures,
}

/// The text and the progress bar of a long operation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JobProgress {
    pub text: String,
    /// The completed fraction, from 0 to 1, or `None` if it is unknown.
    pub fraction: Option<f32>,
    pub can_cancel: bool,
}

impl JobProgress {
    /// The progress of an operation that has no progress bar and cannot be cancelled.
    pub(super) fn busy(text: impl Into<String>) -> Self {
        Self { text: text.into(), fraction: None, can_cancel: false }
    }

    pub(super) fn cancellable(text: impl Into<String>, fraction: Option<f32>) -> Self {
        Self { text: text.into(), fraction, can_cancel: true }
    }
}

/// The kind of a [`Notice`], which determines its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Success,
    Info,
    Error,
}

/// A message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub severity: Severity,
    pub text: String,
}

impl Notice {
    /// Formats `message` as a sentence.
    pub(crate) fn new(severity: Severity, message: impl std::fmt::Display) -> Self {
        Self { severity, text: crate::words::sentence(&message.to_string()) }
    }
}
