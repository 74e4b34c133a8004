//! Applies seeded random actions and faults, and compares the worlds with a replay on the reference
//! engine.

use fastrand::Rng;

use super::*;
use crate::app::controller::{DisplayOptions, LoadedFile, ViewTile, WorldSetup};
use crate::app::model::gallery::RuleCollection;
use crate::app::model::navigation::CameraMove;
use crate::engine::{Cpu, SimdLevel};
use crate::library::PATTERNS;
use crate::sim::{Brush, PasteMode};
use crate::world::Turn;

/// The list is short, because each rule needs its own kernel and compiling dominates the time.
const RULES: [&str; 9] = [
    "life",
    "highlife",
    "B2-a/S12",
    "345/2/4",
    "seats",
    "seats-visible",
    "R2,C0,S6-9,B7-8",
    "wireworld",
    "LifeHistory",
];
const EDGES: [&str; 8] =
    ["torus", "torus", "bounded", "plane", "klein", "cross-surface", "torus:y+3", "tube:x"];
/// A size that spans several tiles on each axis on both engines, so that some tiles can sleep.
const SPARSE_WORLD_SIZE: Size = Size::new(300, 140);
/// The number of actions between comparisons with the reference.
const ACTIONS_PER_ROUND: usize = 60;

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn edit(random: &mut Rng, pane: usize) -> Vec<EditAction> {
    let mut place = || Offset { x: random.i64(-20..90), y: random.i64(-20..60) };
    let (from, to) = (place(), place());
    let brush = pick(
        random,
        &[Brush::ALIVE, Brush::ALIVE, Brush::State(3), Brush::Dead, Brush::EmptySeat, Brush::Floor],
    );
    let drag = |tool| {
        vec![
            EditAction::SetTool(tool),
            EditAction::Press { pane, position: from },
            EditAction::DragTo(to),
            EditAction::Release,
        ]
    };
    let on_selection = [
        EditAction::Copy,
        EditAction::Cut,
        EditAction::Clear,
        EditAction::FillAtRandom { seed: random.u64(..) },
        EditAction::ClearOutside,
        EditAction::Advance,
        EditAction::Shrink,
        EditAction::MoveSelection(to - from),
        EditAction::Turn(pick(random, &[Turn::Clockwise, Turn::FlipTopBottom])),
    ];
    match random.u32(..8) {
        0..3 => drag(Tool::Draw(brush)),
        3..6 => [drag(Tool::Select), vec![pick(random, &on_selection)]].concat(),
        6 => drag(Tool::FlipOneCell),
        _ => {
            let clip = PATTERNS[random.usize(..PATTERNS.len())].clip();
            vec![
                EditAction::SetPasteMode(pick(
                    random,
                    &[PasteMode::Or, PasteMode::Copy, PasteMode::Xor],
                )),
                EditAction::BeginPaste(clip.into()),
                EditAction::Place { at: from, keeps_pending: false },
            ]
        }
    }
}

fn actions(random: &mut Rng, shown: &ShownWorlds) -> Vec<Action> {
    // The range includes one index that is out of bounds.
    let [pane, other] = [(); 2].map(|()| random.usize(..=shown.panes.len()));
    let id = shown.panes[pane % shown.panes.len()].id;
    let rule = rule(pick(random, &RULES));
    let [history, reduce_flashing, neighbour_count, tints_awake, plots] =
        [(); 5].map(|()| random.bool());
    vec![match random.u32(..40) {
        0..7 => return edit(random, pane).into_iter().map(Action::Edit).collect(),
        7..10 => Action::Step,
        10..12 => Action::ToggleRun,
        12 => Action::StepBack,
        13..16 => Action::GoToGeneration(random.u64(..shown.timeline.furthest.min(200) + 20)),
        16..19 => Action::Undo,
        19 => Action::Redo,
        20..22 => Action::SetRule(rule),
        22 => Action::SetPreset(rule),
        23 => Action::SetEdges(pick(random, &EDGES).parse().unwrap()),
        24 => Action::Change(Change::Size(pick(
            random,
            &[Size::new(70, 40), Size::new(33, 7), Size::new(150, 50), SPARSE_WORLD_SIZE],
        ))),
        25 => Action::SetEngine(EngineSetting::Fixed(pick(
            random,
            &[EngineKind::Gpu, EngineKind::Cpu],
        ))),
        26 => Action::AddPane(rule, None),
        27 => Action::Change(Change::Duplicate { pane: id, flipped: None }),
        28..31 => Action::Change(Change::Remove { pane: id }),
        31 => Action::Focus(pane),
        32 => Action::ShowDifference(Some([pane, other])),
        33 => Action::Enlarge(random.bool().then_some(ViewTile::Pane(pane))),
        34 => Action::SetDisplayOptions(DisplayOptions {
            history,
            reduce_flashing,
            neighbour_count,
            tints_awake,
            plots,
        }),
        35 => Action::Change(pick(random, &[Change::Reset, Change::Blank])),
        36 => Action::SetSeed(random.u64(..9)),
        37 => return vec![pick(random, &[Action::RunUntilStable, Action::Check]), Action::Stop],
        38 => Action::Move(CameraMove::Zoom { factor: pick(random, &[0.3, 3.0]), about: None }),
        _ => {
            return vec![
                pick(
                    random,
                    &[
                        Action::Rules(RulesAction::ShowGallery(RuleCollection::OneToggleAway)),
                        Action::SetDialog(Some(Dialog::Library)),
                    ],
                ),
                Action::SetDialog(None),
            ];
        }
    }]
}

