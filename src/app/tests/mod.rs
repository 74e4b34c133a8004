//! Tests that operate the panels by their labels, with real simulations.

mod browsing;
mod census;
mod charts;
mod comparing;
mod data_safety;
mod drawings;
mod editing;
mod first_minute;
mod plane;
mod rules;
mod running;
mod scenes;
mod soak;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::controller::{Change, Severity, ShownPane, ShownWorlds, Speed};
use super::engines::Engines;
use super::explorer::Explorer;
use super::model::action::{Action, RulesAction};
use super::model::editing::{EditAction, Tool};
use super::model::preferences::{PreferencesStore, Tab};
use super::model::state::{ChartFile, ChartKind, Dialog, FileTask, State};
use super::{EngineKind, EngineSetting, Launch};
use crate::device::{Gpu, Urgency};
use crate::engine::Backend;
use crate::format::Format;
use crate::rule::Rule;
use crate::sim::{Comparison, Keyframes, NoObserver, Simulation, World, WorldOptions};
use crate::testing::{gpu, open_gpu, rule};
use crate::world::{Cell, Clip, Density, Edges, Offset, Size, Spec};

/// Discards textures. The harness's default renderer keeps every one, which uses ever more memory.
struct NullRenderer;

impl egui_kittest::TestRenderer for NullRenderer {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        delta.set.clear();
        delta.free.clear();
    }
}

/// The data that a `.world` file stores, for comparing worlds.
#[derive(PartialEq)]
struct WorldContents {
    spec: Spec,
    corner: Offset,
    generation: u64,
    cells: Clip,
}

impl WorldContents {
    fn of(world: &mut Simulation) -> Self {
        // The plane's extent depends on its history, so only the bounding box is compared.
        let area = match world.spec().is_on_plane() {
            true => world.live_bounds().unwrap().unwrap_or(Size::square(1).region().into()),
            false => world.extent(),
        };
        let cells = world.clip(area).unwrap();
        Self {
            spec: Spec { size: area.size, ..world.spec() },
            corner: area.corner,
            generation: world.generation(),
            cells,
        }
    }

    fn of_file(path: &Path) -> Self {
        let start = World::from_document(
            &crate::format::Tables::default().open(path, None).unwrap(),
            WorldOptions::default(),
        );
        Self::of(&mut Simulation::with_backend(&Backend::Reference, &start.unwrap()).unwrap())
    }
}

fn write_soup(path: &Path, rule: Rule, seed: u64) {
    let size = Some(Size::square(128));
    let start = World::soup_with(WorldOptions {
        size,
        rule: Some(rule),
        seed: Some(seed),
        ..Default::default()
    });
    let mut world = Simulation::with_backend(&Backend::Reference, &start).unwrap();
    // The file is overwritten in place, as another program might do.
    let mut file = std::fs::File::create(path).unwrap();
    Format::Snapshot.write(&mut world.reader(&mut NoObserver), &mut file).unwrap();
}

fn open(window: &mut TestWindow, path: &Path) {
    window.apply(Action::UseFile(FileTask::Open, path.to_owned()));
    window.wait_for_worlds("it is open", |shown| {
        shown.origin.file.as_ref().is_some_and(|file| path.ends_with(&file.name))
    });
    window.wait_until_idle();
}

fn launch_of(options: WorldOptions) -> Launch {
    Launch {
        tables: Default::default(),
        file: None,
        panes: vec![options],
        generation: None,
        view: None,
        engine: EngineSetting::Fixed(EngineKind::Gpu),
        adapter: None,
        preferences: None,
    }
}

const SAVE_PLOTS: FileTask = FileTask::SaveChart(ChartKind::Plots, ChartFile::Csv);

/// A wait that takes longer than this fails, so that a broken test does not hang.
const TIMEOUT: Duration = Duration::from_secs(120);
/// Stands in for vsync while an animation requests frames continuously.
const MIN_ANIMATION_INTERVAL: Duration = Duration::from_millis(16);

/// The application in a headless egui harness.
struct TestWindow {
    harness: Harness<'static, Explorer>,
    /// Holds one message whenever the application has requested a frame.
    wake_ups: mpsc::Receiver<()>,
}

impl TestWindow {
    fn on(gpu: Arc<Gpu>, side: u32, preferences: Option<PathBuf>) -> Self {
        Self::with(Engines::new(gpu), side, preferences)
    }

    fn with(engines: Engines, side: u32, preferences: Option<PathBuf>) -> Self {
        let options = WorldOptions { size: Some(Size::square(side)), ..Default::default() };
        let mut window = Self::launched(engines, launch_of(options), preferences);
        window.wait_for_worlds("it runs by itself", |shown| shown.generation > 0);
        window.click("Pause");
        window.wait_for_text("paused");
        window
    }

