//! The one place where actions take effect.

use std::path::Path;

use super::action::Action;
use super::benchmark::Benchmark;
use super::command_line::CommandLine;
use super::editing::{EditAction, Subject};
use super::explorer::Explorer;
use super::files::short_name;
use super::gallery::Gallery;
use super::navigation::Movement;
use super::state::{Dialog, FileTask};
use super::worker::{Change, Command, Note, Source, Speed, Tone};
use crate::bench::{self, ChartFormat};
use crate::device::GpuError;
use crate::format::{self, Format, Target};
use crate::record::Container;
use crate::sim::Trace;
use crate::world::Offset;

impl Explorer {
    pub fn apply(&mut self, action: Action) {
        let (pane, state) = (self.state.focus, &mut self.state);
        state.notice.take_if(|_| matches!(action, Action::UseFile(..)));
        // It may have been turned with the cells, which are about to turn back.
        state.editing.selection.take_if(|_| matches!(action, Action::Undo | Action::Redo));
        match action {
            Action::ToggleRun
                if state.status.is_running
                    || state.status.job.as_ref().is_some_and(|job| job.can_cancel) =>
            {
                self.worker.send(Command::Pause);
            }
            Action::ToggleRun => self.worker.send(Command::Run),
            Action::Stop => self.worker.send(Command::Cancel),
            Action::Step => self.worker.send(Command::Step(1)),
            Action::StepBack => self.worker.send(Command::Step(-1)),
            Action::GoToGeneration(generation) => {
                state.awaited_generation = Some(generation);
                self.worker.send(Command::GoToGeneration(generation));
            }
            Action::RunUntilStable => self.worker.send(Command::RunUntilStable),
            Action::Check => self.worker.send(Command::Check { pane }),
            Action::SetSpeed(speed) => state.preferences.set_speed(speed),
            Action::ShiftSpeed(rungs) => {
                let rung = state.preferences.speed().rung().saturating_add_signed(rungs);
                state.preferences.set_speed(Speed::on_rung(rung));
            }
            Action::SetEngine(engine) => self.worker.send(Command::SetEngine(engine)),
            Action::StartBenchmark => {
                self.worker.send(Command::Pause);
                self.benchmark =
                    Some(Benchmark::start(self.engines.gpu.clone(), self.wake.clone()));
            }
            Action::CancelBenchmark => self.benchmark.iter().for_each(Benchmark::cancel),
            Action::Change(change) => self.change(change),
            Action::Undo => self.worker.send(Command::Undo),
            Action::Redo => self.worker.send(Command::Redo),
            Action::SetRule(rule) => self.change(Change::Rule { pane, rule }),
            Action::SetPreset(rule) => self.change(Change::Preset { pane, rule }),
            Action::SetEdges(edges) => self.change(Change::Edges { pane, edges }),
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
            Action::NewSoup => self.change(Change::Soup { pane, soup: self.state.soup }),
            Action::Edit(action) => self.edit(action),
            Action::Focus(focus) if focus == pane => {}
            Action::Focus(focus) => {
                (state.focus, state.awaited_rule) = (focus, None);
                state.fit_to_panes();
                self.adopt_soup();
            }
            Action::Enlarge(tile) => state.enlarged = tile,
            Action::ShowDifference(panes) => state.difference = panes.filter(|[a, b]| a != b),
            Action::AddPane(rule, density) => {
                self.change(Change::AddPane { like: pane, rule, density })
            }
            Action::ShowGallery(shelf) => {
                match Gallery::new(shelf, state.rule(), state.soup.density, &self.engines.cpu) {
                    Ok(gallery) => (state.gallery, state.dialog) = (gallery, Some(Dialog::Gallery)),
                    Err(error) => self.complain(error),
                }
            }
            Action::ChooseFile(task) => self.files.choose(task),
            Action::UseFile(FileTask::Open, path) => self.files.read(path),
            Action::UseFile(FileTask::Save, path) => self.save(&path),
            Action::UseFile(FileTask::ExportPlots, path) => self.export_plots(&path),
            Action::UseFile(FileTask::SaveChart, path) => self.save_chart(&path),
            Action::UseFile(FileTask::Record(_), path) => {
                self.worker.send(Command::Record(state.recording_plan(path)))
            }
            Action::SetRecording(settings) => {
                if settings.container != state.recording.container {
                    state.recording_obstacle =
                        settings.container.check_available().err().map(|error| error.to_string());
                }
                state.recording = settings;
            }
            Action::CopyAsCommand => self.copy_as_command(),
            Action::Move(movement) => self.move_camera(movement),
            Action::FindLife => self.worker.send(Command::FindLife { pane }),
            Action::SetPalette(palette) => state.preferences.set_palette(palette),
            Action::SetLook(look) => state.preferences.set_look(look),
            Action::SetOpen(section, true) => _ = state.preferences.open_sections.insert(section),
            Action::SetOpen(section, false) => _ = state.preferences.open_sections.remove(&section),
            Action::ToggleFullScreen => state.is_full_screen ^= true,
            Action::Show(dialog) => {
                (state.dialog, state.gallery) = (dialog, Gallery::default());
                self.apply(Action::CancelBenchmark);
            }
            Action::DismissNotice => state.notice = None,
            // Losing the device on purpose takes the same road back as losing it by accident.
            Action::RestartGraphics => {
                self.engines.gpu.abandon(GpuError::Restarted);
                self.engines.gpu.device.destroy();
            }
            Action::Close if state.status.has_unsaved_drawing => {
                self.apply(Action::Show(Some(Dialog::UnsavedDrawing)))
            }
            Action::Close | Action::CloseAnyway => state.is_closing = true,
        }
        self.state.fit_to_panes();
    }