/// Engines that skip sleeping tiles in a world of any size.
fn open_engines() -> Engines {
    let gpu = open_gpu(Urgency::Interactive);
    gpu.test_hooks().min_skipping_cells = Some(0);
    Engines::with(gpu, Cpu::new(SimdLevel::best(), None, Urgency::Interactive).with_tiny_limits())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum InjectedFault {
    FailedAllocation,
    FailedWrite,
    /// A file is opened, truncated, and opened again.
    FailedRead,
    /// The device drops a command buffer, so a read-back returns no valid data.
    DroppedWork,
    LostDevice,
}

impl InjectedFault {
    /// The faults that do not restart the controller, so that any leak accumulates.
    const SURVIVABLE: [Self; 3] = [Self::FailedAllocation, Self::FailedWrite, Self::FailedRead];
    const ALL: [Self; 5] = [
        Self::LostDevice,
        Self::FailedAllocation,
        Self::DroppedWork,
        Self::FailedWrite,
        Self::FailedRead,
    ];
}

struct Soak {
    window: TestWindow,
    gpu: Arc<Gpu>,
    random: Rng,
    /// The number of passes that skipped sleeping tiles, on devices that have since been lost.
    skipping_passes: usize,
}

impl Soak {
    fn new() -> Self {
        let engines = open_engines();
        let gpu = engines.gpu.clone();
        Self {
            window: TestWindow::with(engines, 64, None),
            gpu,
            random: Rng::with_seed(8),
            skipping_passes: 0,
        }
    }

    fn act(&mut self) {
        for action in actions(&mut self.random, &self.window.shown()) {
            self.window.apply(action);
            self.window.harness.step();
        }
    }

    /// Runs one round of random actions for each fault, and injects the fault at its end.
    fn run(&mut self, faults: impl IntoIterator<Item = InjectedFault>) {
        for fault in faults {
            self.load_sparse_world();
            for _ in 0..ACTIONS_PER_ROUND {
                self.act();
                // Most actions are queued without waiting, as with a fast user.
                if self.random.u32(..4) == 0 {
                    self.window.wait_until_idle();
                }
            }
            self.close_during(fault);
            assert!(self.window.contents() == self.window.replayed(), "after {fault:?}");
        }
    }

    /// Loads a single pattern in an empty world, so that the tiles around it sleep.
    fn load_sparse_world(&mut self) {
        let clip = PATTERNS[self.random.usize(..PATTERNS.len())].clip().into();
        let panes = vec![WorldOptions { size: Some(SPARSE_WORLD_SIZE), ..WorldOptions::default() }];
        self.window.apply(Action::Change(Change::Load(WorldSetup {
            file: Some(LoadedFile::blank()),
            panes,
        })));
        self.window.apply(Action::SetEngine(EngineSetting::Fixed(pick(
            &mut self.random,
            &[EngineKind::Gpu, EngineKind::Cpu],
        ))));
        self.window.wait_until_idle();
        self.window.apply(Action::Edit(EditAction::BeginPaste(clip)));
        self.window.apply(Action::Edit(EditAction::Place {
            at: Offset { x: 40, y: 30 },
            keeps_pending: false,
        }));
        self.window.apply(Action::GoToGeneration(100));
        self.window.wait_until_idle();
    }

    /// Requests an edit, a save and a close, and injects `fault` at a random point among them. The
    /// window must either close with the edit in the file, or stay open and display an error.
    fn close_during(&mut self, fault: InjectedFault) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(if fault == InjectedFault::FailedWrite {
            "gone/a.world"
        } else {
            "a.world"
        });
        let before = self.window.contents();
        if fault == InjectedFault::FailedRead {
            self.open_and_corrupt(&folder.path().join("truncated.world"));
        }
        let goal = self.window.shown().generation + 40;
        let requested = [
            Action::Focus(0),
            Action::Edit(EditAction::SelectAll),
            Action::Edit(EditAction::FillAtRandom { seed: self.random.u64(..) }),
            Action::GoToGeneration(goal),
            Action::UseFile(FileTask::Save, path.clone()),
            Action::Close,
        ];
        let fault_index = self.random.usize(..requested.len());
        for (index, action) in requested.into_iter().enumerate() {
            match fault {
                InjectedFault::FailedAllocation if index == fault_index => {
                    self.gpu.test_hooks().allocations_left = Some(self.random.u32(..4))
                }
                InjectedFault::DroppedWork if index == fault_index => {
                    self.gpu.test_hooks().lost_command_buffer = Some(0)
                }
                InjectedFault::LostDevice if index == fault_index => self.gpu.device.destroy(),
                _ => {}
            }
            self.window.apply(action);
        }
        self.wait_through_faults(|explorer| !explorer.is_waiting_to_close());
        self.gpu.test_hooks().allocations_left = None;
        self.gpu.test_hooks().lost_command_buffer = None;
        let state = &mut self.window.harness.state_mut().state;
        let notice = state.notice.clone();
        // The window stays open to ask about the drawings of earlier rounds.
        let is_asking = state.dialog.take_if(|it| matches!(it, Dialog::UnsavedDrawing)).is_some();
        let has_closed = std::mem::take(&mut state.is_closing) || (is_asking && path.exists());
        self.window.apply(Action::Stop);
        self.wait_through_faults(|explorer| explorer.state.status.is_up_to_date);
        self.window.wait_until_idle();

        if has_closed {
            assert!(WorldContents::of_file(&path) == self.window.replayed()[0], "{fault:?}");
            assert_eq!(self.window.shown().generation, goal, "{fault:?}");
        } else {
            assert!(
                matches!(fault, InjectedFault::FailedWrite | InjectedFault::FailedAllocation),
                "{notice:?}"
            );
            assert_eq!(notice.map(|notice| notice.severity), Some(Severity::Error));
        }
        // Only a failed allocation may cause a change to be rejected.
        if fault != InjectedFault::FailedAllocation {
            assert_eq!(self.window.shown().generation, goal, "{fault:?}");
            // The run, the fill and any opened file are one step each.
            (0..2 + usize::from(fault == InjectedFault::FailedRead))
                .for_each(|_| self.window.apply(Action::Undo));
            self.window.wait_until_idle();
            assert!(self.window.contents() == before, "{fault:?}");
        }
    }

    fn open_and_corrupt(&mut self, path: &Path) {
        write_soup(path, Rule::LIFE, 1);
        open(&mut self.window, path);
        std::fs::File::options().write(true).open(path).unwrap().set_len(20).unwrap();
        self.window.apply(Action::UseFile(FileTask::Open, path.to_owned()));
        self.window.wait_for_text("Cannot open truncated.world");
    }

    fn wait_through_faults(&mut self, is_over: impl Fn(&Explorer) -> bool) {
        loop {
            self.window.wait("it is over", |harness| {
                harness.state().fault().is_some() || is_over(harness.state())
            });
            if self.window.harness.state().fault().is_none() {
                return;
            }
            self.skipping_passes += self.gpu.test_hooks().indirect_dispatches;
            self.gpu = open_engines().gpu;
            self.window.recover_on(self.gpu.clone());
        }
    }
}

