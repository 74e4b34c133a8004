//! Running, checking, saving, navigating and recovering a single world.

use super::*;

#[test]
fn the_puzzle_is_solved_and_checked_from_the_panel() {
    let mut window = TestWindow::with_file("inputs/seats-example.txt");
    window.wait_for_worlds("the layout is open", |shown| shown.panes[0].spec.rule == Rule::SEATS);
    window.click("Run until stable");
    window.wait_for_text("Still from generation 5 (period 1), with 37 occupied seats.");
    window.click("Check against CPU");
    window.wait_for_text("The CPU agrees on every cell, generations 0 to 5.");

    window.pick_preset("Seats, line of sight");
    window.click("Run until stable");
    window.wait_for_text("after a change in mid-run. Reset to solve from the start.");
    window.click("Reset");
    window.click("Run until stable");
    window.wait_for_text("Still from generation 6 (period 1), with 26 occupied seats.");
}

#[test]
fn one_click_answers_both_parts_of_the_puzzle_and_keeps_what_was_drawn() {
    let mut window = TestWindow::with_file("inputs/seats-example.txt");
    window.wait_for_text("Part 2: seats in sight");
    window.click("Solve both parts");
    window.wait_for_text("Part 1's answer is 37");
    window.wait_for_text("Part 2's answer is 26");
    window.click("Compare");
    window.click("Run until stable");
    window.wait_for_text(
        "Already still at generation 6, with 37 occupied seats. Reset to find when that began.",
    );

    window.click("Part 2: seats in sight");
    window.wait_for_populations(&[0]);
    assert_eq!((window.pane().spec.rule, window.shown().generation), (Rule::SEATS_VISIBLE, 0));
    let floor = crate::sim::Edit::Draw(crate::sim::Brush::Floor, vec![Offset::default()]);
    window.apply(Action::Change(Change::Edit(floor)));
    window.click("Solve both parts");
    window.wait_until_idle();
    window.apply(Action::GoToGeneration(1));
    window.wait_for_populations(&[70, 70]);
}

#[test]
fn a_bad_rule_is_explained_in_place_and_a_good_one_keeps_the_cells() {
    let mut window = TestWindow::new(128);
    let before = window.shown();
    window.type_into("Rule", "B9/S23");
    window.wait_for_text("the count 9 cannot occur");
    assert_eq!(window.pane().spec.rule, Rule::LIFE);

    window.type_into("Rule", "B/S012345678");
    window.click("Step");
    window.wait_for_worlds("it has stepped", |shown| shown.generation == before.generation + 1);
    assert_eq!(
        (window.pane().spec.rule, window.pane().population),
        (rule("B/S012345678"), before.panes[0].population)
    );
    assert!(window.harness.query_by_label_contains("cannot occur").is_none());
}

#[test]
fn switching_between_seat_and_life_presets_makes_a_new_soup() {
    let mut window = TestWindow::new(128);
    for (title, edges, density) in [
        ("Seats, adjacent", Edges::Bounded, Density::FOR_SEATS),
        ("HighLife", Edges::Torus, Density::FOR_LIFE),
    ] {
        window.pick_preset(title);
        window.wait_for_worlds(title, |shown| shown.panes[0].spec.edges == edges);
        let (ShownPane { spec, start, .. }, generation) =
            (window.pane(), window.shown().generation);
        assert_eq!(
            (spec.has_floor, start.as_soup().unwrap().density, generation),
            (spec.rule.is_seats(), density, 0)
        );
    }
}

#[test]
fn the_soup_follows_its_settings() {
    let mut window = TestWindow::new(128);
    window.type_into("Density", "100");
    window.wait_for_worlds("it is full", |shown| shown.panes[0].population == 128 * 128);
    window.type_into("Size", "33x7");
    window.wait_for_worlds("it is small", |shown| shown.panes[0].population == 33 * 7);
    window.pick_from("Edges", "Bounded");
    window.press(Key::Space);
    window.wait_for_worlds("only the corners live", |shown| shown.panes[0].population == 4);
    window.click("Random seed");
    window.wait_for_worlds("the seed is new", |shown| {
        shown.panes[0].start.as_soup().unwrap().seed != 42
    });
}

