//! Seeded random actions, after which the worlds must be what the reference makes of their scripts.

use fastrand::Rng;

use super::*;
use crate::app::gallery::Shelf;
use crate::app::navigation::Movement;
use crate::app::state::Dialog;
use crate::app::worker::{Command, Look, Recipe, Tile};
use crate::library::PATTERNS;
use crate::sim::Brush;
use crate::world::Turn;

/// Each takes a kernel of its own, and compiling is what costs.
const RULES: [&str; 6] = ["life", "highlife", "B2-a/S12", "345/2/4", "seats", "seats-visible"];
/// Between comparisons with the reference.
const ROUND: usize = 100;

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn edit(random: &mut Rng, pane: usize) -> Vec<EditAction> {
    let mut place = || Offset { x: random.i64(-20..90), y: random.i64(-20..60) };
    let (from, to) = (place(), place());
    let brush =
        pick(random, &[Brush::Alive, Brush::Alive, Brush::Dead, Brush::EmptySeat, Brush::Floor]);
    let drag = |tool| {
        vec![
            EditAction::SetTool(tool),
            EditAction::Press { pane, place: from },
            EditAction::DragTo(to),
            EditAction::Release,
        ]
    };
    let on_selection = [
        EditAction::Copy,
        EditAction::Cut,
        EditAction::Clear,
        EditAction::FillAtRandom { seed: random.u64(..) },
        EditAction::Turn(pick(random, &[Turn::Clockwise, Turn::FlipTopBottom])),
    ];
    match random.u32(..8) {
        0..3 => drag(Tool::Draw(brush)),
        3..6 => [drag(Tool::Select), vec![pick(random, &on_selection)]].concat(),
        6 => drag(Tool::FlipOneCell),
        _ => {
            let clip = PATTERNS[random.usize(..PATTERNS.len())].clip();
            vec![
                EditAction::Hold(clip.into()),
                EditAction::Place { at: from, keeps_holding: false },
            ]
        }
    }
}

fn actions(random: &mut Rng, shown: &Shown) -> Vec<Action> {
    // Now and then a pane that is not there.
    let [pane, other] = [(); 2].map(|()| random.usize(..=shown.panes.len()));
    let rule = rule(pick(random, &RULES));
    let [trails, reduce_flashing, heat_map, tints_awake, plots] = [(); 5].map(|()| random.bool());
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
        23 => Action::SetEdges(pick(random, &[Edges::Torus, Edges::Bounded])),
        24 => Action::Change(Change::Size(pick(
            random,
            &[Size::new(70, 40), Size::new(33, 7), Size::new(150, 50)],
        ))),
        25 => Action::SetEngine(pick(random, &[EngineKind::Gpu, EngineKind::Cpu])),
        26 => Action::AddPane(rule, None),
        27 => Action::Change(Change::Duplicate { pane, flipped: None }),
        28..31 => Action::Change(Change::Remove { pane }),
        31 => Action::Focus(pane),
        32 => Action::ShowDifference(Some([pane, other])),
        33 => Action::Enlarge(random.bool().then_some(Tile::Pane(pane))),
        34 => Action::SetLook(Look { trails, reduce_flashing, heat_map, tints_awake, plots }),
        35 => Action::Change(pick(random, &[Change::Reset, Change::Blank])),
        36 => Action::SetSeed(random.u64(..9)),
        37 => return vec![pick(random, &[Action::RunUntilStable, Action::Check]), Action::Stop],
        38 => Action::Move(Movement::Zoom { factor: pick(random, &[0.3, 3.0]), about: None }),
        _ => {
            return vec![
                pick(
                    random,
                    &[
                        Action::ShowGallery(Shelf::OneToggleAway),
                        Action::Show(Some(Dialog::Library)),
                    ],
                ),
                Action::Show(None),
            ];
        }
    }]
}

/// Saves each pane, replays its script from the start on the reference, and goes on as after a fault.
fn assert_equals_the_reference(window: &mut Window) {
    let folder = tempfile::tempdir().unwrap();
    window.apply(Action::Stop);
    window.settle();
    let paths: Vec<_> = (0..window.shown().panes.len())
        .map(|pane| folder.path().join(format!("{pane}.world")))
        .collect();
    for (pane, path) in paths.iter().enumerate() {
        window.apply(Action::Focus(pane));
        window.apply(Action::UseFile(FileTask::Save, path.clone()));
    }
    window.settle();
    assert_eq!(window.0.state().fault(), None);

    let explorer = window.0.state_mut();
    let recoverable = explorer.worker.stop().unwrap();
    let mut reference = recoverable.replayed_on(&Backend::Reference);
    for (pane, path) in reference.panes_mut().iter_mut().zip(&paths) {
        let start = crate::sim::Start::from_document(
            &crate::format::open(path, None).unwrap(),
            WorldOptions::default(),
        );
        let mut saved = Simulation::new(&Backend::Reference, &start.unwrap()).unwrap();
        let describe = |world: &mut Simulation| {
            (
                world.spec(),
                world.generation(),
                world.clip(world.spec().size.region().into()).unwrap(),
            )
        };
        assert!(describe(&mut saved) == describe(&mut pane.simulation), "{:?}", saved.spec());
    }
    explorer.restart_worker(Command::Recover(recoverable.into()));
    window.settle();
}

fn soak(window: &mut Window, random: &mut Rng, rounds: usize) {
    for _ in 0..rounds {
        for _ in 0..ROUND {
            for action in actions(random, &window.shown()) {
                window.apply(action);
                window.0.step();
            }
            // Most actions pile up behind the last, as they do under a quick hand.
            if random.u32(..4) == 0 {
                window.settle();
            }
        }
        assert_equals_the_reference(window);
    }
}

fn mebibytes_in_use() -> u64 {
    let (mut system, own) = (sysinfo::System::new().unwrap(), sysinfo::get_current_pid().unwrap());
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
    system.process(own).unwrap().memory() >> 20
}

#[test]
fn three_hundred_random_actions_leave_the_worlds_exact() {
    soak(&mut Window::new(64), &mut Rng::with_seed(8), 3);
}

#[test]
#[ignore = "it takes minutes, and must have the process to itself; scripts/soak.sh runs it"]
fn ten_thousand_random_actions_leave_them_exact_in_the_same_memory() {
    let (mut window, mut random) = (Window::new(64), Rng::with_seed(8));
    let weigh = |thousands| {
        soak(&mut window, &mut random, 1000 / ROUND);
        // The store of kernels has a limit of its own, and its weight varies with what is in it.
        let with_kernels = mebibytes_in_use();
        // Panes hold on to kernels too, so the same world is open at every weighing.
        let panes = vec![WorldOptions { size: Some(Size::new(64, 64)), ..WorldOptions::default() }];
        window.apply(Action::Change(Change::Load(Recipe { file: None, panes })));
        window.apply(Action::SetEngine(EngineKind::Gpu));
        window.settle();
        gpu().forget_kernels();
        let without = mebibytes_in_use();
        println!(
            "after {thousands},000 actions: {with_kernels} MiB, or {without} MiB without kernels"
        );
        without
    };
    let memory: Vec<u64> = (1..=10).map(weigh).collect();
    let [before, after] = [&memory[..4], &memory[6..]].map(|part| *part.iter().max().unwrap());
    assert!(after < before + before / 10, "from {before} to {after} MiB");
}
