//! The application logic, independent of the windowing system. It lays out frames and updates the
//! state.

mod apply;
mod browsing;
mod camera;
mod census;
mod device_loss;
mod exporting;
mod notices;
mod opening;
mod recording;
mod recovery;
mod rules;
mod scenes;
mod sync;

use std::sync::Arc;
use std::time::Duration;

use self::opening::{ClipboardRequest, MissingTable};
use super::benchmark::BenchmarkStatus;
use super::browsing::ScanUpdate;
use super::controller::{
    Change, Command, ControllerEvent, ControllerStatus, ControllerThread, LoadedFile, Mailbox,
    Notice, ObjectQuery, PinnedCourse, SavedWorkspace, Severity, ViewSettings, ViewTile,
    WorldSetup,
};
use super::engines::{EngineKind, Engines};
use super::files::{Files, OpenedFile};
use super::job::{Job, JobUpdate, Wake};
use super::measurements::Measurement;
use super::recovery::Recovery;
use super::{Launch, ui};
use crate::app::model::action::Action;
use crate::app::model::navigation::{CameraAnimation, CameraMove, can_centre_on};
use crate::app::model::preferences::PreferencesStore;
use crate::app::model::state::{Dialog, State};
use crate::engine::Cpu;
use crate::format::{ReadError, Selection};
use crate::sim::census::FoundObject;
use crate::sim::{self, PaneId, World, WorldOptions};
use crate::view::Scene;
use crate::view::Viewpoint;
use crate::world::{Edges, Offset};

/// Owns the [`State`], the controller and the background jobs.
pub(crate) struct Explorer {
    pub state: State,
    /// The engines, or the fault's message until a new device is open. The old engines must be
    /// dropped, because Direct3D 12 creates no new device on an adapter while the old one is
    /// referenced.
    engines: Result<Engines, String>,
    cpu: Cpu,
    recovery: Option<Recovery>,
    benchmark: Option<Job<BenchmarkStatus, BenchmarkStatus>>,
    /// The job that computes the results for the open dialog.
    measuring: Option<Job<sim::Result<()>, Measurement>>,
    browsing: Option<Job<Result<(), ReadError>, ScanUpdate>>,
    mailbox: Arc<Mailbox>,
    controller: ControllerThread,
    files: Files,
    wake: Wake,
    /// Text to put on the clipboard in the next frame.
    copied: Option<String>,
    pixels_per_point: f64,
    /// The pane that is being duplicated. Its difference from the copy opens when the copy appears.
    pending_duplicate_of: Option<PaneId>,
    store: PreferencesStore,
    /// The worlds, from a fault until a new device is open.
    saved_workspace: Option<SavedWorkspace>,
    /// Whether the camera must be reset for a newly loaded world.
    needs_framing: bool,
    /// The generation and the view at which the next world opens. Each is used once.
    first_generation: Option<u64>,
    first_view: Option<Viewpoint>,
    flight: Option<CameraAnimation>,
    last_active_place: Option<Offset>,
    /// Whether to move to the next active area when the running census finishes.
    awaits_active_place: bool,
    /// An object of the focused pane to go to, once its world has been opened.
    awaited_object: Option<FoundObject>,
    /// Whether the worlds were paused for the open dialog, and run again when it closes.
    resumes_after_dialog: bool,
    /// The cells that are written once the user has chosen a file for an object.
    object_to_save: Option<Selection>,
    /// The rule table that the user has been asked to locate.
    missing_table: Option<MissingTable>,
    clipboard_request: Option<ClipboardRequest>,
}