#[test]
fn a_world_that_cannot_fit_is_refused_and_the_present_one_survives() {
    let mut window = TestWindow::new(128);
    let before = window.shown();
    window.type_into("Size", "16000000");
    window.wait_for_text("the largest that fits");
    window.click("Step");
    window.wait_for_worlds("the old world steps", |shown| {
        shown.generation == before.generation + 1 && shown.panes[0].spec == before.panes[0].spec
    });
}

#[test]
fn a_long_job_shows_progress_and_can_be_cancelled() {
    let mut window = TestWindow::unstarted(EngineKind::Gpu, 2048);
    window.click("Run until stable");
    window.wait_for_text("Running until stable");
    window.click("Cancel");
    window.wait_for_text("Cancelled at generation");
}

#[test]
fn a_large_world_is_checked_by_sample_and_says_so() {
    let mut window = TestWindow::unstarted(EngineKind::Gpu, 10_240);
    window.click("Check against CPU");
    window.wait_for_text("A full check of this world would take too long");
    window.wait_for_text("agrees on a sample of");
    assert_eq!(window.shown().generation, 0, "a check leaves the world where it was");
}

#[test]
fn a_flashing_rule_is_shown_in_one_phase_unless_asked_otherwise() {
    let mut window = TestWindow::new(128);
    window.type_into("Rule", "B0/S");
    window.click("Reset");
    window.wait_for_worlds("it is reset", |shown| {
        shown.generation == 0 && shown.panes[0].pictures.detail.is_some()
    });
    for speed in [Speed::default(), Speed::UNLIMITED] {
        window.apply(Action::SetSpeed(speed));
        window.press(Key::Enter);
        let mut seen = std::collections::BTreeSet::new();
        window.wait_for_worlds("many pictures have been seen", |shown| {
            seen.extend(shown.panes[0].pictures.detail.iter().map(|picture| picture.generation));
            seen.len() > 8
        });
        assert!(seen.iter().all(|generation| generation % 2 == 0), "{seen:?}");
        window.press(Key::Enter);
        window.wait_for_text("paused");
    }

    window.click("Reduce flashing");
    window.apply(Action::SetSpeed(Speed::default()));
    window.press(Key::Enter);
    window.wait_for_worlds("an odd generation shows", |shown| {
        shown.panes[0].pictures.detail.as_ref().is_some_and(|picture| picture.generation % 2 == 1)
    });
}

#[test]
fn switching_engines_while_running_changes_no_cell() {
    let mut window = TestWindow::new(200);

    window.click("Run");
    for (label, engine) in
        [("CPU", EngineKind::Cpu), ("GPU", EngineKind::Gpu), ("CPU", EngineKind::Cpu)]
    {
        window.click(label);
        window.wait(label, |harness| harness.state().state.status.engine == engine);
        let switched = window.shown().generation;
        window.wait_for_worlds("it runs on", |shown| shown.generation > switched + 3);
    }
    assert!(window.contents() == window.replayed());
}

#[test]
fn the_benchmark_plots_as_it_goes_and_can_be_cancelled() {
    let mut window = TestWindow::new(128);

    window.click("Benchmark…");
    window.wait("results arrive", |harness| harness.state().state.benchmark.report.rows.len() >= 2);
    window.wait_for_text("size measured");
    let report = &window.state().benchmark.report;
    assert_eq!((report.engines(), report.rules()), (vec!["gpu", "cpu"], vec!["B3/S23"]));
    assert!(window.harness.query_by_label_contains("logic ceiling").is_none());
    window.expand("Details");
    window.wait_for_text("logic ceiling");
    window.click("Cancel");
    window.wait_for_text("Cancelled.");
}

#[test]
fn an_ambiguous_file_prompts_for_cells_or_seats() {
    let mut window = TestWindow::with_file("tests/data/cases/hash-and-dot.txt");
    window.wait_for_text("Life cells or seats?");
    window.click("Occupied seats and floor");
    window.wait_for_worlds("it is a layout", |shown| {
        shown.panes[0].spec.has_floor && shown.panes[0].population == 3
    });
}

#[test]
fn a_bad_file_is_named_and_changes_nothing() {
    let mut window = TestWindow::with_file("tests/data/cases/seats-typo.txt");
    window.wait_for_text("Cannot open seats-typo.txt: line 2, column 3");
    assert_eq!(window.pane().spec.size, Size::square(128));
}

