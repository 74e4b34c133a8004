//! The controller: the thread that owns the simulations. The window sends it commands and reads its
//! status without blocking.

mod clock;
mod command;
mod drawing_id;
mod drawings;
mod execute;
mod identify;
mod mailbox;
mod mode;
mod pacing;
mod presenter;
mod rate_meter;
mod restore_point;
mod run_loop;
mod session;
mod setup;
mod status;
mod tasks;
mod undo;
mod view_settings;
mod workspace;

use std::sync::Arc;
use std::thread::JoinHandle;

pub(crate) use clock::Speed;
pub(crate) use command::{Change, Command, SelectionMove, SoupSharing, Stroke, Task};
pub(crate) use drawing_id::DrawingId;
pub(crate) use drawings::Drawing;
pub(crate) use mailbox::Mailbox;
use run_loop::Controller;
pub(crate) use setup::{FileSource, LoadedFile, WorldOrigin, WorldSetup, recommended_density};
pub(crate) use status::{
    CensusResults, ControllerEvent, ControllerStatus, IdentifiedObjects, JobProgress, Notice,
    PaneCensus, PaneVerdict, Pictures, Severity, ShownDifference, ShownPane, ShownWorlds, Timeline,
};
pub(crate) use undo::SavedWorkspace;
pub(crate) use view_settings::{
    DisplayOptions, ObjectQuery, PinnedCourse, ViewSettings, ViewTile, centre_on, frame_live_cells,
};

use super::engines::Engines;

/// A handle to the controller's thread. Dropping it cancels any task and joins the thread.
pub(crate) struct ControllerThread {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<Option<SavedWorkspace>>>,
}

impl ControllerThread {
    /// Starts a controller that reopens the `saved` workspace, if any, and then runs the queued
    /// commands.
    pub(crate) fn spawn(
        engines: Engines,
        mailbox: &Arc<Mailbox>,
        saved: Option<SavedWorkspace>,
    ) -> Self {
        mailbox.resume();
        let controller = Controller::new(engines, mailbox.clone(), saved);
        Self { mailbox: mailbox.clone(), thread: Some(std::thread::spawn(|| controller.run())) }
    }

    /// Stops the thread, which frees its worlds, and returns the state needed to rebuild them.
    pub(crate) fn stop(&mut self) -> Option<SavedWorkspace> {
        let thread = self.thread.take()?;
        self.mailbox.request_quit();
        thread.join().ok()?
    }
}

impl Drop for ControllerThread {
    fn drop(&mut self) {
        self.stop();
    }
}
