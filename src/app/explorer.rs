//! The application without its window: the one place where actions take effect.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::action::Action;
use super::benchmark::Benchmark;
use super::engines::Engines;
use super::files::{FileEvent, Files, OpenedFile, short_name};
use super::navigation::first_view;
use super::state::{Dialog, FileTask, State};
use super::worker::{
    Change, Command, File, Note, Recipe, Recoverable, Shown, Sight, Speed, Status, Tone, Wake,
    Wishes, Worker,
};
use super::{Launch, ui};
use crate::bench::Plan;
use crate::device::{Gpu, GpuError};
use crate::format::{Format, Target};
use crate::sim::{self, Start, WorldOptions, default_density};
use crate::view::Scene;
use crate::words;
use crate::world::Size;

pub struct Explorer {
    pub state: State,
    engines: Engines,
    benchmark: Option<Benchmark>,
    worker: Worker,
    /// Outlasts workers, so that a second fault in mid-recovery loses nothing more.
    recoverable: Option<Recoverable>,
    files: Files,
    wake: Wake,
    /// Whether a new world is waiting for the camera to be pointed at it.
    needs_framing: bool,
    pixels_per_point: f64,
}

impl Explorer {
    /// Fails if the world that was asked for cannot be made.
    pub fn new(gpu: Arc<Gpu>, launch: Launch, wake: Wake) -> sim::Result<Self> {
        let Launch { file, options, engine, .. } = launch;
        let start = match &file {
            Some(OpenedFile::Plain(file)) => Start::from_document(&file.document, options)?,
            _ => Start::soup(options),
        };
        let engines = Engines::new(gpu);
        let engine = engine.unwrap_or(engines.fastest());
        engines.backend(engine).admit(start.spec, 0)?;
        let mut explorer = Self {
            state: State::default(),
            worker: Worker::spawn(engines.clone(), engine, wake.clone()),
            files: Files::new(wake.clone()),
            engines,
            benchmark: None,
            recoverable: None,
            wake,
            needs_framing: false,
            pixels_per_point: 1.0,
        };
        if !matches!(file, Some(OpenedFile::Plain(_))) {
            explorer.worker.send(Command::Load(Recipe { file: None, options }));
        }
        match file {
            Some(file) => explorer.open(file, options),
            None => explorer.worker.send(Command::Run),
        }
        Ok(explorer)
    }

    /// Lays out one frame, and returns the views of the world to paint beneath it.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Vec<Scene> {
        self.pixels_per_point = ui.pixels_per_point().into();
        self.take_news();
        let mut actions = Vec::new();
        let canvas = ui::controls(ui, &self.state, &mut actions);
        self.fit_camera_to(canvas.viewport.size);
        let cursor = canvas.interact(ui, &self.state, &mut actions);
        let has_acted = !actions.is_empty();
        actions.into_iter().for_each(|action| self.apply(action));
        let mut actions = Vec::new();
        let scenes = canvas.show(ui, &self.state, cursor, &mut actions);
        if has_acted || !actions.is_empty() {
            (self.wake)();
        }
        actions.into_iter().for_each(|action| self.apply(action));

        let State { camera, speed, trails, reduce_flashing, .. } = self.state;
        let sight = camera.map(|camera| Sight {
            size: camera.world(),
            visible: camera.visible_blocks(),
            roomy: camera.roomy_blocks(),
        });
        let cursor = camera.zip(cursor).and_then(|(camera, pixel)| camera.cell_from_pixel(pixel));
        self.worker.wish(Wishes { sight, cursor, speed, trails, reduce_flashing });
        scenes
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

    /// Lets go of the world on a failed device, so that its memory is free for the next.
    pub fn release_device(&mut self) {
        self.benchmark = None;
        self.worker.stop();
        self.take_news();
        self.engines.gpu.device.destroy();
    }

    /// Carries on, paused, from the last state that was copied off the failed device.
    pub fn recover(&mut self, gpu: Arc<Gpu>, fault: &str) {
        self.engines.gpu = gpu;
        self.worker =
            Worker::spawn(self.engines.clone(), self.state.status.engine, self.wake.clone());
        self.state.status = Status::default();
        let outcome = match self.recoverable.clone() {
            Some(recoverable) => {
                let generation = words::grouped(recoverable.state.generation);
                self.worker.send(Command::Recover(recoverable));
                format!("The world is back as it was at generation {generation}")
            }
            None => {
                self.worker.send(Command::Load(Recipe::default()));
                "A new soup has been started".to_owned()
            }
        };
        self.state.notice = Some(Note::new(Tone::Neutral, format_args!("{fault}. {outcome}")));
    }

    fn take_news(&mut self) {
        let mut status = self.worker.take_status();
        self.state.notice = status.notice.take().or(self.state.notice.take());
        if let Some(Shown { world, .. }) = &status.shown
            && self.state.shown().is_none_or(|old| !Arc::ptr_eq(&old.world, world))
        {
            // Another soup in the same space is best compared from the same place.
            let is_same_space =
                self.state.camera.is_some_and(|camera| camera.world() == world.start.spec.size);
            let involves_file = self
                .state
                .shown()
                .is_some_and(|old| old.world.file.is_some() || world.file.is_some());
            self.needs_framing |= !is_same_space || involves_file;
            match world.start.as_soup() {
                Some(soup) => self.state.soup = soup,
                None => self.state.soup.density = default_density(world.start.spec.rule),
            }
        }
        self.recoverable = status.recoverable.clone().or(self.recoverable.take());
        self.state.hardware = self.engines.describe(status.engine);
        self.state.status = status;
        self.state.benchmark = self.benchmark.as_ref().map(Benchmark::status).unwrap_or_default();

        while let Some(event) = self.files.next_event() {
            match event {
                FileEvent::Chosen(task, path) => self.apply(Action::UseFile(task, path)),
                FileEvent::NoSystemDialog(task) => self.state.dialog = Some(Dialog::TypePath(task)),
                FileEvent::Read(path, opened) => match *opened {
                    Ok(file) => self.open(file, WorldOptions::default()),
                    Err(error) => {
                        self.complain(format_args!("cannot open {}: {error}", short_name(&path)))
                    }
                },
            }
        }
    }

