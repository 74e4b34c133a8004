//! Edits and requested saves are never lost, and are never replaced without notice.

use super::*;

const FAR: u64 = 1 << 50;

/// Starts a replay that never ends, because the cells never repeat under this rule.
fn start_endless_replay(window: &mut TestWindow) {
    window.apply(Action::SetRule(rule("seeds")));
    window.apply(Action::GoToGeneration(FAR));
}

fn draw(window: &mut TestWindow) {
    window.apply(Action::Edit(EditAction::SelectAll));
    window.apply(Action::Edit(EditAction::FillAtRandom { seed: 1 }));
}

#[test]
fn history_does_not_depend_on_the_file_that_was_opened() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    let [a, b] = ["a.world", "b.world"].map(|name| folder.path().join(name));
    write_soup(&a, Rule::LIFE, 1);
    write_soup(&b, rule("highlife"), 2);
    open(&mut window, &a);
    let at_the_start = window.contents();
    window.go_to(9);
    let at_nine = window.contents();

    window.go_to(10);
    write_soup(&a, Rule::LIFE, 3);
    window.press(Key::Backspace);
    window.wait_until_idle();
    assert!(window.contents() == at_nine);
    window.apply(Action::UseFile(FileTask::Save, a.clone()));
    window.go_to(0);
    assert!(window.contents() == at_the_start);

    open(&mut window, &b);
    std::fs::File::create(&a).unwrap();
    window.click("Undo");
    window.wait_until_idle();
    assert!(window.contents() == at_the_start);
}

#[test]
fn a_change_that_fails_at_any_allocation_is_rolled_back() {
    let gpu_with_faults = open_gpu(Urgency::Interactive);
    let mut window = TestWindow::on(gpu_with_faults.clone(), 64, None);
    window.go_to(0);
    window.apply(Action::AddPane(Rule::LIFE, None));
    window.wait_until_idle();
    let before = window.contents();
    // Undoing this allocates for each pane in turn, so it can fail after the first pane has
    // changed.
    for pane in window.shown().panes {
        window.apply(Action::Change(Change::Rule { pane: pane.id, rule: rule("brians-brain") }));
    }
    window.apply(Action::RandomiseSeed);
    window.wait_until_idle();
    let mut refusals = 0;
    for _ in 0..3 {
        let (old, origin) = (window.contents(), window.shown().origin);
        for allocations in 0.. {
            gpu_with_faults.test_hooks().allocations_left = Some(allocations);
            window.apply(Action::Undo);
            window.wait("it is done or refused", |harness| {
                harness.state().state.status.is_up_to_date
            });
            gpu_with_faults.test_hooks().allocations_left = None;
            let now = window.contents();
            assert!(now == window.replayed());
            if now != old {
                break;
            }
            assert!(Arc::ptr_eq(&origin, &window.shown().origin));
            refusals += 1;
        }
    }
    assert!(refusals >= 2 && window.contents() == before);
}

#[test]
fn a_waiting_save_is_shown_survives_a_lost_device_and_is_finished_before_closing() {
    let (lost_gpu, folder) = (open_gpu(Urgency::Interactive), tempfile::tempdir().unwrap());
    let (mut window, path) =
        (TestWindow::on(lost_gpu.clone(), 128, None), folder.path().join("far.world"));
    window.apply(Action::GoToGeneration(3000));
    window.apply(Action::UseFile(FileTask::Save, path.clone()));
    lost_gpu.device.destroy();
    window.apply(Action::Close);
    window.wait_for_text("Waiting to save far.world.");
    window.wait("the fault is noticed", |harness| harness.state().fault().is_some());
    assert!(!window.state().is_closing);
    window.recover_on(gpu());
    window.wait("it closes", |harness| harness.state().state.is_closing);
    window.wait_until_idle();
    assert!(
        window.shown().generation == 3000 && [WorldContents::of_file(&path)] == *window.replayed()
    );
}

