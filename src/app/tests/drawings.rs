//! Closing prompts for an unsaved drawing, and a recovery file preserves it if there is no prompt.

use super::*;

fn draw(window: &mut TestWindow) {
    super::editing::paste_at(window, "bo$2bo$3o!", [10, 10]);
    window.wait_for_populations(&[5]);
}

#[test]
fn saving_at_the_close_goes_back_to_a_drawing_that_another_file_replaced() {
    let (mut window, folder) = (TestWindow::blank(32), tempfile::tempdir().unwrap());
    let [other, saved] = ["other.world", "saved.world"].map(|name| folder.path().join(name));
    draw(&mut window);
    let drawing = window.replayed();
    write_soup(&other, Rule::LIFE, 1);
    open(&mut window, &other);
    window.apply(Action::UseFile(FileTask::Save, other));
    window.apply(Action::Close);
    window.wait_for_text("Your earlier edits to Untitled have not been saved.");
    assert!(!window.state().is_closing);

    window.apply(Action::SaveDrawing);
    // Tests have no file dialog, so the window asks for a typed path.
    window.wait("a path is asked for", |harness| {
        matches!(harness.state().state.dialog, Some(Dialog::TypePath(_)))
    });
    window.apply(Action::UseFile(FileTask::Save, saved.clone()));
    window.apply(Action::Close);
    window.wait("it closes", |harness| harness.state().state.is_closing);
    assert!([WorldContents::of_file(&saved)] == *drawing);
}

#[test]
fn a_drawing_is_offered_by_the_next_window_until_it_is_discarded() {
    let folder = tempfile::tempdir().unwrap();
    let (settings, recovery) =
        (folder.path().join("settings.json"), folder.path().join("recovery"));
    let start = || {
        let options = WorldOptions { size: Some(Size::square(32)), ..Default::default() };
        TestWindow::launched(Engines::new(gpu()), launch_of(options), Some(settings.clone()))
    };
    let files = || {
        let paths = recovery.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "world")).count()
    };
    let mut first = start();
    first.apply(Action::Change(Change::Blank));
    first.wait_for_text("The world is empty");
    draw(&mut first);
    first.wait("the file is written in the background", |_| files() == 1);
    assert!(start().state().dialog.is_none(), "a window that is open keeps its own drawing");
    first.apply(Action::Step);
    first.apply(Action::Edit(EditAction::SelectAll));
    first.apply(Action::Edit(EditAction::FillAtRandom { seed: 1 }));
    first.wait_until_idle();
    let drawing = first.replayed();
    first.harness.state_mut().shut_down();
    drop(first);

    let mut second = start();
    second.wait_for_text("Recover a drawing?");
    second.click("Recover");
    second.wait_for_worlds("it is open", |shown| shown.origin.file.is_some());
    assert!(second.replayed() == drawing);
    second.apply(Action::Close);
    second.wait_for_text("Close without saving?");
    second.click("Close anyway");
    assert_eq!(files(), 0);
}

#[test]
fn a_second_error_does_not_hide_the_first() {
    let (mut window, folder) = (TestWindow::new(32), tempfile::tempdir().unwrap());
    window.apply(Action::GoToGeneration(5000));
    for name in ["gone/a.world", "gone/b.world"] {
        window.apply(Action::UseFile(FileTask::Save, folder.path().join(name)));
    }
    window.wait_for_text("annot write b.world");
    window.wait_for_text("annot write a.world");
}
