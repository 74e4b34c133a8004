//! The actions that panels, key bindings and tests return for the application to apply.

use std::path::PathBuf;
use std::sync::Arc;

use super::atlas::AtlasColouring;
use super::census::{CensusAction, StepDirection};
use super::curves;
use super::editing::EditAction;
use super::gallery::{GalleryFilter, RuleCollection};
use super::navigation::CameraMove;
use super::preferences::Tab;
use super::scenes::DemoScene;
use super::soup_search::SoupSearchSettings;
use super::state::{Dialog, FileTask};
use crate::app::benchmark::BenchmarkScope;
use crate::app::controller::{Change, DisplayOptions, SoupSharing, Speed, ViewTile};
use crate::app::engines::EngineSetting;
use crate::format::RuleName;
use crate::rule::Rule;
use crate::sim::sweep::{SweepCensusEntry, SweepRow};
use crate::view::Palette;
use crate::world::{Clip, Density, Edges};

/// A request from the user.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    ToggleRun,
    Step,
    StepBack,
    GoToGeneration(u64),
    SetSpeed(Speed),
    /// Raises or lowers the speed by this number of settings.
    ShiftSpeed(isize),
    SetEngine(EngineSetting),
    /// Opens the benchmark, and starts a quick run unless there is a finished result.
    ShowBenchmark,
    StartBenchmark(BenchmarkScope),
    CancelBenchmark,
    RunAtFullSpeed,
    RunUntilStable,
    /// Runs both seat rules on the open layout until they are stable.
    SolvePuzzle,
    /// Checks the focused pane against the reference engine.
    Check,
    /// Pauses the simulation, and cancels the current job if there is one.
    Stop,
    Change(Change),
    Undo,
    Redo,
    /// `SetRule`, `SetPreset` and `SetEdges` apply to the focused pane.
    SetRule(Rule),
    SetPreset(Rule),
    SetEdges(Edges),
    /// Loads the rule table with this name, and then sets it as the focused pane's rule.
    FindRule(RuleName),
    /// Sets the focused pane's rule, and makes the clip the pending paste.
    PasteWithRule(Rule, Arc<Clip>),
    SetDensity(Density),
    SetSeed(u64),
    RandomiseSeed,
    NewSoup,
    Edit(EditAction),
    Census(CensusAction),
    /// Focuses the pane with this index.
    Focus(usize),
    /// Shows one view alone, or all views for `None`.
    Enlarge(Option<ViewTile>),
    /// Shows the difference between two panes, given by index, or hides it.
    ShowDifference(Option<[usize; 2]>),
    /// Adds a pane. Without a density, it uses the focused pane's if that suits the rule.
    AddPane(Rule, Option<Density>),
    Rules(RulesAction),
    /// Sets whether a new density or seed applies to every pane or only to the focused one.
    ShareSoup(SoupSharing),
    /// Opens the folder browser, or asks for a folder if none has been chosen.
    Browse,
    SearchFolder(String),
    /// Limits the folder browser to one folder of its tree.
    ChooseSubfolder(PathBuf),
    /// Reads the clipboard. The text arrives as `OpenText`.
    OpenClipboard,
    OpenText(String),
    /// Opens the current image again with light and dark swapped.
    InvertImage,
    /// Opens the next or previous file in the browsed folder.
    OpenNeighbour(StepDirection),
    /// Asks the user for a path. The answer arrives as `UseFile`.
    ChooseFile(FileTask),
    UseFile(FileTask, PathBuf),
    CopyAsCommand,
    CopyText(String),
    SetRecording(super::recording::RecordSettings),
    Move(CameraMove),
    FindLife,
    KeepLifeInView(bool),
    SetPalette(&'static Palette),
    SetDisplayOptions(DisplayOptions),
    /// Opens the side panel at a tab, or closes the panel if that tab is already open.
    ToggleTab(Tab),
    ShowRuleEditor(bool),
    ShowScenes,
    OpenScene(&'static DemoScene),
    ToggleFullScreen,
    /// Opens a dialog, or closes the current one for `None`.
    SetDialog(Option<Dialog>),
    DismissNotice,
    RestartGraphics,
    /// Closes the window once all files are written. Asks first if there is an unsaved drawing.
    Close,
    CloseAnyway,
    /// Restores the latest unsaved drawing if it is not displayed, and asks where to save it.
    SaveDrawing,
    OpenRecovered(PathBuf),
    DiscardRecovered(PathBuf),
    /// Hides the application (macOS only).
    Hide,
}

/// An action for the gallery, the Sweep dialog or the atlas.
#[derive(Clone, Debug)]
pub(crate) enum RulesAction {
    ShowGallery(RuleCollection),
    FilterGallery(GalleryFilter),
    ShowCurves(curves::SweepSettings),
    ShowSoupSearch(SoupSearchSettings),
    /// Copies the command for the page of the Sweep view that is open.
    CopySweepCommand,
    /// Opens the first soup that has this kind of object, and goes to the object.
    OpenObject(Box<SweepCensusEntry>),
    /// Loads the soup of one sweep result into every pane, and goes to its final generation.
    OpenWorld {
        pane: usize,
        row: Box<SweepRow>,
    },
    ShowAtlas(AtlasColouring),
    Preview(Rule),
}
