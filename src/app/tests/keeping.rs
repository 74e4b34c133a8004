//! Nothing that the user has made or asked for is lost, and nothing takes its place unnoticed.

use super::*;

const FAR: u64 = 1 << 50;

/// Begins a replay that never ends, as the cells never repeat under this rule.
fn head_far_away(window: &mut Window) {
    window.apply(Action::SetRule(rule("seeds")));
    window.apply(Action::GoToGeneration(FAR));
}

fn go_to(window: &mut Window, generation: u64) {
    window.apply(Action::GoToGeneration(generation));
    window.settle();
}

fn draw(window: &mut Window) {
    window.apply(Action::Edit(EditAction::SelectAll));
    window.apply(Action::Edit(EditAction::FillAtRandom { seed: 1 }));
}

#[test]
fn history_does_not_depend_on_the_file_that_was_opened() {
    let (mut window, folder) = (Window::new(128), tempfile::tempdir().unwrap());
    let [a, b] = ["a.world", "b.world"].map(|name| folder.path().join(name));
    write_soup(&a, Rule::LIFE, 1);
    write_soup(&b, rule("highlife"), 2);
    open(&mut window, &a);
    let at_the_start = window.contents();
    go_to(&mut window, 9);
    let at_nine = window.contents();

    go_to(&mut window, 10);
    write_soup(&a, Rule::LIFE, 3);
    window.press(Key::Backspace);
    window.settle();
    assert!(window.contents() == at_nine);
    window.apply(Action::UseFile(FileTask::Save, a.clone()));
    go_to(&mut window, 0);
    assert!(window.contents() == at_the_start);

    open(&mut window, &b);
    std::fs::File::create(&a).unwrap();
    window.click("Undo");
    window.settle();
    assert!(window.contents() == at_the_start);
}

#[test]
fn a_change_that_fails_at_any_allocation_leaves_nothing_behind() {
    let own = open_gpu(Urgency::Interactive);
    let mut window = Window::on(own.clone(), 64, None);
    go_to(&mut window, 0);
    window.apply(Action::AddPane(Rule::LIFE, None));
    window.settle();
    let before = window.contents();
    // Each pane needs new memory to come back from this, and the first gets it before the second.
    for pane in window.shown().panes {
        window.apply(Action::Change(Change::Rule { pane: pane.id, rule: rule("brians-brain") }));
    }
    window.apply(Action::RollSeed);
    window.settle();
    let mut refusals = 0;
    for _ in 0..3 {
        let (old, origin) = (window.contents(), window.shown().origin);
        for allocations in 0.. {
            own.spy().allocations_left = Some(allocations);
            window.apply(Action::Undo);
            window.wait("it is done or refused", |harness| {
                harness.state().state.status.is_up_to_date
            });
            own.spy().allocations_left = None;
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
    let (doomed, folder) = (open_gpu(Urgency::Interactive), tempfile::tempdir().unwrap());
    let (mut window, path) =
        (Window::on(doomed.clone(), 128, None), folder.path().join("far.world"));
    window.apply(Action::GoToGeneration(3000));
    window.apply(Action::UseFile(FileTask::Save, path.clone()));
    doomed.device.destroy();
    window.apply(Action::Close);
    window.until_it_says("Still to be written: far.world.");
    window.wait("the fault is noticed", |harness| harness.state().fault().is_some());
    assert!(!window.state().is_closing);
    window.recover_on(gpu());
    window.wait("it closes", |harness| harness.state().state.is_closing);
    window.settle();
    assert!(window.shown().generation == 3000 && [Contents::of_file(&path)] == *window.replayed());
}

#[test]
fn a_save_that_fails_or_is_cancelled_keeps_the_window_open() {
    let (mut window, folder) = (Window::new(128), tempfile::tempdir().unwrap());
    head_far_away(&mut window);
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("far.world")));
    window.until_it_says("Waiting to save far.world");
    window.apply(Action::Close);
    window.apply(Action::Stop);
    window.until_it_says("Cancelled; far.world was not written.");
    window.settle();

    window.apply(Action::GoToGeneration(window.shown().generation + 2000));
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("gone/a.world")));
    window.apply(Action::Close);
    window.until_it_says("Cannot write a.world");
    window.settle();
    assert!(!window.state().is_closing && window.state().dialog.is_none());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_drawing_that_lies_after_the_saved_generation_is_still_asked_about() {
    let (mut window, folder) = (Window::new(128), tempfile::tempdir().unwrap());
    go_to(&mut window, 100);
    draw(&mut window);
    for (generation, closes) in [(50, false), (100, true)] {
        go_to(&mut window, generation);
        window.apply(Action::UseFile(FileTask::Save, folder.path().join("a.world")));
        window.apply(Action::Close);
        window.wait("that is decided", |harness| !harness.state().is_waiting_to_close());
        assert_eq!(window.state().is_closing, closes);
        assert_eq!(matches!(window.state().dialog, Some(Dialog::UnsavedDrawing)), !closes);
    }
}

