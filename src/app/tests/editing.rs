//! Drawing, the clipboard, the library, undo and the timeline.

use super::*;
use crate::app::model::navigation::CameraMove;
use crate::sim::Brush;

fn copy(window: &mut TestWindow) -> String {
    window.apply(Action::Edit(EditAction::Copy));
    window.clipboard()
}

pub(super) fn paste_at(window: &mut TestWindow, text: &str, cell: [i64; 2]) {
    window.harness.event(egui::Event::Paste(text.to_owned()));
    window.wait_for_text("Click to place");
    window.drag_through(&[cell]);
}

#[test]
fn a_stroke_has_no_gaps_crosses_the_seam_and_is_undone_whole() {
    let mut window = TestWindow::blank(40);
    window.click("Draw");
    window.drag_through(&[[-3, 5], [4, 5], [4, 9]]);
    window.wait_for_populations(&[12]);
    window.click("Erase");
    window.drag_through(&[[38, 5]]);
    window.wait_for_populations(&[11]);
    for (button, population) in [("Undo", 12), ("Undo", 0), ("Redo", 12), ("Redo", 11)] {
        window.click(button);
        window.wait_for_populations(&[population]);
    }
}

#[test]
fn a_selection_is_copied_turned_cut_and_filled() {
    let mut window = TestWindow::blank(40);
    paste_at(&mut window, "bo$2bo$3o!", [0, 10]);
    window.click("Select");
    window.drag_through(&[[-1, 9], [1, 11]]);
    assert_eq!(copy(&mut window), "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    window.click("Rotate");
    assert!(copy(&mut window).ends_with("o$obo$2o!\n"));
    window.press(Key::X);
    assert!(copy(&mut window).ends_with("2bo$obo$b2o!\n"));
    window.click("Cut");
    window.wait_for_populations(&[0]);
    window.apply(Action::Edit(EditAction::SetFillDensity(Density::new(1.0).unwrap())));
    window.click("Random");
    window.wait_for_populations(&[9]);
}

#[test]
fn a_layout_is_pasted_with_its_floor_and_seats_can_be_drawn() {
    let mut window = TestWindow::blank(20);
    window.pick_preset("Seats, adjacent");
    paste_at(&mut window, "L.#\n.L.\n", [10, 10]);
    window.click("Draw");
    for (tool, cell) in [
        ("Brush: floor", [9, 9]),
        ("Brush: empty seat", [10, 9]),
        ("Draw", [9, 10]),
        ("Erase", [11, 9]),
    ] {
        window.click(tool);
        window.drag_through(&[cell]);
    }
    window.click("Select");
    window.drag_through(&[[9, 9], [11, 10]]);
    assert_eq!(copy(&mut window), ".LL\n#L.\n");
}

#[test]
fn what_cannot_be_pasted_is_explained() {
    let mut window = TestWindow::blank(20);
    window.harness.event(egui::Event::Paste("Dear reader".to_owned()));
    window.wait_for_text("Cannot paste the clipboard: line 1");
    paste_at(&mut window, "30o!", [5, 5]);
    window.wait_for_text("needs a world of at least 30x1");
    window.wait_for_populations(&[0]);
}

#[test]
fn a_gun_from_the_library_is_run_edited_and_scrubbed_through() {
    let mut window = TestWindow::blank(128);
    window.click("Patterns…");
    window.harness.run_steps(3);
    window.type_into("Search", "gosper");
    window.wait_for_text("Click to place it (36x9)");
    window.press(Key::I);
    window.wait_for_populations(&[36]);
    window.apply(Action::GoToGeneration(60));
    window.wait_for_populations(&[46]);
    paste_at(&mut window, "xs4_33", [10, 10]);
    for (generation, population) in [(90, 55), (30, 41), (60, 50), (120, 60), (0, 36)] {
        window.apply(Action::GoToGeneration(generation));
        window.wait_for_populations(&[population]);
    }
    assert_eq!(
        (window.shown().timeline.furthest, window.shown().timeline.events),
        (120, vec![0, 60])
    );

    window.apply(Action::GoToGeneration(61));
    window.wait_until_idle();
    window.click("Back");
    window.wait_for_populations(&[50]);
    // Reset keeps the edits made at generation 0, and undo restores the later ones.
    window.click("Reset");
    window.wait_for_populations(&[36]);
    window.click("New soup");
    window.wait_for_worlds("it is a soup", |shown| shown.origin.file.is_none());
    (0..2).for_each(|_| window.click("Undo"));
    window.wait_for_populations(&[50]);
}

#[test]
fn closing_asks_about_a_drawing_until_it_is_saved() {
    let (mut window, folder) = (TestWindow::blank(20), tempfile::tempdir().unwrap());
    paste_at(&mut window, "3o!", [5, 5]);
    window.apply(Action::Close);
    window.wait_for_text("Close without saving?");
    window.click("Cancel");
    assert!(!window.state().is_closing);
    let save = |window: &mut TestWindow| {
        window.apply(Action::UseFile(FileTask::Save, folder.path().join("kept.rle")));
        window.wait_until_idle();
        !window.state().status.has_unsaved_drawing
    };
    window.apply(Action::NewSoup);
    assert!(!save(&mut window), "it was the soup that was saved");
    window.apply(Action::Undo);
    window.wait_until_idle();
    assert!(save(&mut window));
    window.apply(Action::Close);
    assert!(window.state().is_closing);
}

#[test]
fn the_record_button_makes_a_gif_and_a_cancelled_one_leaves_nothing() {
    let (mut window, folder) =
        (TestWindow::with_file("inputs/seats-example.txt"), tempfile::tempdir().unwrap());
    window.wait_for_worlds("the layout is open", |shown| shown.panes[0].spec.rule == Rule::SEATS);
    let task = FileTask::Record(crate::record::Container::Gif);
    (0..3).for_each(|_| window.press(Key::Space));
    window.wait_for_worlds("it has moved on", |shown| shown.generation == 3);
    window.click("Record…");
    window.harness.run_steps(3);
    window.click("First generation");
    window.click("Until stable");
    window.click("720p");
    window.type_into("Title", "Seats");
    window.press(Key::Escape);
    window.apply(Action::UseFile(task, folder.path().join("seats.gif")));
    // Generations 0 to 6, without the odd ones that would flash.
    window.wait_for_text("Saved seats.gif: 4 frames");
    let frames = gif::Decoder::new(std::fs::File::open(folder.path().join("seats.gif")).unwrap());
    let frames = frames.unwrap();
    assert_eq!((frames.width(), frames.height(), frames.into_iter().count()), (1280, 720, 4));
    window.wait_for_populations(&[51]);
    assert_eq!(window.state().recording.title, "Seats");
    window.apply(Action::SetDialog(Some(Dialog::Record)));
    assert_eq!(window.state().recording.title, "");
    window.apply(Action::SetDialog(None));

    let endless =
        crate::app::model::recording::RecordSettings { frames: 1_000_000, ..Default::default() };
    window.apply(Action::SetRecording(endless));
    window.apply(Action::UseFile(task, folder.path().join("endless.gif")));
    window.wait_for_text("Recording endless.gif: frame");
    (0..2).for_each(|_| window.press(Key::Enter));
    assert!(window.state().status.job.is_some(), "only Cancel ends it");
    window.click("Cancel");
    window.wait_until_idle();
    window.apply(Action::UseFile(FileTask::Save, folder.path().join("still.png")));
    window.wait_for_text("Saved still.png");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_stroke_stays_continuous_when_the_camera_crosses_the_seam() {
    let mut window = TestWindow::blank(1000);
    window.apply(Action::Move(CameraMove::GoTo(Offset { x: 998, y: 5 })));
    let stroke = [
        EditAction::SetTool(Tool::Draw(Brush::ALIVE)),
        EditAction::Press { pane: 0, position: Offset { x: 998, y: 5 } },
    ];
    stroke.into_iter().for_each(|action| window.apply(Action::Edit(action)));
    window.apply(Action::Move(CameraMove::Drag(crate::view::Point { x: -48.0, y: 0.0 })));
    window.apply(Action::Edit(EditAction::DragTo(Offset { x: 2, y: 5 })));
    window.wait_for_populations(&[5]);
}

#[test]
fn an_edit_queued_behind_a_cancelled_replay_is_applied() {
    let mut window = TestWindow::blank(64);
    paste_at(&mut window, "bo$2bo$3o!", [10, 10]);
    // Under this rule the cells never repeat, so the replay does not end.
    window.apply(Action::SetRule(rule("seeds")));
    window.apply(Action::GoToGeneration(1 << 50));
    window.wait_for_text("Replaying to generation");
    window.apply(Action::Edit(EditAction::SelectAll));
    window.apply(Action::Edit(EditAction::Clear));
    window.click("Cancel");
    window.wait_for_populations(&[0]);
}

#[test]
fn a_drawing_is_kept_in_a_world_of_another_size_and_can_be_found_there() {
    let mut window = TestWindow::blank(40);
    paste_at(&mut window, "bo$2bo$3o!", [10, 10]);
    window.type_into("Size", "3000x2000");
    window.wait_for_worlds("it is larger", |shown| shown.size().width == 3000);
    window.wait_for_populations(&[5]);
    window.apply(Action::Move(CameraMove::GoTo(Offset { x: 0, y: 0 })));
    window.click("Fit pattern");
    window.wait_until_idle();
    assert_eq!(window.state().camera.unwrap().middle(), Offset { x: 1490, y: 990 });

    paste_at(&mut window, "2o$2o!", [1480, 990]);
    window.click("New soup");
    window.wait_for_text("Some of your edits were discarded. Undo restores them.");
}

#[test]
fn a_stroke_that_begins_on_a_live_cell_erases() {
    let mut window = TestWindow::blank(40);
    window.click("Draw");
    window.drag_through(&[[2, 15], [9, 15]]);
    window.drag_through(&[[4, 15], [6, 15], [6, 18]]);
    window.wait_for_populations(&[5]);
    window.drag_through(&[[4, 15], [12, 15]]);
    window.wait_for_populations(&[11]);
}

#[test]
fn a_selection_is_shrunk_advanced_and_cleared_around() {
    let mut window = TestWindow::blank(40);
    paste_at(&mut window, "3o7b3o!", [16, 10]);
    let selection = |window: &mut TestWindow| {
        window.wait_until_idle();
        window.state().editing.selection.map(|it| (it.corner.x, it.corner.y, it.size))
    };
    window.apply(Action::Edit(EditAction::SelectAll));
    assert_eq!(selection(&mut window), Some((10, 10, Size::new(13, 1))));
    window.drag_through(&[[15, 14], [8, 8]]);
    window.click("Advance");
    window.click("Shrink");
    assert_eq!(selection(&mut window), Some((11, 9, Size::new(1, 3))));
    assert_eq!(window.pane().population, 6);
    window.click("Clear outside");
    window.wait_for_populations(&[3]);
}

#[test]
fn each_paste_mode_combines_in_its_own_way() {
    let mut window = TestWindow::blank(40);
    paste_at(&mut window, "4o!", [10, 10]);
    for (mode, population) in [("Or", 5), ("Copy", 3), ("Xor", 3), ("And", 2)] {
        window.harness.event(egui::Event::Paste("2o2bo!".to_owned()));
        window.wait_for_text("Click to place");
        window.click(mode);
        window.drag_through(&[[10, 10]]);
        window.wait_for_populations(&[population]);
        window.click("Undo");
        window.wait_for_populations(&[4]);
    }
}

#[test]
fn an_empty_world_takes_a_pasted_rule_and_any_other_is_offered_it() {
    let mut window = TestWindow::blank(32);
    paste_at(&mut window, "x = 3, y = 1, rule = B36/S23\n3o!", [10, 10]);
    window.wait_for_populations(&[3]);
    assert_eq!(window.pane().spec.rule, rule("highlife"));
    for (answer, expected) in [("Keep the rule", "highlife"), ("Change the rule", "seeds")] {
        window
            .apply(Action::Edit(EditAction::PasteText("x = 1, y = 1, rule = B2/S\no!".to_owned())));
        window.wait_for_text("The pattern is for Seeds, and this world runs HighLife.");
        window.click(answer);
        window.wait_until_idle();
        assert!(
            window.pane().spec.rule == rule(expected)
                && window.state().editing.pending_paste.is_some()
        );
    }
}

#[test]
fn a_selection_is_moved_by_dragging_and_by_keys_as_one_step_and_picks_up_nothing() {
    let mut window = TestWindow::blank(40);
    paste_at(&mut window, "2o2bo!", [12, 10]);
    window.click("Select");
    window.drag_through(&[[10, 10], [11, 11]]);
    // The drag passes over the single cell at 14,10.
    window.drag_through(&[[10, 10], [13, 10], [16, 10]]);
    window.press(Key::ArrowDown);
    window.wait_for_populations(&[3]);
    assert_eq!(window.state().editing.selection.unwrap().corner, Offset { x: 16, y: 11 });
    let all_cells = |window: &mut TestWindow| {
        window.apply(Action::Edit(EditAction::SelectAll));
        window.wait_until_idle();
        copy(window)
    };
    assert!(all_cells(&mut window).ends_with("\no$2b2o!\n"));
    assert!(window.contents() == window.replayed());
    window.apply(Action::Undo);
    assert!(all_cells(&mut window).ends_with("\n2o2bo!\n"));

    window.apply(Action::SetEdges(Edges::Bounded));
    window.wait_until_idle();
    window.apply(Action::Edit(EditAction::MoveSelection(Offset { x: 99, y: -99 })));
    window.wait_for_populations(&[3]);
    assert_eq!(window.state().editing.selection.unwrap().corner, Offset { x: 35, y: 0 });
}

#[test]
fn undo_takes_back_a_run_before_the_edit_that_preceded_it() {
    let mut window = TestWindow::blank(40);
    paste_at(&mut window, "3o!", [10, 10]);
    window.go_to(5);
    paste_at(&mut window, "2o$2o!", [20, 15]);
    window.go_to(9);
    let states = [(9, 7), (5, 7), (5, 3), (0, 3), (0, 0)];
    let undone = states[1..].iter().map(|state| (Action::Undo, state));
    for (action, &expected) in undone.chain(states[..4].iter().rev().map(|it| (Action::Redo, it))) {
        window.apply(action);
        window.wait_until_idle();
        assert_eq!((window.shown().generation, window.pane().population), expected);
    }
}
