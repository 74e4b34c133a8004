//! Everything that the user can ask for. Panels, keys and tests all speak in these.

use std::path::PathBuf;

use super::engines::EngineKind;
use super::navigation::Movement;
use super::state::{Dialog, FileTask};
use super::worker::{Change, Speed};
use crate::view::Palette;
use crate::world::Density;

#[derive(Clone, Debug)]
pub enum Action {
    ToggleRun,
    Step,
    Reset,
    SetSpeed(Speed),
    /// By so many rungs.
    ShiftSpeed(isize),
    SetEngine(EngineKind),
    StartBenchmark,
    CancelBenchmark,
    RunUntilStable,
    Check,
    /// Pauses, which also ends a job.
    Stop,

    Change(Change),
    SetDensity(Density),
    SetSeed(u64),
    RollSeed,
    NewSoup,

    ChooseFile(FileTask),
    UseFile(FileTask, PathBuf),
    /// Settles a file that can be read two ways.
    OpenAs(Box<super::worker::Recipe>),

    Move(Movement),
    SetPalette(&'static Palette),
    SetTrails(bool),
    SetReduceFlashing(bool),
    ToggleFullScreen,

    Show(Option<Dialog>),
    DismissNotice,
    RestartGraphics,
}
