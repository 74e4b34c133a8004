//! Applies the actions that the panels return.

use super::Explorer;
use super::opening::ClipboardRequest;
use crate::app::benchmark::{self, BenchmarkStatus};
use crate::app::controller::{
    Change, Command, FileSource, Notice, Severity, ShownWorlds, Speed, Task, WorldSetup,
};
use crate::app::job::Job;
use crate::app::model::action::Action;
use crate::app::model::editing::{EditAction, EditTarget};
use crate::app::model::navigation::CameraMove;
use crate::app::model::state::{Dialog, FileTask};
use crate::device::GpuError;
use crate::format::RuleName;
use crate::sim::PaneId;
use crate::wording::{PUZZLE_PARTS, short_name, truncated};
use crate::world::Offset;

impl Explorer {
    pub(crate) fn apply(&mut self, action: Action) {
        let state = &mut self.state;
        state.notice.take_if(|_| matches!(action, Action::UseFile(..)));
        // The selection may have been rotated with the cells, so it may not match them afterwards.
        state.editing.selection.take_if(|_| matches!(action, Action::Undo | Action::Redo));
        match action {
            Action::ToggleRun
                if state.status.is_running
                    || state.status.job.as_ref().is_some_and(|job| job.can_cancel) =>
            {
                self.mailbox.send(Command::Pause);
            }
            Action::ToggleRun => self.mailbox.send(Command::Run),
            Action::Stop => self.mailbox.send(Command::Cancel),
            Action::Step => self.mailbox.send(Command::Step(1)),
            Action::StepBack => self.mailbox.send(Command::Step(-1)),
            Action::GoToGeneration(generation) => {
                state.pending_generation = Some(generation);
                self.mailbox.send(Command::GoToGeneration(generation));
            }
            Action::RunUntilStable => self.mailbox.send(Command::Job(Task::RunUntilStable)),
            Action::RunAtFullSpeed => {
                state.preferences.set_speed(Speed::UNLIMITED);
                self.mailbox.send(Command::Run);
            }
            Action::SolvePuzzle => {
                self.change(Change::Rules(PUZZLE_PARTS.map(|part| part.rule).into()));
                self.apply(Action::RunUntilStable);
            }
            Action::Check => self.send_to_focused(|pane| Command::Job(Task::Check { pane })),
            // A sparse world's extent is arbitrary, so its cells are framed instead.
            Action::Move(CameraMove::Fit) if state.focused().is_some_and(|pane| pane.is_sparse) => {
                self.apply(Action::FindLife)
            }
            Action::SetSpeed(speed) => state.preferences.set_speed(speed),
            Action::ShiftSpeed(settings) => {
                let setting = state.speed().setting().saturating_add_signed(settings);
                let setting = setting.min(state.highest_speed().setting());
                state.preferences.set_speed(Speed::at_setting(setting));
            }
            Action::SetEngine(engine) => self.mailbox.send(Command::SetEngine(engine)),
            Action::ShowBenchmark => {
                if !state.benchmark.is_complete {
                    state.benchmark = BenchmarkStatus { is_requested: true, ..Default::default() };
                    self.benchmark = None;
                }
                self.apply(Action::SetDialog(Some(Dialog::Benchmark)));
            }
            Action::StartBenchmark(scope) => {
                state.benchmark =
                    BenchmarkStatus::running(scope, Default::default(), 0.0, "Starting");
                self.mailbox.send(Command::Pause);
                let gpu = self.engines.as_ref().ok().map(|engines| engines.gpu.clone());
                self.benchmark = gpu.map(|gpu| benchmark::start(scope, gpu, self.wake.clone()));
            }
            Action::CancelBenchmark => self.benchmark.iter().for_each(Job::cancel),
            Action::Change(change) => self.change(change),
            Action::Undo => self.mailbox.send(Command::Undo),
            Action::Redo => self.mailbox.send(Command::Redo),
            Action::SetRule(rule) => self.change_focused(|pane| Change::Rule { pane, rule }),
            Action::SetPreset(rule) => self.change_focused(|pane| Change::Preset { pane, rule }),
            Action::SetEdges(edges) => self.change_focused(|pane| Change::Edges { pane, edges }),
            Action::PasteWithRule(rule, cells) => {
                self.apply(Action::SetRule(rule));
                self.edit(EditAction::BeginPaste(cells));
            }
            Action::SetDensity(density) => {
                state.soup.density = density;
                self.apply(Action::NewSoup);
            }
            Action::SetSeed(seed) => {
                state.soup.seed = seed;
                self.apply(Action::NewSoup);
            }
            Action::RandomiseSeed => {
                // The seed is short enough to read aloud, or to type after `--seed`.
                state.soup.seed = fastrand::u64(..1_000_000_000);
                self.apply(Action::NewSoup);
            }
            Action::NewSoup => {
                let (soup, sharing) = (state.soup, state.sharing);
                self.change_focused(|pane| Change::Soup { pane, soup, sharing });
            }
            Action::Edit(action) => self.edit(action),
            Action::Census(action) => self.apply_to_census(action),
            Action::Focus(focus) if focus == state.focus => {}
            Action::Focus(focus) => {
                (state.focus, state.pending_rule) = (focus, None);
                state.clamp_pane_indices();
                self.sync_soup_controls();
            }
            Action::Enlarge(tile) => state.enlarged = tile,
            Action::ShowDifference(panes) => state.difference = panes.filter(|[a, b]| a != b),
            Action::AddPane(rule, density) => {
                self.change_focused(|pane| Change::AddPane { like: pane, rule, density })
            }
            Action::Rules(action) => {
                if let Err(error) = self.apply_to_rules(action) {
                    self.fail_dialog(error);
                }
            }
            Action::ShareSoup(sharing) => state.sharing = sharing,
            Action::ChooseFile(task) => self.files.choose(task),
            Action::UseFile(FileTask::Open | FileTask::OpenRule, path)
                if let Some(name) = RuleName::of_file(&path) =>
            {
                self.apply(Action::FindRule(name))
            }
            Action::UseFile(FileTask::OpenRule, path) => self.notify_error(format_args!(
                "{} is not a rule table: its name must end in .rule, .table or .tree",
                short_name(&path)
            )),
            Action::FindRule(name) => {
                let file = state.shown().and_then(|shown| shown.origin.file.as_ref());
                self.files.find_rule(name, file.map(|file| file.document.clone()))
            }
            Action::UseFile(FileTask::Open | FileTask::OpenFolder, path) => {
                state.browser.current = Some(path.clone());
                self.files.read(path);
            }
            Action::Browse if state.browser.folder.is_none() => {
                self.files.choose(FileTask::OpenFolder)
            }
            Action::Browse => self.apply(Action::SetDialog(Some(Dialog::Browser))),
            Action::SearchFolder(query) => state.browser.search(query),
            Action::ChooseSubfolder(path) => state.browser.choose_subfolder(path),
            Action::OpenClipboard => self.clipboard_request = Some(ClipboardRequest::Wanted),
            Action::OpenText(text) if text.trim().is_empty() => {
                self.notify("there is no text on the clipboard")
            }
            Action::OpenText(text) => self.files.read_text(text),
            Action::InvertImage => self.invert_image(),
            Action::UseFile(FileTask::LocateTable, path) => self.locate_table(&path),
            Action::OpenNeighbour(onward) => self.open_neighbour(onward),
            Action::UseFile(FileTask::Save, path) => self.save(path),
            Action::UseFile(FileTask::SaveSelection, path) => self.save_selection(path),
            Action::UseFile(FileTask::ExportCensus, path) => self.export_census(&path),
            Action::UseFile(FileTask::SaveObject, path) => self.save_object(&path),
            Action::UseFile(FileTask::SaveChart(chart, _), path) => self.save_chart(chart, &path),
            Action::UseFile(FileTask::Record(_), path) => {
                self.mailbox.send(Command::Job(Task::Record(state.recording_plan(path))))
            }
            Action::SetRecording(settings) => {
                if settings.container != state.recording.container {
                    state.recording_error =
                        settings.container.check_available().err().map(|error| error.to_string());
                }
                state.recording = settings;
            }
            Action::CopyAsCommand => self.copy_as_command(),
            Action::CopyText(text) => {
                let is_short = truncated(&text) == text && !text.contains('\n');
                self.notify(format_args!(
                    "copied {}",
                    if is_short { &text } else { "to the clipboard" }
                ));
                self.copied = Some(text);
            }
            Action::Move(CameraMove::Fit)
                if state.shown().is_some_and(ShownWorlds::is_on_plane) =>
            {
                self.apply(Action::FindLife)
            }
            Action::KeepLifeInView(keeps) => {
                (state.keeps_life_in_view, state.census.is_following) = (keeps, false)
            }
            Action::Move(movement) => self.move_camera(movement),
            Action::FindLife => self.send_to_focused(|pane| Command::FindLife { pane }),
            Action::SetPalette(palette) => state.preferences.set_palette(palette),
            Action::SetDisplayOptions(look) => state.preferences.set_display_options(look),
            Action::ToggleTab(tab) => {
                state.preferences.tab = Some(tab).filter(|&tab| state.preferences.tab != Some(tab))
            }
            Action::ShowRuleEditor(shows) => state.preferences.show_rule_editor(shows),
            Action::ShowScenes => self.show_scenes(),
            Action::OpenScene(scene) => self.open_scene(scene),
            Action::ToggleFullScreen => state.is_full_screen ^= true,
            Action::SetDialog(dialog) => {
                if matches!(dialog, Some(Dialog::Record)) {
                    state.recording.title.clear();
                }
                if dialog.as_ref().is_some_and(Dialog::shows_notices) {
                    state.notice.take_if(|notice| notice.severity != Severity::Error);
                }
                (state.dialog, self.measuring) = (dialog, None);
                state.gallery.entries.clear();
                state.scene_previews.clear();
                state.atlas.close();
                self.apply(Action::CancelBenchmark);
            }
            Action::DismissNotice => state.notice = None,
            // Destroying the device triggers the same recovery as a real device loss.
            Action::RestartGraphics => {
                if let Ok(engines) = &self.engines {
                    engines.gpu.mark_lost(GpuError::Restarted);
                    engines.gpu.device.destroy();
                }
            }
            Action::Close => {
                self.apply(Action::SetDialog(Some(Dialog::Closing)));
                self.poll();
            }
            Action::CloseAnyway => {
                state.is_closing = true;
                self.discard_recovery_files();
            }
            Action::SaveDrawing => {
                self.mailbox.send(Command::ReturnToDrawing);
                self.files.choose(FileTask::Save);
            }
            Action::OpenRecovered(path) => self.open_abandoned_drawing(&path),
            Action::DiscardRecovered(path) => self.discard_abandoned_drawing(&path),
            Action::Hide => state.is_hiding = true,
        }
        self.state.clamp_pane_indices();
    }

