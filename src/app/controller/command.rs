//! The commands that the window sends to the controller.

use std::path::{Path, PathBuf};

use super::WorldSetup;
use crate::app::engines::EngineSetting;
use crate::format::Format;
use crate::record::RecordPlan;
use crate::rule::Rule;
use crate::sim::{Brush, Edit, PaneId};
use crate::view::Palette;
use crate::world::{Area, Density, Edges, Offset, Size, Soup};

/// A request to the controller. Commands run in the order in which they were sent.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Rebuilds the worlds from the workspace that was saved after a fault.
    Reopen,
    Change(Change),
    Undo,
    Redo,
    /// Restores the latest unsaved drawing, unless it is already displayed in full.
    ReturnToDrawing,
    SetEngine(EngineSetting),
    Run,
    Pause,
    /// Pauses, cancels any task, and drops the queued steps, seeks and file writes.
    Cancel,
    /// Steps forwards, or backwards if the count is negative. A running world only pauses.
    Step(i64),
    GoToGeneration(u64),
    Copy {
        pane: PaneId,
        area: Area,
    },
    /// Copies from one pane, and clears in all.
    Cut {
        pane: PaneId,
        area: Area,
    },
    FindLife {
        pane: PaneId,
    },
    /// Finds the bounding box of the live cells in `selection`, or in the whole world if
    /// `is_everything` is set.
    Shrink {
        pane: PaneId,
        selection: Area,
        is_everything: bool,
    },
    Job(Task),
}

/// A long operation on the open worlds, which runs as a background job.
#[derive(Clone, Debug)]
pub(crate) enum Task {
    RunUntilStable,
    Check { pane: PaneId },
    Census,
    Save { pane: PaneId, path: PathBuf, format: Format },
    SaveArea { pane: PaneId, area: Area, path: PathBuf, format: Format },
    SavePicture { pane: PaneId, path: PathBuf, palette: &'static Palette },
    Record(RecordPlan),
}

/// An undoable change. It applies to the worlds that are open when it runs, which may differ from
/// those that were displayed when it was sent.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    Load(WorldSetup),
    Reset,
    /// Loads an empty world of the same size.
    Blank,
    Size(Size),
    Soup {
        pane: PaneId,
        soup: Soup,
        sharing: SoupSharing,
    },
    Rule {
        pane: PaneId,
        rule: Rule,
    },
    /// Like `Rule`, but also replaces a soup, or another preset's start, that does not suit the rule.
    Preset {
        pane: PaneId,
        rule: Rule,
    },
    Edges {
        pane: PaneId,
        edges: Edges,
    },
    /// Applies an edit to every pane.
    Edit(Edit),
    Stroke(Stroke),
    Move(SelectionMove),
    /// Restarts with one more pane, which copies the options of `like` that suit its rule.
    AddPane {
        like: PaneId,
        rule: Rule,
        density: Option<Density>,
    },
    /// Restarts with one pane for each rule. Each copies the options of the first pane.
    Rules(Vec<Rule>),
    Duplicate {
        pane: PaneId,
        flipped: Option<Offset>,
    },
    Remove {
        pane: PaneId,
    },
}

/// One segment of a brush stroke. A stroke that begins on a cell in the brush's state erases
/// instead.
#[derive(Clone, Debug)]
pub(crate) struct Stroke {
    /// The pane in which the stroke began. The stroke is applied to every pane.
    pub pane: PaneId,
    pub brush: Brush,
    pub places: Vec<Offset>,
    /// Whether this segment begins the stroke. Later segments share its undo step.
    pub is_first: bool,
}

/// One step in moving the selected cells. Consecutive steps act as a single move, so cells that the
/// selection passes over are left alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SelectionMove {
    /// The selection before this step.
    pub area: Area,
    pub by: Offset,
    /// Whether the selection has been set in another way since the last step.
    pub is_first: bool,
}