    fn launched(engines: Engines, launch: Launch, preferences: Option<PathBuf>) -> Self {
        let launch = Launch { preferences: preferences.clone(), ..launch };
        let (sender, wake_ups) = mpsc::sync_channel(1);
        let wake = Arc::new(move || _ = sender.try_send(()));
        let explorer =
            Explorer::new(engines, launch, PreferencesStore::open(preferences), wake).unwrap();
        let frame = |ui: &mut egui::Ui, explorer: &mut Explorer| {
            explorer.frame(ui);
            explorer.frame_drawn(Duration::ZERO);
        };
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.05)
            .renderer(NullRenderer)
            .with_context_setup(super::ui::set_up)
            .build_ui_state(frame, explorer);
        Self { harness, wake_ups }
    }

    /// A soup on the GPU engine that has run briefly and is paused.
    fn new(side: u32) -> Self {
        Self::on(gpu(), side, None)
    }

    /// A soup that is paused at generation 0, which is quicker to set up than [`Self::new`].
    fn unstarted(engine: EngineKind, side: u32) -> Self {
        let options = WorldOptions { size: Some(Size::square(side)), ..Default::default() };
        let engine = EngineSetting::Fixed(engine);
        let launch = Launch { generation: Some(0), engine, ..launch_of(options) };
        let mut window = Self::launched(Engines::new(gpu()), launch, None);
        window.wait_until_idle();
        window
    }

    /// An empty world, zoomed in.
    fn blank(side: u32) -> Self {
        let mut window = Self::unstarted(EngineKind::Gpu, side);
        window.click("Empty world");
        window.wait_for_text("The world is empty");
        window
    }

    fn state(&self) -> &State {
        &self.harness.state().state
    }

    /// Replays each pane's edit log from the start on the reference engine.
    fn replayed(&self) -> Vec<WorldContents> {
        let ShownWorlds { scenario, generation, .. } = self.shown();
        let mut replay =
            Comparison::resume(&Backend::Reference, &scenario, Keyframes::default()).unwrap();
        replay.go_to(generation, &mut NoObserver).unwrap();
        replay.panes_mut().iter_mut().map(|pane| WorldContents::of(&mut pane.simulation)).collect()
    }

    /// Reads each pane's actual contents by saving it. This pauses, and moves the focus.
    fn contents(&mut self) -> Vec<WorldContents> {
        let folder = tempfile::tempdir().unwrap();
        self.apply(Action::Stop);
        self.wait_until_idle();
        let count = self.shown().panes.len();
        let save = |pane| {
            let path = folder.path().join(format!("{pane}.world"));
            self.apply(Action::Focus(pane));
            self.apply(Action::UseFile(FileTask::Save, path.clone()));
            self.wait_until_idle();
            WorldContents::of_file(&path)
        };
        (0..count).map(save).collect()
    }

    /// Recovers from a fault in the same way as the event loop.
    fn recover_on(&mut self, gpu: Arc<Gpu>) {
        let explorer = self.harness.state_mut();
        let fault = explorer.fault().unwrap();
        explorer.release_device(&fault);
        explorer.recover(gpu, &fault);
    }

    /// The first pane.
    fn pane(&self) -> ShownPane {
        self.shown().panes.remove(0)
    }

    /// Waits until every command has finished and its result is displayed.
    #[track_caller]
    fn wait_until_idle(&mut self) {
        self.wait("the controller is idle", |harness| {
            let state = &harness.state().state;
            let has_current_overview = |shown: &ShownWorlds| {
                shown.panes.iter().all(|pane| {
                    pane.pictures
                        .overview
                        .as_ref()
                        .is_some_and(|it| it.generation == shown.generation)
                })
            };
            state.status.is_up_to_date && state.shown().is_some_and(has_current_overview)
        });
    }

    #[track_caller]
    fn wait_for_populations(&mut self, expected: &[u64]) {
        self.wait_until_idle();
        self.wait_for_worlds(&format!("the populations are {expected:?}"), |shown| {
            shown.panes.iter().map(|pane| pane.population).eq(expected.iter().copied())
        });
    }

    /// The window position of a cell, when there is only one pane.
    fn position_of(&self, x: i64, y: i64) -> egui::Pos2 {
        // The harness keeps a margin of 8 points, and the two bars under the world take 72.
        const RIGHT: f32 = 1280.0 - 8.0;
        const BOTTOM: f32 = 720.0 - 8.0 - 72.0;
        let camera = self.state().camera.unwrap();
        let pixel = camera.pixel_at_centre_of(crate::world::Area {
            corner: Offset { x, y },
            size: Size::square(1),
        });
        let (width, height) = (camera.viewport().width as f32, camera.viewport().height as f32);
        egui::pos2(RIGHT - width + pixel.x as f32, BOTTOM - height + pixel.y as f32)
    }

    /// Drags the pointer through `cells`, pressing on the first and releasing on the last.
    fn drag_through(&mut self, cells: &[[i64; 2]]) {
        let path: Vec<_> = cells.iter().map(|&[x, y]| self.position_of(x, y)).collect();
        let button = |pos, pressed| egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = path.iter().map(|&position| egui::Event::PointerMoved(position));
        let events = moves.clone().take(1).chain([button(path[0], true)]).chain(moves.skip(1));

        self.harness.hover_at(path[0]);
        self.harness.step();
        for event in events.chain([button(path[path.len() - 1], false)]) {
            self.harness.event(event);
            self.harness.step();
        }
        self.wait_until_idle();
    }

    /// Draws frames until one copies text to the clipboard, and returns that text.
    #[track_caller]
    fn clipboard(&mut self) -> String {
        self.draw_until("text is copied", |harness| {
            match &harness.output().platform_output.commands[..] {
                [egui::OutputCommand::CopyText(text)] => Some(text.clone()),
                _ => None,
            }
        })
    }

    fn with_file(path: &str) -> Self {
        let mut window = Self::unstarted(EngineKind::Gpu, 128);
        window.apply(Action::UseFile(
            FileTask::Open,
            [env!("CARGO_MANIFEST_DIR"), path].iter().collect(),
        ));
        window
    }

    fn apply(&mut self, action: Action) {
        self.harness.state_mut().apply(action);
    }

    #[track_caller]
    fn go_to(&mut self, generation: u64) {
        self.apply(Action::GoToGeneration(generation));
        self.wait_until_idle();
    }

    fn shown(&self) -> ShownWorlds {
        self.harness.state().state.shown().unwrap().clone()
    }

    /// Draws frames until `check` returns a value. Between frames it blocks, as the real event loop
    /// does, until the application wakes it or egui requests a repaint.
    #[track_caller]
    fn draw_until<T>(
        &mut self,
        what: &str,
        mut check: impl FnMut(&Harness<'_, Explorer>) -> Option<T>,
    ) -> T {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            self.harness.step();
            if let Some(value) = check(&self.harness) {
                return value;
            }
            let delay =
                self.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
            let remaining = deadline.saturating_duration_since(Instant::now());
            self.wake_ups.recv_timeout(delay.max(MIN_ANIMATION_INTERVAL).min(remaining)).ok();
            let State { status, notice, .. } = self.state();
            assert!(
                Instant::now() < deadline,
                "timed out waiting until {what}: {:?} {notice:?}",
                status.verdict
            );
        }
    }

    /// Waits until `condition` holds, and then draws two more frames for the layout to settle.
    #[track_caller]
    fn wait(&mut self, what: &str, mut condition: impl FnMut(&Harness<'_, Explorer>) -> bool) {
        self.draw_until(what, |harness| condition(harness).then_some(()));
        self.harness.run_steps(2);
    }

    #[track_caller]
    fn wait_for_worlds(&mut self, what: &str, mut condition: impl FnMut(&ShownWorlds) -> bool) {
        self.wait(what, |harness| harness.state().state.shown().is_some_and(&mut condition));
    }

    #[track_caller]
    fn wait_for_text(&mut self, text: &str) {
        self.wait(text, |harness| harness.query_all_by_label_contains(text).next().is_some());
    }

    /// Opens tabs and menus until the control with `label` is visible.
    #[track_caller]
    fn reveal(&mut self, label: &str) {
        let is_visible = |window: &Self| window.harness.query_all_by_label(label).next().is_some();
        for tab in [Tab::Explore, Tab::Compare, Tab::Benchmark] {
            if !is_visible(self) && self.state().preferences.tab != Some(tab) {
                self.apply(Action::ToggleTab(tab));
                self.harness.run_steps(3);
            }
        }
        for menu in ["Edit", "File", "View"] {
            if !is_visible(self) {
                self.harness.get_by_label(menu).click_accesskit();
                self.harness.run_steps(4);
            }
        }
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.reveal(label);
        self.harness.get_by_label(label).click();
        self.harness.run_steps(2);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.reveal(label);
        self.harness.get_by_role_and_label(Role::TextInput, label).focus();
        self.harness.step();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.get_by_role_and_label(Role::TextInput, label).type_text(text);
        self.harness.run_steps(2);
        self.press(Key::Enter);
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run_steps(3);
    }

    fn pick_preset(&mut self, title: &str) {
        self.pick_from("Preset", title);
    }

    fn pick_from(&mut self, list: &str, title: &str) {
        self.reveal(list);
        self.harness.get_by_role_and_label(Role::ComboBox, list).click_accesskit();
        self.pick(title);
    }

    /// Clicks an item of a list that has just been opened.
    fn pick(&mut self, title: &str) {
        self.harness.run_steps(4);
        self.harness
            .get_all_by_role_and_label(Role::Button, title)
            .last()
            .unwrap()
            .click_accesskit();
        self.harness.run_steps(2);
        self.harness.ctx.memory_mut(|memory| memory.stop_text_input());
    }

    fn expand(&mut self, title: &str) {
        self.click(title);
        self.harness.run_steps(8);
    }
}