impl Explorer {
    /// Starts the controller. Fails if the worlds that `launch` requests cannot be created.
    pub(crate) fn new(
        engines: Engines,
        launch: Launch,
        mut store: PreferencesStore,
        wake: Wake,
    ) -> anyhow::Result<Self> {
        let Launch { file, panes, mut tables, generation, view, engine, preferences, .. } = launch;
        store.saved.rule_folders.iter().for_each(|folder| tables.add_folder(folder.clone()));
        let plain = match &file {
            Some(OpenedFile::Plain(file)) => Some(file.clone()),
            _ => None,
        };
        let first = WorldSetup { file: plain, panes: panes.clone() };
        let starts = first.starts()?;
        check_launch_options(&starts[0], generation, view)?;
        let specs: Vec<_> = starts.iter().map(|start| start.spec).collect();
        // Only small worlds need timing, so the CPU engine can be assumed for the memory check.
        let likely_engine =
            engines.choice_without_timing(engine, specs[0]).unwrap_or(EngineKind::Cpu);
        engines.backend(likely_engine).check_fit_together(&specs)?;

        let mailbox = Arc::new(Mailbox::new(
            ControllerStatus {
                engine: likely_engine,
                engine_setting: engine,
                ..ControllerStatus::default()
            },
            wake.clone(),
        ));
        let mut explorer = Self {
            state: State::new(store.saved.clone()),
            controller: ControllerThread::spawn(engines.clone(), &mailbox, None),
            mailbox,
            files: Files::new(wake.clone(), tables),
            recovery: preferences.map(|path| {
                Recovery::new(
                    path.with_file_name("recovery"),
                    engines.cpu.single_threaded(),
                    wake.clone(),
                )
            }),
            cpu: engines.cpu.clone(),
            engines: Ok(engines),
            benchmark: None,
            measuring: None,
            browsing: None,
            wake,
            copied: None,
            pixels_per_point: 1.0,
            pending_duplicate_of: None,
            saved_workspace: None,
            needs_framing: false,
            first_generation: generation,
            first_view: view,
            flight: None,
            last_active_place: None,
            awaits_active_place: false,
            awaited_object: None,
            resumes_after_dialog: false,
            object_to_save: None,
            missing_table: None,
            clipboard_request: None,
            store: PreferencesStore::open(None),
        };
        match file {
            Some(OpenedFile::Folder(folder)) => {
                explorer.apply(Action::Change(Change::Load(WorldSetup {
                    file: Some(LoadedFile::blank()),
                    panes,
                })));
                explorer.open_folder(folder);
            }
            Some(file) => explorer.open(file, panes),
            None => {
                explorer.apply(Action::Change(Change::Load(first)));
                if generation.is_none() && view.is_none() {
                    // The next poll runs the soup, unless the Scenes dialog covers it.
                    explorer.resumes_after_dialog = true;
                    if panes == [WorldOptions::default()] && !store.saved.has_seen_scenes {
                        explorer.show_scenes();
                    }
                }
            }
        }
        store.load_error.take().into_iter().for_each(|problem| explorer.notify_error(problem));
        explorer.store = store;
        explorer.offer_recovery();
        Ok(explorer)
    }

    /// Lays out one frame, and returns the views of the worlds to paint beneath it.
    pub(crate) fn frame(&mut self, ui: &mut egui::Ui) -> Vec<Scene> {
        self.pixels_per_point = ui.pixels_per_point().into();
        self.read_clipboard(ui);
        self.poll();
        if let Err(error) = self.animate_previews(ui.ctx()) {
            self.fail_dialog(error);
        }

        let mut actions = Vec::new();
        let canvas = ui::controls(ui, &self.state, &mut actions);
        self.update_camera(canvas.tile_size(), ui.input(|input| input.stable_dt).into());
        if self.flight.is_some() {
            ui.ctx().request_repaint();
        }
        let pointer = canvas.interact(ui, &self.state, &mut actions);
        self.apply_all(actions);
        let mut actions = Vec::new();
        let scenes = canvas.show(ui, &self.state, pointer, &mut actions);
        self.apply_all(actions);

        self.copied.take().into_iter().for_each(|text| ui.copy_text(text));
        let State { camera, keeps_life_in_view, difference, enlarged, ref preferences, .. } =
            self.state;
        let (speed, display) = (preferences.speed(), preferences.display_options());
        // Below one pixel per cell, the pointer does not identify a single cell.
        let is_close = camera.is_some_and(|camera| camera.pixels_per_cell() >= 1.0);
        let cursor = pointer.and_then(|pointer| pointer.cell).filter(|_| is_close);
        let State { census, editing, .. } = &self.state;
        let pinned = census
            .pinned
            .as_ref()
            .map(|it| PinnedCourse { pane: it.pane, trajectory: it.find.trajectory });
        let hovered_pane = match pointer.map(|pointer| pointer.tile) {
            Some(ViewTile::Pane(index)) => self.state.panes().get(index).map(|pane| pane.id),
            _ => None,
        };
        let query = ObjectQuery { cursor, hovered_pane, selection: editing.selection, pinned };
        let follows = pinned.filter(|_| census.is_following).map(|pinned| pinned.trajectory);
        self.mailbox.set_view(ViewSettings {
            camera,
            query,
            follows,
            keeps_life_in_view,
            speed,
            display,
            difference,
            enlarged,
        });
        scenes
    }

    fn apply_all(&mut self, actions: Vec<Action>) {
        if !actions.is_empty() {
            actions.into_iter().for_each(|action| self.apply(action));
            self.save_preferences();
            (self.wake)();
        }
    }