fn mebibytes_in_use() -> u64 {
    let (mut system, own) = (sysinfo::System::new().unwrap(), sysinfo::get_current_pid().unwrap());
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
    system.process(own).unwrap().memory() >> 20
}

#[test]
fn three_hundred_random_actions_and_every_fault_lose_nothing() {
    let mut soak = Soak::new();
    soak.run(InjectedFault::ALL);
    assert!(
        soak.skipping_passes + soak.gpu.test_hooks().indirect_dispatches > 0,
        "no tile has slept"
    );
}

#[test]
#[ignore = "it takes minutes, and must have the process to itself; scripts/soak.sh runs it"]
fn ten_thousand_random_actions_match_the_reference_and_leak_no_memory() {
    let mut soak = Soak::new();
    let measure_memory = |thousands| {
        soak.run(
            InjectedFault::SURVIVABLE
                .into_iter()
                .cycle()
                .take(1000_usize.div_ceil(ACTIONS_PER_ROUND)),
        );
        let Soak { window, gpu, .. } = &mut soak;
        // The kernel cache has its own limit and a variable size, so it is cleared before
        // measuring.
        let with_kernels = mebibytes_in_use();
        // Panes also reference kernels, so the same world is opened for every measurement.
        let panes = vec![WorldOptions { size: Some(Size::square(64)), ..WorldOptions::default() }];
        window.apply(Action::Change(Change::Load(WorldSetup { file: None, panes })));
        window.apply(Action::SetEngine(EngineSetting::Fixed(EngineKind::Gpu)));
        window.wait_until_idle();
        gpu.clear_pipeline_cache();
        let without = mebibytes_in_use();
        println!(
            "after {thousands},000 actions: {with_kernels} MiB, or {without} MiB without kernels"
        );
        without
    };
    let memory: Vec<u64> = (1..=10).map(measure_memory).collect();
    let [before, after] = [&memory[..4], &memory[6..]].map(|part| *part.iter().max().unwrap());
    assert!(after < before + before / 10, "from {before} to {after} MiB");
}