    fn fit_camera_to(&mut self, viewport: Size) {
        let Some(Shown { spec, world, .. }) =
            self.state.status.shown.as_ref().filter(|_| viewport.area() > 0)
        else {
            return;
        };
        if std::mem::take(&mut self.needs_framing) {
            self.state.camera = Some(first_view(&world.start, viewport, self.pixels_per_point));
        }
        if let Some(camera) = &mut self.state.camera {
            camera.set_surroundings(spec.edges, viewport);
        }
    }

    pub fn apply(&mut self, action: Action) {
        let state = &mut self.state;
        match action {
            Action::ToggleRun
                if state.status.is_running
                    || state.status.job.as_ref().is_some_and(|job| job.can_cancel) =>
            {
                self.worker.send(Command::Pause);
            }
            Action::ToggleRun => self.worker.send(Command::Run),
            Action::Stop => self.worker.send(Command::Pause),
            Action::Step => self.worker.send(Command::Step),
            Action::Reset => self.worker.send(Command::Reset),
            Action::RunUntilStable => self.worker.send(Command::RunUntilStable),
            Action::Check => self.worker.send(Command::Check),
            Action::SetSpeed(speed) => state.speed = speed,
            Action::ShiftSpeed(rungs) => {
                state.speed = Speed::on_rung(state.speed.rung().saturating_add_signed(rungs))
            }
            Action::SetEngine(engine) => self.worker.send(Command::SetEngine(engine)),
            Action::StartBenchmark => {
                self.worker.send(Command::Pause);
                let Engines { gpu, cpu } = self.engines.clone();
                self.benchmark =
                    Some(Benchmark::start(Plan::standard(Some(gpu), cpu), self.wake.clone()));
            }
            Action::CancelBenchmark => self.benchmark.iter().for_each(Benchmark::cancel),

            Action::Change(change) => {
                state.notice = None;
                self.worker.send(Command::Change(change));
            }
            Action::SetDensity(density) => {
                state.soup.density = density;
                self.resow();
            }
            Action::SetSeed(seed) => {
                state.soup.seed = seed;
                self.resow();
            }
            Action::RollSeed => {
                // Short enough to read out, or to type into --seed.
                state.soup.seed = fastrand::u64(..1_000_000_000);
                self.apply(Action::NewSoup);
            }
            Action::NewSoup => self.apply(Action::Change(Change::Soup(self.state.soup))),

            Action::ChooseFile(task) => self.files.choose(task),
            Action::UseFile(FileTask::Open, path) => self.files.read(path),
            Action::UseFile(FileTask::Save, path) => self.save(&path),
            Action::OpenAs(recipe) => self.load(recipe.file, recipe.options),

            Action::Move(movement) => state
                .camera
                .iter_mut()
                .for_each(|camera| movement.apply(camera, self.pixels_per_point)),
            Action::SetPalette(palette) => state.palette = palette,
            Action::SetTrails(trails) => state.trails = trails,
            Action::SetReduceFlashing(reduce) => state.reduce_flashing = reduce,
            Action::ToggleFullScreen => state.is_full_screen ^= true,

            Action::Show(dialog) => {
                state.dialog = dialog;
                self.apply(Action::CancelBenchmark);
            }
            Action::DismissNotice => state.notice = None,
            // Losing the device on purpose takes the same road back as losing it by accident.
            Action::RestartGraphics => {
                self.engines.gpu.abandon(GpuError::Restarted);
                self.engines.gpu.device.destroy();
            }
        }
    }

    fn load(&mut self, file: Option<File>, options: WorldOptions) {
        let warnings = file
            .iter()
            .flat_map(|file| &file.document.warnings)
            .map(String::as_str)
            .take(3)
            .collect::<Vec<_>>();
        self.state.notice =
            (!warnings.is_empty()).then(|| Note::new(Tone::Neutral, warnings.join("; ")));
        self.worker.send(Command::Load(Recipe { file, options }));
    }

    /// A soup follows its settings at once. A file stays until "New soup" is asked for.
    fn resow(&mut self) {
        if self.state.shown().is_none_or(|shown| shown.world.file.is_none()) {
            self.apply(Action::NewSoup);
        }
    }

    fn open(&mut self, file: OpenedFile, options: WorldOptions) {
        match file {
            OpenedFile::Plain(file) => self.load(Some(file), options),
            OpenedFile::CellsOrSeats { as_cells, as_seats } => {
                let [as_cells, as_seats] =
                    [as_cells, as_seats].map(|file| Box::new(Recipe { file: Some(file), options }));
                self.state.dialog = Some(Dialog::CellsOrSeats { as_cells, as_seats });
            }
        }
    }

    fn save(&mut self, path: &Path) {
        let Some(shown) = self.state.shown() else { return };
        match Format::of(path).and_then(|format| Target::new(path, format, shown.spec)) {
            Ok(target) => self.worker.send(Command::Save(target)),
            Err(error) => self.complain(format_args!("cannot write {}: {error}", short_name(path))),
        }
    }

    fn complain(&mut self, words: impl std::fmt::Display) {
        self.state.notice = Some(Note::new(Tone::Bad, words));
    }
}
