//! The application without its window: it lays out frames, and keeps the state up to date.

use std::sync::Arc;
use std::time::Duration;

use super::action::Action;
use super::benchmark::Benchmark;
use super::editing::EditAction;
use super::engines::Engines;
use super::files::{FileEvent, Files, OpenedFile, short_name};
use super::navigation::{Movement, first_view};
use super::preferences::Store;
use super::state::{Dialog, State};
use super::worker::{
    Change, Command, Note, Recipe, Recoverable, Shown, Source, Status, Tone, Wake, Wishes, Worker,
};
use super::{Launch, ui};
use crate::device::Gpu;
use crate::sim::{self, WorldOptions, default_density};
use crate::view::Scene;
use crate::words;
use crate::world::Size;

pub struct Explorer {
    pub state: State,
    pub(super) engines: Engines,
    pub(super) benchmark: Option<Benchmark>,
    pub(super) worker: Worker,
    pub(super) files: Files,
    pub(super) wake: Wake,
    /// Text that is to go on the clipboard with the next frame.
    pub(super) copied: Option<String>,
    pub(super) pixels_per_point: f64,
    /// The pane to compare with a new one, once that is there.
    pub(super) awaited_twin_of: Option<usize>,
    store: Store,
    /// Outlasts workers, so that a second fault in mid-recovery loses nothing more.
    recoverable: Option<Recoverable>,
    /// Whether a new world is waiting for the camera to be pointed at it.
    needs_framing: bool,
}

impl Explorer {
    /// Fails if the worlds that were asked for cannot be made.
    pub fn new(gpu: Arc<Gpu>, launch: Launch, mut store: Store, wake: Wake) -> sim::Result<Self> {
        let Launch { file, panes, engine, .. } = launch;
        let plain = match &file {
            Some(OpenedFile::Plain(file)) => Some(file.clone()),
            _ => None,
        };
        let first = Recipe { file: plain, panes: panes.clone() };
        let engines = Engines::new(gpu);
        let engine = engine.unwrap_or(engines.fastest());
        let specs: Vec<_> = first.starts()?.iter().map(|start| start.spec).collect();
        engines.backend(engine).admit_together(&specs)?;

        let mut explorer = Self {
            state: State::new(store.saved.clone()),
            worker: Worker::spawn(engines.clone(), engine, wake.clone()),
            files: Files::new(wake.clone()),
            engines,
            benchmark: None,
            wake,
            copied: None,
            pixels_per_point: 1.0,
            awaited_twin_of: None,
            recoverable: None,
            needs_framing: false,
            store: Store::open(None),
        };
        if first.file.is_none() {
            explorer.worker.send(Command::Change(Change::Load(first)));
        }
        match file {
            Some(file) => explorer.open(file, panes),
            None => explorer.worker.send(Command::Run),
        }
        store.trouble.take().into_iter().for_each(|trouble| explorer.complain(trouble));
        explorer.store = store;
        Ok(explorer)
    }

    /// Lays out one frame, and returns the views of the worlds to paint beneath it.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Vec<Scene> {
        self.pixels_per_point = ui.pixels_per_point().into();
        self.take_news();
        let State { gallery, preferences, .. } = &mut self.state;
        if let Err(error) =
            gallery.animate(ui.ctx(), preferences.palette(), preferences.look().reduce_flashing)
        {
            self.apply(Action::Show(None));
            self.complain(error);
        }

        let mut actions = Vec::new();
        let canvas = ui::controls(ui, &self.state, &mut actions);
        self.fit_camera_to(canvas.tile_size());
        let pointer = canvas.interact(ui, &self.state, &mut actions);
        self.apply_all(actions);
        let mut actions = Vec::new();
        let scenes = canvas.show(ui, &self.state, pointer, &mut actions);
        self.apply_all(actions);

