//! Everything that the user can ask for. Panels, keys and tests all speak in these.

use std::path::PathBuf;

use super::census::CensusAction;
use super::editing::EditAction;
use super::gallery::Collection;
use super::navigation::Movement;
use super::preferences::Section;
use super::state::{Dialog, FileTask};
use crate::app::controller::{Change, Look, Speed, Tile};
use crate::app::engines::EngineKind;
use crate::rule::Rule;
use crate::view::Palette;
use crate::world::{Density, Edges};

#[derive(Clone, Debug)]
pub enum Action {
    ToggleRun,
    Step,
    StepBack,
    GoToGeneration(u64),
    SetSpeed(Speed),
    /// Moves the speed by so many settings.
    ShiftSpeed(isize),
    SetEngine(EngineKind),
    StartBenchmark,
    CancelBenchmark,
    RunUntilStable,
    Check,
    /// Pauses, which also ends a job.
    Stop,
    Change(Change),
    Undo,
    Redo,
    /// These three are for the pane that has the focus.
    SetRule(Rule),
    SetPreset(Rule),
    SetEdges(Edges),
    SetDensity(Density),
    SetSeed(u64),
    RollSeed,
    NewSoup,
    Edit(EditAction),
    Census(CensusAction),
    Focus(usize),
    Enlarge(Option<Tile>),
    ShowDifference(Option<[usize; 2]>),
    /// With no density, it takes the focused pane's if that suits.
    AddPane(Rule, Option<Density>),
    ShowGallery(Collection),
    ChooseFile(FileTask),
    UseFile(FileTask, PathBuf),
    CopyAsCommand,
    CopyText(String),
    SetRecording(super::recording::RecordSettings),
    Move(Movement),
    FindLife,
    SetPalette(&'static Palette),
    SetLook(Look),
    SetOpen(Section, bool),
    ToggleFullScreen,
    Show(Option<Dialog>),
    DismissNotice,
    RestartGraphics,
    /// Waits for files that are being written, and asks first if a drawing would be lost.
    Close,
    CloseAnyway,
}