#[test]
fn changes_and_saves_that_queue_up_take_effect_in_turn() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("kept.world")));
    let pane = window.pane().id;
    for change in [
        Change::Size(Size::new(70, 9)),
        Change::Preset { pane, rule: Rule::SEATS },
        Change::Edges { pane, edges: Edges::Torus },
    ] {
        window.apply(Action::Change(change));
    }
    let expected =
        Spec { rule: Rule::SEATS, size: Size::new(70, 9), edges: Edges::Torus, has_floor: true };
    window.wait_for_worlds("all three have happened", |shown| shown.panes[0].spec == expected);
    assert!(folder.path().join("kept.world").exists());
}

#[test]
fn a_saved_world_opens_again() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    let before = window.shown();
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("kept.world")));
    window.wait_for_text("Saved kept.world");
    window.apply(Action::UseFile(FileTask::Open, folder.path().join("kept.world")));
    window.wait_for_worlds("it is open", |shown| shown.origin.file.is_some());
    assert_eq!(
        (window.shown().generation, window.pane().population),
        (before.generation, before.panes[0].population)
    );
}

#[test]
fn keys_the_minimap_and_go_to_move_the_camera() {
    let mut window = TestWindow::unstarted(EngineKind::Gpu, 1024);
    let camera = |window: &TestWindow| window.harness.state().state.camera.unwrap();
    let start = camera(&window);
    window.press(Key::CloseBracket);
    window.press(Key::ArrowRight);
    assert_eq!(camera(&window).pixels_per_cell(), 2.0 * start.pixels_per_cell());
    assert!(camera(&window).centre().x > start.centre().x + 9.0);
    window.wait_for_text("Minimap");
    window.click("Minimap");
    assert_eq!(camera(&window).centre(), start.centre());

    window.press(Key::G);
    window.type_into("x,y from the top left", "1000, 7");
    window.harness.hover_at(window.position_of(1000, 7));
    window.wait_for_worlds("the cell is read", |shown| {
        shown.panes[0].probe.as_ref().is_some_and(|probe| probe.cell == Cell { x: 1000, y: 7 })
    });

    window.press(Key::F);
    assert_eq!(camera(&window).visible_blocks().count, Size::square(512));
    window.press(Key::F1);
    window.wait_for_text("Step one generation");
}

#[test]
fn the_world_is_restored_after_a_lost_device() {
    let lost_gpu = open_gpu(Urgency::Interactive);
    let mut window = TestWindow::on(lost_gpu.clone(), 128, None);
    window.apply(Action::Edit(EditAction::SelectAll));
    window.apply(Action::Edit(EditAction::FillAtRandom { seed: 1 }));
    window.click("Step");
    window.wait_until_idle();
    let before = window.shown();
    lost_gpu.device.destroy();
    window.click("Neighbour count");
    window.wait("the fault is noticed", |harness| harness.state().fault().is_some());

    // The first replacement device is also lost, and fails before the world is restored.
    window.recover_on(lost_gpu);
    window.recover_on(gpu());
    window.wait_until_idle();
    window.wait_for_text(&format!("was restored at generation {}", before.generation));
    window.wait_for_worlds("it is the same world", |shown| {
        (shown.generation, shown.panes[0].population)
            == (before.generation, before.panes[0].population)
    });
    window.click("Step");
    window.wait_for_worlds("it goes on", |shown| shown.generation == before.generation + 1);
    (0..2).for_each(|_| window.click("Undo"));
    window.wait_for_worlds("the fill is undone", |shown| shown.generation == before.generation - 1);
}

#[test]
fn settings_persist_and_a_damaged_file_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    let mut window = TestWindow::on(gpu(), 128, Some(path.clone()));
    window.expand("Rule editor");
    window.click("Plots");
    window.apply(Action::UseFile(
        FileTask::Open,
        [env!("CARGO_MANIFEST_DIR"), "inputs/acorn.rle"].iter().collect(),
    ));
    window.wait_for_worlds("it is open", |shown| shown.origin.file.is_some());
    window.press(Key::T);

    let mut window = TestWindow::on(gpu(), 128, Some(path.clone()));
    let preferences = &window.state().preferences;
    assert!(
        preferences.display_options().plots
            && !preferences.display_options().history
            && preferences.shows_rule_editor()
            && preferences.tab == Some(Tab::Explore)
    );
    window.click("File");
    window.pick("acorn.rle");
    window.wait_for_populations(&[7]);

    std::fs::write(&path, "{ oops").unwrap();
    TestWindow::on(gpu(), 128, Some(path)).wait_for_text("has been renamed to");
}