#[test]
fn a_save_that_fails_or_is_cancelled_keeps_the_window_open() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    start_endless_replay(&mut window);
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("far.world")));
    window.wait_for_text("Waiting to save far.world");
    window.apply(Action::Close);
    window.apply(Action::Stop);
    window.wait_for_text("Cancelled; far.world was not written.");
    window.wait_until_idle();

    window.apply(Action::GoToGeneration(window.shown().generation + 2000));
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("gone/a.world")));
    window.apply(Action::Close);
    window.wait_for_text("Cannot write a.world");
    window.wait_until_idle();
    assert!(!window.state().is_closing && window.state().dialog.is_none());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn closing_prompts_for_an_edit_after_the_saved_generation() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    window.go_to(100);
    draw(&mut window);
    for (generation, closes) in [(50, false), (100, true)] {
        window.go_to(generation);
        window.apply(Action::UseFile(FileTask::Save, folder.path().join("a.world")));
        window.apply(Action::Close);
        window.wait("that is decided", |harness| !harness.state().is_waiting_to_close());
        assert_eq!(window.state().is_closing, closes);
        assert_eq!(matches!(window.state().dialog, Some(Dialog::UnsavedDrawing)), !closes);
    }
}

#[test]
fn a_world_that_repeats_reaches_any_generation() {
    let mut window = TestWindow::blank(32);
    super::editing::paste_at(&mut window, "bo$2bo$3o!", [10, 10]);
    window.wait_for_populations(&[5]);
    window.go_to(FAR);
    assert_eq!(window.shown().generation, FAR);
    window.wait_for_populations(&[5]);
}

#[test]
fn closing_prompts_for_a_queued_edit() {
    let mut window = TestWindow::new(128);
    start_endless_replay(&mut window);
    draw(&mut window);
    window.apply(Action::Close);
    window.wait_for_text("Close without saving?");
}

#[test]
fn removing_panes_during_a_replay_removes_the_right_ones() {
    let mut window = TestWindow::new(128);
    for name in ["highlife", "seeds", "34-life"] {
        window.apply(Action::AddPane(rule(name), None));
    }
    window.wait_until_idle();
    window.apply(Action::GoToGeneration(FAR));
    window.wait_for_text("Replaying to generation");
    window.click("Remove B");
    window.click("Remove C");
    window.click("Cancel");
    window.wait_until_idle();
    let rules: Vec<_> = window.shown().panes.iter().map(|pane| pane.spec.rule).collect();
    assert_eq!((rules, window.state().focus), (vec![Rule::LIFE, rule("34-life")], 1));
}

#[test]
fn a_typed_path_replaces_a_file_only_after_confirmation() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "precious").unwrap();
    for (answer, is_kept) in [("Cancel", true), ("Replace", false)] {
        window.apply(Action::SetDialog(Some(Dialog::TypePath(FileTask::Save))));
        window.harness.run_steps(3);
        window
            .harness
            .get_all_by_role(Role::TextInput)
            .last()
            .unwrap()
            .type_text(path.to_str().unwrap());
        window.harness.run_steps(2);
        window.press(Key::Enter);
        window.wait_for_text("Replace old.rle?");
        window.click(answer);
        window.wait_until_idle();
        assert_eq!(std::fs::read(&path).unwrap() == b"precious", is_kept);
    }
}

#[test]
fn a_cancelled_search_keeps_its_generation_and_its_verdicts() {
    let mut window = TestWindow::new(128);
    window.apply(Action::SetRule(rule("B/S")));
    window.apply(Action::AddPane(rule("34-life"), None));
    window.wait_until_idle();
    window.click("Run until stable");
    window.wait_for_worlds("the second pane is well on", |shown| shown.generation > 300);
    let seen = window.shown().generation;
    window.click("Cancel");
    window.wait_until_idle();
    let reached = window.shown().generation;
    assert!(reached >= seen);
    window.wait_for_text(&format!("Cancelled at generation {}.", crate::words::grouped(reached)));
    window.wait_for_text("The world dies out at generation 1.");
}

#[test]
fn the_format_is_checked_against_the_world_at_the_time_of_saving() {
    let (mut window, folder) = (TestWindow::new(128), tempfile::tempdir().unwrap());
    window.apply(Action::SetPreset(Rule::SEATS));
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("a.cells")));
    window.wait_for_text("Cannot write a.cells");
    assert_eq!(
        window
            .state()
            .notice
            .as_ref()
            .map(|notice| (notice.severity, notice.text.contains("floor"))),
        Some((Severity::Error, true))
    );
    assert!(!folder.path().join("a.cells").exists());
}