/// Which panes receive a new soup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SoupSharing {
    /// Every pane gets the seed. The density goes only to panes that had the same density.
    #[default]
    AllPanes,
    OnePane,
}

/// How a command affects the controller's mode and status.
#[derive(Clone, Copy, Default)]
pub(super) struct CommandEffects {
    /// Whether running worlds keep running after the command.
    pub keeps_running: bool,
    /// Whether the results of the last task remain valid.
    pub keeps_verdicts: bool,
    /// Whether the command may interrupt a replay, because it does not depend on the generation.
    pub ends_replay: bool,
    /// The status text for a command that may be slow and reports no progress.
    pub busy_text: Option<&'static str>,
}

impl Command {
    pub(super) fn effects(&self) -> CommandEffects {
        use Change::{AddPane, Blank, Load, Reset, Size, Soup};
        let (stops, continues) = (
            CommandEffects::default(),
            CommandEffects { keeps_running: true, ..CommandEffects::default() },
        );
        let making = CommandEffects { busy_text: Some("Creating the world"), ..continues };
        match self {
            Self::Change(Load(setup)) => {
                CommandEffects { keeps_running: setup.file.is_none(), ends_replay: true, ..making }
            }
            Self::Reopen | Self::Change(Size(_) | Soup { .. } | AddPane { .. }) => making,
            Self::Undo | Self::Redo | Self::GoToGeneration(_) | Self::Change(Reset) => {
                CommandEffects { ends_replay: true, ..stops }
            }
            Self::Pause | Self::Cancel => {
                CommandEffects { ends_replay: true, keeps_verdicts: true, ..stops }
            }
            Self::Step(_)
            | Self::Job(_)
            | Self::ReturnToDrawing
            | Self::Change(Blank | Change::Rules(_) | Change::Move(_)) => stops,
            Self::Copy { .. } | Self::Change(Change::Stroke(Stroke { is_first: false, .. })) => {
                CommandEffects { keeps_verdicts: true, ..continues }
            }
            Self::FindLife { .. } | Self::Shrink { .. } => CommandEffects {
                keeps_verdicts: true,
                busy_text: Some("Finding live cells"),
                ..continues
            },
            Self::SetEngine(_) => {
                CommandEffects { busy_text: Some("Switching engine"), ..continues }
            }
            Self::Run | Self::Cut { .. } | Self::Change(_) => continues,
        }
    }

    /// The file that the command writes.
    pub(super) fn output(&self) -> Option<&Path> {
        if let Self::Job(task) = self { task.output() } else { None }
    }

    /// Merges `next` into this command if one command has the effect of both. Returns whether it
    /// did.
    pub(super) fn merge(&mut self, next: &Self) -> bool {
        use Change::Rule;
        match (&mut *self, next) {
            (Self::Step(steps), Self::Step(more)) => *steps += more,
            (Self::GoToGeneration(_), Self::GoToGeneration(_)) => self.clone_from(next),
            (Self::Change(Rule { pane, .. }), Self::Change(Rule { pane: same, .. }))
                if pane == same =>
            {
                self.clone_from(next)
            }
            (Self::Change(Change::Stroke(stroke)), Self::Change(Change::Stroke(more)))
                if !more.is_first && more.brush == stroke.brush =>
            {
                stroke.places.extend(&more.places)
            }
            (Self::Change(Change::Move(step)), Self::Change(Change::Move(more)))
                if !more.is_first && more.area == step.area.moved(step.by) =>
            {
                step.by = step.by + more.by
            }
            _ => return false,
        }
        true
    }
}

impl Task {
    pub(super) fn output(&self) -> Option<&Path> {
        match self {
            Self::Save { path, .. }
            | Self::SaveArea { path, .. }
            | Self::SavePicture { path, .. } => Some(path),
            Self::Record(plan) => Some(&plan.output),
            Self::RunUntilStable | Self::Check { .. } | Self::Census => None,
        }
    }
}