        self.copied.take().into_iter().for_each(|text| ui.copy_text(text));
        let State { camera, difference, enlarged, ref preferences, .. } = self.state;
        let (speed, look) = (preferences.speed(), preferences.look());
        // From further off there is no one cell under the pointer.
        let is_close = camera.is_some_and(|camera| camera.pixels_per_cell() >= 1.0);
        let cursor = pointer.and_then(|pointer| pointer.cell).filter(|_| is_close);
        self.worker.wish(Wishes { camera, cursor, speed, look, difference, enlarged });
        scenes
    }

    fn apply_all(&mut self, actions: Vec<Action>) {
        if !actions.is_empty() {
            actions.into_iter().for_each(|action| self.apply(action));
            self.keep_preferences();
            (self.wake)();
        }
    }

    pub fn keep_preferences(&mut self) {
        self.store.keep(&self.state.preferences);
    }

    pub fn frame_drawn(&mut self, frame_time: Duration) {
        self.state.frame_times.push(frame_time);
        self.worker.frame_drawn(frame_time);
    }

    /// What has put the device or the simulation out of action, if anything has.
    pub fn fault(&self) -> Option<String> {
        let stopped =
            self.worker.has_stopped().then(|| "the simulation stopped unexpectedly".to_owned());
        self.engines.gpu.health().err().map(|fault| fault.to_string()).or(stopped)
    }

    /// Whether the fault is one that the user asked for.
    pub fn is_restarting(&self) -> bool {
        self.engines.gpu.health() == Err(crate::device::GpuError::Restarted)
    }

    /// Lets go of the worlds on a failed device, so that their memory is free for the next.
    pub fn release_device(&mut self) {
        self.benchmark = None;
        self.apply(Action::Show(None));
        self.recoverable = self.worker.stop().or(self.recoverable.take());
        self.take_news();
        self.engines.gpu.device.destroy();
    }

    /// Carries on, paused, by replaying to where the failed device had got.
    pub fn recover(&mut self, gpu: Arc<Gpu>, fault: &str) {
        self.engines.gpu = gpu;
        let outcome = match &self.recoverable {
            Some(kept) => format!(
                "The world is back as it was at generation {}",
                words::grouped(kept.generation())
            ),
            None => "A new soup has been started".to_owned(),
        };
        let afresh = Command::Change(Change::Load(Recipe::default()));
        self.restart_worker(
            self.recoverable.clone().map_or(afresh, |kept| Command::Recover(kept.into())),
        );
        self.tell(format_args!("{fault}. {outcome}"));
    }

    pub(super) fn restart_worker(&mut self, first: Command) {
        self.worker =
            Worker::spawn(self.engines.clone(), self.state.status.engine, self.wake.clone());
        self.state.status = Status::default();
        self.worker.send(first);
    }

    fn take_news(&mut self) {
        let mut status = self.worker.take_status();
        self.state.notice = status.notice.take().or(self.state.notice.take());
        self.copied = status.copied.take().or(self.copied.take());
        status
            .life
            .take()
            .into_iter()
            .for_each(|life| self.apply(Action::Move(Movement::Frame(life))));
        let is_up_to_date = self.worker.is_up_to_date(&status);
        self.state.hardware = self.engines.describe(status.engine);
        let old = std::mem::replace(&mut self.state.status, status).shown;
        if let Some(shown) = self.state.status.shown.clone() {
            self.follow(old.as_ref(), &shown);
        }
        if is_up_to_date {
            (self.state.awaited_rule, self.state.awaited_generation) = (None, None);
            self.awaited_twin_of = None;
            self.recoverable
                .take_if(|_| self.state.status.shown.is_some() && !self.worker.has_stopped());
        }
        self.state.benchmark = self.benchmark.as_ref().map(Benchmark::status).unwrap_or_default();
        while let Some(event) = self.files.next_event() {
            self.take_file_event(event);
        }
    }

    /// Keeps the camera, the focus and the soup's settings in step with the worlds.
    fn follow(&mut self, old: Option<&Shown>, shown: &Shown) {
        let state = &mut self.state;
        let is_new = old.is_none_or(|old| !Arc::ptr_eq(&old.origin, &shown.origin));
        let is_same_space = state.camera.is_some_and(|camera| camera.world() == shown.size());
        let has_file = |shown: &Shown| {
            shown.origin.file.as_ref().is_some_and(|file| file.source != Source::Blank)
        };
        let involves_file = old.is_some_and(|old| has_file(old) || has_file(shown));
        // Another soup in the same space is best compared from the same place.
        self.needs_framing |= is_new && (!is_same_space || involves_file);
        state.editing.selection.take_if(|_| is_new);
        if old.is_some_and(|old| !is_new && shown.panes.len() > old.panes.len()) {
            (state.focus, state.enlarged) = (shown.panes.len() - 1, None);
            state.difference = self
                .awaited_twin_of
                .take()
                .map(|original| [original, state.focus])
                .or(state.difference);
        }
        state.fit_to_panes();
        let soup_of = |shown: &Shown| shown.panes.get(state.focus).map(|pane| pane.start.as_soup());
        if is_new || old.and_then(soup_of) != soup_of(shown) {
            self.adopt_soup();
        }
    }

    /// Sets the soup's controls to those of the focused pane.
    pub(super) fn adopt_soup(&mut self) {
        let Some(start) = self.state.focused().map(|pane| pane.start.clone()) else { return };
        let for_file =
            crate::world::Soup { density: default_density(start.spec.rule), ..self.state.soup };
        self.state.soup = start.as_soup().unwrap_or(for_file);
    }

    fn take_file_event(&mut self, event: FileEvent) {
        match event {
            FileEvent::Chosen(task, path) => self.apply(Action::UseFile(task, path)),
            FileEvent::NoSystemDialog(task) => {
                self.apply(Action::Show(Some(Dialog::TypePath(task))))
            }
            FileEvent::Read(_, Ok(file)) => {
                // The first pane takes the file's rule, and a comparison keeps its others.
                let others = self.state.panes().iter().skip(1).map(|pane| Some(pane.spec.rule));
                let panes = [None]
                    .into_iter()
                    .chain(others)
                    .map(|rule| WorldOptions { rule, ..WorldOptions::default() });
                self.open(file, panes.collect());
            }
            FileEvent::Read(path, Err(error)) => {
                self.complain(format_args!("cannot open {}: {error}", short_name(&path)))
            }
            FileEvent::Pasted(Ok(clip)) => self.apply(Action::Edit(EditAction::Hold(clip.into()))),
            FileEvent::Pasted(Err(error)) => {
                self.complain(format_args!("cannot paste what is on the clipboard: {error}"))
            }
        }
    }

    fn open(&mut self, file: OpenedFile, panes: Vec<WorldOptions>) {
        let recipe = |file| Recipe { file: Some(file), panes: panes.clone() };
        self.apply(match file {
            OpenedFile::Plain(file) => Action::Change(Change::Load(recipe(file))),
            OpenedFile::CellsOrSeats { as_cells, as_seats } => {
                let (as_cells, as_seats) = (recipe(as_cells), recipe(as_seats));
                Action::Show(Some(Dialog::CellsOrSeats { as_cells, as_seats }))
            }
        });
    }

    fn fit_camera_to(&mut self, viewport: Size) {
        let Some(pane) = self.state.focused().filter(|_| viewport.area() > 0) else { return };
        let edges = pane.spec.edges;
        if std::mem::take(&mut self.needs_framing) {
            self.state.camera = Some(first_view(&pane.start, viewport, self.pixels_per_point));
        }
        if let Some(camera) = &mut self.state.camera {
            camera.set_surroundings(edges, viewport);
        }
    }

    pub(super) fn tell(&mut self, words: impl std::fmt::Display) {
        self.state.notice = Some(Note::new(Tone::Neutral, words));
    }

    pub(super) fn complain(&mut self, words: impl std::fmt::Display) {
        self.state.notice = Some(Note::new(Tone::Bad, words));
    }
}
