//! What the window asks of the worker.

use super::{Recipe, Recoverable, Speed};
use crate::app::engines::EngineKind;
use crate::format::Target;
use crate::record::Plan;
use crate::rule::Rule;
use crate::sim::Edit;
use crate::view::{Camera, Palette};
use crate::world::{Area, Cell, Density, Edges, Size, Soup};

/// Each of these ends the job that is under way, except that only `Cancel` ends a save or a
/// recording. A command for a pane that has gone by its turn is dropped.
#[derive(Clone, Debug)]
pub enum Command {
    /// Takes up the work after a fault.
    Recover(Box<Recoverable>),
    Change(Change),
    Undo,
    Redo,
    SetEngine(EngineKind),
    Run,
    Pause,
    /// Pauses, ends any job, and drops the steps that are waiting.
    Cancel,
    /// So many generations on, or back. A world that is running only pauses.
    Step(i64),
    GoToGeneration(u64),
    Copy {
        pane: usize,
        area: Area,
    },
    /// Copies from one pane, and clears in all.
    Cut {
        pane: usize,
        area: Area,
    },
    FindLife {
        pane: usize,
    },
    RunUntilStable,
    Check {
        pane: usize,
    },
    Save {
        pane: usize,
        target: Target,
    },
    SavePicture {
        pane: usize,
        path: std::path::PathBuf,
        palette: &'static Palette,
    },
    Record(Plan),
}

/// What can be undone. It is worked out against the world that is loaded when its turn comes,
/// which need not be the one that the window was showing when it was asked for.
#[derive(Clone, Debug)]
pub enum Change {
    Load(Recipe),
    Reset,
    /// An empty world of the same size.
    Blank,
    Size(Size),
    /// Every pane takes the seed. The density goes to those that had the same as `pane`.
    Soup {
        pane: usize,
        soup: Soup,
    },
    Rule {
        pane: usize,
        rule: Rule,
    },
    /// As `Rule`, but a soup of the wrong kind for it is replaced.
    Preset {
        pane: usize,
        rule: Rule,
    },
    Edges {
        pane: usize,
        edges: Edges,
    },
    /// In every pane.
    Edit(Edit),
    /// More of the last edit, which is undone with it.
    Continue(Edit),
    /// Starts over with one more pane, which takes after `like` where that suits its rule.
    AddPane {
        like: usize,
        rule: Rule,
        density: Option<Density>,
    },
    Duplicate {
        pane: usize,
        flipped: Option<Cell>,
    },
    Remove {
        pane: usize,
    },
}

impl Command {
    /// The pane that must exist.
    pub(super) fn pane(&self) -> usize {
        use Change::*;
        match *self {
            Self::Copy { pane, .. }
            | Self::Cut { pane, .. }
            | Self::FindLife { pane }
            | Self::Check { pane }
            | Self::Save { pane, .. }
            | Self::SavePicture { pane, .. } => pane,
            Self::Change(
                Soup { pane, .. }
                | Rule { pane, .. }
                | Preset { pane, .. }
                | Edges { pane, .. }
                | AddPane { like: pane, .. }
                | Duplicate { pane, .. }
                | Remove { pane },
            ) => pane,
            _ => 0,
        }
    }

    /// Whether it makes no difference where the panes are when this is carried out.
    pub(super) fn can_interrupt_travel(&self) -> bool {
        matches!(
            self,
            Self::Undo
                | Self::Redo
                | Self::Pause
                | Self::Cancel
                | Self::GoToGeneration(_)
                | Self::Change(Change::Load(_) | Change::Reset)
        )
    }

    pub(super) fn stops_running(&self) -> bool {
        match self {
            Self::Change(Change::Load(recipe)) => recipe.file.is_some(),
            Self::Change(change) => matches!(change, Change::Reset | Change::Blank),
            Self::Recover(_)
            | Self::SetEngine(_)
            | Self::Run
            | Self::Copy { .. }
            | Self::Cut { .. }
            | Self::FindLife { .. } => false,
            _ => true,
        }
    }

    pub(super) fn keeps_verdicts(&self) -> bool {
        matches!(
            self,
            Self::Pause
                | Self::Cancel
                | Self::Copy { .. }
                | Self::FindLife { .. }
                | Self::Change(Change::Continue(_))
        )
    }

    /// What to say meanwhile, if it can take long and shows no progress.
    pub(super) fn announcement(&self) -> Option<&'static str> {
        match self {
            Self::Recover(_)
            | Self::Change(
                Change::Load(_) | Change::Size(_) | Change::Soup { .. } | Change::AddPane { .. },
            ) => Some("Making the world"),
            Self::FindLife { .. } => Some("Looking for life"),
            Self::SetEngine(_) => Some("Moving the world"),
            _ => None,
        }
    }

    /// The rule that its pane is to get.
    pub(super) fn new_rule(&self) -> Option<Rule> {
        match *self {
            Self::Change(Change::Rule { rule, .. } | Change::Preset { rule, .. }) => Some(rule),
            _ => None,
        }
    }

    /// Takes in the command that follows it, if one can do for both.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        use Change::{Continue, Edit as Begin, Rule};
        match (&mut *self, next) {
            (Self::Step(steps), Self::Step(more)) => *steps += more,
            (Self::GoToGeneration(_), Self::GoToGeneration(_)) => self.clone_from(next),
            (Self::Change(Rule { pane, .. }), Self::Change(Rule { pane: same, .. }))
                if pane == same =>
            {
                self.clone_from(next)
            }
            (
                Self::Change(Begin(Edit::Draw(brush, cells)) | Continue(Edit::Draw(brush, cells))),
                Self::Change(Continue(Edit::Draw(same, more))),
            ) if brush == same => cells.extend(more),
            _ => return false,
        }
        true
    }
}

/// How the user wants things shown. These change often, and disturb no job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wishes {
    pub camera: Option<Camera>,
    pub cursor: Option<Cell>,
    pub speed: Speed,
    pub look: Look,
    pub difference: Option<[usize; 2]>,
    /// The only one in sight.
    pub enlarged: Option<Tile>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub trails: bool,
    pub reduce_flashing: bool,
    pub heat_map: bool,
    pub tints_awake: bool,
    pub plots: bool,
}

/// One of the views that share the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    Pane(usize),
    Difference,
}