    fn change(&mut self, change: Change) {
        let state = &mut self.state;
        state.notice = None;
        match &change {
            Change::Load(recipe) => {
                if let Some(file) = &recipe.file {
                    let warnings: Vec<&str> =
                        file.document.warnings.iter().take(3).map(String::as_str).collect();
                    state.notice = (!warnings.is_empty())
                        .then(|| Note::new(Tone::Neutral, warnings.join("; ")));
                    if let Source::Path(path) = &file.source {
                        state.preferences.note_file(path);
                    }
                }
            }
            &(Change::Rule { rule, .. } | Change::Preset { rule, .. }) => {
                state.awaited_rule = Some(rule)
            }
            &Change::Duplicate { pane, flipped: Some(_) } => self.awaited_twin_of = Some(pane),
            &Change::Remove { pane } => {
                let renumbered = |index: usize| index - usize::from(index > pane);
                state.difference = state
                    .difference
                    .filter(|pair| !pair.contains(&pane))
                    .map(|pair| pair.map(renumbered));
                (state.focus, state.enlarged) = (renumbered(state.focus), None);
            }
            _ => {}
        }
        self.worker.send(Command::Change(change));
    }

    fn edit(&mut self, action: EditAction) {
        if let EditAction::Press { pane, .. } = action {
            self.apply(Action::Focus(pane));
        }
        let Some(spec) = self.state.focused().map(|pane| pane.spec) else { return };
        if let EditAction::PasteText(text) = action {
            return self.files.paste(text, spec.rule);
        }
        let subject = Subject { pane: self.state.focus, spec, density: self.state.soup.density };
        match self.state.editing.apply(action, subject) {
            Some(Command::Change(change)) => self.change(change),
            Some(command) => self.worker.send(command),
            None => {}
        }
    }

    fn move_camera(&mut self, movement: Movement) {
        let Some(camera) = &mut self.state.camera else { return };
        let before = camera.centre();
        movement.apply(camera, self.pixels_per_point);
        if camera.edges().repeats() {
            let (after, world) = (camera.centre(), camera.world());
            let laps = |moved: f64, length: u32| {
                (moved / f64::from(length)).round() as i64 * i64::from(length)
            };
            let jump = Offset {
                x: laps(after.x - before.x, world.width),
                y: laps(after.y - before.y, world.height),
            };
            self.state.editing.follow_camera(jump);
        }
    }

    /// A soup follows its settings at once. A file stays until "New soup" is asked for.
    fn resow(&mut self) {
        if self.state.shown().is_none_or(|shown| shown.origin.file.is_none()) {
            self.apply(Action::NewSoup);
        }
    }

    fn save(&mut self, path: &Path) {
        let Some(spec) = self.state.focused().map(|pane| pane.spec) else { return };
        if Container::of(path) == Some(Container::Png) {
            let (pane, palette) = (self.state.focus, self.state.preferences.palette());
            return self.worker.send(Command::SavePicture { pane, path: path.to_owned(), palette });
        }
        match Format::of(path).and_then(|format| Target::new(path, format, spec)) {
            Ok(target) => self.worker.send(Command::Save { pane: self.state.focus, target }),
            Err(error) => self.complain(format_args!("cannot write {}: {error}", short_name(path))),
        }
    }

    fn export_plots(&mut self, path: &Path) {
        let traces = self.state.panes().iter().map(|pane| (pane.spec.rule, &*pane.trace));
        let saved = format::replace(path, |out| Trace::write_csv(traces, out));
        self.report_saving(path, saved);
    }

    fn save_chart(&mut self, path: &Path) {
        let saved = match ChartFormat::of(path) {
            Some(format) => format::replace(path, |out| {
                bench::write_chart(&self.state.benchmark.report, format, out)
            }),
            None => Err(std::io::Error::other("a chart's name must end in .png or .svg")),
        };
        self.report_saving(path, saved);
    }

    fn report_saving(&mut self, path: &Path, saved: std::io::Result<()>) {
        match saved {
            Ok(()) => self.tell(format_args!("saved {}", short_name(path))),
            Err(error) => self.complain(format_args!("cannot write {}: {error}", short_name(path))),
        }
    }

    fn copy_as_command(&mut self) {
        let Some(CommandLine { text, left_out }) = self.state.shown().map(CommandLine::of) else {
            return;
        };
        let caveat = if left_out.is_empty() {
            String::new()
        } else {
            format!("\nIt cannot give {}.", left_out.join(", or "))
        };
        self.state.notice =
            Some(Note { tone: Tone::Neutral, text: format!("Copied: {text}{caveat}") });
        self.copied = Some(text);
    }
}