    /// Makes file dialogs modal to `window`.
    pub(crate) fn set_dialog_parent(&mut self, window: Arc<winit::window::Window>) {
        self.files.parent = Some(window);
    }

    fn save_preferences(&mut self) {
        self.store.save_if_changed(&self.state.preferences);
    }

    pub(crate) fn frame_drawn(&mut self, frame_time: Duration) {
        self.state.frame_times.push(frame_time);
        self.mailbox.frame_drawn(frame_time);
    }

    /// Updates the state from the controller and the background jobs.
    pub(crate) fn poll(&mut self) {
        for event in self.files.take_events() {
            self.handle_file_event(event);
        }
        if self.state.dialog.is_none() && std::mem::take(&mut self.resumes_after_dialog) {
            self.mailbox.send(Command::Run);
        }
        let (status, events) = self.mailbox.receive();
        self.state.has_software_adapter =
            self.engines.as_ref().is_ok_and(|it| it.gpu.adapter.is_software());
        self.state.hardware = self.engines.iter().map(|it| it.describe(status.engine)).collect();
        let old = std::mem::replace(&mut self.state.status, status).shown;
        if let Some(shown) = self.state.status.shown.clone() {
            self.sync_with_worlds(old.as_ref(), &shown);
            self.sync_census(&shown);
        }
        if self.state.status.is_up_to_date {
            (self.state.pending_rule, self.state.pending_generation) = (None, None);
            (self.pending_duplicate_of, self.state.is_loading) = (None, false);
            // The world that this view was meant for has failed to load.
            self.first_view.take_if(|_| self.state.camera.is_some() && !self.needs_framing);
        }
        events.into_iter().for_each(|event| self.handle_event(event));
        while let Some(update) = self.benchmark.as_ref().and_then(Job::poll) {
            let benchmark = &mut self.state.benchmark;
            match update {
                JobUpdate::Progress(status) | JobUpdate::Finished(status) => *benchmark = status,
                JobUpdate::Panicked(panic) => {
                    (benchmark.progress, benchmark.outcome) =
                        (None, Some(Notice::new(Severity::Error, panic)))
                }
            }
        }
        self.poll_measurements();
        self.poll_folder_scan();
        self.update_recovery_files();
        if self.is_waiting_to_close() && self.state.status.pending_files.is_empty() {
            self.state.is_closing = !self.state.status.has_unsaved_drawing;
            self.state.dialog = (!self.state.is_closing).then_some(Dialog::UnsavedDrawing);
        }
    }

    /// Pauses running worlds until the open dialog closes, so that its previews stay responsive.
    fn pause_behind_dialog(&mut self) {
        if self.state.status.is_running {
            self.resumes_after_dialog = true;
            self.mailbox.send(Command::Pause);
        }
    }

    pub(crate) fn is_waiting_to_close(&self) -> bool {
        matches!(self.state.dialog, Some(Dialog::Closing))
    }

    fn handle_event(&mut self, event: ControllerEvent) {
        match event {
            ControllerEvent::Notice(notice) if notice.severity != Severity::Error => {
                self.show_notice(notice)
            }
            ControllerEvent::Notice(notice) | ControllerEvent::NotWritten(notice) => {
                self.state.dialog.take_if(|dialog| matches!(dialog, Dialog::Closing));
                self.show_notice(notice);
            }
            ControllerEvent::Copied(text) => self.copied = Some(text),
            ControllerEvent::FoundLife(cells) => self.apply(Action::Move(CameraMove::Frame(cells))),
            ControllerEvent::Shrunk { from, to } => self
                .state
                .editing
                .selection
                .iter_mut()
                .filter(|it| **it == from)
                .for_each(|it| *it = to),
        }
    }
}

/// Fails if `--generation` or `--view` is outside the world.
fn check_launch_options(
    start: &World,
    generation: Option<u64>,
    view: Option<Viewpoint>,
) -> anyhow::Result<()> {
    if let Some(generation) = generation.filter(|&generation| generation < start.generation) {
        anyhow::bail!(
            "--generation {generation} is before the file's generation, {}",
            start.generation
        );
    }
    if let Some(view) = view.filter(|view| !can_centre_on(view.middle, start.spec, start.origin()))
    {
        anyhow::ensure!(
            start.spec.edges != Edges::Plane,
            "--view {view} is too far from the cells"
        );
        anyhow::bail!("--view {view} is outside the world, which is {}", start.spec.size);
    }
    Ok(())
}