#[test]
fn a_world_that_repeats_reaches_any_generation() {
    let mut window = Window::blank(32);
    super::editing::paste_at(&mut window, "bo$2bo$3o!", [10, 10]);
    window.until_populations_are(&[5]);
    go_to(&mut window, FAR);
    assert_eq!(window.shown().generation, FAR);
    window.until_populations_are(&[5]);
}

#[test]
fn a_drawing_that_is_still_waiting_is_asked_about() {
    let mut window = Window::new(128);
    head_far_away(&mut window);
    draw(&mut window);
    window.apply(Action::Close);
    window.until_it_says("Close without saving?");
}

#[test]
fn panes_that_are_closed_during_a_replay_are_the_ones_that_go() {
    let mut window = Window::new(128);
    for name in ["highlife", "seeds", "34-life"] {
        window.apply(Action::AddPane(rule(name), None));
    }
    window.settle();
    window.apply(Action::GoToGeneration(FAR));
    window.until_it_says("Replaying to generation");
    window.click("Remove B");
    window.click("Remove C");
    window.click("Cancel");
    window.settle();
    let rules: Vec<_> = window.shown().panes.iter().map(|pane| pane.spec.rule).collect();
    assert_eq!((rules, window.state().focus), (vec![Rule::LIFE, rule("34-life")], 1));
}

#[test]
fn a_typed_path_replaces_a_file_only_after_a_question() {
    let (mut window, folder) = (Window::new(128), tempfile::tempdir().unwrap());
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "precious").unwrap();
    for (answer, is_kept) in [("Cancel", true), ("Replace", false)] {
        window.apply(Action::Show(Some(Dialog::TypePath(FileTask::Save))));
        window.0.run_steps(3);
        window.0.get_by_role(Role::TextInput).type_text(path.to_str().unwrap());
        window.0.run_steps(2);
        window.press(Key::Enter);
        window.until_it_says("Replace old.rle?");
        window.click(answer);
        window.settle();
        assert_eq!(std::fs::read(&path).unwrap() == b"precious", is_kept);
    }
}

#[test]
fn a_cancelled_search_stays_where_it_got_to_and_keeps_its_verdicts() {
    let mut window = Window::new(128);
    window.apply(Action::SetRule(rule("B/S")));
    window.apply(Action::AddPane(rule("34-life"), None));
    window.settle();
    window.click("Run until stable");
    window.until("the second pane is well on", |shown| shown.generation > 300);
    let seen = window.shown().generation;
    window.click("Cancel");
    window.settle();
    let reached = window.shown().generation;
    assert!(reached >= seen);
    window.until_it_says(&format!("Cancelled at generation {}.", crate::words::grouped(reached)));
    window.until_it_says("Still from generation 1 (period 1), with 0 live cells.");
}

#[test]
fn a_format_must_hold_the_world_as_it_is_when_it_is_saved() {
    let (mut window, folder) = (Window::new(128), tempfile::tempdir().unwrap());
    window.apply(Action::SetPreset(Rule::SEATS));
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("a.cells")));
    window.until_it_says("Cannot write a.cells");
    assert_eq!(
        window.state().notice.as_ref().map(|note| (note.tone, note.text.contains("floor"))),
        Some((Tone::Bad, true))
    );
    assert!(!folder.path().join("a.cells").exists());
}