    fn send_to_focused(&self, command: impl FnOnce(PaneId) -> Command) {
        if let Some(pane) = self.state.focused() {
            self.mailbox.send(command(pane.id));
        }
    }

    /// Sends a change for the focused pane, or loads the default soup if no world is open.
    fn change_focused(&mut self, change: impl FnOnce(PaneId) -> Change) {
        let change = self.state.focused().map(|pane| change(pane.id));
        self.change(change.unwrap_or(Change::Load(WorldSetup::default())));
    }

    fn change(&mut self, change: Change) {
        let state = &mut self.state;
        state.notice = None;
        match &change {
            Change::Load(setup) => {
                (state.is_loading, self.resumes_after_dialog) = (true, false);
                if let Some(file) = &setup.file {
                    let edges = setup.panes[0].edges_for(Some(&file.document));
                    let warnings: Vec<&str> = file.document.warnings_with(edges).take(3).collect();
                    state.notice = (!warnings.is_empty())
                        .then(|| Notice::new(Severity::Info, warnings.join("; ")));
                    if let FileSource::Path(path) = &file.source {
                        state.preferences.add_recent_file(path);
                    }
                }
            }
            &(Change::Rule { rule, .. } | Change::Preset { rule, .. }) => {
                state.pending_rule = Some(rule)
            }
            &Change::Duplicate { pane, flipped: Some(_) } => self.pending_duplicate_of = Some(pane),
            _ => {}
        }
        let is_load = matches!(change, Change::Load(_));
        self.mailbox.send(Command::Change(change));
        // A file may be dropped on the Scenes dialog.
        if is_load && matches!(self.state.dialog, Some(Dialog::Scenes)) {
            self.apply(Action::SetDialog(None));
        }
        if let Some(generation) = self.first_generation.take_if(|_| is_load) {
            self.apply(Action::GoToGeneration(generation));
        }
    }

    fn edit(&mut self, action: EditAction) {
        if let EditAction::Press { pane, .. } | EditAction::Tap { pane, .. } = action {
            self.apply(Action::Focus(pane));
        }
        // The camera must not move by itself while the user is editing.
        self.state.keeps_life_in_view &=
            !matches!(action, EditAction::Press { .. } | EditAction::BeginPaste(_));
        let Some((pane, spec, extent)) =
            self.state.focused().map(|pane| (pane.id, pane.spec, pane.extent()))
        else {
            return;
        };
        if let EditAction::PasteText(text) = action {
            return self.files.paste(text, spec.rule);
        }
        let subject = EditTarget { pane, spec, extent, density: self.state.fill_density() };
        match self.state.editing.apply(action, subject) {
            Some(Command::Change(change)) => self.change(change),
            Some(command) => self.mailbox.send(command),
            None => {}
        }
    }

    fn move_camera(&mut self, movement: CameraMove) {
        let Some(camera) = &mut self.state.camera else { return };
        (self.flight, self.state.keeps_life_in_view) = (None, false);
        self.state.census.is_following &= matches!(movement, CameraMove::Zoom { .. });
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
            self.state.editing.shift_anchor(jump);
        }
    }
}
